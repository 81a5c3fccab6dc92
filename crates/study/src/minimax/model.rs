//! A fitted rule with the encoding of its features: all that prediction needs, and no row of the data.

use std::collections::BTreeSet;

use regretless_data::Kind;
use regretless_error::{Error, Problem, setting};
use regretless_kernels::Matrix;
use regretless_linear::Loss;
use regretless_linear::minimax;
use regretless_table::{Table, is_among};
use serde::{Deserialize, Serialize};

use crate::cohort::Coding;
use crate::encoder::Encoder;

/// A minimax model of one column of a table. Model files store it as it serialises.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The target column's name.
    pub target: String,
    /// The classes that the rule numbers from 0; none for a numeric target.
    pub classes: Vec<Class>,
    /// The values of the target that left a row unlabelled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// From the features that the rule uses to its columns.
    pub encoder: Encoder,
    /// The linear rule.
    pub rule: minimax::Model,
}

/// One class of a target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// What predictions call it.
    pub name: String,
    /// The labels that belong to it.
    pub values: Vec<String>,
}

impl Class {
    /// None for a number. Of a yes-or-no target, the second is the positive one.
    pub(super) fn all_of(coding: &Coding) -> Vec<Self> {
        match coding.kind {
            Kind::Binary => vec![Self::new(&coding.negative), Self::new(&coding.values)],
            _ => coding.values.chunks(1).map(Self::new).collect(),
        }
    }

    /// Spellings of one answer, such as `yes` and `1`, go by the first.
    fn new(values: &[String]) -> Self {
        let is_one = values.iter().all(|value| is_among(value, &values[..1]));
        let name = if is_one { values[0].clone() } else { values.join(" or ") };
        Self { name, values: values.to_vec() }
    }
}

/// How a classifier names a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// The class with the top score. It usually errs less, but its worst case can be twice as large.
    #[default]
    TopScore,
    /// A draw from the minimax strategy, which is what the worst-case risk is about.
    Randomised {
        /// With a row's number, this decides its draw.
        seed: u64,
    },
}

/// Named columns with an entry for each row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predictions {
    /// The columns' headers.
    pub names: Vec<String>,
    /// Their entries.
    pub columns: Vec<Predicted>,
}

/// One column of [`Predictions`].
#[derive(Clone, Debug, PartialEq)]
pub enum Predicted {
    /// Values, scores or probabilities.
    Numbers(Vec<f64>),
    /// Classes.
    Labels(Vec<String>),
}

impl Model {
    /// Refuses a loaded model whose parts do not fit together.
    pub fn check(&self) -> Result<(), String> {
        self.encoder.check()?;
        if self.encoder.width() != self.rule.width() {
            Err("its features and its coefficients differ in number".into())
        } else if !self.rule.classes().into_iter().eq(0..self.classes.len()) {
            Err("its classes are not those of its rule".into())
        } else {
            Ok(())
        }
    }

    /// Whether it predicts a number, and not a class.
    pub fn is_numeric(&self) -> bool {
        self.classes.is_empty()
    }

    /// The prediction, under the target's name, for each row of a table whose first has the number `first_row`.
    ///
    /// A classifier adds columns. With the log loss they are probabilities, `target=class`. With the 0-1
    /// loss they are `score:target=class`, or for the randomised rule `strategy:target=class`.
    pub fn predict(&self, table: &Table, rule: Rule, first_row: u64) -> Result<Predictions, Error> {
        let (features, explain) =
            (self.encoder.encode_table(table)?, |error| explained(error, table));
        let (linear, names) = (&self.rule, vec![self.target.clone()]);
        let labels = match rule {
            Rule::TopScore if self.is_numeric() => {
                let values = linear.predict_values(&features).map_err(explain)?;
                return Ok(Predictions { names, columns: vec![Predicted::Numbers(values)] });
            }
            _ if self.is_numeric() => {
                let cause = "this model predicts a number, and draws nothing";
                return Err(Problem::new(setting("randomised"), cause)
                    .remedy("Leave it out")
                    .into());
            }
            Rule::TopScore => linear.predict_classes(&features),
            Rule::Randomised { seed } => linear.draw_classes(&features, seed, first_row),
        };
        let labels =
            labels.map_err(explain)?.into_iter().map(|label| self.classes[label].name.clone());
        let mut predictions =
            Predictions { names, columns: vec![Predicted::Labels(labels.collect())] };
        let (prefix, numbers) = match (linear.loss(), rule) {
            (Loss::Log, _) => ("", linear.probabilities(&features)),
            (_, Rule::TopScore) => ("score:", linear.scores(&features)),
            (_, Rule::Randomised { .. }) => ("strategy:", linear.probabilities(&features)),
        };
        self.add_by_class(&mut predictions, prefix, &numbers.map_err(explain)?);
        Ok(predictions)
    }

    /// Adds a column for each class, or the positive class's if there is only one.
    fn add_by_class(&self, predictions: &mut Predictions, prefix: &str, numbers: &Matrix) {
        for (column, class) in
            self.classes[self.classes.len() - numbers.cols()..].iter().enumerate()
        {
            predictions.names.push(format!("{prefix}{}={}", self.target, class.name));
            predictions.columns.push(Predicted::Numbers(numbers.column(column).collect()));
        }
    }

    /// For each row that has a label: the squared error if the model [is numeric](Self::is_numeric), and
    /// otherwise 1 where the top score names the wrong class. The two tables have the same rows.
    pub fn losses(&self, table: &Table, labels: &Table) -> Result<Vec<Option<f64>>, Error> {
        let (target, features) = (self.coding().read(labels)?, self.encoder.encode_table(table)?);
        let guesses = match self.is_numeric() {
            true => self.rule.predict_values(&features),
            false => (self.rule.predict_classes(&features))
                .map(|classes| classes.into_iter().map(|class| class as f64).collect()),
        };
        let truths = target.outcome.numbers();
        let loss = |(row, guess): (usize, f64)| {
            let error = guess - truths[target.place(row)?];
            Some(if self.is_numeric() { error * error } else { f64::from(error != 0.0) })
        };
        Ok(guesses
            .map_err(|error| explained(error, table))?
            .into_iter()
            .enumerate()
            .map(loss)
            .collect())
    }

    /// How to read the target in other rows.
    pub fn coding(&self) -> Coding {
        let (kind, values, negative) = match &self.classes[..] {
            [] => (Kind::Numeric, Vec::new(), Vec::new()),
            [no, yes] => (Kind::Binary, yes.values.clone(), no.values.clone()),
            all => {
                (Kind::Classes, all.iter().map(|class| class.name.clone()).collect(), Vec::new())
            }
        };
        let (name, column, missing) =
            (self.target.clone(), self.target.clone(), self.missing.clone());
        Coding { name, column, kind, values, negative, missing, timing: None }
    }

    /// The same model, reading only the features that have a coefficient.
    pub(super) fn narrowed(mut self) -> Self {
        let used: BTreeSet<usize> = self.rule.selected().into_iter().collect();
        let (mut kept, mut next) = (Vec::new(), 0);
        let mut keeps = |width: usize| {
            let columns = next..next + width;
            next += width;
            let is_used = used.range(columns.clone()).next().is_some();
            kept.extend(columns.filter(|_| is_used));
            is_used
        };
        self.encoder.numbers.retain(|_| keeps(1));
        self.encoder.categories.retain(|rule| keeps(rule.levels.len()));
        // An encoder that reads nothing still gives one column.
        self.rule = self.rule.select_columns(if kept.is_empty() { &[0] } else { &kept });
        self
    }
}

fn explained(error: regretless_linear::Error, table: &Table) -> Error {
    match error {
        regretless_linear::Error::Row { row } => Error::at(
            table.row_place(row),
            "a value is so large that the score overflows. Correct it",
        ),
        other => Error::at(table.source(), other),
    }
}
