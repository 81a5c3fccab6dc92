//! Choosing among candidates, such as the strengths of a penalty, by their held-out loss.

/// A loss within this share of the least is a tie, which is no reason to stop.
const TIE: f64 = 1e-6;

/// What [`tune`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuned<T> {
    /// The first candidate with the least loss.
    pub best: usize,
    /// The loss of each candidate that was tried.
    pub losses: Vec<f64>,
    /// The best candidate's value for each row, from the fold that held that row out.
    pub out_of_fold: Vec<T>,
}

/// Tries candidates in turn, until a path ends or `patience` in a row are worse than the best.
///
/// Each fold gives its held-out rows and a path: for each candidate, most cautious first, a value
/// for each of those rows. Between them the folds hold each row once. A lazy path fits only the
/// candidates that are tried. `loss` judges all the rows' values. `None` if no candidate was tried.
///
/// # Errors
/// The first that a path gives.
pub fn tune<T: Clone + Default, E>(
    mut folds: Vec<(Vec<usize>, impl Iterator<Item = Result<Vec<T>, E>>)>,
    patience: usize,
    mut loss: impl FnMut(&[T]) -> f64,
) -> Result<Option<Tuned<T>>, E> {
    let rows = folds.iter().map(|(held_out, _)| held_out.len()).sum();
    let mut tuned = Tuned { best: 0, losses: Vec::new(), out_of_fold: Vec::new() };
    let (mut least, mut worse) = (f64::INFINITY, 0);
    'candidates: while worse < patience && rows > 0 {
        let mut values = vec![T::default(); rows];
        for (held_out, path) in &mut folds {
            let Some(step) = path.next() else { break 'candidates };
            held_out.iter().zip(step?).for_each(|(&row, value)| values[row] = value);
        }
        let found = loss(&values);
        worse = if found <= least + TIE * least.abs() { 0 } else { worse + 1 };
        if found < least || tuned.losses.is_empty() {
            (tuned.best, tuned.out_of_fold) = (tuned.losses.len(), values);
        }
        least = least.min(found);
        tuned.losses.push(found);
    }
    Ok((!tuned.losses.is_empty()).then_some(tuned))
}
