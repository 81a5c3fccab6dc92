//! Whatever a model file holds.

use std::collections::BTreeSet;

use regretless_study::Encoder;
use regretless_table::Error::Invalid;
use regretless_table::{Table, listed, nearest, quoted};

use crate::{Classifier, Error, invalid};

/// A fitted model with its preprocessing.
#[derive(Debug)]
pub enum Model {
    /// What [`fit`](crate::fit) makes.
    Classifier(Box<Classifier>),
    /// A worst-case-optimal linear model.
    Minimax(Box<regretless_minimax::Model>),
}

impl From<Classifier> for Model {
    fn from(classifier: Classifier) -> Self {
        Self::Classifier(Box::new(classifier))
    }
}

impl From<regretless_minimax::Model> for Model {
    fn from(model: regretless_minimax::Model) -> Self {
        Self::Minimax(Box::new(model))
    }
}

impl Model {
    /// The columns that it reads: the numeric ones, then the text ones.
    pub fn columns(&self) -> Vec<&str> {
        let encoders = self.encoders();
        let numbers = encoders.iter().flat_map(|&encoder| &encoder.numbers).map(|rule| &rule.name);
        let texts = encoders.iter().flat_map(|&encoder| &encoder.categories).map(|rule| &rule.name);
        let mut seen = BTreeSet::new();
        numbers.chain(texts).map(String::as_str).filter(|&name| seen.insert(name)).collect()
    }

    /// Whether it keeps training rows, and so people's data.
    pub fn holds_rows(&self) -> bool {
        matches!(self, Self::Classifier(classifier) if classifier.holds_rows())
    }

    pub(crate) fn encoders(&self) -> Vec<&Encoder> {
        match self {
            Self::Classifier(model) => model.parts.iter().map(|part| &part.encoder).collect(),
            Self::Minimax(model) => vec![&model.encoder],
        }
    }

    /// Names all the columns that `rows` lack. One column cannot stand for two of the model's.
    pub(crate) fn check_columns(&self, rows: &Table) -> Result<(), Error> {
        let (mut missing, mut taken) = (self.columns(), BTreeSet::new());
        let all = missing.len();
        missing.retain(|name| !rows.find(name).is_some_and(|position| taken.insert(position)));
        let Some(first) = missing.first() else { return Ok(()) };
        let spare = (0..rows.columns().len()).filter(|position| !taken.contains(position));
        let likely = nearest(first, spare.map(|position| rows.columns()[position].name()));
        let detail = match (likely, rows.position(first)) {
            // With nothing in common, the header or the delimiter is in doubt, and the table knows which.
            (_, Err(Invalid { problem, .. })) if taken.is_empty() => format!(" Here {problem}"),
            (Some(other), _) => format!(" Is {} meant as {}?", quoted(other), quoted(first)),
            _ => String::new(),
        };
        let problem = format!(
            "it lacks {} of the {all} columns that the model reads: {}. Add or rename them; a cell \
             may be empty.{detail}",
            missing.len(),
            listed(&missing)
        );
        Err(invalid(rows.source(), problem))
    }
}
