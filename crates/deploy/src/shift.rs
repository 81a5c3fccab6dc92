//! How new rows differ from the training cohort: other units, other codes, or columns left empty.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use regretless_report::number::{count, counted, plain};
use regretless_table::{Column, Table, category_key, listed, quoted};

use crate::training::Moments;
use crate::{Error, Model};

/// A mean has moved if it is this many training deviations away, which is large by convention…
const LARGE_SHIFT: f64 = 0.8;
/// …and this many standard errors, which chance does not reach even among thousands of columns.
const SURE_SHIFT: f64 = 5.0;
/// The most columns that one warning describes.
const COLUMNS_SHOWN: usize = 5;

/// Tallies that grow batch by batch, in constant memory.
pub(crate) struct Shift<'a> {
    rows: usize,
    /// The rows with no value in any column that the model reads.
    blank_rows: usize,
    columns: Vec<&'a str>,
    /// The columns in which no row has had a value yet.
    empty: Vec<&'a str>,
    numbers: Vec<Numbers<'a>>,
    categories: BTreeMap<&'a str, Categories<'a>>,
}

/// Sums of the values, in training deviations from the training mean.
struct Numbers<'a> {
    training: &'a Moments,
    count: f64,
    sum: f64,
    squares: f64,
}

#[derive(Default)]
struct Categories<'a> {
    known: BTreeSet<&'a str>,
    unknown_rows: usize,
    example: Option<String>,
}

impl<'a> Shift<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut categories: BTreeMap<_, Categories> = BTreeMap::new();
        for rule in model.encoders().into_iter().flat_map(|encoder| &encoder.categories) {
            let known = &mut categories.entry(rule.name.as_str()).or_default().known;
            known.extend(rule.levels.iter().map(String::as_str));
        }
        let moments = match model {
            Model::Classifier(classifier) => &classifier.training.columns[..],
            Model::Minimax(_) => &[],
        };
        let start = |training| Numbers { training, count: 0.0, sum: 0.0, squares: 0.0 };
        let numbers = moments.iter().map(start).collect();
        let columns = model.columns();
        Self { rows: 0, blank_rows: 0, empty: columns.clone(), columns, numbers, categories }
    }

    pub fn add(&mut self, table: &Table) -> Result<(), Error> {
        self.rows += table.rows();
        self.blank_rows += self.count_blank_rows(table)?;
        self.empty.retain(|name| table.column(name).is_ok_and(Column::is_all_missing));
        let values = |tally: &Numbers| table.column(&tally.training.name)?.numbers();
        let values: Vec<_> = self.numbers.iter().map(values).collect::<Result<_, _>>()?;
        self.numbers.par_iter_mut().zip(values).for_each(|(tally, values)| tally.add(values));
        for (name, tally) in &mut self.categories {
            tally.add(table.column(name)?);
        }
        Ok(())
    }

    fn count_blank_rows(&self, table: &Table) -> Result<usize, Error> {
        let mut blank: Vec<usize> = (0..table.rows()).collect();
        for name in &self.columns {
            let column = table.column(name)?;
            if self.categories.contains_key(name) {
                blank.retain(|&row| column.categories().get(row).is_none());
            } else {
                let numbers = column.numbers()?;
                blank.retain(|&row| numbers[row].is_nan());
            }
        }
        Ok(if self.columns.is_empty() { 0 } else { blank.len() })
    }

    pub fn warnings(&self) -> Vec<String> {
        let blank = (self.blank_rows > 0).then(|| {
            format!(
                "Every feature is missing in {}, whose answer therefore says nothing about the patient.",
                counted(self.blank_rows, "row")
            )
        });
        let empty = (!self.empty.is_empty()).then(|| {
            let names = listed(&self.empty);
            format!("No row has a value in {names}, so the model treats each as missing.")
        });
        let unknown = self.categories.iter().filter_map(|(name, tally)| {
            let (example, rows) = (quoted(tally.example.as_ref()?), count(tally.unknown_rows));
            Some(format!(
                "{} ({rows} of {} rows, such as {example})",
                quoted(name),
                count(self.rows)
            ))
        });
        let unknown = enumerated(unknown.collect()).map(|columns| {
            format!(
                "Values that the model does not know count as missing in {columns}. Check that they \
                 are coded as in the training cohort."
            )
        });
        blank.into_iter().chain(empty).chain(unknown).chain(self.moved()).collect()
    }

    fn moved(&self) -> Option<String> {
        let mut moved: Vec<_> = self.numbers.iter().filter(|tally| tally.has_moved()).collect();
        moved.sort_by(|a, b| b.shift().abs().total_cmp(&a.shift().abs()));
        let describe = |tally: &Numbers| {
            let Moments { name, mean, deviation, .. } = tally.training;
            let now = plain(mean + tally.shift() * deviation);
            format!("{} (mean {now}, was {})", quoted(name), plain(*mean))
        };
        let columns = enumerated(moved.into_iter().map(describe).collect())?;
        Some(format!(
            "These rows are unlike the training cohort in {columns}. Check the units; if they are \
             right, this is another population."
        ))
    }
}

impl Numbers<'_> {
    fn add(&mut self, values: &[f64]) {
        const FARTHEST: f64 = 1e100;
        let Moments { mean, deviation, .. } = *self.training;
        for value in values.iter().filter(|value| !value.is_nan()) {
            let standard = ((value - mean) / deviation).clamp(-FARTHEST, FARTHEST);
            self.count += 1.0;
            self.sum += standard;
            self.squares += standard * standard;
        }
    }

    fn shift(&self) -> f64 {
        self.sum / self.count
    }

    /// Welch's test, with the new rows taken to vary at least as the training rows did. A lone
    /// row's variance is unknown, and a rare mark in it would pass for a shift.
    fn has_moved(&self) -> bool {
        const FEWEST_ROWS: f64 = 10.0;
        let variance = (self.squares / self.count - self.shift().powi(2)).max(1.0);
        let error = (variance / self.count + 1.0 / self.training.count as f64).sqrt();
        self.count >= FEWEST_ROWS && self.shift().abs() > LARGE_SHIFT.max(SURE_SHIFT * error)
    }
}

impl Categories<'_> {
    fn add(&mut self, column: &Column) {
        let levels = column.categories();
        for (name, rows) in levels.names.iter().zip(levels.counts()) {
            if !self.known.contains(category_key(name).as_str()) {
                self.unknown_rows += rows;
                self.example.get_or_insert_with(|| name.clone());
            }
        }
    }
}

fn enumerated(items: Vec<String>) -> Option<String> {
    let shown = items[..items.len().min(COLUMNS_SHOWN)].join(", ");
    match items.len() {
        0 => None,
        1..=COLUMNS_SHOWN => Some(shown),
        all => Some(format!("{shown} and {} more", all - COLUMNS_SHOWN)),
    }
}
