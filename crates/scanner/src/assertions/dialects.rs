//! How each language writes an assertion. A `*` at the end of a word matches any ending.

use crate::language::Language;

/// The assertions of one language.
pub struct Dialect {
    /// One of the language's file extensions.
    extension: &'static str,
    /// The words that make a statement an assertion. `t.is` matches `is` only after `t.`.
    pub asserts: &'static [&'static str],
    /// The words that fail a test outright. An `if` around one is an assertion.
    pub fails: &'static [&'static str],
    /// Whether `assertEquals(a, b)` takes the expected value first.
    pub expected_first: bool,
    /// What opens a comment that runs to the end of the line.
    pub comment: &'static str,
}

#[rustfmt::skip]
static DIALECTS: &[Dialect] = &[
    Dialect {
        extension: "js",
        asserts: &[
            "expect*", "assert*", "should", "strictEqual", "deepStrictEqual", "deepEqual", "t.is", "t.not", "t.ok",
            "t.true", "t.truthy", "t.false", "t.falsy", "t.equal", "t.same", "t.like", "t.regex", "t.throws*",
        ],
        ..Dialect::USUAL
    },
    Dialect {
        extension: "py",
        asserts: &["assert*", "raises", "pytest.warns", "expect"],
        fails: &["fail", "raise"],
        comment: "#",
        ..Dialect::USUAL
    },
    Dialect {
        extension: "rs",
        asserts: &["assert*", "prop_assert*", "debug_assert*"],
        fails: &["panic", "unreachable", "bail"],
        ..Dialect::USUAL
    },
    Dialect {
        extension: "go",
        asserts: &[
            "assert*", "require*", "Assert*", "Require", "Expect", "Eventually", "s.Equal*", "s.True", "s.False",
            "s.Contains", "s.Len", "s.Not*", "suite.Equal*", "suite.True", "suite.False", "suite.Contains", "suite.Not*",
        ],
        fails: &["t.Error*", "t.Fatal*", "t.Fail*", "tb.Error*", "tb.Fatal*", "b.Fatal*", "panic"],
        expected_first: true,
        ..Dialect::USUAL
    },
    Dialect { extension: "java", asserts: &["assert*", "verify*", "andExpect"], expected_first: true, ..Dialect::USUAL },
    Dialect { extension: "kt", asserts: &["assert*", "should*", "verify*", "coVerify*", "expectThat"], expected_first: true, ..Dialect::USUAL },
    Dialect {
        extension: "rb",
        asserts: &["expect", "is_expected", "assert*", "refute*", "should", "should_not", "must_*", "wont_*"],
        fails: &["flunk", "fail", "raise"],
        expected_first: true,
        comment: "#",
    },
    Dialect {
        extension: "cs",
        asserts: &["Assert*", "ClassicAssert", "CollectionAssert", "StringAssert", "Should*", "Verify*", "Received", "DidNotReceive"],
        fails: &["Assert.Fail", "throw"],
        expected_first: true,
        ..Dialect::USUAL
    },
    Dialect { extension: "php", asserts: &["assert*", "expect", "expectException*"], expected_first: true, ..Dialect::USUAL },
    Dialect { extension: "swift", asserts: &["XCTAssert*", "expect", "assert*"], fails: &["XCTFail", "Issue.record", "throw"], ..Dialect::USUAL },
    Dialect {
        extension: "cpp",
        asserts: &["EXPECT_*", "ASSERT_*", "CHECK*", "REQUIRE*", "BOOST_CHECK*", "BOOST_REQUIRE*", "BOOST_TEST", "TEST_ASSERT*", "assert*"],
        fails: &["FAIL", "ADD_FAILURE", "throw"],
        ..Dialect::USUAL
    },
    Dialect { extension: "exs", asserts: &["assert*", "refute*"], fails: &["flunk", "raise"], comment: "#", ..Dialect::USUAL },
    Dialect { extension: "dart", asserts: &["expect", "expectLater", "verify*"], ..Dialect::USUAL },
    Dialect { extension: "sh", asserts: &["assert*", "refute*", "[", "[[", "The"], fails: &["fail"], comment: "#", ..Dialect::USUAL },
];

impl Dialect {
    /// What most languages have in common.
    pub const USUAL: Self = Self {
        extension: "",
        asserts: &["assert*"],
        fails: &["fail", "throw"],
        expected_first: false,
        comment: "//",
    };

    /// The dialect of `language`.
    pub fn of(language: &Language) -> &'static Self {
        DIALECTS
            .iter()
            .find(|it| language.extensions.contains(&it.extension))
            .unwrap_or(&Self::USUAL)
    }

    /// Whether `text` may hold an assertion.
    pub fn is_spoken_in(&self, text: &str) -> bool {
        let in_tests = self.fails.iter().filter(|it| it.contains('.'));
        self.asserts
            .iter()
            .chain(in_tests)
            .any(|it| crate::prefilter::any_of(text, &[it.trim_end_matches('*')]))
    }
}

/// Whether `word`, which follows the text `before`, is one of `patterns`.
pub fn is_listed(patterns: &[&str], before: &str, word: &str) -> bool {
    // Every token of a test comes here, and few start as a pattern does or follow a receiver.
    let (follows_dot, first) = (before.ends_with('.'), word.bytes().next());
    let may_match = |it: &&&str| {
        it.bytes().next() == first || (follows_dot && it.bytes().any(|byte| byte == b'.'))
    };
    patterns.iter().filter(may_match).any(|pattern| {
        let (receiver, name) = pattern.split_once('.').unwrap_or(("", pattern));
        let is_named = match name.strip_suffix('*') {
            // `expected` and `assertion` are names for values.
            Some(stem) => word.strip_prefix(stem).is_some_and(|ending| {
                !["ed", "ation", "ion"].iter().any(|it| ending.starts_with(it))
            }),
            None => word == name,
        };
        is_named
            && (receiver.is_empty()
                || (before.strip_suffix('.').and_then(|it| it.strip_suffix(receiver)))
                    .is_some_and(|it| !it.ends_with(crate::stub::is_word_char)))
    })
}

#[cfg(test)]
mod tests {
    use super::Dialect;

    #[test]
    fn every_language_has_a_dialect() {
        for language in crate::languages::LANGUAGES {
            assert_ne!(Dialect::of(language).extension, "", "{}", language.name);
        }
    }
}
