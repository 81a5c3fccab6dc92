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

/// Tries the candidates of a `path` in turn, most cautious first, until it ends or `patience` in a row
/// are worse than the best. Each is a value for every row, from the fold that held that row out. A lazy
/// path fits only the candidates that are tried. `None` if the path is empty.
///
/// # Errors
/// The first that the path gives.
pub fn best_of<T, E>(
    mut path: impl Iterator<Item = Result<Vec<T>, E>>,
    patience: usize,
    mut loss: impl FnMut(&[T]) -> f64,
) -> Result<Option<Tuned<T>>, E> {
    let mut tuned = Tuned { best: 0, losses: Vec::new(), out_of_fold: Vec::new() };
    let (mut least, mut worse) = (f64::INFINITY, 0);
    while worse < patience
        && let Some(values) = path.next().transpose()?
    {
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

/// As [`best_of`], where each fold has a path of its own: its held-out rows, and for each candidate a
/// value for each of those. Between them the folds hold each row once.
///
/// # Errors
/// The first that a path gives.
pub fn tune<T: Clone + Default, E>(
    mut folds: Vec<(Vec<usize>, impl Iterator<Item = Result<Vec<T>, E>>)>,
    patience: usize,
    loss: impl FnMut(&[T]) -> f64,
) -> Result<Option<Tuned<T>>, E> {
    let rows = folds.iter().map(|(held_out, _)| held_out.len()).sum();
    let pooled = || {
        let mut values = vec![T::default(); rows];
        for (held_out, path) in &mut folds {
            match path.next()? {
                Ok(step) => held_out.iter().zip(step).for_each(|(&row, value)| values[row] = value),
                Err(error) => return Some(Err(error)),
            }
        }
        (rows > 0).then_some(Ok(values))
    };
    best_of(std::iter::from_fn(pooled), patience, loss)
}
