//! The mean score of each method on each task.

use regretless_error::{Error, Problem, count};

use crate::keys::Axis;
use crate::records::Records;

/// The most cells, counting missing ones, that are laid out.
const MOST_CELLS: usize = 25_000_000;

/// For each name on `axis`, its mean score for each name across; NaN where it has none.
pub(crate) fn means(records: &Records, axis: Axis) -> Result<Vec<Vec<f64>>, Error> {
    let (lines, width) = (records.names(axis).len(), records.names(axis.across()).len());
    if lines.saturating_mul(width) > MOST_CELLS {
        let cause = format!(
            "the methods and tasks make more than the limit of {} cells",
            count(MOST_CELLS)
        );
        let remedy = "Check that the method and task columns are the right ones";
        return Err(Problem::new(records.source, cause).remedy(remedy).into());
    }
    let (mut means, mut counts) = (vec![vec![f64::NAN; width]; lines], vec![0_u32; lines * width]);
    for entry in records.scored() {
        let (line, across) = (entry.key(axis), entry.key(axis.across()));
        let (mean, count) = (&mut means[line][across], &mut counts[line * width + across]);
        *count += 1;
        *mean = if *count == 1 {
            entry.score
        } else {
            *mean + (entry.score - *mean) / f64::from(*count)
        };
    }
    Ok(means)
}

/// The values that are not NaN.
pub(crate) fn present(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| !value.is_nan())
}

/// The least and the greatest value; NaN if there is none.
pub(crate) fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::NAN, f64::NAN), |(least, most), x| (least.min(x), most.max(x)))
}

/// NaN is passed over, and is the result if nothing is left.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    middle(&sorted)
}

/// The median of values in rising order.
pub(crate) fn middle(sorted: &[f64]) -> f64 {
    match sorted.len() {
        0 => f64::NAN,
        count => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
    }
}

/// Pearson's correlation over the pairs without NaN, and their number.
pub(crate) fn correlation(pairs: impl IntoIterator<Item = (f64, f64)>) -> (f64, usize) {
    let pairs: Vec<_> = pairs.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
    let mean =
        |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let (x, y) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let variances = mean(&|pair| (pair.0 - x).powi(2)) * mean(&|pair| (pair.1 - y).powi(2));
    (mean(&|pair| (pair.0 - x) * (pair.1 - y)) / variances.sqrt(), pairs.len())
}
