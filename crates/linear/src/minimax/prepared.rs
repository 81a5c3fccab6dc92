//! One data set, loss and penalty, ready to be fitted at any strength.

use regretless_kernels::vector::dot;

use super::data::Data;
use super::encoding::Encoding;
use super::fit::{Bound, Fit};
use super::layout::Layout;
use super::model::{Model, Parts, Rule};
use super::options::{Options, Penalty, check_strength};
use super::scaling::{self, Scale};
use crate::design::Design;
use crate::error::Error;
use crate::loss::Loss;
use crate::penalty::Regulariser;
use crate::solver::{self, Point, Problem, Solution};

/// Standardised features and an encoded target, for fits along a path of strengths.
///
/// It ignores the options that choose a strength or ask for cross-validation.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub(super) design: Design,
    pub(super) encoding: Encoding,
    pub(super) layout: Layout,
    pub(super) tolerance: f64,
    scales: Vec<Scale>,
    /// The chance that the generalisation bound may fail, if its conditions hold.
    delta: Option<f64>,
}

impl Prepared {
    /// Checks and prepares the data.
    ///
    /// # Errors
    /// If the options or the data cannot be used.
    pub fn new(data: Data, options: &Options) -> Result<Self, Error> {
        options.check()?;
        data.check()?;
        let encoding = Encoding::new(&data, options)?;
        let (width, scores) = (data.features.shape().1, encoding.risk.scores());
        let layout = Layout::new(options, width, scores)?;
        let (mut columns, scales) = scaling::prepare(&data, options)?;
        if !layout.columns.iter().copied().eq(0..width) {
            columns = columns.select(layout.columns.iter().copied());
        }
        let has_bound = scores == 1
            && !options.intercept
            && data.weights.is_none()
            && matches!(layout.penalty, Penalty::L1 | Penalty::L2 | Penalty::Max)
            && layout.shape.norm.0 <= 2.0;
        let (design, delta) = (Design::from_columns(columns), has_bound.then_some(options.delta));
        Ok(Self { design, encoding, layout, tolerance: options.tolerance, scales, delta })
    }

    /// Fits at one strength: `λ` for the ridge, and otherwise `ε`.
    ///
    /// # Errors
    /// If the strength is negative, or the problem has no solution.
    pub fn fit(&self, strength: f64) -> Result<Fit, Error> {
        self.report(strength, &self.solve(strength, self.origin(), self.tolerance)?)
    }

    /// Fits at each strength in turn, starting from the last fit. Falling strengths are fastest.
    pub fn path(
        &self,
        strengths: impl IntoIterator<Item = f64>,
    ) -> impl Iterator<Item = Result<Fit, Error>> {
        let mut start = self.origin();
        strengths.into_iter().map(move |strength| {
            let solution = self.solve(strength, start.clone(), self.tolerance)?;
            let fit = self.report(strength, &solution);
            start = solution.point;
            fit
        })
    }

    pub(super) fn origin(&self) -> Point {
        Point::without_features(&self.encoding.risk, self.design.width())
    }

    pub(super) fn regulariser(&self, strength: f64) -> Regulariser {
        let unit = if self.layout.penalty == Penalty::Ridge { 1.0 } else { self.encoding.unit };
        self.layout.at(strength / unit, self.encoding.risk.scores())
    }

    pub(super) fn problem<'a>(&'a self, penalty: &'a Regulariser, tolerance: f64) -> Problem<'a> {
        Problem { design: &self.design, risk: &self.encoding.risk, penalty, tolerance }
    }

    pub(super) fn solve(
        &self,
        strength: f64,
        start: Point,
        tolerance: f64,
    ) -> Result<Solution, Error> {
        check_strength("a strength", strength)?;
        let solution = solver::solve(self.problem(&self.regulariser(strength), tolerance), start)?;
        // One row on the wrong side would cost more than this alone.
        let risk = &self.encoding.risk;
        let separates = || risk.weights.iter().all(|weight| solution.loss < weight / 2.0);
        if self.encoding.loss == Loss::Log && strength == 0.0 && separates() {
            return Err(Error::Separable);
        }
        Ok(solution)
    }

    /// The loss of the best rule without features, in the solver's units.
    pub(super) fn entropy(&self) -> f64 {
        let risk = &self.encoding.risk;
        risk.loss.entropy(risk, &self.origin().shift)
    }

    pub(super) fn report(&self, strength: f64, solution: &Solution) -> Result<Fit, Error> {
        let Encoding { risk, unit, .. } = &self.encoding;
        let (offset, square) = (risk.loss.offset(risk), unit * unit);
        let is_ridge = self.layout.penalty == Penalty::Ridge;
        let radius = |(score, _): (usize, f64)| {
            let own =
                &solution.point.coefficients[score * self.design.width()..][..self.design.width()];
            if is_ridge { 2.0 * dot(own, own).sqrt() * unit * strength } else { strength }
        };
        let implied = if is_ridge { solution.objective - solution.loss } else { 0.0 };
        Ok(Fit {
            model: self.model(&solution.point)?,
            deviations: self.scales.iter().map(|scale| scale.deviation).collect(),
            penalty: self.layout.penalty,
            strength,
            epsilon: self.encoding.reported_scores().into_iter().map(radius).collect(),
            status: solution.status,
            objective: square * (solution.objective + offset),
            duality_gap: square * solution.gap(),
            worst_case_risk: square * (solution.objective + implied + offset),
            entropy: square * (self.entropy() + offset),
            adversary: self.encoding.adversary(&solution.point.shift),
            bound: self.delta.and_then(|delta| self.bound(strength, delta)),
            entries: Vec::new(),
            tuning: Vec::new(),
            path: None,
            cross_validation: None,
        })
    }

    /// The rule in the features' and the target's own units.
    fn model(&self, point: &Point) -> Result<Model, Error> {
        let (loss, rule) = (self.encoding.loss, self.encoding.rule.clone());
        let centre = if let Rule::Values { centre, .. } = rule { centre } else { 0.0 };
        let (mut coefficients, mut intercept) = (Vec::new(), Vec::new());
        for (score, factor) in self.encoding.reported_scores() {
            let (mut own, mut offset) =
                (vec![0.0; self.scales.len()], factor * point.intercept[score]);
            for (&column, value) in
                self.layout.columns.iter().zip(&point.coefficients[score * self.design.width()..])
            {
                let scale = self.scales[column];
                own[column] += factor * value * scale.factor / scale.size;
                offset -= factor * value * scale.factor * scale.centre;
            }
            if let Some(column) = own.iter().position(|value| !value.is_finite()) {
                let problem = "varies so little that its coefficient overflows; rescale it".into();
                return Err(Error::Column { column, problem });
            }
            coefficients.push(own);
            intercept.push(offset + centre);
        }
        if intercept.len() > 1 {
            // A constant added to every score changes nothing. The sum must ignore class order.
            let mut sorted = intercept.clone();
            sorted.sort_by(f64::total_cmp);
            let mean = sorted.iter().sum::<f64>() / intercept.len() as f64;
            intercept.iter_mut().for_each(|value| *value -= mean);
        }
        Parts { loss, rule, coefficients, intercept }.try_into()
    }

    fn bound(&self, epsilon: f64, delta: f64) -> Option<Bound> {
        let (risk, unit, rows) = (&self.encoding.risk, self.encoding.unit, self.design.rows());
        let longest =
            (0..rows.count()).map(|row| rows.squared_norm(row)).fold(0.0, f64::max).sqrt();
        let span = match self.encoding.rule {
            Rule::Values { rho, .. } => {
                2.0 * risk.targets.iter().fold(rho, |top, y| top.max(unit * y.abs()))
            }
            Rule::Classes(_) => 1.0,
        };
        // With no intercept, the loss without features is `F(0)`.
        let at_zero = unit * unit * (self.entropy() + risk.loss.offset(risk));
        let confidence = 1.0 + (-2.0 * delta.ln()).sqrt();
        let excess_risk =
            2.0 * span * longest * at_zero / (epsilon * (rows.count() as f64).sqrt()) * confidence;
        excess_risk.is_finite().then_some(Bound {
            excess_risk,
            delta,
            is_vacuous: excess_risk >= at_zero,
        })
    }
}
