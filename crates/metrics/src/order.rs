//! Rows from the highest value down, in groups of ties.

use regretless_kernels::math::sort_key;

/// The rows that share one value.
#[derive(Clone, Copy)]
pub(crate) struct Tie<'a> {
    pub value: f64,
    keyed: &'a [(i64, u32)],
}

/// Row numbers, sorted by falling value.
pub(crate) struct Order<'a> {
    values: &'a [f64],
    keyed: Vec<(i64, u32)>,
}

impl<'a> Order<'a> {
    pub fn new(values: &'a [f64]) -> Self {
        // Integers sort faster than floats. Adding 0 turns −0 into 0.
        let mut keyed: Vec<_> =
            values.iter().map(|value| !sort_key(value + 0.0)).zip(0..).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        Self { values, keyed }
    }

    pub fn ties(&self) -> impl DoubleEndedIterator<Item = Tie<'_>> {
        let groups = self.keyed.chunk_by(|a, b| a.0 == b.0);
        groups.map(|keyed| Tie { value: self.values[keyed[0].1 as usize], keyed })
    }

    /// Each row's place among the distinct values, from 0 for the lowest.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.values.len()];
        for (rank, tie) in self.ties().rev().enumerate() {
            tie.rows().for_each(|row| ranks[row] = rank);
        }
        ranks
    }

    /// Up to `count` bins of about equal size and at least `least` rows, from the lowest values.
    /// Ties stay in one bin, so the bins do not depend on the order of the rows.
    pub fn bins(&self, count: usize, least: usize) -> Vec<Vec<usize>> {
        let size = (self.values.len() / count).max(least);
        let (mut bins, mut open, mut left) = (Vec::new(), Vec::new(), self.values.len());
        for tie in self.ties() {
            open.extend(tie.rows());
            left -= tie.rows().len();
            if left == 0 || (open.len() >= size && left >= size && bins.len() + 1 < count) {
                bins.push(std::mem::take(&mut open));
            }
        }
        bins.reverse();
        bins
    }
}

impl Tie<'_> {
    pub fn rows(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.keyed.iter().map(|&(_, row)| row as usize)
    }
}

/// Sums of weights by rank, each updated and read in logarithmic time (Fenwick, 1994).
pub(crate) struct RankSums {
    tree: Vec<f64>,
    pub total: f64,
}

impl RankSums {
    /// For values that have these `ranks`.
    pub fn new(ranks: &[usize]) -> Self {
        Self { tree: vec![0.0; ranks.iter().max().map_or(0, |last| last + 1)], total: 0.0 }
    }

    pub fn add(&mut self, mut rank: usize, weight: f64) {
        self.total += weight;
        while rank < self.tree.len() {
            self.tree[rank] += weight;
            rank |= rank + 1;
        }
    }

    /// The weight below the rank, with half of that at it.
    pub fn outranked(&self, rank: usize) -> f64 {
        self.below(rank).midpoint(self.below(rank + 1))
    }

    fn below(&self, mut end: usize) -> f64 {
        let mut sum = 0.0;
        while end > 0 {
            sum += self.tree[end - 1];
            end &= end - 1;
        }
        sum
    }
}
