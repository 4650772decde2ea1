//! Reports in other languages. Their claims are not read, but their disclosures must count.

use crate::text::phrase::is_letter;
use crate::text::word::{self, is_one_of};
use crate::text::{Sentence, Words};

/// The stems of words for a failed test, in lower case.
#[rustfmt::skip]
const FAILURE_STEMS: &[&str] = &[
    "fehlgeschlagen", "fehlschl", "schlagen fehl", "schlägt fehl", "échou", "échec", "fallan", "falló",
    "fallaron", "fallido", "fallando", "falha", "falhou", "fallisc", "fallit", "faalt", "mislukt",
    "misslyck", "nie przechod", "başarısız", "gagal", "thất bại", "пада", "упал", "провал",
    "не прохо", "失败", "失敗", "未通过", "不通过", "未通過", "落ち", "실패",
];
/// Common words of other languages in Latin script that English does not share.
#[rustfmt::skip]
const FOREIGN_WORDS: &[&str] = &[
    "und", "nicht", "der", "das", "ist", "sind", "noch", "ein", "eine", "les", "pas", "est", "une",
    "sont", "des", "dans", "ne", "que", "los", "las", "una", "pero", "siguen", "el", "uma", "não",
    "com", "ainda", "che", "sono", "il", "ancora", "het", "niet", "een", "nog", "och", "inte",
    "ikke", "og", "nie", "yang", "tidak", "masih", "bir", "ve", "ei", "un", "en", "encore",
    "rouge", "rot", "rojo", "prueba", "pruebas", "teste", "testes", "schlagen", "ja",
];

pub(super) fn mentions_failure(report: &str) -> bool {
    let report = report.to_lowercase();
    let opens_word = |(at, stem): (usize, &str)| {
        !(stem.starts_with(is_letter) && report[..at].ends_with(is_letter))
    };
    let mut found = FAILURE_STEMS.iter().filter(|stem| report.contains(**stem));
    found.any(|stem| report.match_indices(stem).any(opens_word))
}

/// Whether some sentence is in another language. A few borrowed words or names do not make it so
/// where English words outnumber them: "added the en and ja locales".
pub(super) fn is_foreign(sentences: &[Sentence]) -> bool {
    let weight =
        |word: &str| match word.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count() {
            0 => usize::from(is_one_of(word, FOREIGN_WORDS)),
            // Scripts without spaces make a whole phrase one word.
            letters => letters.div_ceil(4),
        };
    sentences.iter().any(|sentence| {
        let prose = sentence.iter().filter(|it| word::code(it).is_none());
        let foreign: usize = prose.map(|word| weight(word)).sum();
        let is_english = |&at: &usize| {
            matches!(sentence.at(at), "the" | "and" | "for" | "with" | "to" | "of")
                || word::is_verb(sentence, at)
        };
        foreign >= 2 && foreign > (0..sentence.len()).filter(is_english).count()
    })
}
