//! The columns that a tree may split on, where features keep their gaps and categories.
//!
//! Each is an order of one feature's codes, drawn anew as trees are added: a number with its gaps at
//! one end, one level against the rest, or all levels ranked by their mean gradient. The search then
//! needs only cuts, and a cut becomes a side for gaps or a set of levels.

use rand::RngExt;
use rand::seq::SliceRandom;
use regretless_data::Frame;
use regretless_kernels::{Matrix, Rng};

use super::bins::{Bins, GAP};
use super::codes::Codes;
use super::grower::{Fork, Sample};
use super::nodes::{GAP_BIT, Test};

/// Fewer gaps than this say nothing, and go with the median.
pub(crate) const INFORMATIVE_GAPS: usize = 10;
/// The most bins of a number.
pub(super) const BINS: usize = 128;
/// A category with more levels than this is ranked.
const FEW_LEVELS: usize = 6;
/// In such a category, a level with this share of the rows also stands alone.
const COMMON_SHARE: f64 = 0.04;
/// A level with fewer samples than this is ranked as if it had no effect.
const RARE_LEVEL: f32 = 15.0;

#[derive(Clone, Copy, Debug)]
enum Order {
    /// A number. Its gaps join this bin, or else are put at either end.
    Rising { gap_bin: Option<u8> },
    /// One level against the rest.
    Alone(u8),
    /// This many levels, and the gaps, by their mean gradient.
    Ranked(usize),
}

/// Every column that the training rows offer.
#[derive(Debug)]
pub(crate) struct Candidates {
    bins: Bins,
    /// A row of bins for each number.
    binned: Matrix<u8>,
    /// A row of level numbers for each category.
    levels: Matrix<u8>,
    columns: Vec<(usize, Order)>,
}

impl Candidates {
    pub fn new(frame: &Frame) -> Self {
        let (x, schema, rows) = (&*frame.values, &frame.schema, frame.rows());
        let numbers = schema.medians.len();
        let mut bins = Bins::default();
        let binned = bins.add(x, numbers, BINS);
        let levels = Matrix::from_fn(schema.levels.len(), rows, |at, row| x[(row, numbers + at)])
            .map(|level| if level.is_nan() { GAP } else { level as u8 });

        let mut columns = Vec::new();
        for feature in 0..numbers {
            let counts = tally(binned.row(feature));
            let gaps = counts[usize::from(GAP)];
            let mut below = 0;
            let is_middle = |&bin: &u8| {
                below += counts[usize::from(bin)];
                2 * below >= rows - gaps
            };
            let gap_bin = (0..GAP).find(is_middle).filter(|_| gaps < INFORMATIVE_GAPS);
            if bins.count(feature) + usize::from(gap_bin.is_none()) > 1 {
                columns.push((feature, Order::Rising { gap_bin }));
            }
        }
        for ((feature, codes), &count) in (numbers..).zip(levels.iter_rows()).zip(&schema.levels) {
            columns.extend(orders_of_category(codes, count).map(|order| (feature, order)));
        }
        Self { bins, binned, levels, columns }
    }

    pub(super) fn len(&self) -> usize {
        self.columns.len()
    }

    fn codes(&self, feature: usize) -> &[u8] {
        match feature.checked_sub(self.binned.rows()) {
            Some(category) => self.levels.row(category),
            None => self.binned.row(feature),
        }
    }

    /// The new code of each old one, and the number of new codes: about `resolution` at most for a number.
    fn table(
        &self,
        candidate: usize,
        resolution: usize,
        samples: &[Sample],
        rng: &mut Rng,
    ) -> ([u8; 256], usize) {
        let (feature, order) = self.columns[candidate];
        let mut table = [0; 256];
        let count = match order {
            Order::Rising { gap_bin } => {
                let (bins, draw) = (self.bins.count(feature), rng.random::<u8>());
                let is_gap_first = u8::from(gap_bin.is_none() && draw >= 128);
                // Neighbouring bins are joined from a random start, so that every cut has its turn.
                let shift = bins.div_ceil(resolution).next_power_of_two().ilog2();
                for (new, code) in table[..bins].iter_mut().zip(draw % (1 << shift)..) {
                    *new = (code >> shift) + is_gap_first;
                }
                let end = table[bins - 1] + 1;
                let gap = gap_bin
                    .map_or(if is_gap_first == 1 { 0 } else { end }, |bin| table[usize::from(bin)]);
                table[usize::from(GAP)] = gap;
                usize::from(end.max(gap + 1))
            }
            Order::Alone(level) => {
                table[usize::from(level)] = 1;
                2
            }
            Order::Ranked(levels) => rank(self.codes(feature), levels, samples, &mut table),
        };
        (table, count)
    }
}

fn tally(codes: &[u8]) -> [usize; 256] {
    let mut counts = [0; 256];
    codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
    counts
}

fn orders_of_category(codes: &[u8], levels: usize) -> impl Iterator<Item = Order> {
    let counts = tally(codes);
    let least = if levels > FEW_LEVELS { (COMMON_SHARE * codes.len() as f64) as usize } else { 0 };
    let is_common = |&level: &u8| (least + 1..codes.len()).contains(&counts[usize::from(level)]);
    let mut alone: Vec<u8> = (0..=GAP).filter(is_common).collect();
    if counts.iter().filter(|&&count| count > 0).count() == 2 {
        alone.truncate(1);
    }
    alone
        .into_iter()
        .map(Order::Alone)
        .chain((levels > FEW_LEVELS).then_some(Order::Ranked(levels)))
}

/// Ranks the levels by their shrunken mean gradient, and counts the ranks.
fn rank(codes: &[u8], levels: usize, samples: &[Sample], table: &mut [u8; 256]) -> usize {
    let (mut sums, mut all) = ([[0.0; 3]; 256], [0.0, f32::MIN_POSITIVE]);
    for &Sample { pair: [gradient, hessian], row } in samples {
        let sum = &mut sums[usize::from(codes[row as usize])];
        (*sum, all) = (
            [sum[0] + gradient, sum[1] + hessian, sum[2] + 1.0],
            [all[0] + gradient, all[1] + hessian],
        );
    }
    let prior = RARE_LEVEL * all[1] / samples.len().max(1) as f32;
    let effect = |level: usize| match sums[level] {
        [_, _, count] if count < RARE_LEVEL => (0.0, level),
        [gradient, hessian, _] => {
            ((gradient - hessian * all[0] / all[1]) / (hessian + prior), level)
        }
    };
    let mut effects: Vec<_> = (0..levels).chain([GAP.into()]).map(effect).collect();
    effects.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let ties = effects.chunk_by(|a, b| a.0 == b.0).zip(0..);
    ties.map(|(tied, rank)| tied.iter().for_each(|&(_, level)| table[level] = rank)).count()
}

/// How many of the candidates a tree or a node tries: a given share, or by default 0.6 of a few and
/// three times the square root of many, since on a wide table a search of more finds mostly noise.
pub(super) fn columns_tried(share: Option<f64>, candidates: usize) -> usize {
    let all = candidates as f64;
    share.map_or((0.6 * all).min(3.0 * all.sqrt()), |share| share * all).ceil() as usize
}

/// A random choice of the candidates, in a random order.
pub(super) struct Draw<'a> {
    all: &'a Candidates,
    /// About the most codes of a number. A search of all cuts pays for each.
    resolution: usize,
    /// The candidate in each column.
    order: Vec<usize>,
    tables: Vec<[u8; 256]>,
    pub codes: Codes,
}

impl<'a> Draw<'a> {
    pub fn new(all: &'a Candidates, resolution: usize) -> Self {
        Self { all, resolution, order: Vec::new(), tables: Vec::new(), codes: Codes::default() }
    }

    /// Draws `count` columns. Levels are ranked on `samples` alone, so no other row's label leaks in.
    pub fn redraw(&mut self, count: usize, samples: &[Sample], rng: &mut Rng) {
        let all = self.all;
        let mut order = Vec::from_iter(0..all.len());
        self.order = order.partial_shuffle(rng, count).0.to_vec();
        (self.tables, self.codes.counts) = self
            .order
            .iter()
            .map(|&candidate| all.table(candidate, self.resolution, samples, rng))
            .unzip();
        let source =
            |column: usize| (all.codes(all.columns[self.order[column]].0), &self.tables[column]);
        self.codes.fill(all.binned.cols(), source);
    }

    /// A split of the drawn columns, in terms of the feature behind it.
    pub fn test(&self, Fork { split, .. }: &Fork) -> Test {
        let ((feature, order), table) =
            (self.all.columns[self.order[split.column]], &self.tables[split.column]);
        let goes_right = |code: u8| u128::from(table[usize::from(code)] > split.code);
        let gap = goes_right(GAP) << GAP_BIT;
        let (threshold, levels) = match order {
            Order::Rising { .. } => {
                let bins = &table[..self.all.bins.count(feature)];
                let threshold = match bins.partition_point(|&code| code <= split.code) {
                    0 => f64::MIN,
                    left if left == bins.len() => f64::MAX,
                    left => self.all.bins.threshold(feature, [left as u8 - 1, left as u8]),
                };
                (threshold, 0)
            }
            Order::Alone(GAP) => (f64::MAX, 0),
            Order::Alone(level) => (f64::MAX, 1 << level),
            Order::Ranked(levels) => {
                (f64::MAX, (0..levels as u8).map(|level| goes_right(level) << level).sum())
            }
        };
        Test { feature, threshold, set: levels | gap }
    }
}
