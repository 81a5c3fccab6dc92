//! The penalties: `λ‖W‖² + Σ ε_B ‖W_B‖_q` over disjoint blocks `B` of the coefficients.

mod block;
mod curvature;
mod norm;

use std::ops::Range;

pub(crate) use block::Block;
pub(crate) use curvature::{Curvature, InverseRoot};
pub(crate) use norm::Norm;

/// Neighbouring columns that enter or leave the model together.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub columns: Range<usize>,
    pub radius: f64,
}

/// A penalty on the coefficients of one design. A ridge goes only with the Euclidean norm.
#[derive(Clone, Debug)]
pub(crate) struct Regulariser {
    pub ridge: f64,
    pub norm: Norm,
    /// These cover the columns in order, or there are none.
    pub groups: Vec<Group>,
    /// Whether a block is one column's coefficients for all scores, not one group's for one score.
    pub spans_scores: bool,
    /// The blocks of each group in turn.
    pub blocks: Vec<Block>,
}

impl Regulariser {
    pub fn new(
        ridge: f64,
        norm: Norm,
        groups: Vec<Group>,
        scores: usize,
        spans_scores: bool,
    ) -> Self {
        let width = groups.last().map_or(0, |group| group.columns.end);
        let mut blocks = Vec::with_capacity(groups.len());
        for &Group { columns: Range { start, end }, radius } in &groups {
            if spans_scores {
                blocks.push(Block { start, len: scores, stride: width, radius });
            } else {
                let starts = (0..scores).map(|score| score * width + start);
                blocks.extend(starts.map(|first| Block {
                    start: first,
                    len: end - start,
                    stride: 1,
                    radius,
                }));
            }
        }
        Self { ridge, norm, groups, spans_scores, blocks }
    }

    /// `ridge·‖w‖² + lasso·‖w‖₁`.
    pub fn elastic_net(ridge: f64, lasso: f64, width: usize, scores: usize) -> Self {
        let count = if lasso == 0.0 && ridge > 0.0 { 0 } else { width };
        let groups = (0..count).map(|column| Group { columns: column..column + 1, radius: lasso });
        Self::new(ridge, Norm::EUCLIDEAN, groups.collect(), scores, false)
    }

    /// The same kind of penalty on other groups.
    pub fn on(&self, groups: Vec<Group>, scores: usize) -> Self {
        Self::new(self.ridge, self.norm, groups, scores, self.spans_scores)
    }

    /// The blocks of each group.
    pub fn blocks_by_group(&self) -> impl Iterator<Item = &[Block]> {
        self.blocks.chunks(self.blocks.len().checked_div(self.groups.len()).unwrap_or(1))
    }

    /// Whether the penalty depends on each score's coefficients through their length alone.
    pub fn is_spherical(&self) -> bool {
        self.groups.len() <= 1 && self.norm == Norm::EUCLIDEAN
    }

    pub fn value(&self, coefficients: &[f64]) -> f64 {
        let cost = |block: &Block| block.radius * self.norm.of(block.of(coefficients));
        self.ridge_value(coefficients) + self.blocks.iter().map(cost).sum::<f64>()
    }

    pub fn ridge_value(&self, coefficients: &[f64]) -> f64 {
        self.ridge * regretless_kernels::vector::dot(coefficients, coefficients)
    }

    /// How much the Euclidean norms' part changes from `start` to `start + step`, without the
    /// cancellation of subtracting two values.
    pub fn norms_change(&self, start: &[f64], step: &[f64]) -> f64 {
        let change = |block: &Block| {
            let rise = 2.0 * block.dot(start, step) + block.dot(step, step);
            let end = block.places().map(|place| start[place] + step[place]);
            let lengths = self.norm.of(block.of(start)) + self.norm.of(end);
            if rise == 0.0 { 0.0 } else { block.radius * rise / lengths }
        };
        self.blocks.iter().map(change).sum()
    }

    /// The slope of the Euclidean norms' part along `step`, at `start + length·step`.
    pub fn norms_slope(&self, start: &[f64], step: &[f64], length: f64) -> f64 {
        let slope = |block: &Block| {
            let rise = block.dot(start, step) + length * block.dot(step, step);
            let size =
                self.norm.of(block.places().map(|place| start[place] + length * step[place]));
            if size == 0.0 { 0.0 } else { block.radius * rise / size }
        };
        self.blocks.iter().map(slope).sum()
    }

    /// What the adversary pays for a drift. Without a ridge it pays nothing, but must keep to the radii.
    pub fn conjugate(&self, drift: &[f64]) -> f64 {
        if self.ridge == 0.0 {
            return 0.0;
        }
        let excess =
            |block: &Block| (self.norm.of(block.of(drift)) - block.radius).max(0.0).powi(2);
        let squares = match self.blocks.len() {
            0 => regretless_kernels::vector::dot(drift, drift),
            _ => self.blocks.iter().map(excess).sum(),
        };
        squares / (4.0 * self.ridge)
    }

    /// The drift of each group as a multiple of its radius. `scales` are the columns' sizes.
    pub fn strains(&self, drift: &[f64], scales: &[f64]) -> impl Iterator<Item = f64> {
        // Drift this small is rounding, without which no adversary could meet a radius of 0.
        const ROUNDING: f64 = 1e-10;
        let dual = self.norm.dual();
        self.groups.iter().zip(self.blocks_by_group()).map(move |(group, blocks)| {
            let size = blocks.iter().map(|block| dual.of(block.of(drift))).fold(0.0, f64::max);
            let scale = scales[group.columns.clone()].iter().copied().fold(f64::MAX, f64::min);
            if size == 0.0 { 0.0 } else { size / group.radius.max(ROUNDING * scale) }
        })
    }
}
