//! Ties, ranks and norms that survive rounding and extreme magnitudes.

/// Scores this close, relative to their size, differ only by the rounding of their means.
pub const SCORE_TIE: f64 = 1e-14;
/// Regrets are differences of scores, and so carry more rounding: .925 − .918 must tie .948 − .941.
pub const REGRET_TIE: f64 = 1e-11;

fn within(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * a.abs().max(b.abs())
}

/// Whether two regrets are equal but for rounding.
pub fn tied(a: f64, b: f64) -> bool {
    within(a, b, REGRET_TIE)
}

/// The values that are not NaN, each with its position, in rising order.
pub fn sorted(values: &[f64]) -> Vec<(f64, usize)> {
    let mut sorted: Vec<_> = values.iter().copied().zip(0..).filter(|(x, _)| !x.is_nan()).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    sorted
}

/// Makes values that are equal but for rounding exactly equal, so that plain comparisons see ties.
pub fn merge_ties(values: &mut [f64], tolerance: f64) {
    let mut anchor = f64::NAN;
    for (value, index) in sorted(values) {
        if within(anchor, value, tolerance) {
            values[index] = anchor;
        } else {
            anchor = value;
        }
    }
}

/// Rising ranks from 1, ties sharing their mean, and `Σ (t³ − t)` over the ties' sizes.
pub fn ranks(values: &[f64]) -> (Vec<f64>, f64) {
    let (mut ranks, mut ties, mut below) = (vec![0.0; values.len()], 0.0, 0.0);
    for tie in sorted(values).chunk_by(|a, b| a.0 == b.0) {
        let size = tie.len() as f64;
        for &(_, index) in tie {
            ranks[index] = below + (size + 1.0) / 2.0;
        }
        ties += size.powi(3) - size;
        below += size;
    }
    (ranks, ties)
}

/// The greatest value; NaN is passed over.
pub fn max(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// The least value; NaN is passed over.
pub fn min(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

/// The Euclidean norm, rescaled where the squares would overflow or vanish.
pub fn norm(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let squares: f64 = values.clone().map(|x| x * x).sum();
    if (1e-280..1e280).contains(&squares) {
        return squares.sqrt();
    }
    let largest = max(values.clone().map(f64::abs));
    if largest > 0.0 {
        largest * values.map(|x| (x / largest).powi(2)).sum::<f64>().sqrt()
    } else {
        0.0
    }
}

/// Non-negative values as shares of their sum; `None` if all are 0.
pub fn shares(values: impl IntoIterator<Item = f64>) -> Option<Vec<f64>> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    (total > 0.0).then_some(values)
}

/// Equal shares.
pub fn uniform(count: usize) -> Vec<f64> {
    vec![1.0 / count as f64; count]
}

/// The greatest size of a score or an option's number. Sums of millions of them stay finite.
pub const LARGEST: f64 = 1e301;
