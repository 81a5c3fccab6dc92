//! The features of a cohort without its outcomes, for a model whose target may be a number or many classes.

use regretless_kernels::Matrix;
use regretless_table::{Column, Table};

use super::{Cohort, Feature, Roles, repeats, sift};
use crate::encoder::Scope;
use crate::{Encoder, Error, Input, Note, NumberRule, Settings};

/// Some rows of a table, past the guards against ids, repeats and duplicates. Rows count from 0 among these.
#[derive(Clone, Debug)]
pub struct Sample {
    cohort: Cohort,
    /// Numeric columns of one value, which stand in for an intercept where a model has none.
    constants: Vec<NumberRule>,
    target_hash: String,
}

impl Sample {
    /// Takes the labelled `rows`, and of `settings` the targets, `ignore`, `trust` and `group`.
    pub fn new(table: &Table, settings: &Settings, rows: &[usize]) -> Result<Self, Error> {
        let roles = Roles::new(table, settings)?;
        let unlabelled = table.rows() - rows.len();
        let mut notes =
            Vec::from_iter((unlabelled > 0).then_some(Note::UnlabelledRows { rows: unlabelled }));
        let mut features = sift(&roles, rows, &mut notes)?;
        let constants = restore_constants(table, rows, &mut features, &mut notes);
        let cohort = Cohort::assemble(table, &roles, rows.to_vec(), &features, Vec::new(), notes)?;
        repeats::check(&cohort, &features, &roles, table.index())?;
        let mut hash = crate::hash::Hash::default();
        for column in roles.targets.iter().map(|&at| &table.columns()[at]) {
            hash.value(&(&column.categories().names, &column.categories().codes));
        }
        Ok(Self { cohort, constants, target_hash: hash.finish() })
    }

    /// The encoder that all the rows give.
    pub fn encoder(&self) -> Encoder {
        let rows = Vec::from_iter(0..self.cohort.rows());
        let mut encoder = Encoder::fit(&self.cohort.features, &rows, Scope::Anywhere);
        encoder.numbers.extend_from_slice(&self.constants);
        encoder
    }

    /// An encoder with the same columns, whose medians come from the `training` rows alone.
    pub fn refit(&self, encoder: &Encoder, training: &[usize]) -> Encoder {
        let (features, mut encoder, mut scratch) =
            (&self.cohort.features, encoder.clone(), Vec::new());
        for rule in &mut encoder.numbers {
            let column = features.position(&rule.name);
            let values = training.iter().map(|&row| features.values[(row, column)]);
            let mut present = values.filter(|value| !value.is_nan()).peekable();
            if features.headings[column].has_gaps {
                rule.median = if present.peek().is_some() {
                    crate::encoder::median(present, &mut scratch)
                } else {
                    0.0
                };
            }
        }
        encoder
    }

    /// Encodes some rows with one of this sample's encoders.
    pub fn encode(&self, encoder: &Encoder, rows: &[usize]) -> Matrix {
        encoder.encode(&self.cohort.features, rows)
    }

    /// Whether any number is imputed.
    pub fn has_numeric_gaps(&self) -> bool {
        self.cohort
            .features
            .headings
            .iter()
            .any(|heading| heading.has_gaps && heading.levels.is_none())
    }

    /// A number for each row. Rows with one number belong in one fold: they share a group or are duplicates.
    pub fn blocks(&self) -> &[u32] {
        &self.cohort.blocks
    }

    /// What the guards did and found.
    pub fn notes(&self) -> &[Note] {
        self.cohort.notes()
    }

    /// The sample's name, size and hash.
    pub fn input(&self) -> Input {
        let (input, mut hash) = (self.cohort.input(), crate::hash::Hash::default());
        hash.value(&(&input.hash, &self.target_hash));
        Input { hash: hash.finish(), ..input }
    }
}

/// Moves the columns that hold one number from the note on dropped columns back among the features.
pub(super) fn restore_constants(
    table: &Table,
    rows: &[usize],
    features: &mut Vec<Feature>,
    notes: &mut Vec<Note>,
) -> Vec<NumberRule> {
    let mut rules = Vec::new();
    let mut restore = |column: &Column| {
        let feature =
            Feature::read(column, rows).ok().filter(|feature| feature.levels.is_none())?;
        rules.push(NumberRule { name: feature.name.clone(), median: feature.present().next()? });
        features.push(feature);
        Some(())
    };
    notes.retain_mut(|note| {
        let Note::ConstantColumns { columns } = note else { return true };
        columns.retain(|name| table.column(name).ok().and_then(&mut restore).is_none());
        !columns.is_empty()
    });
    rules
}
