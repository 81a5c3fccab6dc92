//! How new rows differ from the training cohort: other units, other codes, or columns left empty.

mod numbers;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use regretless_table::figures::{count, counted, percent};
use regretless_table::{Column, Table, abridged, category_key, listed, quoted};

use self::numbers::{Numbers, SURE_SHIFT};
use crate::training::Training;
use crate::{Error, Model};

/// A column has new gaps if this much more of it is missing than in training.
const MORE_GAPS: f64 = 0.3;
/// The most columns that one warning describes.
const COLUMNS_SHOWN: usize = 5;

/// Tallies that grow batch by batch, in constant memory.
pub(crate) struct Shift<'a> {
    training: &'a Training,
    rows: usize,
    /// The rows with no value in any column that the model reads.
    blank_rows: usize,
    columns: Vec<&'a str>,
    /// The columns in which no row has had a value yet.
    empty: Vec<&'a str>,
    numbers: Vec<Numbers<'a>>,
    categories: BTreeMap<&'a str, Categories<'a>>,
}

#[derive(Default)]
struct Categories<'a> {
    known: BTreeSet<&'a str>,
    /// The rows with a value.
    count: usize,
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
        let training = model.training();
        let numbers = training.numbers.iter().map(Numbers::new).collect();
        let columns = model.columns();
        Self {
            training,
            rows: 0,
            blank_rows: 0,
            empty: columns.clone(),
            columns,
            numbers,
            categories,
        }
    }

    pub fn add(&mut self, table: &Table) -> Result<(), Error> {
        self.rows += table.rows();
        self.blank_rows += self.count_blank_rows(table)?;
        self.empty.retain(|name| table.column(name).is_ok_and(Column::is_all_missing));
        let add = |tally: &mut Numbers| tally.add(table, table.column(&tally.training.name)?);
        self.numbers.par_iter_mut().try_for_each(add)?;
        for (name, tally) in &mut self.categories {
            tally.add(table.column(name)?);
        }
        Ok(())
    }

    /// Stops at a wild value in the `table` that was last added, unless its column is `trusted`.
    pub fn refuse_wild_values(&self, table: &Table, trusted: &[String]) -> Result<(), Error> {
        for tally in &self.numbers {
            let at = table.position(&tally.training.name)?;
            if let Some(objection) = tally.wild_value(&table.columns()[at])
                && !table.resolve(trusted)?.contains(&at)
            {
                return Err(objection.into());
            }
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
        let far = enumerated(self.numbers.iter().filter_map(Numbers::far_values).collect()).map(|columns| {
            format!(
                "Values lie far outside the training data in {columns}. The answers for such rows \
                 cannot be trusted: check the units, and empty any cell that holds a code for missing."
            )
        });
        [far, blank, empty, self.new_gaps(), unknown, self.moved()].into_iter().flatten().collect()
    }

    fn new_gaps(&self) -> Option<String> {
        let (rows, training_rows) = (self.rows as f64, self.training.rows as f64);
        // No share has a variance above 1/4.
        let least = MORE_GAPS.max(SURE_SHIFT * (0.25 / rows + 0.25 / training_rows).sqrt());
        let numbers = self
            .numbers
            .iter()
            .map(|tally| (tally.training.name.as_str(), tally.count, tally.training.count));
        let texts = self.categories.iter().filter_map(|(&name, tally)| {
            Some((name, tally.count, *self.training.texts.get(name)?))
        });
        let columns = numbers.chain(texts).filter_map(|(name, filled, filled_before)| {
            let (now, before) =
                (1.0 - filled as f64 / rows, 1.0 - filled_before as f64 / training_rows);
            let describe =
                || format!("{} ({}, was {})", quoted(name), percent(now), percent(before));
            (filled > 0 && now - before > least).then(describe)
        });
        let columns = enumerated(columns.collect())?;
        Some(format!(
            "Far more cells are missing than in training in {columns}, so the model has less to go on."
        ))
    }

    fn moved(&self) -> Option<String> {
        let mut tallies: Vec<_> = self.numbers.iter().collect();
        tallies.sort_by(|a, b| b.shift().abs().total_cmp(&a.shift().abs()));
        let columns = enumerated(tallies.into_iter().filter_map(Numbers::moved_mean).collect())?;
        Some(format!(
            "These rows are unlike the training cohort in {columns}. Check the units; if they are \
             right, this is another population."
        ))
    }
}

impl Categories<'_> {
    fn add(&mut self, column: &Column) {
        let levels = column.categories();
        for (name, rows) in levels.names.iter().zip(levels.counts()) {
            self.count += rows;
            if !self.known.contains(category_key(name).as_str()) {
                self.unknown_rows += rows;
                self.example.get_or_insert_with(|| name.clone());
            }
        }
    }
}

fn enumerated(items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| abridged(items, COLUMNS_SHOWN))
}
