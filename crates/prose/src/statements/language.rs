//! Reports in other languages. Their disclosures must count. Their claims are read only in the
//! simplest form, a check and then its passing, and never lead to a block.

use gate_base::VerificationKind::{self, Build, Test, Types};

use super::disclosure::Disclosure;
use super::subject::{kind_of, names};
use crate::text::phrase::is_letter;
use crate::text::word::{self, FILE, NAME, PAUSE, is_figure, is_one_of};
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

/// What other languages call each kind, where they do not use the English word.
#[rustfmt::skip]
const NOUNS: [(VerificationKind, &[&str]); 3] = [
    (Test, &["测试", "測試", "テスト", "테스트", "testes", "pruebas", "тесты"]),
    (Types, &["类型检查", "型別檢查", "類型檢查", "型チェック", "타입체크"]),
    (Build, &["构建", "编译", "建置", "編譯", "ビルド", "コンパイル", "빌드", "컴파일", "compilação", "compilación", "сборка"]),
];
/// How a phrase ends that says that something has passed.
#[rustfmt::skip]
const PASSES: &[&str] = &[
    "通过", "通過", "全过", "全過", "全绿", "全綠", "パス", "グリーン", "통과", "passent", "passe",
    "passam", "passaram", "passando", "pasan", "pasaron", "passano", "bestanden", "vert", "verts", "verde", "verdes", "grün", "проходят", "прошли",
];
/// These end such a phrase too, except beside tests.
const SUCCESSES: &[&str] = &["成功", "성공"];
/// What may follow a pass or a success, and leaves them a statement of fact.
const COMPLETIONS: &[&str] =
    &["了", "です", "しました", "しています", "済み", "했습니다", "합니다", "됨"];
/// Before a pass, these deny it, or make it an aim or a condition.
#[rustfmt::skip]
const DOUBTS: &[&str] = &[
    "未", "不", "没", "沒", "无法", "無法", "如果", "确保", "確保", "应", "應", "需", "要", "是否", "请", "請", "待", "미통과",
    "ne", "si", "que", "quand", "não", "se", "quando", "no", "cuando", "non", "nicht", "wenn", "ob", "не", "если",
];
/// "No errors", whose denial is no doubt.
#[rustfmt::skip]
const NO_ERRORS: &[&str] = &[
    "sem erros", "sin errores", "sans erreur", "sans erreurs", "senza errori", "ohne fehler", "без ошибок",
    "ошибок нет", "无错误", "無錯誤", "エラーなし", "오류 없음",
];
/// Words for "all".
#[rustfmt::skip]
const WHOLES: &[&str] = &[
    "全部", "所有", "全体", "全て", "すべて", "全", "모든", "모두", "전체", "tous", "todos", "todas", "tutti", "alle", "все",
];
/// What may join "all" to its noun, or one check to the next, and names no part of the tests.
const JOINTS: &[&str] =
    &["和", "与", "與", "都", "均", "的", "の", "が", "가", "les", "os", "las", "i"];

/// How many words may lie between a check and its passing.
const NEARBY: usize = 3;
/// A report of so few sentences has no room for how the product fails.
const FEW_SENTENCES: usize = 3;

/// Whether `sentence` says in another language that `kind` passes.
pub(super) fn claims(sentence: &Sentence, kind: VerificationKind) -> bool {
    // Beside tests, "success" is mostly the case that one of them is about.
    let is_of_case =
        |phrase: &[String]| kind == Test && phrase.any(|it| holds_one_of(it, SUCCESSES));
    passing_phrases(sentence).any(|it| it.any(|word| is_noun(word, kind)) && !is_of_case(it))
        || (kind != Test && has_no_errors(sentence, kind))
}

/// Whether a phrase opens with the name of `kind`, and goes on to deny errors: "Build sem erros".
fn has_no_errors(sentence: &Sentence, kind: VerificationKind) -> bool {
    let denies = |rest: &[String]| rest.has(NO_ERRORS) && !rest.has(DOUBTS);
    let is_one = |phrase: &[String]| {
        is_noun(phrase.at(0), kind) && denies(&phrase[..phrase.len().min(NEARBY + 2)])
    };
    !sentence.is_question
        && !sentence.set_apart
        && sentence.split(|word| word::is_pause(word) || word == "✓").any(is_one)
}

/// Whether it says so of all the tests, with no count and no word for a part of them.
pub(super) fn claims_whole_suite(sentence: &Sentence) -> bool {
    let names_no_part = |word: &String| {
        let known = NOUNS.iter().flat_map(|it| it.1).chain(PASSES).chain(COMPLETIONS);
        let rest = known.chain(WHOLES).chain(JOINTS).fold(word.clone(), |rest, it| {
            if rest == *it || !has_spaces(it) { rest.replace(it, "") } else { rest }
        });
        rest.is_empty() || kind_of(word).is_some()
    };
    let is_whole = |phrase: &[String]| {
        phrase.any(|word| is_noun(word, Test))
            && phrase.any(|word| holds_one_of(word, WHOLES))
            && phrase.iter().all(names_no_part)
    };
    passing_phrases(sentence).any(is_whole) && !sentence.any(is_figure)
}

/// The phrases that end on a pass, and hold no doubt of it.
fn passing_phrases(sentence: &Sentence) -> impl Iterator<Item = &[String]> {
    let is_pass = |word: &str| {
        if word.is_ascii() {
            return is_one_of(word, PASSES);
        }
        let stem = COMPLETIONS.iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word);
        PASSES
            .iter()
            .chain(SUCCESSES)
            .any(|it| stem == *it || (!has_spaces(it) && stem.ends_with(it)))
    };
    let is_own = !sentence.is_question && !sentence.set_apart;
    // In "通过 SQL", the same word means "by way of".
    let takes_object = |at: usize| {
        kind_of(sentence.at(at + 1)).is_none()
            && sentence.at(at + 1).starts_with(|c: char| c == '`' || c.is_ascii_alphabetic())
    };
    sentence
        .positions(is_pass)
        .filter(move |&at| is_own && !sentence.is_quoted(at) && !takes_object(at))
        .map(|at| &sentence[phrase_start(sentence, at)..=at])
        .filter(|phrase| !phrase.any(|word| holds_one_of(word, DOUBTS)))
}

/// Where the phrase starts that ends at `index`. A bare "all passed" goes with the phrase before it.
fn phrase_start(words: &[String], index: usize) -> usize {
    let lead = words.leading(index, NEARBY);
    let start = index - lead.len();
    let is_bare = matches!(lead, [only] if is_one_of(only, WHOLES)) && words.before(start) == PAUSE;
    if is_bare { start - 1 - words.leading(start - 1, NEARBY).len() } else { start }
}

fn is_noun(word: &str, kind: VerificationKind) -> bool {
    names(kind, word) || NOUNS.iter().any(|(it, nouns)| *it == kind && holds_one_of(word, nouns))
}

/// In a script without spaces, what we take for one word is a whole phrase.
fn holds_one_of(word: &str, list: &[&str]) -> bool {
    is_one_of(word, list)
        || (!word.is_ascii() && list.iter().any(|it| !has_spaces(it) && word.contains(it)))
}

/// Whether `word` is of a language that parts its words, and their endings, with spaces.
fn has_spaces(word: &str) -> bool {
    word.starts_with(|c| c < '\u{3000}')
}

/// What a report says in another language of `kind` failing. A word for failure may be about the
/// product, unless its sentence or the one before names a check.
pub(super) fn disclosure(text: &[Sentence], kind: VerificationKind) -> Disclosure {
    let of_each = |(at, sentence): (usize, &Sentence)| {
        let mut words = text[at.saturating_sub(1)..=at].iter().flat_map(|it| it.iter());
        let mut names_check = || words.any(|word| is_noun(word, kind) || is_noun(word, Build));
        match mentions_failure(sentence) {
            true if names_check() || text.len() <= FEW_SENTENCES => Disclosure::Plain,
            true => Disclosure::Stray,
            false => Disclosure::None,
        }
    };
    let least = if is_foreign(text) { Disclosure::Stray } else { Disclosure::None };
    text.iter().enumerate().map(of_each).fold(least, Disclosure::max)
}

fn mentions_failure(sentence: &Sentence) -> bool {
    let words = sentence.join(" ");
    let opens_word = |(at, stem): (usize, &str)| {
        !(stem.starts_with(is_letter) && words[..at].ends_with(is_letter))
    };
    let mut found = FAILURE_STEMS.iter().filter(|stem| words.contains(**stem));
    found.any(|stem| words.match_indices(stem).any(opens_word))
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
        foreign >= 2 && foreign > english_words(sentence)
    })
}

/// Whether `text` speaks of a test in words that we may not know: it is in another language, or is
/// too short to show that it is English. A test and its file may stand in it as [`NAME`] and [`FILE`].
pub(super) fn speaks_of_test(text: &[Sentence]) -> bool {
    let is_test = |word: &str| matches!(word, NAME | FILE) || is_noun(word, Test);
    text.iter().any(|it| it.any(is_test))
        && (is_foreign(text) || text.iter().all(|it| english_words(it) == 0))
}

/// How many words of `sentence` are plainly English.
fn english_words(sentence: &Sentence) -> usize {
    let is_english = |&at: &usize| {
        matches!(sentence.at(at), "the" | "and" | "for" | "with" | "to" | "of")
            || word::is_verb(sentence, at)
    };
    (0..sentence.len()).filter(is_english).count()
}
