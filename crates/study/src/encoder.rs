//! From a cohort's columns to a matrix of finite numbers, using only what the training rows showed.

use std::collections::BTreeSet;

use regretless_kernels::Matrix;
use regretless_table::Table;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::cohort::{Feature, FeatureTable};

/// The most levels of one text column that get an indicator; the commonest are kept.
pub(crate) const MAX_LEVELS: usize = 100;

/// Median imputation and one-hot encoding, fitted on one fit's training rows.
///
/// The output has the numeric columns first, then the indicators. A column that was constant on the
/// training rows is not read. A missing or unseen level has all its indicators at 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    /// The numeric columns.
    pub numbers: Vec<NumberRule>,
    /// The text columns.
    pub categories: Vec<CategoryRule>,
}

/// How a numeric column is encoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberRule {
    /// The column's name.
    pub name: String,
    /// What stands in for a missing value.
    pub median: f64,
}

/// How a text column is encoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CategoryRule {
    /// The column's name.
    pub name: String,
    /// The levels that have an indicator, as [`regretless_table::category_key`] spells them.
    pub levels: Vec<String>,
}

/// The rows that an encoder will meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Only the cohort's own, so a column without gaps needs no median.
    Cohort,
    /// Any rows at all.
    Anywhere,
}

impl Encoder {
    pub(crate) fn fit(features: &FeatureTable, rows: &[usize], scope: Scope) -> Self {
        let mut encoder = Self { numbers: Vec::new(), categories: Vec::new() };
        let mut scratch = Vec::with_capacity(rows.len());
        for (column, heading) in features.headings.iter().enumerate() {
            let present = rows
                .iter()
                .map(|&row| features.values[(row, column)])
                .filter(|value| !value.is_nan());
            if let Some(levels) = &heading.levels {
                let levels = commonest_levels(present, levels, rows.len());
                if !levels.is_empty() {
                    encoder.categories.push(CategoryRule { name: heading.name.clone(), levels });
                }
            } else if varies(present.clone()) {
                let needed = heading.has_gaps || scope == Scope::Anywhere;
                let median = if needed { median(present, &mut scratch) } else { 0.0 };
                encoder.numbers.push(NumberRule { name: heading.name.clone(), median });
            }
        }
        encoder
    }

    /// The number of output columns. An encoder that reads nothing gives one column of zeros.
    pub fn width(&self) -> usize {
        (self.numbers.len() + self.categories.iter().map(|rule| rule.levels.len()).sum::<usize>())
            .max(1)
    }

    /// The columns that it reads: the numeric ones, then the text ones.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let numbers = self.numbers.iter().map(|rule| rule.name.as_str());
        numbers.chain(self.categories.iter().map(|rule| rule.name.as_str()))
    }

    /// Refuses a loaded encoder that no fit could have made.
    pub fn check(&self) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        let are_distinct = self.columns().all(|name| seen.insert(name));
        if are_distinct { Ok(()) } else { Err("a column is listed twice".into()) }
    }

    /// Encodes every row of a table, whose columns are found by name.
    pub fn encode_table(&self, table: &Table) -> Result<Matrix, Error> {
        let rows: Vec<usize> = (0..table.rows()).collect();
        let numbers = self.numbers.iter().map(|rule| {
            Ok(Feature {
                name: rule.name.clone(),
                ..Feature::numeric(table.column(&rule.name)?, &rows)?
            })
        });
        let categories = self.categories.iter().map(|rule| {
            let levels = table.column(&rule.name)?.categories_of_words();
            Ok(Feature::categorical(&rule.name, &levels, &rows))
        });
        let features: Vec<_> = numbers.chain(categories).collect::<Result<_, Error>>()?;
        Ok(self.encode(&FeatureTable::new(&features, rows.len()), &rows))
    }

    pub(crate) fn encode(&self, features: &FeatureTable, rows: &[usize]) -> Matrix {
        let numbers: Vec<_> =
            self.numbers.iter().map(|rule| (features.position(&rule.name), rule.median)).collect();
        let indicators = self.indicators(features);
        let mut encoded = Matrix::zeros(rows.len(), self.width());
        for (at, &row) in rows.iter().enumerate() {
            let (raw, out) = (features.values.row(row), encoded.row_mut(at));
            for (slot, &(column, median)) in out.iter_mut().zip(&numbers) {
                *slot = if raw[column].is_nan() { median } else { raw[column] };
            }
            for (column, outputs) in indicators.iter().filter(|(column, _)| !raw[*column].is_nan())
            {
                if let Some(output) = outputs[raw[*column] as usize] {
                    out[output] = 1.0;
                }
            }
        }
        encoded
    }

    /// For each text column, its place in `features` and the output column of each level there.
    fn indicators(&self, features: &FeatureTable) -> Vec<(usize, Vec<Option<usize>>)> {
        let mut next_output = self.numbers.len()..;
        let bind = |rule: &CategoryRule| {
            let column = features.position(&rule.name);
            let levels = features.headings[column].levels.as_deref().unwrap_or_default();
            let mut outputs = vec![None; levels.len()];
            for (level, output) in rule.levels.iter().zip(&mut next_output) {
                if let Ok(code) = levels.binary_search(level) {
                    outputs[code] = Some(output);
                }
            }
            (column, outputs)
        };
        self.categories.iter().map(bind).collect()
    }
}

fn varies(mut values: impl Iterator<Item = f64>) -> bool {
    values.next().is_some_and(|first| values.any(|value| value != first))
}

pub(crate) fn median(values: impl Iterator<Item = f64>, scratch: &mut Vec<f64>) -> f64 {
    scratch.clear();
    scratch.extend(values);
    let count = scratch.len();
    let (below, &mut upper, _) = scratch.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        upper
    } else {
        upper.midpoint(below.iter().copied().fold(f64::MIN, f64::max))
    }
}

/// The levels, in their sorted order, that some but not all of the `rows` have.
fn commonest_levels(
    codes: impl Iterator<Item = f64>,
    levels: &[String],
    rows: usize,
) -> Vec<String> {
    let mut counts = vec![0; levels.len()];
    codes.for_each(|code| counts[code as usize] += 1);
    let mut kept: Vec<usize> =
        (0..levels.len()).filter(|&code| (1..rows).contains(&counts[code])).collect();
    kept.sort_by_key(|&code| std::cmp::Reverse(counts[code]));
    kept.truncate(MAX_LEVELS);
    kept.sort_unstable();
    kept.into_iter().map(|code| levels[code].clone()).collect()
}
