//! The comments, attributes and settings that silence a linter or a type checker.

/// How each begins.
#[rustfmt::skip]
pub const DIRECTIVES: &[&str] = &[
    "# noqa", "type: ignore", "pyright: ignore", "ty: ignore", "pylint: disable", "# nosec",
    "@ts-ignore", "@ts-expect-error", "@ts-nocheck", "lint-disable", "biome-ignore", "lint-ignore",
    "nolint", "NOLINT", "lint:ignore", "[allow(", "[expect(", "rubocop:disable", "rubocop:todo",
    "@SuppressWarnings", "@Suppress(", "pragma warning disable", "[SuppressMessage", "swiftlint:disable",
    "shellcheck disable", "phpstan-ignore", "psalm-suppress", "phpcs:ignore", "credo:disable",
    "// ignore:", "ignore_for_file:", "ruff: noqa", "flake8: noqa", "mypy: ignore", "mypy: disable", "#nosec",
    "@file:Suppress", "@SuppressLint", "svelte-ignore", "#nullable disable", "standard:disable", "diagnostic ignored",
    "ignoreDuringBuilds: true", "ignoreBuildErrors: true",
];

/// Whether a `word` of prose names one, with or without the sign that opens it.
pub fn is_named_by(word: &str) -> bool {
    DIRECTIVES.iter().any(|directive| {
        let name = directive.trim_start_matches(['#', '@', '/', ' ']).as_bytes();
        word.as_bytes().windows(name.len()).any(|part| part.eq_ignore_ascii_case(name))
    })
}
