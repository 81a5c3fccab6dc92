//! What to say of several features that predict an outcome too well together.

use std::cmp::Reverse;
use std::collections::HashSet;

use regretless_error::{listed, quoted};

use super::leaks;
use crate::Note;
use crate::cohort::draft::{Draft, Finding};

/// Some features that predict a contrast too well.
pub(super) struct Suspects {
    pub contrast: usize,
    pub features: Vec<usize>,
    pub auroc: f64,
    /// Whether no easy task could explain it.
    pub is_leak: bool,
}

impl Suspects {
    /// One finding for each target's column, whose classes would say the same thing many times.
    pub fn findings(mut all: Vec<Self>, draft: &Draft) -> Vec<Finding> {
        all.sort_by_key(|one| !one.is_leak);
        let mut reported = HashSet::new();
        all.retain(|one| {
            reported.insert(&draft.targets[draft.contrasts()[one.contrast].target].column)
        });
        all.into_iter().map(|one| one.finding(draft)).collect()
    }

    fn finding(mut self, draft: &Draft) -> Finding {
        self.features =
            one_hot_set(draft, &self.features).filter(|_| self.is_leak).unwrap_or(self.features);
        self.features.sort_unstable();
        self.features.dedup();
        let (target, auroc) = (draft.contrasts()[self.contrast].name.clone(), self.auroc);
        let columns =
            Vec::from_iter(self.features.iter().map(|&at| draft.features[at].name.clone()));
        let untrusted =
            Vec::from_iter(columns.iter().filter(|name| !draft.roles.trusts(name)).cloned());
        if !self.is_leak || untrusted.is_empty() {
            return Finding::Note(Note::NearlyPerfect { columns, target, auroc });
        }
        let verb = if columns.len() == 1 { "alone predicts" } else { "together predict" };
        let cause = format!("{} {verb} {} (AUROC {auroc:.3})", listed(&columns), quoted(&target));
        leaks::stop(draft, &untrusted, &cause)
    }
}

/// The flags of which each row has just one, if most of `suspects` are among them. Without the
/// suspects, the others would still give the outcome away.
fn one_hot_set(draft: &Draft, suspects: &[usize]) -> Option<Vec<usize>> {
    let tally = |at: usize| &draft.features[at].tally;
    let mut flags =
        Vec::from_iter((0..draft.features.len()).filter(|&at| tally(at).counts.len() == 2));
    flags.sort_by_key(|&at| (!suspects.contains(&at), Reverse(tally(at).counts[1])));
    let mut is_taken = vec![false; draft.rows.len()];
    flags.retain(|&at| {
        let raised = Vec::from_iter((0..is_taken.len()).filter(|&row| tally(at).of_row[row] == 1));
        let is_apart = raised.iter().all(|&row| !is_taken[row]);
        raised.into_iter().filter(|_| is_apart).for_each(|row| is_taken[row] = true);
        is_apart
    });
    let among = suspects.iter().filter(|at| flags.contains(at)).count();
    (is_taken.iter().all(|&is| is) && among >= 2 && 2 * among > suspects.len()).then_some(flags)
}
