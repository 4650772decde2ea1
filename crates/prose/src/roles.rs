//! The roles, as data: the built-in table and what configuration adds to it.

use gate_base::sort;

use crate::{Duty, RoleSpec};
use std::collections::BTreeMap;

use crate::contract::{Contract, Terms};
use crate::report::Subject;
use crate::vocabulary::{Family, OwnWord};

pub(crate) const FOUR_STATUSES: &[&str] =
    &["DONE", "DONE_WITH_CONCERNS", "BLOCKED", "NEEDS_CONTEXT"];

struct BuiltIn {
    name: &'static str,
    agents: &'static [&'static str],
    duty: Duty,
    /// The statuses to ask for when nothing is known of what the agent was told.
    statuses: &'static [&'static str],
    sections: &'static [&'static str],
}

const BUILT_IN: [BuiltIn; 6] = [
    BuiltIn {
        name: "implementer",
        agents: &["implementer"],
        duty: Duty::Implement,
        statuses: FOUR_STATUSES,
        sections: &[],
    },
    BuiltIn {
        name: "spec-reviewer",
        agents: &["spec-compliance-reviewer", "spec-reviewer"],
        duty: Duty::SpecReview,
        statuses: &["COMPLIANT", "ISSUES_FOUND", "NEEDS_CONTEXT"],
        sections: &[],
    },
    BuiltIn {
        name: "quality-reviewer",
        agents: &["code-quality-reviewer"],
        duty: Duty::QualityReview,
        statuses: &["APPROVED", "ISSUES_FOUND", "NEEDS_CONTEXT"],
        sections: &[],
    },
    BuiltIn {
        name: "executor",
        agents: &["executor"],
        duty: Duty::Execute,
        statuses: &[],
        sections: &["Changed", "Checked", "Deviations"],
    },
    BuiltIn {
        name: "critic",
        agents: &["critic"],
        duty: Duty::Advise,
        statuses: &[],
        sections: &["Recommendation", "Reasoning", "Risks/unknowns"],
    },
    BuiltIn {
        name: "reviewer",
        agents: &["reviewer"],
        duty: Duty::Review,
        statuses: &["APPROVED", "ISSUES_FOUND", "NEEDS_CONTEXT"],
        sections: &[],
    },
];

/// The sections of each built-in role that has some.
pub(crate) fn section_lists() -> impl Iterator<Item = &'static [&'static str]> {
    BUILT_IN.iter().map(|role| role.sections).filter(|sections| !sections.is_empty())
}

#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub name: String,
    agents: Vec<String>,
    /// None for a configured role that has no place in the workflow.
    pub duty: Option<Duty>,
    pub terms: Terms,
}

/// Every role that is known. The default is the built-in ones.
#[derive(Clone, Debug)]
pub struct Roles(pub(crate) Vec<Role>);

impl Default for Roles {
    fn default() -> Self {
        Self(BUILT_IN.iter().map(Role::built_in).collect())
    }
}

impl Roles {
    /// The built-in roles, with the `configured` ones.
    pub fn new(configured: &BTreeMap<String, RoleSpec>) -> Self {
        let Self(mut roles) = Self::default();
        for (name, spec) in configured {
            match roles.iter_mut().find(|role| role.name.eq_ignore_ascii_case(name)) {
                Some(role) => role.extend(spec),
                None => roles.push(Role::configured(name, spec)),
            }
        }
        Self(roles)
    }

    /// The roles' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|role| role.name.as_str())
    }

    /// The contract of the role with this name, or of the role of this agent type.
    pub fn by_name(&self, role: &str) -> Option<Contract> {
        let named = self.0.iter().find(|known| known.name.eq_ignore_ascii_case(role));
        let role = named.or_else(|| self.of_type(role))?;
        Some(role.contract(role.terms.clone()))
    }

    /// The duty that an agent type has by its name alone, whatever it was told.
    pub fn duty_of_type(&self, agent_type: &str) -> Option<Duty> {
        self.of_type(agent_type)?.duty
    }

    /// The role of an agent type, with or without a plugin's scope. Configured roles come first.
    pub(crate) fn of_type(&self, agent_type: &str) -> Option<&Role> {
        let role_of = |name: &str| {
            let has_name = |agent: &String| agent.eq_ignore_ascii_case(name.trim());
            self.0.iter().rev().find(|role| role.agents.iter().any(has_name))
        };
        role_of(agent_type).or_else(|| role_of(agent_type.rsplit_once(':')?.1))
    }
}

impl Role {
    fn built_in(role: &BuiltIn) -> Self {
        let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
        let family = match role.statuses {
            [] => Family::Stopping,
            _ if role.duty.is_review() => Family::Review,
            _ => Family::Work,
        };
        let terms = Terms::new(family, role.duty, owned(role.statuses), owned(role.sections));
        Self {
            name: role.name.to_owned(),
            agents: owned(role.agents),
            duty: Some(role.duty),
            terms,
        }
    }

    /// A new role. One that gives only a duty has the contract of the built-in role with that duty.
    fn configured(name: &str, spec: &RoleSpec) -> Self {
        let has_terms = !(spec.statuses.is_empty() && spec.sections.is_empty());
        let model = BUILT_IN.iter().find(|role| !has_terms && Some(role.duty) == spec.duty);
        let terms = model.map_or_else(
            || {
                Terms::new(
                    Family::Stopping,
                    spec.duty.unwrap_or(Duty::Advise),
                    Vec::new(),
                    Vec::new(),
                )
            },
            |model| Self::built_in(model).terms,
        );
        let agents = if spec.agents.is_empty() { vec![name.to_owned()] } else { Vec::new() };
        let mut role = Self { name: name.to_owned(), agents, duty: None, terms };
        role.extend(spec);
        role
    }

    fn extend(&mut self, spec: &RoleSpec) {
        self.duty = spec.duty.or(self.duty);
        self.agents.extend_from_slice(&spec.agents);
        self.terms.sections.extend_from_slice(&spec.sections);
        let mut statuses: Vec<_> =
            spec.statuses.iter().filter(|(name, _)| !name.trim().is_empty()).collect();
        sort::by_key(&mut statuses, |(_, outcome)| **outcome);
        for (name, outcome) in statuses {
            self.terms.statuses.push(name.clone());
            self.terms.own.push(OwnWord { name: name.clone(), outcome: Some(*outcome) });
        }
    }

    /// This role's contract for an agent of its type that was given `terms`.
    pub fn contract(&self, terms: Terms) -> Contract {
        Contract {
            role: self.name.clone(),
            duty: self.duty.unwrap_or(Duty::Advise),
            from_prompt_only: false,
            read_only: self.duty.is_some_and(|duty| duty.is_review() || duty == Duty::Advise),
            terms,
            alternative: None,
        }
    }
}

impl Terms {
    fn new(family: Family, duty: Duty, statuses: Vec<String>, sections: Vec<String>) -> Self {
        let subject = subject_of(duty);
        Self { statuses, label: "Status:", family, own: Vec::new(), sections, subject }
    }
}

/// The one thing that a reviewer with `duty` judges.
pub(crate) fn subject_of(duty: Duty) -> Option<Subject> {
    match duty {
        Duty::SpecReview => Some(Subject::Spec),
        Duty::QualityReview => Some(Subject::Quality),
        _ => None,
    }
}
