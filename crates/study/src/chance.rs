//! Telling an AUROC from chance.

use regretless_metrics::{Block, Metric};

/// The best of many methods must pass one half by this many standard errors to beat chance. Folds
/// that share training rows widen the spread, so that at 3 a tenth of pure-noise tasks would pass.
const CHANCE_ERRORS: f64 = 3.7;

/// How far from one half an AUROC can stray by luck. Without signal, one over `n` and `p`
/// independent `cases` has variance `(1/n + 1/p) / 12`.
pub(crate) fn luck(cases: [usize; 2]) -> f64 {
    let variance: f64 = cases.iter().map(|&cases| 1.0 / (12.0 * cases as f64)).sum();
    (CHANCE_ERRORS * variance.sqrt()).min(0.45)
}

/// The share of all pairs within a fold that the method puts in order; NaN if it has none.
pub(crate) fn pooled_auroc<'a>(folds: impl IntoIterator<Item = &'a Block>, method: usize) -> f64 {
    let scored = folds.into_iter().filter_map(|block| {
        Some((block.score(Metric::Auroc, method)?, Metric::Auroc.weight(&block.labels)))
    });
    let (ordered, pairs) =
        scored.fold((0.0, 0.0), |sum, (auroc, pairs)| (sum.0 + auroc * pairs, sum.1 + pairs));
    ordered / pairs
}
