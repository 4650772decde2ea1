//! Works out an agent's contract from its type and from what it was told.

use gate_config::Duty;

use crate::contract::{Contract, Terms};
use crate::prompt::{Offer, Prompt, job};
use crate::roles::{FOUR_STATUSES, Role, Roles, subject_of};
use crate::vocabulary::{Clarity, Family, OwnWord, Vocabulary};
use crate::words;

/// What an agent was told. Rules and memory files are no part of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Briefing<'a> {
    pub agent_type: &'a str,
    /// None only if neither the transcript nor an agent definition gives one.
    pub system_prompt: Option<&'a str>,
    pub dispatch: Option<&'a str>,
}

impl Briefing<'_> {
    fn prompts(&self) -> impl Iterator<Item = &str> {
        self.dispatch.into_iter().chain(self.system_prompt)
    }
}

/// A vocabulary as prompts spell it out. A word in capitals counts only in capitals.
struct Form {
    /// The review that it suggests. None for the four statuses, which every role may be given.
    review: Option<Duty>,
    label: &'static str,
    /// Those that pass come first.
    words: &'static [&'static str],
    passing: usize,
}

const FORMS: [Form; 5] = [
    Form {
        review: Some(Duty::SpecReview),
        label: "Spec verdict:",
        words: &[
            "Spec compliant",
            "Compliant",
            "Issues found",
            "ISSUES",
            "Non compliant",
            "Not compliant",
            "NEEDS_CONTEXT",
        ],
        passing: 2,
    },
    Form {
        review: Some(Duty::QualityReview),
        label: "Verdict:",
        words: &[
            "Approved",
            "ACCEPTABLE",
            "Issues found",
            "ISSUES",
            "Needs fixes",
            "NEEDS_CONTEXT",
        ],
        passing: 2,
    },
    Form {
        review: Some(Duty::Review),
        label: "Ready to merge?",
        words: &["Yes", "With fixes"],
        passing: 1,
    },
    Form {
        review: Some(Duty::Review),
        label: "Fix round:",
        words: &["All findings addressed", "Findings remain open"],
        passing: 1,
    },
    Form { review: None, label: "Status:", words: FOUR_STATUSES, passing: 1 },
];

/// One prompt, with the vocabularies that it offers.
struct Told<'t> {
    text: &'t str,
    prompt: Prompt<'t>,
    offers: Vec<(&'static Form, Offer<'t>)>,
}

impl Roles {
    /// The contract that an agent was given, if it was given one.
    pub fn contract(&self, briefing: &Briefing) -> Option<Contract> {
        let role = self.of_type(briefing.agent_type);
        let dispatch = briefing.dispatch.map(|text| Told::new(text, false));
        // What the definition of an `implementer` lists can only be meant for the implementer.
        let system = briefing.system_prompt.map(|text| Told::new(text, role.is_some()));
        let told = || dispatch.iter().chain(&system);

        let by_type = role.and_then(|role| {
            let taken_at_its_word = system.is_none() && !briefing.agent_type.contains(':');
            let terms = told().find_map(|told| told.terms(role));
            Some(role.contract(terms.or_else(|| taken_at_its_word.then(|| role.terms.clone()))?))
        });
        let by_prompt = |told: &Told| self.told_role(told, briefing);
        let mut contract = match by_type {
            Some(mut contract) => {
                let other = dispatch.as_ref().and_then(by_prompt);
                contract.alternative =
                    other.filter(|other| other.role != contract.role).map(Box::new);
                contract
            }
            None => told().find_map(by_prompt)?,
        };
        contract.read_only = contract.read_only && !may_edit(briefing);
        Some(contract)
    }

    /// The contract of an agent whose type says nothing.
    fn told_role(&self, told: &Told, briefing: &Briefing) -> Option<Contract> {
        let duty = told.duty(briefing);
        let by_vocabulary =
            self.0.iter().filter(|role| duty.is_some() && role.duty == duty).take(1);
        let by_own_terms = self.0.iter().filter(|role| role.terms.family == Family::WaysOut);
        let (role, terms) =
            by_vocabulary.chain(by_own_terms).find_map(|role| Some((role, told.terms(role)?)))?;
        let contract = role.contract(terms);
        // Anyone may be asked for a recommendation at the end of work that changes things.
        let read_only = contract.read_only
            && (contract.duty.is_review() || stated_review(briefing, Duty::Review).is_some());
        Some(Contract { from_prompt_only: true, read_only, ..contract })
    }
}

impl<'t> Told<'t> {
    fn new(text: &'t str, trusted: bool) -> Self {
        let prompt = Prompt::new(text, trusted);
        let offer = |form: &'static Form| {
            // A vocabulary has a word for each way that things can go.
            let both_ways = |found: &[usize]| {
                found.iter().any(|word| *word < form.passing)
                    && found.iter().any(|word| *word >= form.passing)
            };
            Some((form, prompt.choices(form.words, both_ways)?))
        };
        let offers = FORMS.iter().filter_map(offer).collect();
        Self { text, prompt, offers }
    }

    /// The duty that its vocabularies and the agent's stated job add up to.
    fn duty(&self, briefing: &Briefing) -> Option<Duty> {
        let suggested = self.offers.iter().filter_map(|(form, _)| form.review);
        let suggested =
            suggested.reduce(|one, other| if one == other { one } else { Duty::Review });
        let has_four = self.offers.iter().any(|(form, _)| form.review.is_none());
        let only_reviews =
            || stated_review(briefing, Duty::Review).is_some() && !may_edit(briefing);
        match suggested {
            _ if has_four && !only_reviews() => Some(Duty::Implement),
            None => stated_review(briefing, Duty::Review).filter(|_| has_four),
            // "Approved" is said of anything, and only a review of quality alone has to wait its turn.
            Some(Duty::QualityReview) => {
                let also_spec = job::mentions_spec_review(self.text);
                let plain = if also_spec { Duty::Review } else { Duty::QualityReview };
                stated_review(briefing, plain).or(Some(plain))
            }
            suggested => suggested,
        }
    }

    /// The terms of `role` as this prompt gives them, if it does.
    fn terms(&self, role: &Role) -> Option<Terms> {
        let mut terms = role.terms.clone();
        let has_sections = !terms.sections.is_empty() && self.prompt.asks_for(&terms.sections);
        let reviews = role.duty.is_some_and(Duty::is_review);
        let usable = |(form, _): &&(&Form, Offer)| {
            terms.family != Family::WaysOut && (reviews || form.review.is_none())
        };
        let offers: Vec<_> = self.offers.iter().filter(usable).collect();
        let own_names: Vec<_> = terms.own.iter().map(|word| word.name.as_str()).collect();
        let has_own = self.prompt.choices(&own_names, |found| found.len() > 1).is_some();

        let fitting = offers.iter().find(|(form, _)| form.review == role.duty).or(offers.last());
        if let Some((form, offer)) = fitting {
            terms.label = form.label;
            terms.statuses = offer.words.iter().map(|(_, word)| (*word).to_owned()).collect();
            if form.words[0] == "Yes" {
                terms.statuses.insert(1, "No".to_owned());
            }
        } else if !has_own {
            terms.statuses.clear();
        }
        if !has_sections {
            terms.sections.clear();
        }
        for (_, offer) in &offers {
            terms.own.extend(self.other_choices(offer, terms.family));
        }
        if let [(Form { review: Some(duty), .. }, _)] = offers[..]
            && role.duty == Some(Duty::Review)
        {
            terms.subject = subject_of(*duty)
                .filter(|_| job::review_duty(self.text, Duty::Review) == Some(*duty));
        }
        (has_sections || !terms.statuses.is_empty()).then_some(terms)
    }

    /// The words beside ours in `offer`. An agent that picks one has done as it was told.
    fn other_choices(&self, offer: &Offer, family: Family) -> Vec<OwnWord> {
        let known = Vocabulary { family, own: &[] };
        let word = |name: &str| {
            let meaning = known.value(name).filter(|value| value.rest.is_empty());
            let is_new = meaning.as_ref().is_none_or(|value| value.clarity == Clarity::Labelled);
            let is_label = words::only(name, &["yes", "no", "status", "verdict", "issues"]);
            (is_new && !is_label).then(|| OwnWord {
                name: name.to_owned(),
                outcome: meaning.and_then(|value| value.status.outcome),
            })
        };
        self.prompt.other_choices(offer).into_iter().filter_map(word).collect()
    }
}

/// Whether an agent is asked to make changes. The dispatch has the last word.
fn may_edit(briefing: &Briefing) -> bool {
    briefing.prompts().find_map(job::allows_edits) == Some(true)
}

/// The review that an agent's name or the opening of one of its prompts says it is for.
fn stated_review(briefing: &Briefing, plain: Duty) -> Option<Duty> {
    let name = briefing.agent_type.rsplit(':').next().unwrap_or_default();
    let by_name = job::is_reviewer_name(name).then(|| job::subject_duty(name, Duty::Review));
    briefing
        .prompts()
        .find_map(|prompt| job::review_duty(prompt, by_name.unwrap_or(plain)))
        .or(by_name)
}
