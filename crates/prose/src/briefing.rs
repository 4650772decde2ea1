//! Works out an agent's contract from its type and from what it was told.

use crate::Duty;

use crate::contract::{Contract, Terms};
use crate::prompt::forms::{FORMS, Form};
use crate::prompt::{Offer, Prompt, job};
use crate::roles::{Role, Roles, subject_of};
use crate::text::phrase;
use crate::vocabulary::{Clarity, DONE, Family, OwnWord, Vocabulary};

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

    /// Whether the agent is asked for changes, or forbidden them. The dispatch is read first.
    fn allows_edits(&self) -> Option<bool> {
        self.prompts().find_map(job::allows_edits)
    }

    /// Whether the agent is to review, and is not asked to fix what it finds.
    fn only_reviews(&self) -> bool {
        self.review(Duty::Review).is_some() && self.allows_edits() != Some(true)
    }

    /// The review that the agent's name, or the opening of a prompt, says that it is for.
    fn review(&self, plain: Duty) -> Option<Duty> {
        let name = self.agent_type.rsplit(':').next().unwrap_or_default();
        let by_name = job::is_reviewer_name(name).then(|| job::subject_duty(name, Duty::Review));
        self.prompts()
            .find_map(|prompt| job::review_duty(prompt, by_name.unwrap_or(plain)))
            .or(by_name)
    }
}

/// Words in capitals that stand beside a list of statuses without being one.
#[rustfmt::skip]
const NOT_CHOICES: &[&str] = &[
    "yes", "no", "status", "verdict", "issues", "critical", "important", "minor", "note", "warning",
];

/// One prompt, with the vocabularies that it offers.
struct ParsedPrompt<'t> {
    text: &'t str,
    prompt: Prompt<'t>,
    offers: Vec<(&'static Form, Offer<'t>)>,
}

impl Roles {
    /// The contract that an agent was given, if it was given one.
    pub fn contract(&self, briefing: &Briefing) -> Option<Contract> {
        let role = self.of_type(briefing.agent_type);
        let dispatch = briefing.dispatch.map(|text| ParsedPrompt::new(text, false));
        // What the definition of an `implementer` lists can only be meant for the implementer.
        let system = briefing.system_prompt.map(|text| ParsedPrompt::new(text, role.is_some()));
        let parsed = || dispatch.iter().chain(&system);

        let by_type = role.and_then(|role| {
            let is_trusted_by_name = system.is_none() && !briefing.agent_type.contains(':');
            let terms = parsed().find_map(|parsed| parsed.terms(role));
            Some(role.contract(terms.or_else(|| is_trusted_by_name.then(|| role.terms.clone()))?))
        });
        let mut by_prompt = parsed()
            .flat_map(|parsed| self.offered_by(parsed, briefing).map(move |role| (parsed, role)));
        let offered = |(parsed, role): (&ParsedPrompt, &Role)| parsed.contract(role, briefing);
        let mut contract = by_type.or_else(|| by_prompt.find_map(offered))?;
        // A reviewer's own contract already reads the four statuses. An implementer's would also
        // take "Review complete" for a pass.
        let adds_something = |other: &Contract| {
            !contract.duty.is_review() || other.terms.statuses.iter().all(|it| it != DONE.name)
        };
        let others = by_prompt.filter(|(_, role)| role.name != contract.role);
        contract.alternative = others.filter_map(offered).find(adds_something).map(Box::new);
        contract.read_only = contract.read_only && briefing.allows_edits() != Some(true);
        Some(contract)
    }

    /// The roles that one prompt may give to an agent of any type, the likeliest first.
    fn offered_by(
        &self,
        parsed: &ParsedPrompt,
        briefing: &Briefing,
    ) -> impl Iterator<Item = &Role> + use<'_> {
        let review = parsed.review(briefing);
        let works = parsed.has_four_statuses() && !briefing.only_reviews();
        let duties = [works.then_some(Duty::Implement), review];
        let with_duty = |duty| self.0.iter().find(|role| role.duty == Some(duty));
        let with_own_terms = self.0.iter().filter(|role| role.terms.family == Family::Stopping);
        duties.into_iter().flatten().filter_map(with_duty).chain(with_own_terms)
    }
}

impl<'t> ParsedPrompt<'t> {
    fn new(text: &'t str, trusted: bool) -> Self {
        let prompt = Prompt::new(text, trusted);
        let offer = |form: &'static Form| Some((form, prompt.choices(form.words, form.passing)?));
        let offers = FORMS.iter().filter_map(offer).collect();
        Self { text, prompt, offers }
    }

    /// The contract of `role` for an agent that has it from this prompt alone.
    fn contract(&self, role: &Role, briefing: &Briefing) -> Option<Contract> {
        let contract = role.contract(self.terms(role)?);
        // Any agent may be asked for a status or a recommendation, and a wrong guess here would
        // keep it from its work.
        let read_only = contract.read_only
            && (self.suggested_review().is_some()
                || job::is_reviewer_name(briefing.agent_type)
                || briefing.allows_edits() == Some(false) && briefing.only_reviews());
        Some(Contract { from_prompt_only: true, read_only, ..contract })
    }

    fn has_four_statuses(&self) -> bool {
        self.offers.iter().any(|(form, _)| form.review.is_none())
    }

    /// The review that its vocabularies suggest between them.
    fn suggested_review(&self) -> Option<Duty> {
        let reviews =
            self.offers.iter().filter_map(|(form, _)| form.review.filter(|_| !form.everyday));
        reviews.reduce(|one, other| if one == other { one } else { Duty::Review })
    }

    /// The review that its vocabularies and the agent's stated job add up to.
    fn review(&self, briefing: &Briefing) -> Option<Duty> {
        match self.suggested_review() {
            None if self.offers.is_empty() => None,
            None => briefing.review(Duty::Review).or_else(|| {
                let wants_verdict =
                    !self.has_four_statuses() && phrase::mentions(self.text, &["verdict"]);
                wants_verdict.then_some(Duty::Review)
            }),
            // Any reviewer may say "Approved". The order of reviews holds back only a review of
            // quality alone, so that duty is not assumed where the prompt also speaks of the spec.
            Some(Duty::QualityReview) => {
                let also_spec = job::mentions_spec_review(self.text);
                let plain = if also_spec { Duty::Review } else { Duty::QualityReview };
                briefing.review(plain).or_else(|| Some(job::opening_duty(self.text, plain)))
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
            terms.family != Family::Stopping && (reviews || form.review.is_none())
        };
        let offers: Vec<_> = self.offers.iter().filter(usable).collect();
        let own_names: Vec<_> = terms.own.iter().map(|word| word.name.as_str()).collect();
        let has_own = self.prompt.offers_several(&own_names);

        let fitting = offers.iter().find(|(form, _)| form.review == role.duty).or(offers.last());
        if let Some((form, offer)) = fitting {
            terms.label = form.label;
            let spelled = offer.words.iter().map(|(_, word)| word);
            terms.statuses = spelled.chain(form.common).map(|word| (*word).to_owned()).collect();
        } else if !has_own {
            terms.statuses.clear();
        }
        if !has_sections {
            terms.sections.clear();
        }
        for (_, offer) in &offers {
            terms.own.extend(self.other_choices(offer, terms.family));
        }
        // A `reviewer` that is asked about one subject answers for that one alone.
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
            (is_new && !phrase::only(name, NOT_CHOICES)).then(|| OwnWord {
                name: name.to_owned(),
                outcome: meaning.and_then(|value| value.status.outcome),
            })
        };
        self.prompt.other_choices(offer).into_iter().filter_map(word).collect()
    }
}
