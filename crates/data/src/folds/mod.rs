//! Folds for cross-validation, which keep groups of rows whole and balance outcomes of any kind.
//!
//! | Outcome | Each fold gets its share of |
//! |---|---|
//! | yes or no, classes, levels | each class |
//! | number | each quintile |
//! | time to event | the cases, the controls and the early censorings of each horizon |

mod balance;
mod unshuffled;

use std::collections::{BTreeSet, HashMap};

use regretless_kernels::Seed;

use self::balance::Blocks;
use crate::{Outcome, Target};

const QUANTILES: usize = 5;

/// A fold for each of some rows, which count from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Folds {
    of_row: Vec<usize>,
    count: usize,
}

impl Folds {
    /// Folds of one outcome's rows. Rows with one number in `groups` share a fold, and there are
    /// never more folds than groups.
    pub fn stratified(outcome: &Outcome, groups: Option<&[u32]>, count: usize, seed: Seed) -> Self {
        let rows: Vec<usize> = (0..outcome.rows()).collect();
        let mut strata = Strata::new(&rows, groups);
        strata.add(outcome, &rows);
        strata.deal(count, seed)
    }

    /// Folds of some `rows` of a cohort, counted in that order, that balance every target at once
    /// and, as far as they can, within each site. `groups` and `sites` cover the whole cohort.
    pub fn for_targets(
        targets: &[Target],
        rows: &[usize],
        groups: Option<&[u32]>,
        sites: Option<&[Option<usize>]>,
        count: usize,
        seed: Seed,
    ) -> Self {
        let mut strata = Strata::new(rows, groups);
        for target in targets {
            let labelled = (0..rows.len()).filter(|&at| target.place(rows[at]).is_some());
            strata.add(&target.outcome_of(rows), &Vec::from_iter(labelled));
        }
        if let Some(sites) = sites {
            strata.repeat_by_site(rows.iter().map(|&row| sites[row]));
        }
        strata.deal(count, seed)
    }

    /// Folds that the order of the rows decides. Without groups they are those of scikit-learn's
    /// `StratifiedKFold`.
    pub fn unshuffled(labels: &[bool], groups: Option<&[u32]>, count: usize) -> Self {
        Self::from_numbers(match groups {
            Some(groups) => unshuffled::by_group(labels, groups, count),
            None => unshuffled::by_row(labels, count),
        })
    }

    /// Takes each row's fold. Numbers that no row has are closed up.
    pub fn from_numbers(mut of_row: Vec<usize>) -> Self {
        let used = Vec::from_iter(BTreeSet::from_iter(of_row.iter().copied()));
        of_row.iter_mut().for_each(|fold| *fold = used.partition_point(|other| other < fold));
        Self { of_row, count: used.len() }
    }

    /// The number of folds, none of which is empty.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each row's fold.
    pub fn of_row(&self) -> &[usize] {
        &self.of_row
    }

    /// The rows of a fold, in rising order.
    pub fn held_out(&self, fold: usize) -> Vec<usize> {
        (0..self.of_row.len()).filter(|&row| self.of_row[row] == fold).collect()
    }

    /// The rows of all other folds, in rising order.
    pub fn training(&self, fold: usize) -> Vec<usize> {
        (0..self.of_row.len()).filter(|&row| self.of_row[row] != fold).collect()
    }

    /// Whether every fold's training rows hold two different `values`, as a fit needs.
    pub fn always_vary<T: PartialEq>(&self, values: &[T]) -> bool {
        let differ = |pair: &[usize]| values[pair[0]] != values[pair[1]];
        (0..self.count).all(|fold| self.training(fold).windows(2).any(differ))
    }
}

/// The keys as numbers from 0, in the order of first appearance, so that the old numbers leave no trace.
pub fn renumbered(keys: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// The strata that each row lies in. Stratum 0 holds every row; each outcome's come next.
struct Strata {
    block_of: Vec<u32>,
    of_row: Vec<Vec<u32>>,
    /// The number of strata, without their copies for each site.
    count: usize,
}

impl Strata {
    fn new(rows: &[usize], groups: Option<&[u32]>) -> Self {
        let block_of = match groups {
            Some(groups) => renumbered(rows.iter().map(|&row| groups[row])),
            None => (0..rows.len() as u32).collect(),
        };
        Self { block_of, of_row: vec![vec![0]; rows.len()], count: 1 }
    }

    /// Adds the strata of an outcome of these `rows`.
    fn add(&mut self, outcome: &Outcome, rows: &[usize]) {
        let mut partition = |parts: usize, part: &dyn Fn(usize) -> usize| {
            for (at, &row) in rows.iter().enumerate() {
                self.of_row[row].push((self.count + part(at)) as u32);
            }
            self.count += parts;
        };
        match outcome {
            Outcome::Binary(labels) => partition(2, &|at| labels[at].into()),
            Outcome::Classes(classes) => partition(classes.count, &|at| classes.codes[at] as usize),
            Outcome::Numeric(values) => {
                let mut sorted = values.clone();
                sorted.sort_unstable_by(f64::total_cmp);
                // Equal values go by their middle rank, so that a floor or a ceiling is a stratum.
                partition(QUANTILES, &|at| {
                    let below = sorted.partition_point(|&value| value < values[at]);
                    let up_to = sorted.partition_point(|&value| value <= values[at]);
                    QUANTILES * (below + up_to) / (2 * values.len())
                })
            }
            Outcome::Event(follow_up) => follow_up.horizons.iter().for_each(|&horizon| {
                partition(3, &|at| match follow_up.is_lost(at, horizon) {
                    true => 2,
                    false => follow_up.is_case(at, horizon).into(),
                })
            }),
        }
    }

    /// Puts each row in its site's own copy of the outcomes' strata too.
    fn repeat_by_site(&mut self, sites: impl Iterator<Item = Option<usize>>) {
        for (strata, site) in self.of_row.iter_mut().zip(sites) {
            let (Some(site), own) = (site, strata.len()) else { continue };
            strata.extend_from_within(1..);
            strata[own..].iter_mut().for_each(|copy| *copy += ((site + 1) * self.count) as u32);
        }
    }

    fn deal(self, count: usize, seed: Seed) -> Folds {
        let mut memberships: Vec<Vec<u32>> = Vec::new();
        for (strata, &block) in self.of_row.into_iter().zip(&self.block_of) {
            match memberships.get_mut(block as usize) {
                Some(earlier) => earlier.extend(strata),
                None => memberships.push(strata),
            }
        }
        let count = count.min(memberships.len()).max(1);
        let fold_of = Blocks::new(memberships, self.count).deal(count, seed);
        Folds::from_numbers(self.block_of.iter().map(|&block| fold_of[block as usize]).collect())
    }
}
