//! How well one feature alone predicts a target: the AUROC of a small cross-validated tree.
//!
//! A plain AUROC would miss an outcome that hides in one value of a code. On one feature a tree is a set
//! of intervals, so the rows are tallied once by distinct value and each fold's tree is grown on the tallies.

use std::ops::{Add, Range, Sub};

use rand::seq::SliceRandom;
use regretless_kernels::Seed;

use super::{Cohort, Feature};

/// The folds of this cross-validation.
const FOLDS: usize = 5;
/// Sixteen leaves: enough to tell apart the values of a code, too few to fit much noise.
const DEPTH: usize = 4;

/// A large cohort is screened on this many rows of each class, which give an AUROC to about .01…
const SCREENED: usize = 2_000;
/// …and a feature that reaches this on them is measured on all the rows.
const NOTABLE: f64 = 0.9;

/// Measures features against every target of a cohort.
pub(super) struct Gauge {
    all: Rows,
    screen: Option<Rows>,
}

/// Some rows, with the fold of each and its label for each target.
struct Rows {
    rows: Vec<usize>,
    folds: Vec<usize>,
    labels: Vec<Vec<Option<bool>>>,
}

impl Gauge {
    pub fn new(cohort: &Cohort) -> Self {
        // The guard's verdict is about the data, so it does not follow the user's seed.
        let (rows, seed) = (Vec::from_iter(0..cohort.rows()), Seed::new(0));
        let folds = crate::folds::stratified(cohort, &cohort.targets, &rows, None, FOLDS, seed);
        let labels = cohort.targets.iter().map(|target| target.labels.clone()).collect();
        let all = Rows { rows, folds, labels };
        Self {
            screen: Some(all.screen(seed)).filter(|few| 2 * few.rows.len() < cohort.rows()),
            all,
        }
    }

    /// The feature's AUROC for each target. Categories need all the rows, as each level is a leaf.
    pub fn aurocs(&self, feature: &Feature, on_all_rows: bool) -> Vec<f64> {
        let screen = self.screen.as_ref().filter(|_| feature.levels.is_none() && !on_all_rows);
        let screened = screen.map(|screen| screen.aurocs(feature));
        let cleared = screened.filter(|aurocs| aurocs.iter().all(|&auroc| auroc < NOTABLE));
        cleared.unwrap_or_else(|| self.all.aurocs(feature))
    }
}

impl Rows {
    /// For each target, a random sample of each class.
    fn screen(&self, seed: Seed) -> Self {
        let mut rows = self.rows.clone();
        rows.shuffle(&mut seed.rng());
        let mut labels = self.labels.clone();
        for labels in &mut labels {
            let mut seen = [0, 0];
            for &row in &rows {
                labels[row] = labels[row].filter(|&label| {
                    seen[usize::from(label)] += 1;
                    seen[usize::from(label)] <= SCREENED
                });
            }
        }
        rows.retain(|&row| labels.iter().any(|labels| labels[row].is_some()));
        rows.sort_unstable();
        Self {
            folds: rows.iter().map(|&row| self.folds[row]).collect(),
            labels: labels.iter().map(|all| rows.iter().map(|&row| all[row]).collect()).collect(),
            rows,
        }
    }

    fn aurocs(&self, feature: &Feature) -> Vec<f64> {
        let cells = Cells::new(feature, &self.rows);
        self.labels.iter().map(|labels| cells.auroc(labels, &self.folds)).collect()
    }
}

/// Counts of negatives and positives.
#[derive(Clone, Copy, Default)]
struct Tally([u32; 2]);

impl Tally {
    fn rows(self) -> f64 {
        f64::from(self.0[0] + self.0[1])
    }

    fn rate(self) -> f64 {
        f64::from(self.0[1]) / self.rows()
    }

    fn is_pure(self) -> bool {
        self.0.contains(&0)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

/// A feature's distinct values, and which of them each of some rows has. Missing values form a last cell.
struct Cells {
    values: Vec<f64>,
    of_row: Vec<usize>,
    categorical: bool,
}

impl Cells {
    fn new(feature: &Feature, rows: &[usize]) -> Self {
        let mut sorted: Vec<(f64, usize)> =
            rows.iter().map(|&row| feature.values[row]).zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut values, mut of_row) = (Vec::new(), vec![0; sorted.len()]);
        for (value, row) in sorted {
            if value.is_nan() {
                of_row[row] = values.len();
                continue;
            }
            if values.last() != Some(&value) {
                values.push(value);
            }
            of_row[row] = values.len() - 1;
        }
        Self { values, of_row, categorical: feature.levels.is_some() }
    }

    /// The share of the pairs within a fold that the other folds' tree puts in the right order.
    fn auroc(&self, labels: &[Option<bool>], fold_of_row: &[usize]) -> f64 {
        let cells = self.values.len() + 1;
        let (mut all, mut by_fold) =
            (vec![Tally::default(); cells], vec![Tally::default(); FOLDS * cells]);
        for ((label, &cell), &fold) in labels.iter().zip(&self.of_row).zip(fold_of_row) {
            if let &Some(label) = label {
                all[cell].0[usize::from(label)] += 1;
                by_fold[fold * cells + cell].0[usize::from(label)] += 1;
            }
        }
        let folds = by_fold.chunks(cells).map(|held| ordered_pairs(self.leaves(&all, held)));
        let (ordered, pairs) = folds.fold((0.0, 0.0), |sum, fold| (sum.0 + fold.0, sum.1 + fold.1));
        if pairs > 0.0 { ordered / pairs } else { 0.5 }
    }

    /// Each leaf's rate of positives in training, and its held-out rows.
    fn leaves(&self, all: &[Tally], held: &[Tally]) -> Vec<(f64, Tally)> {
        let train = |cell: usize| all[cell] - held[cell];
        let total = (0..all.len()).map(train).fold(Tally::default(), Add::add);
        let rate = |tally: Tally| if tally.rows() > 0.0 { tally.rate() } else { total.rate() };
        let own_leaf = |cell: usize| (rate(train(cell)), held[cell]);
        if self.categorical {
            return (0..all.len()).map(own_leaf).collect();
        }

        let mut steps = Vec::with_capacity(self.values.len());
        let mut through = Tally::default();
        for (cell, &value) in
            self.values.iter().enumerate().filter(|&(cell, _)| train(cell).rows() > 0.0)
        {
            through = through + train(cell);
            steps.push(Step { value, through });
        }
        let mut intervals = Vec::new();
        grow(&steps, 0..steps.len(), DEPTH, &mut intervals);

        let mut cells = self.values.iter().zip(held).peekable();
        let leaf = |(upper, tally): (f64, Tally)| {
            let inside = std::iter::from_fn(|| cells.next_if(|(value, _)| **value <= upper));
            (rate(tally), inside.fold(Tally::default(), |sum, (_, &held)| sum + held))
        };
        intervals.into_iter().map(leaf).chain([own_leaf(self.values.len())]).collect()
    }
}

/// A value seen in training, and the training rows at or below it.
struct Step {
    value: f64,
    through: Tally,
}

/// Splits by Gini impurity, and appends each leaf's upper end and training rows, from left to right.
fn grow(steps: &[Step], node: Range<usize>, depth: usize, leaves: &mut Vec<(f64, Tally)>) {
    let before =
        |step: usize| step.checked_sub(1).map_or(Tally::default(), |last| steps[last].through);
    let (base, whole) = (before(node.start), before(node.end) - before(node.start));
    if depth == 0 || node.len() < 2 || whole.is_pure() {
        let upper = match steps.get(node.end) {
            Some(next) => steps[node.end - 1].value.midpoint(next.value),
            None => f64::INFINITY,
        };
        return leaves.push((upper, whole));
    }
    // The fall in impurity is proportional to (p·N − n·P)² / (n·(N − n)) for p of n rows on the left and
    // P of N in all. Fractions are compared crosswise, which spares a division for each value.
    let (rows, positives) = (whole.rows(), f64::from(whole.0[1]));
    let (mut cut, mut best) = (node.start + 1, (0.0, 1.0));
    for (at, step) in (node.start + 1..node.end).zip(&steps[node.start..]) {
        let left = step.through - base;
        let gain = (
            (f64::from(left.0[1]) * rows - left.rows() * positives).powi(2),
            left.rows() * (rows - left.rows()),
        );
        if gain.0 * best.1 > best.0 * gain.1 {
            (cut, best) = (at, gain);
        }
    }
    grow(steps, node.start..cut, depth - 1, leaves);
    grow(steps, cut..node.end, depth - 1, leaves);
}

/// The positive-negative pairs that the leaves' rates put in order (ties count half), and all such pairs.
fn ordered_pairs(mut leaves: Vec<(f64, Tally)>) -> (f64, f64) {
    leaves.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut below, mut ordered) = (Tally::default(), 0.0);
    for tied in leaves.chunk_by(|a, b| a.0 == b.0) {
        let here = tied.iter().fold(Tally::default(), |sum, leaf| sum + leaf.1);
        ordered += f64::from(here.0[1]) * (f64::from(below.0[0]) + 0.5 * f64::from(here.0[0]));
        below = below + here;
    }
    (ordered, f64::from(below.0[0]) * f64::from(below.0[1]))
}
