//! An outcome that some of a cohort's rows have.

use crate::Outcome;

/// A named outcome, known for some of a cohort's rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The column's name, or `column=value` for one of several classes or causes.
    pub name: String,
    /// The column that it comes from.
    pub column: String,
    /// The values that count as positive or as the event; or the classes' names, in the order of their codes.
    pub values: Vec<String>,
    /// The outcome of the labelled rows, in their order.
    pub outcome: Outcome,
    /// For each of the cohort's rows, its place in `outcome` if it is labelled.
    pub places: Vec<Option<u32>>,
}

impl Target {
    /// A target whose `outcome` holds, in order, the rows that are `labelled`.
    pub fn new(
        name: &str,
        column: &str,
        values: Vec<String>,
        outcome: Outcome,
        labelled: impl IntoIterator<Item = bool>,
    ) -> Self {
        let mut next = 0..;
        let places = labelled.into_iter().map(|is| if is { next.next() } else { None }).collect();
        Self { name: name.into(), column: column.into(), values, outcome, places }
    }

    /// The row's place in [`outcome`](Self::outcome), if it is labelled.
    #[inline]
    pub fn place(&self, row: usize) -> Option<usize> {
        self.places[row].map(|place| place as usize)
    }

    /// The row's label, if it has one and the outcome is yes or no.
    #[inline]
    pub fn label(&self, row: usize) -> Option<bool> {
        Some(self.outcome.binary()?[self.place(row)?])
    }

    /// The labelled rows, in rising order.
    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.places.len()).filter(|&row| self.places[row].is_some())
    }

    /// The name of each of the outcome's [tasks](Outcome::tasks).
    pub fn task_names(&self) -> Vec<String> {
        match &self.outcome {
            Outcome::Event(all) => {
                all.horizons.iter().map(|&horizon| Self::name_at(&self.name, horizon)).collect()
            }
            _ => vec![self.name.clone()],
        }
    }

    /// What the risk by a horizon is called: `died_by_365`.
    pub fn name_at(name: &str, horizon: f64) -> String {
        format!("{name}_by_{horizon}")
    }

    /// The outcome of those of `rows` that are labelled.
    pub fn outcome_of(&self, rows: &[usize]) -> Outcome {
        self.outcome.select(&Vec::from_iter(rows.iter().filter_map(|&row| self.place(row))))
    }
}
