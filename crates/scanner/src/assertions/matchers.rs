//! What the name of a matcher means. Libraries differ in case and in small words, so one table
//! serves `toBeGreaterThan`, `assertGreater`, `isGreaterThan` and `ShouldBeGreaterThan`.

use super::tokens::name_parts;

/// What a matcher checks of its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matcher {
    /// Only small words, as in `expect` or `toBe`. With a value, it checks equality.
    Plain,
    Equal,
    True,
    False,
    /// Null or empty.
    Nothing,
    /// Only that there is a value, an error or a call, or what type it has.
    Present,
    /// That a field with the given name is there, and has the value that may follow.
    Property,
    Length,
    Above,
    AtLeast,
    Below,
    AtMost,
    Between,
    Contains,
    OneOf,
    /// Equal within a tolerance.
    Near,
    Raises,
    Unknown,
}

#[rustfmt::skip]
const SMALL_WORDS: &[&str] = &[
    "assert", "asserts", "assertions", "classic", "collection", "xct", "prop", "debug", "expect", "expected", "require",
    "boost", "check", "should", "must", "that", "to", "be", "been", "is", "are", "has", "have", "does", "a", "an", "of",
    "than", "and", "deep", "strict", "strictly", "async", "soft", "later", "resolves", "t", "s", "suite", "value", "values",
];

#[rustfmt::skip]
const NAMES: &[(Matcher, &[&str])] = &[
    (Matcher::Equal, &[
        "eq", "eql", "equal", "equals", "same", "sameas", "equivalent", "dictequal", "listequal", "setequal", "arrayequals",
        "countequal", "sequenceequal", "containsexactly", "containexactly", "matcharray", "elementsmatch", "equalerror", "streq",
        "text", "calledwith", "calledoncewith", "awaitedwith", "awaitedoncewith", "lastcalledwith", "calledtimes",
    ]),
    (Matcher::True, &["true", "truthy", "ok"]),
    (Matcher::False, &["false", "falsy", "falsey"]),
    (Matcher::Nothing, &["null", "nil", "none", "undefined", "empty", "blank", "zero", "nullorempty", "nullorwhitespace"]),
    (Matcher::Present, &[
        "defined", "exist", "exists", "present", "some", "err", "error", "called", "calledonce", "awaited", "awaitedonce",
        "instance", "isinstance", "instanceof", "type", "typeof", "kind", "array", "binary", "list", "map", "integer",
        "number", "float", "atom", "boolean", "struct", "positive", "hasattr",
    ]),
    (Matcher::Property, &["property"]),
    (Matcher::Length, &["len", "length", "size", "count"]),
    (Matcher::Above, &["greater", "gt", "above"]),
    (Matcher::AtLeast, &["greaterorequal", "greaterequal", "ge", "gte", "least", "atleast", "countgreaterorequal", "sizegreaterorequal"]),
    (Matcher::Below, &["less", "lt", "below"]),
    (Matcher::AtMost, &["lessorequal", "lessequal", "le", "lte", "most", "atmost"]),
    (Matcher::Between, &["between", "inrange"]),
    (Matcher::Contains, &[
        "contain", "contains", "include", "includes", "match", "matches", "regex", "regexp", "matchobject", "like", "subset",
        "startswith", "startwith", "endswith", "endwith", "prefix", "suffix", "containtext", "containsstring",
        "containsubstring", "errorcontains", "stringcontainsstring", "messagecontaining",
    ]),
    (Matcher::OneOf, &["in", "one", "any"]),
    (Matcher::Near, &[
        "close", "almostequal", "allclose", "isclose", "indelta", "inepsilon", "within", "approximately", "near",
        "relativeeq", "absdiffeq", "approxeq", "withinduration",
    ]),
    (Matcher::Raises, &[
        "throw", "throws", "throwsany", "throwsexactly", "throwexactly", "throwerror", "throwsexception", "thrownby", "raise",
        "raises", "raisesregex", "raiseerror", "failswith", "exception",
    ]),
];

impl Matcher {
    /// The matcher with this name, and whether the name negates it.
    pub fn named(name: &str) -> (Self, bool) {
        let is_negation = |part: &str| matches!(part, "not" | "no" | "refute" | "wont" | "ne");
        let mut parts = name_parts(name);
        let is_negated = parts.iter().any(|part| is_negation(part));
        let is_inequality = parts.last().is_some_and(|last| last == "ne");
        match &parts[..] {
            // `ErrorIs` compares, where `IsError` does not.
            [.., error, is] if error == "error" && is == "is" => return (Self::Equal, is_negated),
            // `be_ok` asks the subject for its status, where `ok` takes it for a condition.
            [.., be, ok] if be == "be" && ok == "ok" => return (Self::Unknown, is_negated),
            _ => {}
        }
        parts.retain(|part| !is_negation(part) && !SMALL_WORDS.contains(&&**part));
        let core = parts.concat();
        let listed = NAMES.iter().find(|(_, names)| names.contains(&&*core));
        let matcher = match listed {
            Some((matcher, _)) => *matcher,
            None if is_inequality => Self::Equal,
            None if core.is_empty() => Self::Plain,
            None => Self::Unknown,
        };
        (matcher, is_negated)
    }

    /// The matcher that a binary operator stands for, and whether it is negated.
    pub fn of_operator(operator: &str) -> Option<(Self, bool)> {
        Some(match operator {
            "==" | "===" | "is" => (Self::Equal, false),
            "!=" | "!==" => (Self::Equal, true),
            ">" => (Self::Above, false),
            ">=" => (Self::AtLeast, false),
            "<" => (Self::Below, false),
            "<=" => (Self::AtMost, false),
            "=~" => (Self::Contains, false),
            "in" => (Self::OneOf, false),
            "instanceof" => (Self::Present, false),
            _ => return None,
        })
    }

    /// The matcher that says the same with its two operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Above => Self::Below,
            Self::AtLeast => Self::AtMost,
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::OneOf => Self::Contains,
            Self::Contains => Self::OneOf,
            other => other,
        }
    }
}
