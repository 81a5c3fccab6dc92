//! A fitted regression on a basis.

use std::sync::Arc;

use regretless_kernels::Matrix;
use regretless_kernels::panels::Line;

use super::expansion::{Basis, Expansion};
use super::inputs::Input;
use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;
use crate::fit::Predict;
use crate::link::Link;
use crate::query::Query;

/// Each score is a weighted sum of the basis's columns, plus an intercept.
#[derive(Clone, Debug)]
pub struct BasisModel {
    /// The columns.
    pub basis: Arc<Basis>,
    /// For each score, a coefficient for each column and then the intercept.
    pub coefficients: Matrix<f32>,
    /// From the scores to the prediction.
    pub link: Link,
}

impl BasisModel {
    /// For each score of a linear model: its change for one unit of each numeric feature, and then
    /// its intercept. Where a feature was bent, this is the tangent at its median.
    pub(crate) fn equation(&self, features: usize) -> Option<Matrix> {
        let (mut equation, last) =
            (Matrix::zeros(self.coefficients.rows(), features + 1), self.basis.width());
        for (score, coefficients) in self.coefficients.iter_rows().enumerate() {
            let row = equation.row_mut(score);
            row[features] = coefficients[last].into();
            for (&(feature, input), &coefficient) in
                self.basis.inputs.dense.iter().zip(coefficients)
            {
                if let Input::Smooth(transform) | Input::Coarse(transform) = input {
                    row[feature] = f64::from(coefficient) * transform.scale / transform.spread;
                    row[features] += f64::from(coefficient) * transform.apply(transform.median)
                        - row[feature] * transform.median;
                }
            }
            if let Link::Identity { mean, scale } = self.link {
                row.iter_mut().for_each(|value| *value *= scale);
                row[features] += mean;
            }
        }
        (self.basis.expansion == Expansion::Linear).then_some(equation)
    }
}

impl Predict for BasisModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        query.with_design(&self.basis, |design| {
            let mut scores = vec![vec![Line::default(); design.lines()]; self.coefficients.rows()];
            let mut runs = Vec::from_iter(scores.iter_mut().map(Vec::as_mut_slice));
            design.scores(&Vec::from_iter(self.coefficients.iter_rows()), &mut runs);
            self.link.predict(design.rows, |row, score| Line::flat(&scores[score])[row].into())
        })
    }
}

impl Stored for BasisModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("basis", &self.basis);
        writer.array("coefficients", self.coefficients.as_slice());
        self.link.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let (basis, link): (Arc<Basis>, _) = (reader.shared("basis")?, Link::load(reader)?);
        let (rows, cols) = (link.scores(), basis.width() + 1);
        let coefficients =
            Matrix::from_vec(rows, cols, reader.exactly("coefficients", rows * cols)?.to_vec());
        Ok(Self { basis, coefficients, link })
    }
}
