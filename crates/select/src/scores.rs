//! The input: a long list of scores, and where their noise comes from.

use serde::{Deserialize, Serialize};

use crate::options::Better;

/// Scores of methods on tasks. A cell that is not listed is missing.
///
/// ```
/// use regretless_select::{Better, Scores};
///
/// let scores = Scores::from_rows(&["A", "B"], &["x", "y"], Better::Higher, &[[0.9, 0.7], [0.8, 0.8]]);
/// assert_eq!(scores.cells.len(), 4);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// The methods, in the order that the output keeps.
    pub methods: Vec<Method>,
    /// The tasks, in the order that the output keeps.
    pub tasks: Vec<Task>,
    /// The ids of the runs, or of the (repeat, fold) pairs. Scores that share an id are paired.
    /// May stay empty when every cell has one score.
    pub repeats: Vec<String>,
    /// The scores, in any order.
    pub cells: Vec<Cell>,
    /// What the repeats of a cell are.
    pub design: Design,
    /// Row-level evidence. When given, the bounds rest on it and not on the repeats.
    pub resamples: Option<Resamples>,
    /// The methods that [`BLEND`](crate::BLEND) combines, where that is known.
    pub blend_members: Vec<String>,
    /// Whether the blend is the pick, where a run has settled that on more than these scores show.
    pub keep_blend: Option<bool>,
}

impl Scores {
    /// A table with one score per cell and a row per method. NaN is a missing cell.
    pub fn from_rows(
        methods: &[impl AsRef<str>],
        tasks: &[impl AsRef<str>],
        better: Better,
        rows: &[impl AsRef<[f64]>],
    ) -> Self {
        let cells = rows.iter().enumerate().flat_map(|(method, row)| {
            row.as_ref().iter().enumerate().map(move |(task, &x)| Cell::new(method, task, x))
        });
        Self {
            methods: methods.iter().map(|name| Method::new(name.as_ref())).collect(),
            tasks: tasks.iter().map(|name| Task::new(name.as_ref(), better)).collect(),
            cells: cells.collect(),
            ..Self::default()
        }
    }
}

/// A candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    /// Its name, unique in the table.
    pub name: String,
    /// Its family, if it has one.
    pub family: Option<Family>,
}

impl Method {
    /// A method of no family.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), family: None }
    }
}

/// The kinds of method, from the simplest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// A single model.
    Base,
    /// An aggregator that fits nothing.
    Simple,
    /// An aggregator that ranks or weighs the base models by their inner scores.
    SelectionBased,
    /// An aggregator that is itself fitted.
    Learned,
}

impl Family {
    /// The family's name, as the output spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Simple => "simple",
            Self::SelectionBased => "selection-based",
            Self::Learned => "learned",
        }
    }
}

/// Something that a method must do well.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// Its name, unique in the table.
    pub name: String,
    /// Which way its scores are better.
    pub better: Better,
    /// What its scores measure, as it should be printed (`AUROC`).
    pub metric: Option<String>,
    /// Whether the scale is known to be bounded: a metric such as accuracy, or percentages.
    /// Scores that all lie in [0, 1] count as bounded without this.
    pub bounded: bool,
    /// Its number of positive rows, which the prevalence weights need.
    pub positives: Option<usize>,
    /// Why it has no say in the pick, if it has none.
    pub left_out: Option<LeftOut>,
}

/// Why a task's regrets would be only noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOut {
    /// No method beats chance on it.
    NoSignal,
    /// It is a site with too few cases to tell.
    TooFewCases,
}

impl Task {
    /// A task with unnamed scores.
    pub fn new(name: impl Into<String>, better: Better) -> Self {
        Self {
            name: name.into(),
            better,
            metric: None,
            bounded: false,
            positives: None,
            left_out: None,
        }
    }
}

/// One score of one method on one task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// An index into [`Scores::methods`].
    pub method: usize,
    /// An index into [`Scores::tasks`].
    pub task: usize,
    /// An index into [`Scores::repeats`], or 0 if there are none.
    pub repeat: usize,
    /// The score. NaN is a failed or missing one, and is left out.
    pub score: f64,
    /// Its standard error, used when it is the cell's only score.
    pub error: Option<f64>,
    /// Its weight in the mean over the cell's repeats.
    pub weight: f64,
}

impl Cell {
    /// A score of weight 1 in repeat 0, with no standard error.
    pub fn new(method: usize, task: usize, score: f64) -> Self {
        Self { method, task, repeat: 0, score, error: None, weight: 1.0 }
    }
}

/// What the repeated scores of a cell are, which decides their standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Design {
    /// Independent runs or seeds. Also right for a table with no repeats.
    #[default]
    Runs,
    /// Folds of cross-validation, perhaps repeated.
    Folds {
        /// The number of folds in one repeat.
        folds: usize,
    },
    /// Repeated train/test splits of the same rows.
    Splits {
        /// The share of the rows that each split tests on.
        test_fraction: f64,
    },
}

/// Every score again on each bootstrap resample of the rows, drawn jointly for all cells.
///
/// Both arrays are indexed `(task * methods + method) * count + resample`. NaN marks a resample on
/// which a score is undefined.
#[derive(Clone, Debug, Default)]
pub struct Resamples {
    /// The number of resamples.
    pub count: usize,
    /// The scores on the rows drawn.
    pub in_bag: Vec<f32>,
    /// The scores on the rows left out.
    pub out_of_bag: Vec<f32>,
    /// For each task, the independent units (rows or groups) that carry its rarer class.
    pub units: Vec<usize>,
}
