//! Positives and negatives by falling risk, which is all that a metric of ranks or calls reads.

use regretless_data::Truth;

use crate::order::Order;
use crate::scorer::{Fold, Real, lanes};

/// Rows in levels that no threshold of interest separates.
#[derive(Default)]
pub(crate) struct Ranking {
    units: Vec<u32>,
    /// The rows' censoring weights; empty if they have none.
    weights: Vec<f64>,
    /// The positives and then the negatives that each level takes from `units`.
    sizes: Vec<[u32; 2]>,
}

impl Ranking {
    pub fn by_risk(fold: &Fold) -> Self {
        let mut ranking = Self { units: Vec::with_capacity(fold.values.len()), ..Self::default() };
        for tie in Order::new(fold.values).ties() {
            let sizes = ranking.append(fold, tie.rows());
            match ranking.sizes.last_mut() {
                // Only a positive moves a metric, so a run of negatives is one level.
                Some([0, negatives]) if sizes[0] == 0 => *negatives += sizes[1],
                _ => ranking.sizes.push(sizes),
            }
        }
        ranking
    }

    /// Two levels: the rows called positive at the threshold, then the rest.
    pub fn by_call(fold: &Fold, threshold: f64) -> Self {
        let mut ranking = Self::default();
        for call in [true, false] {
            let rows =
                (0..fold.values.len()).filter(|&row| (fold.values[row] >= threshold) == call);
            let sizes = ranking.append(fold, rows);
            ranking.sizes.push(sizes);
        }
        ranking
    }

    fn append(&mut self, fold: &Fold, rows: impl Iterator<Item = usize> + Clone) -> [u32; 2] {
        [1.0, 0.0].map(|class| {
            let before = self.units.len();
            for row in rows.clone().filter(|&row| fold.truth.y[row] == class) {
                self.units.push(fold.unit(row));
                self.weights.extend(fold.truth.weights.as_ref().map(|weights| weights[row]));
            }
            (self.units.len() - before) as u32
        })
    }

    /// Folds `step(lane, sum, level, so_far)` over the levels that hold positives, where `level` is
    /// the weight of the level's positives and negatives, and `so_far` that of all levels down to
    /// and including it. Returns the sum and the two class totals.
    #[inline(always)]
    pub fn walk<T: Real, const L: usize>(
        &self,
        count: &impl Fn(u32) -> [T; L],
        step: impl Fn(usize, T, [T; 2], [T; 2]) -> T,
    ) -> [[T; L]; 3] {
        let [mut sum, mut hits, mut alarms] = [[T::of(0.0); L]; 3];
        let mut start = 0;
        for &[positives, negatives] in &self.sizes {
            let middle = start + positives as usize;
            let end = middle + negatives as usize;
            let lost = self.total(middle, end, count);
            alarms = lanes(|lane| alarms[lane] + lost[lane]);
            if positives > 0 {
                let gained = self.total(start, middle, count);
                for lane in 0..L {
                    hits[lane] = hits[lane] + gained[lane];
                    let (level, so_far) = ([gained[lane], lost[lane]], [hits[lane], alarms[lane]]);
                    sum[lane] = step(lane, sum[lane], level, so_far);
                }
            }
            start = end;
        }
        [sum, hits, alarms]
    }

    /// The weight of the positives in the first level.
    #[inline(always)]
    pub fn first_positives<T: Real, const L: usize>(
        &self,
        count: &impl Fn(u32) -> [T; L],
    ) -> [T; L] {
        self.total(0, self.sizes[0][0] as usize, count)
    }

    #[inline(always)]
    fn total<T: Real, const L: usize>(
        &self,
        start: usize,
        end: usize,
        count: &impl Fn(u32) -> [T; L],
    ) -> [T; L] {
        let mut sum = [T::of(0.0); L];
        if self.weights.is_empty() {
            for &unit in &self.units[start..end] {
                let count = count(unit);
                sum = lanes(|lane| sum[lane] + count[lane]);
            }
        } else {
            for (&unit, &weight) in self.units[start..end].iter().zip(&self.weights[start..end]) {
                let count = count(unit);
                sum = lanes(|lane| sum[lane] + count[lane] * T::of(weight));
            }
        }
        sum
    }
}

/// A sum and the positives that it is a share of, or zeros in a lane without negatives.
#[inline(always)]
pub(crate) fn over_positives<T: Real, const L: usize>(
    [sum, positives, negatives]: [[T; L]; 3],
) -> [[T; L]; 2] {
    let zero = T::of(0.0);
    [
        lanes(|lane| if negatives[lane] > zero { sum[lane] } else { zero }),
        lanes(|lane| if negatives[lane] > zero { positives[lane] } else { zero }),
    ]
}

/// The weight of the negatives, and of the positives.
pub(crate) fn class_totals(truth: &Truth) -> [f64; 2] {
    let mut totals = [0.0; 2];
    for (row, &y) in truth.y.iter().enumerate() {
        totals[usize::from(y > 0.0)] += truth.weight(row);
    }
    totals
}

/// The weight of the positives, or 0 if there is no negative.
pub(crate) fn positives(truth: &Truth) -> f64 {
    let [negatives, positives] = class_totals(truth);
    if negatives > 0.0 { positives } else { 0.0 }
}
