//! What every solver is given and gives back, and the duality gap that judges them all.

use regretless_kernels::stop;
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::error::Error;
use crate::loss::{Risk, Shape};
use crate::penalty::Regulariser;

/// How a fit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The duality gap is within the tolerance.
    Converged,
    /// The solver made no more progress. The gap is still a true bound, but a wider one.
    Stalled,
}

/// Minimise `risk(XW + b) + penalty(W)`.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub design: &'a Design,
    pub risk: &'a Risk,
    pub penalty: &'a Regulariser,
    /// The duality gap to reach, as a share of the objective.
    pub tolerance: f64,
}

/// A move for each player: where a solver starts and ends.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub coefficients: Vec<f64>,
    pub intercept: Vec<f64>,
    /// The adversary's `M − T`.
    pub shift: Vec<f64>,
    /// The reach at which the augmented Lagrangian method found it, or else 0.
    pub reach: f64,
}

impl Point {
    /// The best point whose `width` columns all have coefficient 0.
    pub fn without_features(risk: &Risk, width: usize) -> Self {
        let (intercept, shift) = risk.loss.without_features(risk);
        let intercept = if risk.has_intercept { intercept } else { vec![0.0; risk.scores()] };
        Self { coefficients: vec![0.0; width * risk.scores()], intercept, shift, reach: 0.0 }
    }
}

/// A point with a feasible adversary, and so with bounds on the minimum from both sides.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub point: Point,
    /// `Xᵀ(M − T)/n`, before the adversary was shrunk to be feasible.
    pub drift: Vec<f64>,
    pub loss: f64,
    pub objective: f64,
    pub lower_bound: f64,
    /// What the gap is measured against.
    pub scale: f64,
    pub status: Status,
}

impl Solution {
    pub fn gap(&self) -> f64 {
        (self.objective - self.lower_bound).max(0.0)
    }

    pub fn relative_gap(&self) -> f64 {
        self.gap() / self.scale
    }

    pub fn is_converged(&self) -> bool {
        self.status == Status::Converged
    }
}

impl Problem<'_> {
    pub fn scores(&self, point: &Point) -> Vec<f64> {
        self.design.scores(&point.coefficients, &point.intercept)
    }

    /// The mean loss of `scores`.
    pub fn loss(&self, scores: &[f64]) -> f64 {
        self.risk.loss.value(self.risk, scores)
    }

    /// `Xᵀ(M − T)/n`: the gradient of the loss, when the adversary is the best response.
    pub fn drift(&self, shift: &[f64]) -> Vec<f64> {
        self.design.moments(&self.risk.weighted(shift))
    }

    /// The share of a drift that the penalty allows.
    pub fn allowed_share(&self, drift: &[f64]) -> f64 {
        if self.penalty.ridge > 0.0 {
            return 1.0;
        }
        self.penalty.strains(drift, self.design.scales()).fold(1.0, f64::max).recip()
    }

    /// The gap that counts as closed, for an objective of this size.
    pub fn allowed_gap(&self, scale: f64) -> f64 {
        // An objective of 0, as on separable data, leaves nothing to take a share of.
        const NEGLIGIBLE: f64 = 1e-12;
        (self.tolerance * scale).max(NEGLIGIBLE)
    }

    /// Bounds the minimum from `point`.
    pub fn certify(&self, point: Point) -> Result<Solution, Error> {
        let loss = self.loss(&self.scores(&point));
        self.certify_with(point, loss)
    }

    /// Bounds the minimum from `point`, whose mean loss is known.
    ///
    /// The adversary is made to keep the label means, then shrunk toward the labels until its
    /// drift is allowed. It is then feasible, so its entropy is a lower bound.
    pub fn certify_with(&self, mut point: Point, loss: f64) -> Result<Solution, Error> {
        stop::point();
        let (risk, penalty) = (self.risk, self.penalty);
        let (objective, offset) =
            (loss + penalty.value(&point.coefficients), risk.loss.offset(risk));
        // No entropy is negative, so no adversary can be feasible if the objective is.
        if risk.loss.shape() == Shape::Quadratic
            && penalty.ridge == 0.0
            && objective + offset < -1e-9
        {
            return Err(Error::EmptySet);
        }
        if risk.has_intercept {
            risk.loss.keep_means(risk, &mut point.shift);
        }
        let drift = self.drift(&point.shift);
        let share = self.allowed_share(&drift);
        point.shift.iter_mut().for_each(|shift| *shift *= share);
        let lower_bound = risk.loss.entropy(risk, &point.shift) - penalty.conjugate(&drift);
        let scale = objective.abs().min((objective + offset).abs());
        let status = self.status(objective - lower_bound, scale);
        Ok(Solution { point, drift, loss, objective, lower_bound, scale, status })
    }

    /// The better learner of two solutions, with the better adversary.
    pub fn best_of(&self, old: Solution, new: Solution) -> Solution {
        let (mut best, other) = if new.objective < old.objective { (new, old) } else { (old, new) };
        if other.lower_bound > best.lower_bound {
            (best.point.shift, best.drift) = (other.point.shift, other.drift);
            best.lower_bound = other.lower_bound;
        }
        best.status = self.status(best.objective - best.lower_bound, best.scale);
        best
    }

    pub fn status(&self, gap: f64, scale: f64) -> Status {
        if gap <= self.allowed_gap(scale) { Status::Converged } else { Status::Stalled }
    }
}
