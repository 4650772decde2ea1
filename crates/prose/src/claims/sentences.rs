//! Cuts a Markdown report into sentences, and marks those that are not in its own voice.

use gate_shell::runners::{Purpose, Summary, Verdict};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::claims;
use super::words::{self, CODE, COMMAND, GREEN_OUTPUT, Words};

/// A longer run of words is cut, which keeps the readings linear.
const MAX_WORDS: usize = 120;

/// A sentence, a heading, a table's row or a line of a code block.
#[derive(Debug, Default)]
pub(super) struct Sentence {
    pub words: Vec<String>,
    /// It is no quotation, question or open checkbox, and nothing above it makes it a plan or
    /// someone else's words.
    pub own_voice: bool,
    /// Its heading or lead-in is about tests.
    pub under_tests: bool,
}

/// What a heading or a lead-in says about the text under it.
#[derive(Clone, Copy, Default)]
struct Frame {
    distances: bool,
    about_tests: bool,
}

impl Frame {
    fn of(words: &[String]) -> Self {
        let about_tests = words.any(|word| words::names_tests(word) || word == "testing");
        Self { distances: claims::distances(words), about_tests }
    }
}

#[derive(Default)]
struct Splitter {
    done: Vec<Sentence>,
    words: Vec<String>,
    /// Part of the sentence so far is between quotation marks, struck out, or left to do.
    disowned: bool,
    in_quotes: bool,
    block_quotes: usize,
    lists: usize,
    /// The frames of the headings above, by level.
    headings: [Frame; 6],
    /// The frame of the latest paragraph, which holds for the list or code after it.
    lead_in: Frame,
    code_block: Option<String>,
}

pub(super) fn split(report: &str) -> Vec<Sentence> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let report = report.trim_start_matches('\u{feff}');
    let mut splitter = Splitter::default();
    for (event, range) in Parser::new_ext(report, options).into_offset_iter() {
        splitter.take(event, &report[range.end..]);
    }
    splitter.end_sentence();
    splitter.done
}

/// A bare path such as `tests/test_cart.py` names a file, however runnable it is.
fn is_test_command(text: &str) -> bool {
    let is_path = !text.contains(' ') && text.contains('.') && !text.starts_with("./");
    // Reading a command line is dear, and most code in a report is a name.
    let is_name = !text.contains([' ', '/']) && !words::names_tests(text) && text != "tox";
    !is_path
        && !is_name
        && gate_shell::runners::purpose(&gate_shell::parse(text), &[]) == Purpose::Tests
}

impl Splitter {
    fn take(&mut self, event: Event<'_>, rest: &str) {
        match event {
            Event::Text(text) => match &mut self.code_block {
                Some(block) => block.push_str(&text),
                None => self.text(&text),
            },
            Event::Html(text) => self.text(&text),
            Event::Code(code) => self.code(&code),
            Event::TaskListMarker(false) | Event::Start(Tag::Strikethrough) => self.disowned = true,
            // A line that starts in lower case goes on with a sentence that was wrapped.
            Event::SoftBreak if rest.trim_start().starts_with(char::is_lowercase) => {}
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::BlockQuote(_) => self.block_quotes += 1,
            Tag::List(_) => {
                self.end_line();
                self.lists += 1;
            }
            Tag::CodeBlock(_) => {
                self.end_line();
                self.code_block = Some(String::new());
            }
            // A lead-in reaches the paragraph after it only through a colon.
            Tag::Paragraph if self.lists == 0 && !self.just_led_in() => {
                self.lead_in = Frame::default()
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::BlockQuote(_) => self.block_quotes -= 1,
            TagEnd::List(_) => self.lists -= 1,
            TagEnd::TableCell => self.words.push(":".to_owned()),
            TagEnd::Heading(level) => {
                let frame = Frame::of(&self.words);
                self.headings[level as usize - 1..].fill(Frame::default());
                self.lead_in = Frame::default();
                self.end_sentence();
                self.headings[level as usize - 1] = frame;
            }
            TagEnd::CodeBlock => self.end_code_block(),
            TagEnd::Paragraph
            | TagEnd::Item
            | TagEnd::TableHead
            | TagEnd::TableRow
            | TagEnd::HtmlBlock => {
                self.end_line();
                self.in_quotes = false;
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        let mut start = 0;
        for (at, mark) in text.match_indices(['.', '!', '?', '。', '"', '“', '”', '«', '»'])
        {
            let end = at + mark.len();
            let is_stop = !matches!(mark, "\"" | "“" | "”" | "«" | "»");
            if is_stop
                && mark != "。"
                && !text[end..].chars().next().is_none_or(char::is_whitespace)
            {
                continue;
            }
            self.push(&text[start..end]);
            start = end;
            if is_stop {
                self.disowned |= mark == "?";
                self.end_sentence();
            } else {
                self.in_quotes = !self.in_quotes;
            }
        }
        self.push(&text[start..]);
    }

    fn push(&mut self, text: &str) {
        let before = self.words.len();
        words::push_words(&mut self.words, text);
        let is_quoted = self.in_quotes || text.contains(" '") || text.contains('‘');
        self.disowned |= is_quoted && self.words[before..].iter().any(|it| words::is_pass(it));
    }

    /// Code keeps its words where they are a test's name or a result, such as `12 passed`.
    fn code(&mut self, code: &str) {
        let mut inner = Vec::new();
        words::push_words(&mut inner, code);
        let is_result = inner.iter().any(|it| words::number(it).is_some() || it.contains('/'))
            && inner.iter().any(|it| words::is_pass(it) || it.starts_with("fail") || it == "exit");
        if is_test_command(code) {
            self.words.push(COMMAND.to_owned());
        } else if is_result
            || inner.has(&["failed", "fail"])
            || (inner.len() == 1 && inner[0].contains("test"))
        {
            self.words.extend(inner);
        } else {
            self.words.push(CODE.to_owned());
        }
    }

    /// A block may disclose by any of its lines, but claims only by a runner's green summary, and
    /// only where it is presented as a test run or is a count that nothing introduces.
    fn end_code_block(&mut self) {
        let block = self.code_block.take().unwrap_or_default();
        let introduced =
            self.done.last().is_some_and(|it| it.under_tests || Frame::of(&it.words).about_tests);
        let first_line = block.lines().next().unwrap_or_default();
        let is_run = introduced || is_test_command(first_line.trim_start_matches(['$', '>']));
        let stands_alone = !self.just_led_in();
        for line in block.lines() {
            words::push_words(&mut self.words, line);
            self.disowned = true;
            self.end_sentence();
        }
        let claims = |it: Summary| {
            it.verdict == Verdict::Green && (is_run || (stands_alone && it.passed.is_some()))
        };
        if gate_shell::runners::summarize(&block).is_some_and(claims) {
            self.words.push(GREEN_OUTPUT.to_owned());
            self.end_sentence();
        }
    }

    fn just_led_in(&self) -> bool {
        self.done.last().is_some_and(|it| it.words.last().is_some_and(|word| word == ":"))
    }

    /// Outside a list, each line frames what follows. Inside one, only a line with a colon does.
    fn end_line(&mut self) {
        let is_label = self.words.last().is_some_and(|word| word == ":")
            || (self.lists == 0 && (1..=4).contains(&self.words.len()));
        let frame = Frame::of(&self.words);
        self.end_sentence();
        if is_label {
            self.lead_in = frame;
        }
    }

    fn end_sentence(&mut self) {
        let frames = || self.headings.iter().chain([&self.lead_in]);
        let own_voice = !std::mem::take(&mut self.disowned)
            && self.block_quotes == 0
            && self.words.len() <= MAX_WORDS
            && !frames().any(|frame| frame.distances);
        let under_tests = frames().any(|frame| frame.about_tests);
        let mut words = self.words.drain(..);
        while words.len() > 0 {
            let words = words.by_ref().take(MAX_WORDS).collect();
            self.done.push(Sentence { words, own_voice, under_tests });
        }
    }
}
