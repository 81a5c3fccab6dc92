//! The fewest cases that cross-validation needs.

/// The fewest cases of each class in any fit: the SVM calibrates on five folds of its own.
const FEWEST_IN_A_FIT: usize = 5;

/// The fewest cases of each class that training rows need, so that every inner fit has enough.
pub(crate) fn fewest_to_fit(inner_folds: usize) -> usize {
    fewest_to_split(FEWEST_IN_A_FIT, inner_folds)
}

/// The fewest cases of each class that nested cross-validation needs.
pub(crate) fn fewest_to_evaluate(folds: usize, inner_folds: usize) -> usize {
    fewest_to_split(fewest_to_fit(inner_folds), folds)
}

/// The fewest cases that put one in every fold, and leave `kept` when the largest fold is taken away.
fn fewest_to_split(kept: usize, folds: usize) -> usize {
    (kept * folds).div_ceil(folds - 1).max(folds)
}
