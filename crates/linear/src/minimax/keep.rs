//! Feature selection: lowering `ε` until the model holds a given number of features.

use std::collections::{BTreeMap, BTreeSet};

use super::fit::{Entry, Fit, PathPoint};
use super::options::Penalty;
use super::prepared::Prepared;
use crate::error::Error;
use crate::penalty::Group;
use crate::solver::{self, Solution};

/// The longest and shortest steps in `ln ε`.
const STRIDES: (f64, f64) = (0.25, 1.0 / 128.0);
/// An entry is found to this share of its `ε`.
const PRECISION: f64 = 5e-5;
/// The solver blurs a jump of the path over this share of its `ε`.
const JUMP_WIDTH: f64 = 5e-4;
/// The walk ends at this share of the largest useful `ε`.
const DEPTH: f64 = 1e-4;
/// Which coefficients are 0 settles much later than the objective does, most of all near an entry.
const WALK_TOLERANCE: f64 = 1e-7;
const ENTRY_TOLERANCE: f64 = 1e-9;
/// The refit tries the `ε` at which the walk ended, and this many halvings of it.
const HALVINGS: i32 = 9;

/// A solution, and its `ε`.
#[derive(Clone)]
struct Step {
    epsilon: f64,
    solution: Solution,
}

/// A walk down the path in `ε`, to the last point before one feature too many enters.
///
/// The 0-1 loss has a path of jumps, and one may pass over the count. Then the heaviest entrants
/// fill the places, and the walk goes on among those alone until it uses them all.
pub(super) struct Selection<'a> {
    prepared: &'a Prepared,
    /// The feature that each of the penalty's groups belongs to.
    owners: Vec<usize>,
    step: Step,
    /// Once set, no other feature may enter.
    admitted: Option<Vec<Entry>>,
    /// Whether each entry is found exactly, with a point on either side of it.
    is_exact: bool,
    pub entries: Vec<Entry>,
    pub points: Vec<PathPoint>,
}

impl<'a> Selection<'a> {
    pub fn new(
        prepared: &'a Prepared,
        count: usize,
        sources: Option<&[usize]>,
        is_exact: bool,
    ) -> Result<Self, Error> {
        let has_groups = prepared.layout.penalty == Penalty::Group;
        let owners = match sources {
            Some(sources) if !has_groups => sources.to_vec(),
            _ => (0..prepared.layout.shape.groups.len()).collect(),
        };
        let available = owners.iter().collect::<BTreeSet<_>>().len();
        if count > available {
            let kind = if has_groups { "groups" } else { "features" };
            let problem = format!("keep is {count}, but there are only {available} {kind}");
            return Err(Error::Option(problem));
        }
        let (top, origin) = (prepared.default_strengths()?[0], prepared.origin());
        let mut solution =
            prepared.solve(top, origin.clone(), prepared.tolerance.min(WALK_TOLERANCE))?;
        // At the top the model without features is optimal, but may not be the only one that is.
        (solution.point.coefficients, solution.point.intercept) =
            (origin.coefficients, origin.intercept);
        let (step, entries, points) = (Step { epsilon: top, solution }, Vec::new(), Vec::new());
        let mut walk = Self { prepared, owners, step, admitted: None, is_exact, entries, points };
        walk.descend(count, count == available, DEPTH * top)?;
        if let Some(mut admitted) = walk.admitted.take() {
            // They are listed where they entered the whole path, however many were asked for.
            admitted.retain(|entry| holds(&walk.entries, entry.feature));
            walk.entries = admitted;
        }
        walk.admitted = Some(walk.entries.clone());
        Ok(walk)
    }

    /// The values of `ε` behind [`refits`](Self::refits).
    pub fn strengths(&self) -> Vec<f64> {
        (0..=HALVINGS).map(|halvings| self.step.epsilon / 2_f64.powi(halvings)).collect()
    }

    /// Ever less shrunk fits to the kept features, and whether each uses them all, as the first does.
    pub fn refits(&self) -> impl Iterator<Item = Result<(Fit, bool), Error>> {
        let mut step = self.step.clone();
        self.strengths().into_iter().map(move |epsilon| {
            if epsilon < step.epsilon {
                step = self.solve(epsilon, &step, self.prepared.tolerance)?;
            }
            let uses_all = self.sizes(&step).len() == self.entries.len();
            Ok((self.prepared.report(epsilon, &step.solution)?, uses_all))
        })
    }

    fn descend(&mut self, count: usize, takes_all: bool, floor: f64) -> Result<(), Error> {
        let mut stride = if self.admitted.is_some() { STRIDES.1 } else { STRIDES.0 };
        while self.step.epsilon > floor {
            let is_full = self.entries.len() == count;
            if is_full && (takes_all || self.admitted.is_some()) {
                break;
            }
            let next =
                self.solve(self.step.epsilon * (-stride).exp(), &self.step, WALK_TOLERANCE)?;
            let sizes = self.sizes(&next);
            if sizes.len() <= count {
                let entrants = self.entrants(&next, self.is_exact && self.admitted.is_none())?;
                self.entries.retain(|entry| sizes.contains_key(&entry.feature));
                self.entries.extend(entrants);
                (self.step, stride) = (next, (2.0 * stride).min(STRIDES.0));
            } else if stride > STRIDES.1 {
                stride /= 2.0;
            } else if is_full {
                break;
            } else {
                let queue = [self.entries.clone(), self.entrants(&next, true)?].concat();
                return self.fill(queue, count, floor);
            }
        }
        Ok(())
    }

    /// Walks on among the first `count` of `queue`. One that never enters, as it helps only beside
    /// others that were left out, gives its place to the next.
    fn fill(&mut self, mut queue: Vec<Entry>, count: usize, floor: f64) -> Result<(), Error> {
        let before = (self.step.clone(), self.entries.clone());
        loop {
            self.admitted = Some(queue[..count].to_vec());
            self.descend(count, false, floor)?;
            let idle = queue[..count].iter().position(|entry| !holds(&self.entries, entry.feature));
            let Some(idle) = idle.filter(|_| queue.len() > count) else { return Ok(()) };
            queue.remove(idle);
            (self.step, self.entries) = before.clone();
        }
    }

    /// The features that are new at the `next` step, in order of entry. Of those that enter
    /// together, as all do unless it `bisects`, the heaviest comes first.
    fn entrants(&mut self, next: &Step, bisects: bool) -> Result<Vec<Entry>, Error> {
        let (sizes, mut entrants) = (self.sizes(next), Vec::new());
        for &feature in sizes.keys().filter(|&&feature| !holds(&self.entries, feature)) {
            let (mut outside, mut inside) = (self.step.clone(), next.clone());
            while bisects && inside.epsilon < outside.epsilon * (1.0 - PRECISION) {
                let epsilon = inside.epsilon.midpoint(outside.epsilon);
                let middle = self.solve(epsilon, &inside, ENTRY_TOLERANCE)?;
                let is_inside = self.sizes(&middle).contains_key(&feature);
                *(if is_inside { &mut inside } else { &mut outside }) = middle;
            }
            entrants.push((feature, outside, inside));
        }
        entrants.sort_by(|a, b| b.1.epsilon.total_cmp(&a.1.epsilon));
        let width = if self.prepared.encoding.risk.is_smooth() { 0.0 } else { JUMP_WIDTH };
        let (mut entries, mut steps) = (Vec::new(), vec![next]);
        for tied in entrants.chunk_by(|a, b| b.1.epsilon >= a.1.epsilon * (1.0 - width)) {
            let (outside, inside) = (&tied[0].1, &tied[tied.len() - 1].2);
            let mut features = Vec::from_iter(tied.iter().map(|entrant| entrant.0));
            features.sort_by(|a, b| sizes[b].total_cmp(&sizes[a]));
            entries.extend(
                features.into_iter().map(|feature| Entry { feature, epsilon: outside.epsilon }),
            );
            steps.extend([outside, inside]);
        }
        if self.is_exact && self.admitted.is_none() {
            for step in steps {
                self.points
                    .push(PathPoint::of(&self.prepared.report(step.epsilon, &step.solution)?));
            }
        }
        Ok(entries)
    }

    fn solve(&self, epsilon: f64, start: &Step, tolerance: f64) -> Result<Step, Error> {
        let prepared = self.prepared;
        let mut penalty = prepared.regulariser(epsilon);
        if let Some(admitted) = &self.admitted {
            let priced = |(group, owner): (&Group, &usize)| Group {
                radius: if holds(admitted, *owner) { group.radius } else { 1e100 },
                ..group.clone()
            };
            let groups = penalty.groups.iter().zip(&self.owners).map(priced).collect();
            penalty = penalty.on(groups, prepared.encoding.risk.scores());
        }
        let problem = prepared.problem(&penalty, prepared.tolerance.min(tolerance));
        let mut solution = solver::solve(problem, start.solution.point.clone())?;
        solution.status =
            prepared.problem(&penalty, prepared.tolerance).status(solution.gap(), solution.scale);
        Ok(Step { epsilon, solution })
    }

    /// The features that a step uses, with the size of their coefficients.
    fn sizes(&self, step: &Step) -> BTreeMap<usize, f64> {
        let (shape, mut sizes) = (&self.prepared.layout.shape, BTreeMap::new());
        let coefficients = &step.solution.point.coefficients;
        for (blocks, &owner) in shape.blocks_by_group().zip(&self.owners) {
            let size: f64 = blocks.iter().map(|block| shape.norm.of(block.of(coefficients))).sum();
            if size > 0.0 {
                *sizes.entry(owner).or_insert(0.0) += size;
            }
        }
        sizes
    }
}

fn holds(entries: &[Entry], feature: usize) -> bool {
    entries.iter().any(|entry| entry.feature == feature)
}
