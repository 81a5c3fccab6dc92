//! How well one feature alone predicts a target: the AUROC of a small cross-validated tree.
//!
//! A plain AUROC would miss an outcome that hides in one value of a code. On one feature a tree is a set
//! of intervals, so the rows are tallied once by distinct value and each fold's tree is grown on the tallies.

use std::ops::{Add, Range, Sub};

use regretless_data::Target;
use regretless_kernels::math::sort_key;
use regretless_kernels::simd::*;
use regretless_kernels::{Seed, vectorize};

use super::{Cohort, Feature};

/// One feature this good is more likely a copy of the outcome than a predictor of it.
pub(super) const LEAK_AUROC: f64 = 0.98;
/// The folds of this cross-validation.
const FOLDS: usize = 5;
/// Sixteen leaves: enough to tell apart the values of a code, too few to fit much noise.
const DEPTH: usize = 4;
/// The cuts that are tried at once.
const LANES: usize = 8;

/// Measures features against every target of a cohort.
pub(super) struct Gauge<'a> {
    cohort: &'a Cohort,
    folds: Vec<usize>,
}

impl<'a> Gauge<'a> {
    pub fn new(cohort: &'a Cohort) -> Self {
        // The guard's verdict is about the data, so it does not follow the user's seed.
        let (rows, seed) = (Vec::from_iter(0..cohort.rows()), Seed::new(0));
        let folds = crate::folds::stratified(cohort, &cohort.targets, &rows, None, FOLDS, seed);
        Self { cohort, folds }
    }

    /// The feature's AUROC for each target.
    ///
    /// Whole numbers may be codes in no order, too many for the tree. If they give the outcome away
    /// as levels, that is their AUROC.
    pub fn aurocs(&self, feature: &Feature) -> Vec<f64> {
        let (cells, is_text) = (Cells::new(feature), feature.levels.is_some());
        let may_be_codes = !is_text && cells.values.len() > DEPTH + 1 && feature.is_whole();
        let of_target = |target: &Target| {
            let labels = Vec::from_iter((0..self.cohort.rows()).map(|row| target.label(row)));
            let auroc = |as_levels| cells.auroc(&labels, &self.folds, as_levels);
            let as_codes = may_be_codes.then(|| auroc(true)).filter(|&auroc| auroc >= LEAK_AUROC);
            as_codes.unwrap_or_else(|| auroc(is_text))
        };
        self.cohort.targets.iter().map(of_target).collect()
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

/// A feature's distinct values, and which of them each row has. Missing values form a last cell.
struct Cells {
    values: Vec<f64>,
    of_row: Vec<usize>,
}

impl Cells {
    fn new(feature: &Feature) -> Self {
        // A missing value comes last, whatever its sign.
        let rank = |value: f64| if value.is_nan() { i64::MAX } else { sort_key(value) };
        let key = |(row, &value): (usize, &f64)| i128::from(rank(value)) << 64 | row as i128;
        let mut sorted = Vec::from_iter(feature.values.iter().enumerate().map(key));
        sorted.sort_unstable();
        let (mut values, mut of_row) = (Vec::with_capacity(sorted.len()), vec![0; sorted.len()]);
        for row in sorted.into_iter().map(|key| key as u64 as usize) {
            let value = feature.values[row];
            if !value.is_nan() && values.last() != Some(&value) {
                values.push(value);
            }
            of_row[row] = values.len() - usize::from(!value.is_nan());
        }
        Self { values, of_row }
    }

    /// The share of the pairs within a fold that the other folds' tree puts in the right order.
    fn auroc(&self, labels: &[Option<bool>], fold_of_row: &[usize], as_levels: bool) -> f64 {
        let cells = self.values.len() + 1;
        let (mut all, mut by_fold) =
            (vec![Tally::default(); cells], vec![Tally::default(); FOLDS * cells]);
        for ((label, &cell), &fold) in labels.iter().zip(&self.of_row).zip(fold_of_row) {
            if let &Some(label) = label {
                all[cell].0[usize::from(label)] += 1;
                by_fold[fold * cells + cell].0[usize::from(label)] += 1;
            }
        }
        let everyone = Running::new(all.iter().copied());
        let of_fold = |held: &[Tally]| {
            let training = Running::new(all.iter().zip(held).map(|(&all, &held)| all - held));
            ordered_pairs(self.leaves(&everyone, &training, as_levels))
        };
        let folds = by_fold.chunks(cells).map(of_fold);
        let (ordered, pairs) = folds.fold((0.0, 0.0), |sum, fold| (sum.0 + fold.0, sum.1 + fold.1));
        if pairs > 0.0 { ordered / pairs } else { 0.5 }
    }

    /// Each leaf's rate of positives in training, and its held-out rows.
    fn leaves(&self, everyone: &Running, training: &Running, as_levels: bool) -> Vec<(f64, Tally)> {
        let missing = self.values.len();
        let mut leaves = Vec::new();
        if as_levels {
            leaves.extend((0..missing).map(|cell| cell..cell + 1));
        } else {
            self.grow(training, 0..missing, DEPTH, &mut leaves);
        }
        leaves.push(missing..missing + 1);
        let describe = |leaf: Range<usize>| {
            let seen = training.within(&leaf);
            let known = if seen.rows() > 0.0 { seen } else { training.within(&(0..missing + 1)) };
            (known.rate(), everyone.within(&leaf) - seen)
        };
        leaves.into_iter().map(describe).collect()
    }

    /// Splits a run of cells by Gini impurity, and appends the leaves from left to right.
    fn grow(
        &self,
        training: &Running,
        node: Range<usize>,
        depth: usize,
        leaves: &mut Vec<Range<usize>>,
    ) {
        let may_split = depth > 0 && !training.within(&node).is_pure();
        let best = may_split.then(|| vectorize!(simd => training.best_cut(simd, &node)));
        let Some(cut) = best.flatten() else { return leaves.push(node) };
        // Values that only held-out rows have go to the nearer side.
        let next =
            cut + training.rows[cut + 1..].partition_point(|&rows| rows == training.rows[cut]);
        let middle = self.values[cut - 1].midpoint(self.values[next]);
        let cut = cut + self.values[cut..next].partition_point(|&value| value <= middle);
        self.grow(training, node.start..cut, depth - 1, leaves);
        self.grow(training, cut..node.end, depth - 1, leaves);
    }
}

/// The rows and the positives before each cell, and then in all of them, repeated to fill a register.
struct Running {
    rows: Vec<f64>,
    positives: Vec<f64>,
}

impl Running {
    fn new(tallies: impl ExactSizeIterator<Item = Tally>) -> Self {
        let (end, mut sum) = (tallies.len() + 1, Tally::default());
        let (mut rows, mut positives) = (vec![0.0; end + LANES], vec![0.0; end + LANES]);
        for ((rows, positives), tally) in rows[1..].iter_mut().zip(&mut positives[1..]).zip(tallies)
        {
            sum = sum + tally;
            (*rows, *positives) = (sum.rows(), sum.0[1].into());
        }
        rows[end..].fill(sum.rows());
        Self { rows, positives }
    }

    fn within(&self, cells: &Range<usize>) -> Tally {
        let [rows, positives] =
            [&self.rows, &self.positives].map(|sums| (sums[cells.end] - sums[cells.start]) as u32);
        Tally([rows - positives, positives])
    }

    /// The first cell to the right of the best cut that has rows on both sides.
    #[inline(always)]
    fn best_cut<S: Simd>(&self, simd: S, node: &Range<usize>) -> Option<usize> {
        let whole = self.within(node);
        let (rows, positives) = (whole.rows(), f64::from(whole.0[1]));
        let (mut best, mut cuts) = (f64x8::splat(simd, -1.0), f64x8::splat(simd, 0.0));
        for cut in (node.start + 1..node.end).step_by(LANES) {
            let n = f64x8::from_slice(simd, &self.rows[cut..][..LANES]) - self.rows[node.start];
            let p = f64x8::from_slice(simd, &self.positives[cut..][..LANES])
                - self.positives[node.start];
            // The fall in impurity is proportional to (p·N − n·P)² / (n·(N − n)) for p of n rows
            // on the left and P of N in all. Past the node's end the divisor is not positive.
            let (excess, balance) = (p * rows - n * positives, n * (-n + rows));
            let gain = balance.simd_gt(0.0).select(excess * excess / balance, best);
            cuts = gain.simd_gt(best).select(f64x8::splat(simd, cut as f64), cuts);
            best = best.max(gain);
        }
        let top = best.reduce_max();
        let winners = (0..LANES).filter(|&lane| best[lane] == top && top >= 0.0);
        winners.map(|lane| cuts[lane] as usize + lane).min()
    }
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
