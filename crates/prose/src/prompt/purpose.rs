//! What a dispatch is for, where no contract says so.

use crate::text::phrase::head;
use crate::text::word::{self, FILE, NAME, is_one_of};
use crate::text::{Sentence, Text, Words, split};

/// Whether one of `prompts` asks for the document `file` to be written, by its name or its
/// folder's. `file` is a relative path with forward slashes.
pub fn asks_to_write(prompts: &[&str], file: &str) -> bool {
    #[rustfmt::skip]
    const ASKING: &[&str] = &[
        "write", "written", "save", "append", "record", "put", "output", "output_path", "report", "reports",
        "findings",
    ];
    let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
    let is_report = file
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word.contains("review") || is_one_of(word, ASKING));
    if prompts.iter().all(|prompt| prompt.trim().is_empty()) {
        return is_report;
    }
    let asks =
        |it: &Sentence| it.positions(|word| is_one_of(word, ASKING)).any(|at| !it.is_negated(at));
    // A folder's name goes without its slash, after which any file's name may come.
    let folder = folder.trim_end_matches('/');
    prompts.iter().any(|prompt| {
        let folder = if prompt.contains(&format!("{folder}/")) { folder } else { "" };
        Text::naming(prompt, &[(name, NAME), (folder, FILE)]).is_some_and(|text| {
            let mut sentences = text.iter().zip(text.under(asks));
            sentences
                .any(|(it, is_asked)| it.has(&[NAME, FILE]) && (is_report || is_asked || asks(it)))
        })
    })
}

/// Whether a job's description or the opening of its prompt says that it comes after a review.
pub fn follows_review(description: Option<&str>, prompt: Option<&str>) -> bool {
    #[rustfmt::skip]
    const SIGNS: &[&str] = &[
        "re-review", "re-reviewing", "rereview", "re-check", "recheck", "final review", "final code",
    ];
    const REMARKS: &[&str] =
        &["finding", "findings", "feedback", "nit", "nits", "follow-up", "follow-ups"];
    const OF_A_REVIEW: &[&str] = &["comment", "comments", "fixes", "issues", "suggestions"];
    const ANSWERING: &[&str] =
        &["address", "addressing", "fix", "fixing", "apply", "resolve", "handle", "verify"];
    job(description, prompt).any(|job| {
        let is_sign = |at: usize| match job.at(at) {
            "again" => true,
            // "Apply the review's suggestions", and not "fix the review page".
            "review" | "review's" if is_one_of(job.at(at + 1), OF_A_REVIEW) => true,
            "review" => job.before(at) == "the" && word::ends_phrase(&job, at),
            "reviewer" | "reviewer's" => job.before(at) == "the" && job[..at].has(ANSWERING),
            // "Address the feedback", and not "add a feedback form" or "collect user feedback".
            word if is_one_of(word, REMARKS) => {
                let is_head = word::ends_phrase(&job, at) || word::is_figure(job.at(at + 1));
                let is_answered =
                    job[..at].has(ANSWERING) || job.any(|it| it.starts_with("review"));
                (is_head && is_answered) || job.at(at + 1) == "review" || (at == 0 && is_head)
            }
            _ => false,
        };
        job.has(SIGNS) || (0..job.len()).any(is_sign)
    })
}

/// The built-in role that fits an agent with no reviewer's contract, if its job is a review.
pub fn informal_review_role(
    agent_type: &str,
    description: Option<&str>,
    prompt: Option<&str>,
) -> Option<&'static str> {
    let name = Sentence::of(&agent_type.replace(['-', '_'], " "));
    let job: Vec<_> = job(description, prompt).chain([name]).collect();
    let says = |stem: &str| {
        let has_stem = |word: &str| word.split('-').any(|part| part.starts_with(stem));
        job.iter().any(|it| it.positions(has_stem).any(|at| !it.is_negated(at)))
    };
    let about_spec =
        says("compliance") || says("specification") || job.iter().any(|it| it.has(&["spec"]));
    (says("review") || says("compliance")).then(|| match (about_spec, says("quality")) {
        (true, false) => "spec-reviewer",
        (false, true) => "quality-reviewer",
        _ => "reviewer",
    })
}

/// The sentences of the description, and of the first line of the prompt.
fn job<'a>(
    description: Option<&'a str>,
    prompt: Option<&'a str>,
) -> impl Iterator<Item = Sentence> {
    let opening = prompt.and_then(|prompt| prompt.lines().find(|line| !line.trim().is_empty()));
    let texts = description.into_iter().chain(opening).map(|text| head(text, 200));
    texts.flat_map(split::sentences).map(|(text, _)| Sentence::of(text))
}
