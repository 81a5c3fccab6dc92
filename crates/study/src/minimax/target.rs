//! The target column, as classes or as numbers, on the rows that have one.

use crate::Coding;
use regretless_data::Kind;
use regretless_linear::minimax::Target;
use regretless_table::{Column, Table, category_key, is_among, listed};
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use regretless_error::Error;
use regretless_linear::Loss;

/// One class of a target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// What predictions call it.
    pub name: String,
    /// The labels that belong to it.
    pub values: Vec<String>,
}

/// The labelled rows of a table.
pub(super) struct Labelled {
    /// Their places in the table.
    pub rows: Vec<usize>,
    /// Empty for a numeric target. Of two, the second is the positive one.
    pub classes: Vec<Class>,
    labels: Vec<usize>,
    values: Vec<f64>,
}

impl Labelled {
    pub fn read(table: &Table, settings: &Settings) -> Result<Self, Error> {
        let column = table.column(&settings.target)?;
        if column.is_all_missing() {
            return Err(Error::at(column.place(), "every label is missing. Choose another target"));
        }
        if settings.loss == Loss::Squared {
            return Self::of_numbers(column, settings);
        }
        let classes = classes(table, settings)?;
        let labels = class_numbers(column, &classes)?.into_iter().enumerate();
        let (rows, labels) = labels.filter_map(|(row, label)| Some((row, label?))).unzip();
        Ok(Self { rows, classes, labels, values: Vec::new() })
    }

    fn of_numbers(column: &Column, settings: &Settings) -> Result<Self, Error> {
        if column.is_text() || !settings.positive.is_empty() {
            let problem = "the squared loss predicts a number, not classes. For classes pass \
                --loss zero-one or --loss log";
            return Err(Error::at(column.place(), problem));
        }
        let numbers = column.numbers()?.iter().copied().enumerate();
        let (rows, values) = numbers.filter(|(_, value)| !value.is_nan()).unzip();
        Ok(Self { rows, classes: Vec::new(), labels: Vec::new(), values })
    }

    pub fn target(&self) -> Target<'_> {
        if self.classes.is_empty() {
            Target::Values(&self.values)
        } else {
            Target::Classes(&self.labels)
        }
    }
}

/// The classes in an order that the rows' order does not affect: numbers by size, then words.
fn classes(table: &Table, settings: &Settings) -> Result<Vec<Class>, Error> {
    let (targets, positive) = (vec![settings.target.clone()], settings.positive.clone());
    let roles = crate::Settings { targets, positive, ..Default::default() };
    let coding = Coding::find(table, &roles, Kind::Classes)?.remove(0);
    Ok(match coding.kind {
        Kind::Binary => vec![merged(coding.negative), merged(coding.values)],
        _ => coding.values.into_iter().map(|value| merged(vec![value])).collect(),
    })
}

/// One class of several labels. Spellings of one answer, such as `yes` and `1`, go by the first.
fn merged(values: Vec<String>) -> Class {
    let is_one = values.iter().all(|value| is_among(value, &values[..1]));
    Class { name: if is_one { values[0].clone() } else { values.join(" or ") }, values }
}

/// Each row's place among `classes`, if it has a label. A label of no class is an error.
pub(super) fn class_numbers(
    column: &Column,
    classes: &[Class],
) -> Result<Vec<Option<usize>>, Error> {
    let levels = column.categories();
    let class_of = |label: &String| {
        let spelt = |class: &Class| {
            class.values.iter().any(|value| category_key(value) == category_key(label))
        };
        classes
            .iter()
            .position(spelt)
            .or_else(|| classes.iter().position(|class| is_among(label, &class.values)))
    };
    let numbers: Vec<Option<usize>> = levels.names.iter().map(class_of).collect();
    let number = |(row, &code): (usize, &u32)| match numbers.get(code as usize) {
        Some(None) => {
            let known = listed(classes.iter().flat_map(|class| &class.values));
            Err(column
                .error(row, format!("the model knows only the labels {known}. Correct this one"))
                .into())
        }
        found => Ok(found.copied().flatten()),
    };
    levels.codes.iter().enumerate().map(number).collect()
}
