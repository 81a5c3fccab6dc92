//! Maps from scores to probability vectors.

/// Replaces scores by their softmax.
pub(crate) fn softmax(scores: &mut [f64]) {
    let top = largest(scores);
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// Replaces values by the nearest probability vector.
pub(crate) fn project_on_simplex(values: &mut [f64]) {
    // Measured from the top, so that a huge common part cannot swallow the unit of mass.
    let top = largest(values);
    values.iter_mut().for_each(|value| *value -= top);
    let floor = level(values, 1.0);
    values.iter_mut().for_each(|value| *value = (*value - floor).max(0.0));
}

pub(super) fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// The `c` with `Σ (value − c)₊ = mass`, by Michelot's iteration, which needs no sorting.
pub(crate) fn level(values: &[f64], mass: f64) -> f64 {
    let mut level = largest(values) - mass;
    loop {
        let above = values.iter().filter(|&&value| value > level);
        let (sum, count) = above.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        let next = (sum - mass) / count;
        if next > level {
            level = next;
        } else {
            return level;
        }
    }
}
