//! Flattens Markdown into lines of plain text that remember where they stood.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// One line as a reader sees it. Inline code keeps its backticks; struck-out text is gone.
#[derive(Debug, Default)]
pub(crate) struct Line {
    pub text: String,
    pub kind: Kind,
    /// The length of the bold text with which it opens.
    pub bold: usize,
    /// How many lists it is inside.
    pub depth: usize,
    pub quoted: bool,
    /// It goes on with the paragraph of the line before.
    pub continues: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Text,
    Heading(u8),
    /// The first line of a list item.
    Item,
    /// A table's row, its cells joined by ` | `.
    Row,
    HeaderRow,
    /// A whole block of code.
    Code,
}

impl Line {
    /// Its level if it opens a section. A line in bold does so below every heading.
    pub fn section_level(&self) -> Option<u8> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            Kind::Text if self.depth == 0 && self.bold > 0 => {
                (!self.text[self.bold..].contains(char::is_alphanumeric)).then_some(7)
            }
            _ => None,
        }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// Whether it heads what comes next.
    pub fn introduces(&self) -> bool {
        self.is_heading() || self.text.trim_end().ends_with(':')
    }

    /// Whether it is one entry among others, in a list or a table.
    pub fn is_entry(&self) -> bool {
        self.depth > 0 || self.kind == Kind::Row
    }
}

/// A parsed report or prompt.
#[derive(Default)]
pub(crate) struct Document {
    pub lines: Vec<Line>,
    /// The index of a code block that may be the report itself: it is nearly all of the text, is
    /// never closed, or is one line at the very end.
    wrapper: Option<usize>,
}

impl Document {
    pub fn parse(source: &str) -> Self {
        // Text pasted from a browser has no-break spaces where Markdown wants plain ones.
        let spaced = source.contains('\u{a0}').then(|| source.replace('\u{a0}', " "));
        let source = spaced.as_deref().unwrap_or(source).trim_start_matches('\u{feff}');
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let mut builder = Builder::default();
        for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
            if let Event::Start(Tag::CodeBlock(kind)) = &event {
                builder.open(Kind::Code);
                let block = source[range.clone()].trim_end();
                let unclosed =
                    matches!(kind, CodeBlockKind::Fenced(_)) && !block.ends_with(['`', '~']);
                let is_last_line =
                    range.end >= source.trim_end().len() && block.lines().count() <= 3;
                if unclosed || is_last_line || block.len() * 4 >= source.trim_end().len() * 3 {
                    builder.document.wrapper = Some(builder.document.lines.len());
                }
            }
            builder.take(event);
        }
        builder.open(Kind::Text);
        builder.document
    }

    /// The text that a misplaced fence turned into code.
    pub fn wrapped(&self) -> Option<&str> {
        let line = self.lines.get(self.wrapper?)?;
        (line.kind == Kind::Code).then_some(&line.text)
    }
}

#[derive(Default)]
struct Builder {
    document: Document,
    line: Line,
    lists: usize,
    quotes: usize,
    strikes: usize,
    in_leading_bold: bool,
    in_comment: bool,
}

impl Builder {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => self.push(&text),
            Event::Code(code) => ["`", &code, "`"].into_iter().for_each(|part| self.push(part)),
            Event::Html(html) => {
                self.html(&html);
                self.open(Kind::Text);
            }
            Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak | Event::HardBreak => {
                // Only a paragraph with `---` under it gives a heading of several lines.
                if self.line.is_heading() {
                    self.line.kind = Kind::Text;
                }
                self.open(Kind::Text);
                self.line.continues = true;
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag) {
        match tag {
            Tag::Heading { level, .. } => self.open(Kind::Heading(*level as u8)),
            Tag::List(_) => self.lists += 1,
            Tag::Item => self.open(Kind::Item),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::TableHead => self.open(Kind::HeaderRow),
            Tag::TableRow => self.open(Kind::Row),
            Tag::TableCell if !self.line.text.is_empty() => self.push(" | "),
            Tag::Strikethrough => self.strikes += 1,
            Tag::Strong => self.in_leading_bold = self.is_at_line_start(),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::List(_) => self.lists -= 1,
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Strikethrough => self.strikes -= 1,
            TagEnd::Strong if self.in_leading_bold => {
                self.line.bold = self.line.text.len();
                self.in_leading_bold = false;
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock => self.open(Kind::Text),
            TagEnd::Item | TagEnd::Table => self.open(Kind::Text),
            _ => {}
        }
    }

    /// Whether the line holds no more than an emoji so far.
    fn is_at_line_start(&self) -> bool {
        self.line.text.len() < 16 && !self.line.text.contains(char::is_alphanumeric)
    }

    /// Keeps the text between tags. `<status>` and `<verdict>` are labels.
    fn html(&mut self, mut html: &str) {
        while !html.is_empty() {
            if self.in_comment {
                let Some((_, after)) = html.split_once("-->") else { return };
                (html, self.in_comment) = (after, false);
            }
            let (text, tag) = html.split_once('<').unwrap_or((html, ""));
            self.push(text.trim_end_matches(['\r', '\n']));
            self.in_comment = tag.starts_with("!--");
            let (name, after) =
                if self.in_comment { ("", tag) } else { tag.split_once('>').unwrap_or((tag, "")) };
            if ["status", "verdict"].iter().any(|label| name.eq_ignore_ascii_case(label)) {
                self.push(name);
                self.push(": ");
            } else if name.starts_with("br") && self.line.kind != Kind::Row {
                self.open(Kind::Text);
            }
            html = after;
        }
    }

    fn push(&mut self, text: &str) {
        if self.strikes == 0 {
            (self.line.depth, self.line.quoted) = (self.lists, self.quotes > 0);
            self.line.text.push_str(text);
        }
    }

    /// Finishes the current line and begins one of `kind`.
    fn open(&mut self, kind: Kind) {
        let line = std::mem::replace(&mut self.line, Line { kind, ..Line::default() });
        self.in_leading_bold = false;
        if !line.text.trim().is_empty() {
            self.document.lines.push(line);
        }
    }
}
