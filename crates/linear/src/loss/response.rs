//! The adversary's best response to given scores, and how it changes with them.

use regretless_kernels::{log_loss, vectorize};

use super::{Loss, Risk, binary, classes};

/// Rounds off a piecewise linear loss, by charging the adversary `‖shift − anchor‖²/(2·reach)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Smoothing<'a> {
    pub anchor: &'a [f64],
    pub reach: f64,
}

/// The derivatives of each row's loss.
#[derive(Clone)]
pub(crate) struct Response {
    pub shift: Vec<f64>,
    /// The second derivative for one score; for more, the adversary's chances, which determine it.
    pub curvature: Vec<f64>,
}

/// The Hessian of the mean loss in the scores, as terms `c cᵀ` that each belong to one row.
#[derive(Default)]
pub(crate) struct Bends {
    pub rows: Vec<usize>,
    /// The vectors `c`, one after another.
    pub directions: Vec<f64>,
}

impl Risk {
    /// Overwrites `response` with the response to `scores`. Smooth losses ignore `smoothing`.
    pub fn respond_into(&self, scores: &[f64], smoothing: Smoothing, response: &mut Response) {
        if self.scores() > 1 {
            return self.respond_by_class(scores, smoothing, response);
        }
        let Response { shift, curvature } = response;
        if self.loss == Loss::Log {
            return log_loss::derivatives(scores, &self.targets, shift, curvature);
        }
        let (loss, rho, reach) = (self.loss, self.rho, smoothing.reach);
        let rows = shift.iter_mut().zip(curvature).zip(scores.iter().zip(&self.targets));
        if loss == Loss::Squared {
            return vectorize!(_ => for ((shift, curvature), (score, y)) in rows {
                *shift = (score / 2.0).max(-rho).min(rho) - y;
                *curvature = if score.abs() < 2.0 * rho { 0.5 } else { 0.0 };
            });
        }
        vectorize!(_ => for (((shift, curvature), (score, y)), anchor) in rows.zip(smoothing.anchor) {
            let sign = 2.0 * y - 1.0;
            let (flip, moves) = binary::step(loss, anchor.abs(), sign * score, reach);
            (*shift, *curvature) = (-sign * flip, if moves { reach } else { 0.0 });
        })
    }

    fn respond_by_class(&self, scores: &[f64], smoothing: Smoothing, response: &mut Response) {
        let (mut own, mut chances) = (self.means.clone(), self.means.clone());
        for row in 0..self.height() {
            let places = (row..scores.len()).step_by(self.height());
            if self.loss == Loss::Log {
                self.read_row(scores, row, &mut chances);
                classes::softmax(&mut chances);
            } else {
                self.read_row(scores, row, &mut own);
                for (chance, place) in chances.iter_mut().zip(places.clone()) {
                    *chance = self.targets[place] + smoothing.anchor[place];
                }
                classes::step(&mut chances, &own, smoothing.reach);
            }
            for (&chance, place) in chances.iter().zip(places) {
                response.shift[place] = chance - self.targets[place];
                response.curvature[place] = chance;
            }
        }
    }

    /// The Hessian where `response` was found, with a smoothing of this `reach`.
    pub fn bends(&self, response: &Response, reach: f64) -> Bends {
        let (mut bends, mut curvature) = (Bends::default(), self.means.clone());
        let reach = if self.loss.is_smooth() { 1.0 } else { reach };
        for (row, weight) in self.weights.iter().enumerate() {
            if self.scores() > 1 {
                self.read_row(&response.curvature, row, &mut curvature);
                classes::bends(self.loss, &curvature, weight * reach, &mut bends.directions);
                bends.rows.resize(bends.directions.len() / self.scores(), row);
            } else if response.curvature[row] > 0.0 {
                bends.directions.push((weight * response.curvature[row]).sqrt());
                bends.rows.push(row);
            }
        }
        bends
    }
}
