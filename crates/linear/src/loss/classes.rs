//! The losses for three or more classes, on one row: `F(z) = max_p entropy(p) + p·z`.

use super::Loss;

/// `F(z)`.
pub(super) fn potential(loss: Loss, scores: &[f64]) -> f64 {
    if loss == Loss::ZeroOne {
        return 1.0 + level(scores, 1.0);
    }
    let top = largest(scores);
    top + scores.iter().map(|score| (score - top).exp()).sum::<f64>().ln()
}

pub(super) fn entropy(loss: Loss, chances: &[f64]) -> f64 {
    if loss == Loss::ZeroOne {
        return 1.0 - largest(chances);
    }
    chances.iter().filter(|&&chance| chance > 0.0).map(|chance| -chance * chance.ln()).sum()
}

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

/// Moves `chances` to the `p` that maximises `1 − max p + p·z − ‖p − chances‖²/(2·reach)`.
pub(crate) fn step(chances: &mut [f64], scores: &[f64], reach: f64) {
    let top = largest(scores);
    chances.iter_mut().zip(scores).for_each(|(chance, score)| *chance += (score - top) * reach);
    let cap = level(chances, reach);
    chances.iter_mut().for_each(|chance| *chance = chance.min(cap));
    project_on_simplex(chances);
}

/// Appends vectors `c` such that `Σ c cᵀ` is `weight` times the derivative in the scores of the
/// softmax, or of [`step`] at unit reach, where their result was `chances`.
pub(super) fn bends(loss: Loss, chances: &[f64], weight: f64, directions: &mut Vec<f64>) {
    if loss == Loss::Log {
        for (class, chance) in chances.iter().enumerate() {
            let root = (weight * chance).sqrt();
            let entry = |(other, chance)| root * (f64::from(other == class) - chance);
            directions.extend(chances.iter().enumerate().map(entry));
        }
        return;
    }
    // The step moves on a face: the top classes stay tied and the empty ones stay empty.
    // Helmert's contrasts of each class between with those before it span that face.
    let top = largest(chances);
    let mut before = chances.iter().filter(|&&chance| chance == top).count() as f64;
    for class in (0..chances.len()).filter(|&class| 0.0 < chances[class] && chances[class] < top) {
        let unit = (weight / (before * (before + 1.0))).sqrt();
        directions.extend(chances.iter().enumerate().map(|(other, &chance)| match other {
            _ if other == class => -before * unit,
            _ if chance == top || (other < class && chance > 0.0) => unit,
            _ => 0.0,
        }));
        before += 1.0;
    }
}

fn largest(values: &[f64]) -> f64 {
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
