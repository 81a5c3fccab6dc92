//! The classifiers behind one interface: training and test rows in, test scores out.

use regretless_kernels::Matrix;
use regretless_linear::minimax::{Data, Features, Options, Prepared, Target};
use regretless_linear::{Error, Loss, SparseMatrix, Status};

use crate::encode::one_hot;
use crate::{DataSet, Dcc, Discrete, Feature, Moments, Mpm, Tan, positive_share};

/// A classifier in the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The maximum entropy machine, with `λ‖w‖²`.
    Mem,
    /// The hinge loss, with `λ‖w‖²`.
    Svm,
    /// See [`Dcc`].
    Dcc,
    /// See [`Mpm`].
    Mpm,
    /// See [`Tan`].
    Tan,
    /// The discrete Rényi classifier: the sign of a ridge regression of ±½ on indicators.
    Drc,
    /// The larger class of the training rows.
    Majority,
}

/// Training and test rows, in that order, in each form that a method needs.
pub struct Split {
    labels: Vec<bool>,
    form: Form,
}

enum Form {
    Mixed {
        /// Standardised numbers and indicators.
        numeric: [SparseMatrix; 2],
        /// Every feature as levels, and as their indicators.
        discrete: [Vec<Discrete>; 2],
        indicators: Box<[SparseMatrix; 2]>,
    },
    /// Features that are their own indicators. They serve the three linear methods only.
    Binary([Matrix; 2]),
}

impl Split {
    /// Encodes two parts of a data set, with what the first shows.
    pub fn of(data: &DataSet, parts: [&[usize]; 2]) -> Self {
        fn both<T>(features: &[Feature], encode: impl Fn(&Feature) -> [T; 2]) -> [Vec<T>; 2] {
            let pairs = features.iter().map(|feature| <(T, T)>::from(encode(feature)));
            pairs.unzip::<T, T, Vec<T>, Vec<T>>().into()
        }
        let matrices = |features: [Vec<Feature>; 2]| {
            [0, 1].map(|part| one_hot(&features[part], parts[part].len()))
        };
        let discrete = both(&data.features, |feature| feature.binned(parts));
        let form = Form::Mixed {
            numeric: matrices(both(&data.features, |feature| feature.standardised(parts))),
            indicators: Box::new(matrices(
                discrete.clone().map(|part| part.into_iter().map(Feature::Discrete).collect()),
            )),
            discrete,
        };
        Self { labels: parts[0].iter().map(|&row| data.labels[row]).collect(), form }
    }

    pub(crate) fn of_binary(features: &Matrix, labels: &[bool], parts: [&[usize]; 2]) -> Self {
        let form = Form::Binary(parts.map(|rows| features.select_rows(rows.iter().copied())));
        Self { labels: parts[0].iter().map(|&row| labels[row]).collect(), form }
    }

    fn features(&self, method: Method) -> [Features<'_>; 2] {
        match &self.form {
            Form::Mixed { indicators, .. } if method == Method::Drc => {
                indicators.each_ref().map(Into::into)
            }
            Form::Mixed { numeric, .. } => numeric.each_ref().map(Into::into),
            Form::Binary(parts) => parts.each_ref().map(Into::into),
        }
    }
}

/// A fit's scores for the test rows, positive for the positive class, and whether it converged.
type Scored = (Vec<f64>, bool);

impl Method {
    /// The paper's six, and the baseline.
    pub const ALL: [Self; 7] =
        [Self::Mem, Self::Svm, Self::Dcc, Self::Mpm, Self::Tan, Self::Drc, Self::Majority];

    /// The name in the results.
    pub fn name(self) -> String {
        if self == Self::Majority { "majority".into() } else { format!("{self:?}").to_uppercase() }
    }

    pub(crate) fn is_tuned(self) -> bool {
        matches!(self, Self::Mem | Self::Svm | Self::Mpm | Self::Drc)
    }

    /// The test scores at each `λ`, and whether the fit converged. A method without `λ` scores once.
    pub fn scores(self, split: &Split, lambdas: &[f64]) -> Result<Vec<Scored>, Error> {
        let labels = &split.labels;
        let lean = positive_share(labels) - 0.5;
        let once = |scores| Ok(vec![(scores, true)]);
        match (self, &split.form) {
            _ if self == Self::Majority || lean.abs() == 0.5 => {
                once(vec![lean; split.features(self)[1].shape().0])
            }
            (Self::Dcc, Form::Mixed { discrete: [train, test], .. }) => {
                once(Dcc::fit(train, labels).scores(test))
            }
            (Self::Tan, Form::Mixed { discrete: [train, test], .. }) => {
                once(Tan::fit(train, labels).scores(test))
            }
            (Self::Mpm, Form::Mixed { numeric: [train, test], .. }) => {
                let classes = Moments::of_classes(train, labels);
                Ok(lambdas
                    .iter()
                    .map(|&lambda| (Mpm::fit(&classes, lambda).scores(test), true))
                    .collect())
            }
            (Self::Mem, _) => ridge_path(Loss::ZeroOne, split.features(self), labels, lambdas),
            (Self::Svm, _) => ridge_path(Loss::Hinge, split.features(self), labels, lambdas),
            (Self::Drc, _) => ridge_path(Loss::Squared, split.features(self), labels, lambdas),
            _ => Err(Error::Data(format!("{} cannot take so many features", self.name()))),
        }
    }
}

fn ridge_path(
    loss: Loss,
    [train, test]: [Features; 2],
    labels: &[bool],
    lambdas: &[f64],
) -> Result<Vec<Scored>, Error> {
    let classes: Vec<usize> = labels.iter().map(|&label| label.into()).collect();
    let halves: Vec<f64> = labels.iter().map(|&label| f64::from(label) - 0.5).collect();
    // With a limit that no prediction reaches, the squared loss is least squares with slopes `W/2`.
    let (target, rho, factor) = match loss {
        Loss::Squared => (Target::Values(&halves), Some(100.0), 0.25),
        _ => (Target::Classes(&classes), None, 1.0),
    };
    let options = Options { loss, rho, standardize: false, ..Options::default() };
    let prepared = Prepared::new(Data::new(train, target), &options)?;
    let fits = prepared.path(lambdas.iter().map(|lambda| factor * lambda));
    fits.map(|fit| {
        fit.and_then(|fit| {
            Ok((fit.model.scores(test)?.into_vec(), fit.status == Status::Converged))
        })
    })
    .collect()
}
