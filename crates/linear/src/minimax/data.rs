//! The rows to learn from.

use regretless_data::gather;
use regretless_kernels::Matrix;

use crate::design::{SparseMatrix, Vectors};
use crate::error::Error;

/// A matrix with a row per case and no missing values. Dense and sparse forms give the same fit.
#[derive(Clone, Copy, Debug)]
pub enum Features<'a> {
    /// Every entry written out.
    Dense(&'a Matrix),
    /// The nonzero entries.
    Sparse(&'a SparseMatrix),
}

impl<'a> From<&'a Matrix> for Features<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self::Dense(matrix)
    }
}

impl<'a> From<&'a SparseMatrix> for Features<'a> {
    fn from(matrix: &'a SparseMatrix) -> Self {
        Self::Sparse(matrix)
    }
}

impl<'a> From<&'a Vectors> for Features<'a> {
    fn from(rows: &'a Vectors) -> Self {
        match rows {
            Vectors::Dense(matrix) => Self::Dense(matrix),
            Vectors::Sparse(matrix) => Self::Sparse(matrix),
        }
    }
}

impl Features<'_> {
    /// The numbers of rows and columns.
    pub fn shape(self) -> (usize, usize) {
        match self {
            Self::Dense(matrix) => (matrix.rows(), matrix.cols()),
            Self::Sparse(matrix) => (matrix.rows(), matrix.cols()),
        }
    }

    pub(super) fn dot(self, row: usize, dense: &[f64]) -> f64 {
        match self {
            Self::Dense(matrix) => regretless_kernels::vector::dot(matrix.row(row), dense),
            Self::Sparse(matrix) => matrix.dot(row, dense),
        }
    }

    fn select(self, rows: &[usize]) -> Vectors {
        match self {
            Self::Dense(matrix) => Vectors::Dense(matrix.select_rows(rows.iter().copied())),
            Self::Sparse(matrix) => Vectors::Sparse(matrix.select_rows(rows.iter().copied())),
        }
    }
}

/// What to predict, for each row.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// For the 0-1 and log losses. Any numbers will do; of two, the larger is the positive class.
    Classes(&'a [usize]),
    /// For the squared loss.
    Values(&'a [f64]),
}

/// `(training, rows)` to the features of `rows`, prepared with what `training` alone shows.
pub type Preparation<'a> = dyn Fn(&[usize], &[usize]) -> Matrix + Sync + 'a;

/// Features and a target, with what else is known of the rows and columns.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    /// A row per case.
    pub features: Features<'a>,
    /// An entry per row.
    pub target: Target<'a>,
    /// A positive weight per row, for the loss and the drift. Standardisation ignores them.
    pub weights: Option<&'a [f64]>,
    /// A number per row: rows that share one, such as a patient's visits, stay in one fold.
    pub clusters: Option<&'a [u32]>,
    /// A number per column: columns that share one, such as a category's levels, are one feature
    /// to [`keep`](super::Options::keep).
    pub sources: Option<&'a [usize]>,
    /// A flag per column: those flagged, such as indicators, keep their scale when standardising.
    pub unscaled: Option<&'a [bool]>,
    /// If the features were imputed or otherwise learnt from the rows: how to do that again inside
    /// a fold, so that nothing leaks from held-out rows. It must give the same columns.
    pub preparation: Option<&'a Preparation<'a>>,
}

impl<'a> Data<'a> {
    /// Independent, unweighted rows.
    pub fn new(features: impl Into<Features<'a>>, target: Target<'a>) -> Self {
        let features = features.into();
        Self {
            features,
            target,
            weights: None,
            clusters: None,
            sources: None,
            unscaled: None,
            preparation: None,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let (rows, cols) = self.features.shape();
        if rows == 0 || cols == 0 {
            let problem =
                format!("there are {rows} rows and {cols} features; a fit needs some of each");
            return Err(Error::Data(problem));
        }
        let targets = match self.target {
            Target::Classes(labels) => labels.len(),
            Target::Values(values) => values.len(),
        };
        for (name, given, needed) in [
            ("targets", Some(targets), rows),
            ("weights", self.weights.map(<[_]>::len), rows),
            ("clusters", self.clusters.map(<[_]>::len), rows),
            ("sources", self.sources.map(<[_]>::len), cols),
            ("scaling flags", self.unscaled.map(<[_]>::len), cols),
        ] {
            if let Some(given) = given.filter(|&given| given != needed) {
                return Err(Error::Data(format!(
                    "{rows} × {cols} features need {needed} {name}, not {given}"
                )));
            }
        }
        if self.weights.unwrap_or_default().iter().any(|weight| !(1e-100..=1e100).contains(weight))
        {
            return Err(Error::Data(
                "row weights must be finite and above 0; drop rows of weight 0".into(),
            ));
        }
        Ok(())
    }

    pub(super) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Calls `run` on a copy of `rows`, as prepared from `training`.
    pub(super) fn with_rows<T>(
        &self,
        training: &[usize],
        rows: &[usize],
        run: impl FnOnce(Data) -> T,
    ) -> T {
        let (labels, values);
        let target = match self.target {
            Target::Classes(all) => {
                labels = gather(all, rows);
                Target::Classes(&labels)
            }
            Target::Values(all) => {
                values = gather(all, rows);
                Target::Values(&values)
            }
        };
        let features = match self.preparation {
            Some(prepare) => Vectors::Dense(prepare(training, rows)),
            None => self.features.select(rows),
        };
        let nested = self.preparation.map(|prepare| {
            move |training: &[usize], wanted: &[usize]| {
                prepare(&gather(rows, training), &gather(rows, wanted))
            }
        });
        run(Data {
            features: (&features).into(),
            target,
            weights: self.weights.map(|all| gather(all, rows)).as_deref(),
            clusters: self.clusters.map(|all| gather(all, rows)).as_deref(),
            sources: self.sources,
            unscaled: self.unscaled,
            preparation: nested.as_ref().map(|prepare| prepare as &Preparation),
        })
    }
}
