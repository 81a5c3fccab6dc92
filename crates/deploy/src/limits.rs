//! How far beyond a column's training values a new one can lie, judged by the column's own tails.
//!
//! Each tail is taken to be Pareto, which overstates any lighter one. If the logarithms of the `k`
//! largest distances from an origin exceed the next by `ξ` on average (Hill, 1975), a new record is
//! more than `exp(ξ k (odds^(1/k) − 1))` times the old one once in `odds` records. That allows for
//! the error in `ξ`, so a small cohort gives wide limits.

/// How surprising a value must be to lie outside some limits.
pub(crate) struct Surprise {
    /// One new record in so many may lie outside.
    odds: f64,
    /// The limits reach at least this many times as far as the training values did…
    factor: f64,
    /// …and this many steps further among whole numbers, whose ties hide their tail.
    steps: f64,
}

pub(crate) const OUTLIER: Surprise = Surprise { odds: 30.0, factor: 1.5, steps: 3.0 };
pub(crate) const IMPOSSIBLE: Surprise = Surprise { odds: 1000.0, factor: 3.0, steps: 10.0 };

impl Surprise {
    /// The least and the greatest value within the limits, from at least two values in rising order.
    pub fn limits(&self, sorted: &[f64]) -> [f64; 2] {
        let (least, most) = (sorted[0], sorted[sorted.len() - 1]);
        if self.is_flag(sorted) {
            return [least, most];
        }
        let is_whole = sorted.iter().all(|value| value.fract() == 0.0);
        let steps = if is_whole { self.steps } else { 0.0 };
        let mirrored: Vec<f64> = sorted.iter().rev().map(|value| -value).collect();
        let low = (-self.ceiling(&mirrored)).min(least - steps);
        let high = self.ceiling(sorted).max(most + steps);
        let floor = if least < 0.0 { f64::MIN } else { self.floor(sorted, is_whole) };
        [low.max(floor), high.min(f64::MAX)]
    }

    /// Whether there are two values, both so common that a count would have shown a third.
    fn is_flag(&self, sorted: &[f64]) -> bool {
        let runs: Vec<usize> = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).take(3).collect();
        let &[lower, upper] = &runs[..] else { return false };
        let expected_twos = (lower.min(upper) as f64).powi(2) / (2.0 * sorted.len() as f64);
        expected_twos > self.odds.ln()
    }

    fn ceiling(&self, sorted: &[f64]) -> f64 {
        let origin = sorted[sorted.len() / 10];
        let above = sorted.iter().rev().take_while(|&&value| value > origin);
        let distances: Vec<f64> = above.map(|value| value - origin).collect();
        match distances.is_empty() {
            true => origin + self.factor * rounded_up(origin - sorted[0]),
            false => origin + self.reach(&distances, sorted.len()),
        }
    }

    /// The lower limit of a column that was never negative.
    fn floor(&self, sorted: &[f64], is_whole: bool) -> f64 {
        let (rows, least) = (sorted.len(), sorted[0]);
        let [low, median, high] = [1, 5, 9].map(|tenths| sorted[rows * tenths / 10]);
        if least > if is_whole { self.steps } else { 0.0 } {
            let reciprocals: Vec<f64> = sorted.iter().map(|value| value.recip()).collect();
            let floor = self.reach(&reciprocals, rows).recip();
            // A height keeps away from zero. A concentration comes near it, and may be written as 0.
            if floor > median / 20.0 {
                return floor;
            }
        }
        let is_skewed = high - median > 1.5 * (median - low);
        if is_whole || is_skewed {
            return 0.0;
        }
        // A symmetric tail that fades out near zero may go on beyond it.
        let tail = &sorted[..=tail_length(rows, rows)];
        let scale = tail[tail.len() - 1] - tail.iter().sum::<f64>() / tail.len() as f64;
        (least - self.odds.ln() / 2.5 * scale).min(0.0)
    }

    /// The limit of positive distances in falling order, which some of a column's `rows` have.
    fn reach(&self, distances: &[f64], rows: usize) -> f64 {
        // Added to the sum of logarithms, so that a tied tail is not taken to have no length.
        const PRIOR: f64 = 0.25;
        let k = tail_length(rows, distances.len());
        if k == 0 {
            return f64::INFINITY;
        }
        let logs: f64 = distances[..k].iter().map(|far| (far / distances[k]).ln()).sum();
        let growth = ((logs + PRIOR) * (self.odds.powf(1.0 / k as f64) - 1.0)).exp();
        rounded_up(distances[0]) * growth.max(self.factor)
    }
}

/// A tenth of the rows, and ten if there are that many values.
fn tail_length(rows: usize, values: usize) -> usize {
    (rows / 10).max(10).min(values - 1)
}

/// To a quarter of a doubling, so that a limit gives no patient's value away.
fn rounded_up(distance: f64) -> f64 {
    ((4.0 * distance.log2()).ceil() / 4.0).exp2()
}
