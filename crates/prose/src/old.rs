//! Earlier names, for callers that have not moved to the crate's root.

pub mod claims {
    use gate_base::VerificationKind::Test;

    pub use crate::{Claim, Disclosure};

    pub struct Statements<'a>(crate::Statements<'a>);

    impl<'a> Statements<'a> {
        pub fn read(report: &'a str) -> Self {
            Self(crate::Statements::read(report))
        }
        pub fn claim(&self) -> Option<Claim> {
            self.0.claim(Test)
        }
        pub fn admits_not_running(&self) -> bool {
            self.0.admits_not_running(Test)
        }
        pub fn disclosure(&self) -> Disclosure {
            self.0.disclosure(Test, &[])
        }
    }

    impl<'a> std::ops::Deref for Statements<'a> {
        type Target = crate::Statements<'a>;
        fn deref(&self) -> &Self::Target {
            &self.0
        }
    }
}

pub mod disabling {
    pub use crate::{TestName as Subject, mentions, occurrences};

    pub fn asks_to_disable(prompt: &str, test: &Subject<'_>) -> bool {
        crate::asks_to_disable(prompt, *test)
    }
    pub fn says_disabled(report: &str, test: &Subject<'_>) -> bool {
        crate::Statements::read(report).tells_of(crate::Topic::Disabled(*test))
    }
}
