//! How the rule and its risk change with the size of the uncertainty set.

use std::sync::atomic::AtomicBool;

use regretless_linear::Error;
use regretless_linear::minimax::{Data, Fit, Options, Prepared};

use crate::terms::Columns;

/// Fits at falling strengths, with the chosen one among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Strongest first.
    pub points: Vec<PathPoint>,
    /// The place of the fit that the summary describes.
    pub chosen: usize,
}

/// One fit on a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub struct PathPoint {
    /// `λ` for the ridge, and `ε` for the other penalties.
    pub strength: f64,
    /// The radius of the uncertainty set; the largest, if the classes have different ones.
    pub epsilon: f64,
    /// The worst-case risk over that set.
    pub worst_case_risk: f64,
    /// The held-out loss that tuning saw here. The least of these flatters the chosen fit.
    pub tuning_loss: Option<f64>,
    /// For each of the summary's terms, its coefficient in each score.
    pub coefficients: Vec<Vec<f64>>,
}

impl Path {
    pub(crate) fn around(
        chosen: &Fit,
        data: Data,
        options: &Options,
        columns: &Columns,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let point = |fit: &Fit| PathPoint {
            strength: fit.strength,
            epsilon: fit.epsilon.iter().copied().fold(0.0, f64::max),
            worst_case_risk: fit.worst_case_risk,
            tuning_loss: chosen
                .tuning
                .iter()
                .find(|trial| trial.strength == fit.strength)
                .map(|trial| trial.loss),
            coefficients: columns.by_term(fit.model.coefficients()),
        };
        let prepared = Prepared::new(data, options, cancel)?;
        let others = prepared
            .default_strengths()?
            .into_iter()
            .filter(|&strength| strength != chosen.strength);
        let fits = prepared.path(others).take_while(|fit| !matches!(fit, Err(Error::EmptySet)));
        let mut points = fits.map(|fit| Ok(point(&fit?))).collect::<Result<Vec<_>, Error>>()?;
        let place = points.partition_point(|point| point.strength > chosen.strength);
        points.insert(place, point(chosen));
        Ok(Self { points, chosen: place })
    }
}
