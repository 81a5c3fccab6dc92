//! A model's answers for new rows, a batch at a time.

use std::collections::BTreeSet;
use std::io::{self, Write};

use regretless_study::minimax::Rule;
use regretless_table::{Column, CsvWriter, Table, quoted};
use serde::{Deserialize, Serialize};

use crate::shift::Shift;
use crate::{Classifier, Error, Model, Predicted, Predictions};

/// What to predict, and what to put beside it. The fields are named as the flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PredictOptions {
    /// Columns to copy to the output as they were typed: names, ranges and patterns.
    pub id: Vec<String>,
    /// Columns whose values are right, however far they lie from the training rows.
    pub trust: Vec<String>,
    /// Whether a minimax model draws each class by its randomised rule, or takes the top score.
    pub randomised: bool,
    /// The seed of those draws.
    pub seed: u64,
}

impl Model {
    /// The answers for each row, and warnings on how the rows differ from the training cohort.
    ///
    /// A classifier gives a column of probabilities for each target, and then `TARGET_call` for each
    /// threshold. A value that no patient like the training ones could have is refused.
    pub fn predict(
        &self,
        rows: &Table,
        options: &PredictOptions,
    ) -> Result<(Predictions, Vec<String>), Error> {
        let mut predictor = Predictor::new(self, options);
        Ok((predictor.predict(rows)?, predictor.shift.warnings()))
    }

    /// Writes the answers as CSV, holding one batch at a time, and gives the warnings, the reader's
    /// among them. After an error, `out` has the rows of the earlier batches.
    pub fn predict_to_csv(
        &self,
        batches: impl Iterator<Item = Result<Table, regretless_table::Error>>,
        options: &PredictOptions,
        out: impl Write,
    ) -> Result<Vec<String>, Error> {
        let unwritten = |cause| regretless_table::Error::writing("the predictions", cause);
        let (mut predictor, mut csv) = (Predictor::new(self, options), CsvWriter::new(out));
        let mut notes = Vec::new();
        for (at, batch) in batches.enumerate() {
            let batch = batch?;
            let predictions = predictor.predict(&batch)?;
            write_rows(&mut csv, &predictions, batch.rows(), at == 0).map_err(unwritten)?;
            notes.extend_from_slice(batch.notes());
        }
        csv.finish().map_err(unwritten)?;
        notes.extend(predictor.shift.warnings());
        Ok(notes)
    }
}

struct Predictor<'a> {
    model: &'a Model,
    options: &'a PredictOptions,
    rows_done: u64,
    shift: Shift<'a>,
}

impl<'a> Predictor<'a> {
    fn new(model: &'a Model, options: &'a PredictOptions) -> Self {
        Self { model, options, rows_done: 0, shift: Shift::new(model) }
    }

    fn predict(&mut self, rows: &Table) -> Result<Predictions, Error> {
        self.model.check_columns(rows)?;
        let mut predictions = identifiers(rows, &self.options.id)?;
        let answers = self.answers(rows)?;
        predictions.names.extend(answers.names);
        predictions.columns.extend(answers.columns);
        let mut seen = BTreeSet::new();
        if let Some(twice) = predictions.names.iter().find(|&name| !seen.insert(name)) {
            let problem = format!("the output has its own column {}. Leave it out", quoted(twice));
            return Err(Error::at("--id", problem));
        }
        self.shift.add(rows)?;
        self.shift.refuse_wild_values(rows, &self.options.trust)?;
        self.rows_done += rows.rows() as u64;
        Ok(predictions)
    }

    fn answers(&self, rows: &Table) -> Result<Predictions, Error> {
        let PredictOptions { randomised, seed, .. } = *self.options;
        match self.model {
            Model::Classifier(_) if randomised => Err(Error::at(
                "--randomised",
                "only a model from regretless minimax has a randomised rule. Leave the flag out",
            )),
            Model::Classifier(classifier) => probabilities_and_calls(classifier, rows),
            Model::Minimax(minimax) => {
                let rule = if randomised { Rule::Randomised { seed } } else { Rule::TopScore };
                minimax.model.predict(rows, rule, self.rows_done)
            }
        }
    }
}

/// The name of the column that says whether a target's probability reaches its threshold.
pub fn call_column(target: &str) -> String {
    format!("{target}_call")
}

fn probabilities_and_calls(classifier: &Classifier, rows: &Table) -> Result<Predictions, Error> {
    let probabilities = classifier.probabilities(rows)?;
    let calls = classifier.targets.iter().zip(&probabilities).filter_map(|(target, column)| {
        let threshold = target.threshold?.value;
        let call = |&probability: &f64| if probability >= threshold { "1" } else { "0" }.to_owned();
        Some((call_column(&target.name), Predicted::Labels(column.iter().map(call).collect())))
    });
    let calls: Vec<_> = calls.collect();
    let names = classifier.targets.iter().map(|target| target.name.clone());
    let (names, columns) =
        names.zip(probabilities.into_iter().map(Predicted::Numbers)).chain(calls).unzip();
    Ok(Predictions { names, columns })
}

/// The columns that `choices` name. The unnamed row labels of pandas and R answer to `index`.
fn identifiers(rows: &Table, choices: &[String]) -> Result<Predictions, Error> {
    let is_index = |choice: &str| {
        rows.index().is_some_and(|index| index.name() == choice) && rows.find(choice).is_none()
    };
    let (index, named): (Vec<_>, Vec<_>) = choices.iter().cloned().partition(|name| is_index(name));
    let named = rows.resolve(&named)?.into_iter().map(|at| &rows.columns()[at]);
    let copy = |column: &Column| {
        let cells = (0..rows.rows()).map(|row| column.cell(row).into_owned());
        (column.name().to_owned(), Predicted::Labels(cells.collect()))
    };
    let (names, columns) =
        rows.index().filter(|_| !index.is_empty()).into_iter().chain(named).map(copy).unzip();
    Ok(Predictions { names, columns })
}

fn write_rows(
    csv: &mut CsvWriter<impl Write>,
    predictions: &Predictions,
    rows: usize,
    with_header: bool,
) -> io::Result<()> {
    if with_header {
        predictions.names.iter().for_each(|name| _ = csv.text(name));
        csv.end_row()?;
    }
    for row in 0..rows {
        for column in &predictions.columns {
            match column {
                Predicted::Numbers(numbers) => csv.number(numbers[row]),
                Predicted::Labels(labels) => csv.text(&labels[row]),
            };
        }
        csv.end_row()?;
    }
    Ok(())
}
