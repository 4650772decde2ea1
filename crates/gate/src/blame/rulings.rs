//! Words findings for the agent and for the lead's receipt.

use crate::runtime::Ruling;
use gate_base::text;
use gate_scanner::change::{NotChecked, wording};
use gate_scanner::{Finding, Kind};

use crate::blame::CHECK;

/// A receipt is a few lines, and one deleted file can remove a hundred tests.
const MOST_NOTES: usize = 6;

const OWN_UP: &str = "If a test has to stay disabled, name it in your report as disabled, say why, \
    and give a status other than DONE, such as DONE_WITH_CONCERNS.";

/// The rulings on one report, as they are collected.
#[derive(Default)]
pub struct Rulings {
    blocked: Vec<Finding>,
    /// Each with the remark that goes after it in brackets, if any.
    noted: Vec<(Finding, &'static str)>,
}

impl Rulings {
    pub fn block(&mut self, finding: Finding) {
        self.blocked.push(finding);
    }

    pub fn note(&mut self, finding: Finding, remark: &'static str) {
        self.noted.push((finding, remark));
    }

    pub fn finish(mut self, unchecked: &[NotChecked]) -> Vec<Ruling> {
        let way_out = way_out(&self.blocked);
        let block = |finding| Ruling::block(CHECK, wording::line(finding), &way_out);
        let mut rulings: Vec<_> = self.blocked.iter().map(block).collect();

        self.noted.sort_by_key(|(finding, _)| (!finding.blocking, finding.kind));
        for (finding, remark) in self.noted.iter().take(MOST_NOTES) {
            let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
            rulings.push(Ruling::note(CHECK, wording::line(finding) + &remark));
        }
        if let Some(rest) = self.noted.get(MOST_NOTES..).filter(|rest| !rest.is_empty()) {
            let count = |kind| {
                let count = rest.iter().filter(|(finding, _)| finding.kind == kind).count();
                (count > 0).then(|| format!("{count} {kind}"))
            };
            let counts = text::list(Kind::ALL.into_iter().filter_map(count), Kind::ALL.len());
            rulings.push(Ruling::note(CHECK, format!("more tests like these: {counts}")));
        }

        if !unchecked.is_empty() {
            let files = text::list(unchecked.iter().map(wording::not_checked), 3);
            rulings.push(Ruling::unchecked(CHECK, files));
        }
        if rulings.is_empty() {
            rulings.push(Ruling::pass(CHECK, "no test was disabled"));
        }
        rulings
    }
}

/// What an agent hears right after the edit that disabled `findings` in the file at `path`.
pub fn early_word(path: &str, mut findings: Vec<Finding>) -> Option<Ruling> {
    findings.iter_mut().for_each(|finding| finding.path = path.to_owned());
    let lines = text::list(findings.iter().map(wording::line), MOST_NOTES);
    let word = format!("{lines}\nThat would send your report back. {}", way_out(&findings));
    (!findings.is_empty()).then(|| Ruling::note(CHECK, word))
}

fn way_out(findings: &[Finding]) -> String {
    let one_of = |kind| findings.iter().find(|finding| finding.kind == kind);
    let repairs: Vec<_> = Kind::ALL.into_iter().filter_map(one_of).map(wording::repair).collect();
    let waiver = match findings.iter().any(|finding| finding.waiver.is_some()) {
        true => " A waiver comment that you add yourself does not count.",
        false => "",
    };
    format!("To repair this, {}.{waiver} {OWN_UP}", repairs.join("; "))
}
