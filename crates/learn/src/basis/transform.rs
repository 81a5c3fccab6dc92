//! One number, made roughly symmetric, held to its training range and standardised.

use regretless_kernels::math::{from_sort_key, sort_key};

/// The most values that a transform is fitted to.
const SAMPLE: usize = 4096;
/// A number with no more values than this is a code or a count of few, and stays straight.
const FEW_VALUES: usize = 8;
/// A number is bent if one tail is this many times as long as the other.
const SKEWED: f64 = 1.5;
/// Standardised values stop here.
const FARTHEST: f64 = 4.0;

/// `x ↦ (ln(1 + bend · u) / bend − centre) · scale`, where `u = (x − median) / spread` and `x` is first
/// held between `low` and `high`. With no bend it is a straight line. A gap is taken as the median.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The least value that counts.
    pub low: f64,
    /// The greatest value that counts.
    pub high: f64,
    /// The training median.
    pub median: f64,
    /// Half the training range.
    pub spread: f64,
    /// Positive for a long upper tail, negative for a long lower one.
    pub bend: f64,
    /// The training mean after bending.
    pub centre: f64,
    /// The reciprocal of the standard deviation after bending.
    pub scale: f64,
}

impl Transform {
    /// The transform of values without gaps, and whether they are many enough to carry a curve;
    /// `None` if they are all equal. A `plain` one only standardises.
    pub(super) fn fit(values: &[f64], plain: bool) -> Option<(Self, bool)> {
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
        if low >= high {
            return None;
        }
        let every = values.len().div_ceil(SAMPLE);
        let mut keys = Vec::from_iter(values.iter().step_by(every).copied().map(sort_key));
        keys.sort_unstable();
        let quantile =
            |share: f64| from_sort_key(keys[(share * (keys.len() - 1) as f64).round() as usize]);
        let (median, spread) = (quantile(0.5), high / 2.0 - low / 2.0);
        let mut transform = Self { low, high, median, spread, bend: 0.0, centre: 0.0, scale: 1.0 };
        let tails = [-transform.apply(quantile(0.05)), transform.apply(quantile(0.95))];

        keys.dedup();
        let is_smooth = keys.len() > FEW_VALUES;
        if plain {
            transform.standardise(values, 0.0);
            (transform.low, transform.high) = (f64::MIN, f64::MAX);
        } else if is_smooth {
            transform.make_symmetric(tails);
            transform.standardise(values, 0.0);
            let [least, most] = [-FARTHEST, FARTHEST].map(|limit| transform.invert(limit));
            (transform.low, transform.high) = (transform.low.max(least), transform.high.min(most));
        } else {
            // A rare code is shrunk like a rare level, and not blown up by its small variance.
            let codes = Vec::from_iter(keys.iter().map(|&key| transform.apply(from_sort_key(key))));
            let step = codes.windows(2).map(|pair| pair[1] - pair[0]).fold(2.0, f64::min);
            transform.standardise(values, step / 2.0);
        }
        Some((transform, is_smooth))
    }

    /// Sets the bend that makes the tails, from the median to the 5th and the 95th percentile, equally
    /// long. Values far beyond them are held back first, so that no outlier sets the scale.
    fn make_symmetric(&mut self, [lower, upper]: [f64; 2]) {
        let reach = 6.0 * (lower + upper);
        if reach == 0.0 {
            return;
        }
        let limits = [-lower - reach, upper + reach].map(|limit| self.invert(limit));
        (self.low, self.high) = (self.low.max(limits[0]), self.high.min(limits[1]));
        let (short, long, edge, sign) = match upper > lower {
            true => (lower, upper, -self.apply(self.low), 1.0),
            false => (upper, lower, self.apply(self.high), -1.0),
        };
        if long > SKEWED * short {
            // The logarithm must stay finite at the edge, and mild where most values are the edge.
            self.bend =
                sign * (1.0 / short.abs() - 1.0 / long).min(0.9 / edge.abs()).min(20.0 / long);
        }
    }

    fn standardise(&mut self, values: &[f64], least_deviation: f64) {
        let add = |[sum, squares]: [f64; 2], bent: f64| [sum + bent, squares + bent * bent];
        let sums = values.iter().map(|&value| self.apply(value)).fold([0.0; 2], add);
        let [mean, square] = sums.map(|sum| sum / values.len() as f64);
        let deviation = (square - mean * mean).max(f64::MIN_POSITIVE).sqrt();
        (self.centre, self.scale) = (mean, deviation.max(least_deviation).recip());
    }

    /// The transformed value.
    #[inline]
    pub fn apply(&self, value: f64) -> f64 {
        let value = if value.is_nan() { self.median } else { value.max(self.low).min(self.high) };
        // Halving first keeps the difference of two huge values finite.
        let straight = (value / 2.0 - self.median / 2.0) / self.spread * 2.0;
        let bent = match self.bend {
            0.0 => straight,
            bend => (bend * straight).max(-0.99).ln_1p() / bend,
        };
        ((bent - self.centre) * self.scale).clamp(-1e9, 1e9)
    }

    fn invert(&self, transformed: f64) -> f64 {
        let bent = transformed / self.scale + self.centre;
        let straight =
            if self.bend == 0.0 { bent } else { (self.bend * bent).exp_m1() / self.bend };
        self.median + self.spread * straight
    }

    pub(super) fn to_array(self) -> [f64; 7] {
        [self.low, self.high, self.median, self.spread, self.bend, self.centre, self.scale]
    }

    pub(super) fn from_array(
        &[low, high, median, spread, bend, centre, scale]: &[f64; 7],
    ) -> Option<Self> {
        (low < high && spread > 0.0 && scale > 0.0).then_some(Self {
            low,
            high,
            median,
            spread,
            bend,
            centre,
            scale,
        })
    }
}
