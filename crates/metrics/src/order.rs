//! Rows from the highest probability down, in groups of ties.

use regretless_kernels::math::sort_key;

/// The rows that share one probability.
pub(crate) struct Tie<'a> {
    pub probability: f64,
    pub rows: &'a [(i64, u32)],
}

/// Row numbers, sorted by falling probability.
pub(crate) struct Order<'a> {
    probabilities: &'a [f64],
    keyed: Vec<(i64, u32)>,
}

impl<'a> Order<'a> {
    pub fn new(probabilities: &'a [f64]) -> Self {
        let mut keyed: Vec<_> =
            probabilities.iter().zip(0..).map(|(&p, row)| (falling(p), row)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        Self { probabilities, keyed }
    }

    pub fn ties(&self) -> impl Iterator<Item = Tie<'_>> {
        let groups = self.keyed.chunk_by(|a, b| a.0 == b.0);
        groups.map(|rows| Tie { probability: self.probabilities[rows[0].1 as usize], rows })
    }
}

impl Tie<'_> {
    /// Its rows of one class.
    pub fn of_class(&self, labels: &[bool], class: bool) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&(_, row)| row as usize).filter(move |&row| labels[row] == class)
    }
}

/// An integer that falls as `value` rises, and sorts faster than a float. Adding 0 turns −0 into 0.
fn falling(value: f64) -> i64 {
    !sort_key(value + 0.0)
}
