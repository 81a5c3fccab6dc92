//! Feature selection: lowering `ε` until the model holds a given number of features.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Fit, Penalty, Prepared};
use crate::Error;
use crate::penalty::Group;
use crate::solver::{self, Solution};

/// The longest and shortest steps in `ln ε`.
const STRIDES: (f64, f64) = (0.25, 1.0 / 128.0);
/// The walk ends at this share of the largest useful `ε`.
const DEPTH: f64 = 1e-4;
/// Which coefficients are 0 settles much later than the objective does.
const TOLERANCE: f64 = 1e-7;

/// A walk down the path in `ε`.
struct Walk<'a> {
    prepared: &'a Prepared<'a>,
    /// The feature that each of the penalty's groups belongs to.
    owners: Vec<usize>,
    epsilon: f64,
    solution: Solution,
    entries: Vec<Entry>,
    /// Once set, no other feature may enter.
    admitted: Option<BTreeSet<usize>>,
}

/// The fit at the lowest `ε` before more than `count` features enter.
///
/// The 0-1 loss has a path of jumps, and one may pass over `count`. Then the heaviest entrants fill
/// the places, and the walk goes on among those alone until it uses them all.
pub(super) fn keep(
    prepared: &Prepared,
    count: usize,
    sources: Option<&[usize]>,
) -> Result<Fit, Error> {
    let groups = prepared.layout.shape.groups.len();
    let owners = match sources {
        Some(sources) if prepared.layout.penalty != Penalty::Group => sources.to_vec(),
        _ => (0..groups).collect(),
    };
    let available = owners.iter().collect::<BTreeSet<_>>().len();
    if count > available {
        let kind = if prepared.layout.penalty == Penalty::Group { "groups" } else { "features" };
        return Err(Error::Option(format!(
            "keep is {count}, but there are only {available} {kind}"
        )));
    }
    let top = prepared.default_strengths()?[0];
    let origin = prepared.origin();
    let mut solution = prepared.solve(top, origin.clone(), prepared.tolerance.min(TOLERANCE))?;
    // At the top the model without features is optimal, but may not be the only one that is.
    (solution.point.coefficients, solution.point.intercept) =
        (origin.coefficients, origin.intercept);
    let mut walk =
        Walk { prepared, owners, epsilon: top, solution, entries: Vec::new(), admitted: None };
    walk.descend(count, count == available, DEPTH * top)?;
    Ok(Fit { entries: walk.entries, ..prepared.report(walk.epsilon, &walk.solution)? })
}

impl Walk<'_> {
    fn descend(&mut self, count: usize, takes_all: bool, floor: f64) -> Result<(), Error> {
        let mut stride = STRIDES.0;
        while self.epsilon > floor {
            if self.entries.len() == count && (takes_all || self.admitted.is_some()) {
                break;
            }
            let epsilon = self.epsilon * (-stride).exp();
            let solution = self.solve(epsilon)?;
            let (stayers, entrants) = self.compare(&solution);
            let is_too_many = stayers.len() + entrants.len() > count;
            if (is_too_many || entrants.len() > 1) && stride > STRIDES.1 {
                stride /= 2.0;
            } else if !is_too_many {
                let entered = entrants.into_iter().map(|feature| Entry { feature, epsilon });
                self.entries = stayers.into_iter().chain(entered).collect();
                (self.epsilon, self.solution) = (epsilon, solution);
                stride = (2.0 * stride).min(STRIDES.0);
            } else if self.entries.len() == count {
                break;
            } else {
                let present = self.entries.iter().map(|entry| entry.feature);
                self.admitted = Some(present.chain(entrants).take(count).collect());
            }
        }
        Ok(())
    }

    fn solve(&self, epsilon: f64) -> Result<Solution, Error> {
        let prepared = self.prepared;
        let mut penalty = prepared.regulariser(epsilon);
        if let Some(admitted) = &self.admitted {
            let priced = |(group, owner): (&Group, _)| Group {
                radius: if admitted.contains(owner) { group.radius } else { 1e100 },
                ..group.clone()
            };
            let groups = penalty.groups.iter().zip(&self.owners).map(priced).collect();
            penalty = penalty.on(groups, prepared.encoding.risk.scores());
        }
        let problem = prepared.problem(&penalty, prepared.tolerance.min(TOLERANCE));
        let mut solution = solver::solve(problem, self.solution.point.clone())?;
        solution.status =
            prepared.problem(&penalty, prepared.tolerance).status(solution.gap(), solution.scale);
        Ok(solution)
    }

    /// The entries that `solution` still uses, and the features new to it, heaviest first.
    fn compare(&self, solution: &Solution) -> (Vec<Entry>, Vec<usize>) {
        let (shape, mut weights) = (&self.prepared.layout.shape, BTreeMap::new());
        for (blocks, &owner) in shape.blocks_by_group().zip(&self.owners) {
            let weight: f64 = blocks
                .iter()
                .map(|block| shape.norm.of(block.of(&solution.point.coefficients)))
                .sum();
            if weight > 0.0 {
                *weights.entry(owner).or_insert(0.0) += weight;
            }
        }
        let stayers = self.entries.iter().filter(|entry| weights.remove(&entry.feature).is_some());
        let stayers = stayers.copied().collect();
        let mut entrants: Vec<usize> = weights.keys().copied().collect();
        entrants.sort_by(|a, b| weights[b].total_cmp(&weights[a]));
        (stayers, entrants)
    }
}
