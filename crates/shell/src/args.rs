//! Options and operands, read by the usual conventions.

use crate::Word;

/// The arguments of a command.
///
/// Where a method takes `valued`, that lists the options whose value is the next word.
#[derive(Debug, Clone, Copy)]
pub struct Args<'a>(&'a [Word]);

impl<'a> Args<'a> {
    /// Reads `words` as arguments.
    pub fn new(words: &'a [Word]) -> Self {
        Self(words)
    }

    /// All the words.
    pub fn words(self) -> &'a [Word] {
        self.0
    }

    /// The text of each word.
    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|word| word.text.as_str())
    }

    /// Whether one of `options` is there, alone or as `option=value`.
    pub fn has(self, options: &[&str]) -> bool {
        self.texts()
            .any(|text| options.contains(&text.split_once('=').map_or(text, |(name, _)| name)))
    }

    /// Whether one of `letters` is there as a short option, alone or in a cluster such as `-fdn`.
    pub fn has_short(self, letters: &str) -> bool {
        self.texts()
            .take_while(|text| *text != "--")
            .filter_map(|text| text.strip_prefix('-'))
            .flat_map(|cluster| cluster.chars().take_while(char::is_ascii_alphanumeric))
            .any(|letter| letters.contains(letter))
    }

    /// The values given to `options`, as `option value` or `option=value`.
    pub fn values(self, options: &[&str]) -> impl Iterator<Item = Word> {
        self.0.iter().enumerate().filter_map(move |(index, word)| match word.text.split_once('=') {
            Some((name, value)) => options.contains(&name).then(|| word.part(value)),
            None if options.contains(&word.text.as_str()) => self.0.get(index + 1).cloned(),
            None => None,
        })
    }

    /// The words that are neither options nor their values.
    pub fn operands(self, valued: &[&str]) -> Vec<&'a Word> {
        let mut operands = Vec::new();
        let mut words = self.0.iter();
        while let Some(word) = words.next() {
            if word.text == "--" {
                operands.extend(words.by_ref());
            } else if valued.contains(&word.text.as_str()) {
                words.next();
            } else if !is_option(&word.text) {
                operands.push(word);
            }
        }
        operands
    }

    /// The leading options, and the words from the first operand on.
    pub fn split_options(self, valued: &[&str]) -> (Self, Self) {
        let mut count = 0;
        while let Some(word) = self.0.get(count).filter(|word| is_option(&word.text)) {
            count += 1 + usize::from(valued.contains(&word.text.as_str()));
            if word.text == "--" {
                break;
            }
        }
        let (options, rest) = self.0.split_at(count.min(self.0.len()));
        (Self(options), Self(rest))
    }

    /// The first operand, and the words after it.
    pub fn subcommand(self, valued: &[&str]) -> Option<(&'a str, Self)> {
        let (first, rest) = self.split_options(valued).1.0.split_first()?;
        Some((&first.text, Self(rest)))
    }

    /// The words after `--`, if that is there.
    pub fn after_dashes(self) -> Option<Self> {
        let index = self.texts().position(|text| text == "--")?;
        Some(Self(&self.0[index + 1..]))
    }
}

fn is_option(text: &str) -> bool {
    text.len() > 1 && text.starts_with('-')
}
