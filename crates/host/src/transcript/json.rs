//! A cursor that finds its way through one row of JSON without building or validating it.
//!
//! Hooks need a few fields from rows that are mostly other things. A serde visitor has to walk
//! every byte of a row; this stops as soon as it has its field, and crosses strings with `memchr`.
//! Damaged input yields missing fields, never a panic, and nothing here recurses.

use std::borrow::Cow;

/// A JSON value, held as the bytes from its start, often to the end of the row.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Json<'a>(&'a [u8]);

impl<'a> Json<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.trim_ascii_start())
    }

    /// The value of `key`. Like every accessor, it gives an empty value for another shape.
    pub fn get(self, key: &str) -> Self {
        let found = self.members().find(|(name, _)| *name == key.as_bytes());
        found.map(|(_, value)| value).unwrap_or_default()
    }

    /// An object's keys, as written, and values. A value is crossed only on the way to the next.
    pub fn members(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut next = self.after(b'{');
        let mut last: Option<Self> = None;
        std::iter::from_fn(move || {
            let (name, value) = next.take().or_else(|| last.take()?.next_sibling())?.member()?;
            last = Some(value);
            Some((name, value))
        })
    }

    /// An array's items.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let mut next = self.first_item();
        let mut last: Option<Self> = None;
        std::iter::from_fn(move || {
            last = next.take().or_else(|| last?.next_sibling());
            last
        })
    }

    /// For each item of an array, the values of `keys`, each cut to its own bytes. This crosses
    /// the array only once, and yields `None` where it is damaged.
    pub fn pick_each<const N: usize>(
        self,
        keys: [&'static str; N],
    ) -> impl Iterator<Item = Option<[Self; N]>> {
        let mut next = self.first_item();
        std::iter::from_fn(move || {
            let picked = next.take()?.pick(keys);
            next = picked.and_then(|(_, rest)| rest.after(b','));
            Some(picked.map(|(values, _)| values))
        })
    }

    /// The values of `keys` in an object, and what follows it.
    fn pick<const N: usize>(self, keys: [&str; N]) -> Option<([Self; N], Self)> {
        let mut values = [Self::default(); N];
        let Some(mut rest) = self.after(b'{') else {
            return Some((values, self.split()?.1));
        };
        while let Some((name, value)) = rest.member() {
            let (value, after) = value.split()?;
            if let Some(index) = keys.iter().position(|key| key.as_bytes() == name) {
                values[index] = value;
            }
            rest = after.after(b',').unwrap_or(after);
        }
        Some((values, rest.after(b'}')?))
    }

    /// Whether this is the string `word`, which must need no escapes.
    pub fn is(self, word: &str) -> bool {
        let rest = self.string_onwards().strip_prefix(word.as_bytes());
        rest.is_some_and(|rest| rest.starts_with(b"\""))
    }

    pub fn is_true(self) -> bool {
        self.0.starts_with(b"true")
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with(b"\"")
    }

    /// The bytes from the value's start onwards: just its own, if it was picked.
    pub fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn is_missing(self) -> bool {
        self.0.is_empty()
    }

    /// A string's contents, still escaped, and all that follows them.
    pub fn string_onwards(self) -> &'a [u8] {
        self.0.strip_prefix(b"\"").unwrap_or_default()
    }

    /// A string's contents, still escaped.
    pub fn raw_string(self) -> Option<&'a [u8]> {
        let contents = self.0.strip_prefix(b"\"")?;
        Some(&contents[..closing_quote(contents)?])
    }

    /// A string, decoded.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let contents = self.raw_string()?;
        if memchr::memchr(b'\\', contents).is_none() {
            return Some(String::from_utf8_lossy(contents));
        }
        let literal = &self.0[..contents.len() + 2];
        let decoded = serde_json::from_slice(literal).or_else(|_| {
            serde_json::from_str(&String::from_utf8_lossy(&gate_base::json::mend(literal)))
        });
        decoded.ok().map(Cow::Owned)
    }

    /// The strings of a message's content, which is one string or a list of strings and blocks.
    pub fn text_parts(self) -> impl Iterator<Item = Self> {
        let parts = self.items().map(|part| if part.is_string() { part } else { part.get("text") });
        std::iter::once(self).chain(parts).filter(|part| part.is_string())
    }

    /// All of [`Self::text_parts`], decoded, one to a line.
    pub fn joined_text(self) -> Cow<'a, str> {
        let joined = self.text_parts().filter_map(Self::text).reduce(|mut all, part| {
            all.to_mut().extend(["\n", &part]);
            all
        });
        joined.unwrap_or_default()
    }

    /// Every string value at any depth, without the keys.
    pub fn strings(self) -> impl Iterator<Item = Cow<'a, str>> {
        let mut rest = self.bytes().unwrap_or_default();
        std::iter::from_fn(move || {
            loop {
                let string = Self(&rest[memchr::memchr(b'"', rest)?..]);
                rest = &string.0[string.raw_string()?.len() + 2..];
                if Self::new(rest).after(b':').is_none() {
                    return Some(string.text().unwrap_or_default());
                }
            }
        })
    }

    /// The value's own bytes, or `None` if it does not end.
    pub fn bytes(self) -> Option<&'a [u8]> {
        let length = match self.0.first()? {
            b'"' => self.raw_string()?.len() + 2,
            b'{' | b'[' => nested_length(self.0)?,
            _ => self.0.iter().position(|byte| b",]}".contains(byte))?,
        };
        Some(&self.0[..length])
    }

    /// The value by itself, and what follows it.
    fn split(self) -> Option<(Self, Self)> {
        let own = self.bytes()?;
        Some((Self(own), Self::new(&self.0[own.len()..])))
    }

    /// The key that starts here, and its value.
    fn member(self) -> Option<(&'a [u8], Self)> {
        let name = self.raw_string()?;
        Some((name, Self::new(&self.0[name.len() + 2..]).after(b':')?))
    }

    fn first_item(self) -> Option<Self> {
        self.after(b'[').filter(|first| first.after(b']').is_none())
    }

    fn next_sibling(self) -> Option<Self> {
        self.split()?.1.after(b',')
    }

    fn after(self, punctuation: u8) -> Option<Self> {
        self.0.strip_prefix(&[punctuation]).map(Self::new)
    }
}

/// Where the string that begins just before `contents` ends.
#[inline]
fn closing_quote(contents: &[u8]) -> Option<usize> {
    // Most strings are keys and ids, over before a vector search has paid for its set-up.
    const SHORT_WORDS: usize = 5;
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    for (index, word) in contents.as_chunks::<8>().0.iter().take(SHORT_WORDS).enumerate() {
        // A quote becomes a zero byte, and the lowest zero byte sets the lowest of these bits.
        let word = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'"'));
        let quotes = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if quotes != 0 {
            let at = index * 8 + quotes.trailing_zeros() as usize / 8;
            if !contents[..at].ends_with(b"\\") {
                return Some(at);
            }
            break;
        }
    }
    closing_quote_of_long(contents)
}

fn closing_quote_of_long(contents: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'"', contents).find(|&at| {
        let backslashes = contents[..at].iter().rev().take_while(|&&byte| byte == b'\\');
        backslashes.count() % 2 == 0
    })
}

/// The length of the object or array at the start of `bytes`.
fn nested_length(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        let byte = *bytes.get(at)?;
        at += 1;
        match byte {
            b'"' => at += closing_quote(&bytes[at..])? + 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
}
