//! What happened to each row.

use std::borrow::Cow;

use crate::{FollowUp, Kind, Truth, gather};

/// A known result for each of some rows. Its kind chooses the loss, the metric and the folds.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Yes or no.
    Binary(Vec<bool>),
    /// One of several classes, or of ordered levels.
    Classes(Classes),
    /// A finite number.
    Numeric(Vec<f64>),
    /// The time to an event, which may be censored.
    Event(FollowUp),
}

/// Each row's class, numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    /// Each is below `count`.
    pub codes: Vec<u32>,
    /// The number of classes, whether or not these rows have them all.
    pub count: usize,
    /// Whether they are levels, such as grades, from the lowest.
    pub ordered: bool,
}

impl Outcome {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Binary(labels) => labels.len(),
            Self::Classes(classes) => classes.codes.len(),
            Self::Numeric(values) => values.len(),
            Self::Event(follow_up) => follow_up.time.len(),
        }
    }

    /// Which kind it is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Binary(_) => Kind::Binary,
            Self::Classes(classes) if classes.ordered => Kind::Ordinal,
            Self::Classes(_) => Kind::Classes,
            Self::Numeric(_) => Kind::Numeric,
            Self::Event(_) => Kind::Event,
        }
    }

    /// The columns of a [`Prediction`](crate::Prediction): one, or one for each class or horizon.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Binary(_) | Self::Numeric(_) => 1,
            Self::Classes(classes) => classes.count,
            Self::Event(follow_up) => follow_up.horizons.len(),
        }
    }

    /// The outcome of the given rows, in the given order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Binary(labels) => Self::Binary(gather(labels, rows)),
            Self::Classes(all) => {
                Self::Classes(Classes { codes: gather(&all.codes, rows), ..*all })
            }
            Self::Numeric(values) => Self::Numeric(gather(values, rows)),
            Self::Event(follow_up) => Self::Event(follow_up.select(rows)),
        }
    }

    /// The labels of a yes-or-no outcome.
    pub fn binary(&self) -> Option<&[bool]> {
        if let Self::Binary(labels) = self { Some(labels) } else { None }
    }

    /// A number for each row: 0 or 1, the class, the value, or the time.
    pub fn numbers(&self) -> Cow<'_, [f64]> {
        match self {
            Self::Binary(labels) => labels.iter().map(|&label| f64::from(label)).collect(),
            Self::Classes(classes) => classes.codes.iter().map(|&code| f64::from(code)).collect(),
            Self::Numeric(values) => values.into(),
            Self::Event(follow_up) => (&follow_up.time).into(),
        }
    }

    /// The tasks that it sets: one, or one for each horizon, with censoring weights from these rows.
    pub fn tasks(&self) -> Vec<Truth> {
        let Self::Event(follow_up) = self else {
            let (kind, y) = (self.kind(), self.numbers().into_owned());
            return vec![Truth { kind, y, weights: None, outputs: 0..self.outputs() }];
        };
        let followed = follow_up.chance_of_being_followed();
        let task = |(output, &horizon): (usize, &f64)| Truth {
            kind: Kind::Event,
            y: (0..self.rows()).map(|row| follow_up.is_case(row, horizon).into()).collect(),
            weights: Some(follow_up.weights(&followed, horizon)),
            outputs: output..output + 1,
        };
        follow_up.horizons.iter().enumerate().map(task).collect()
    }
}
