//! Minimises `gᵀδ + ½ δᵀHδ + penalty(w + δ)`, for a ridge and Euclidean norms of blocks.
//!
//! Coordinate descent finds which blocks are nonzero, but crawls when features are correlated. So
//! each sweep is followed by a Newton step on the nonzero blocks, by conjugate gradients.

use regretless_kernels::vector::axpy;

use super::hessian::{Hessian, Image};
use super::search::conjugate_gradients;
use crate::penalty::{Block, Curvature, Norm, Regulariser};

/// The model is only an approximation, so about one digit at a time is the quickest way down.
pub(super) const REDUCTION: f64 = 0.08;

#[derive(Clone)]
pub(super) struct Quadratic<'a> {
    hessian: &'a Hessian,
    penalty: &'a Regulariser,
    gradient: &'a [f64],
    /// `w + δ`.
    pub point: Vec<f64>,
    image: Image,
    /// The number of products with the Hessian so far.
    pub effort: usize,
}

/// A Newton step on the nonzero blocks.
struct Proposal {
    support: Vec<Block>,
    /// The gradient of the quadratic part, and the step, at the support's places in order.
    slopes: Vec<f64>,
    step: Vec<f64>,
}

impl<'a> Quadratic<'a> {
    pub fn new(
        hessian: &'a Hessian,
        penalty: &'a Regulariser,
        gradient: &'a [f64],
        start: &[f64],
    ) -> Self {
        Self {
            hessian,
            penalty,
            gradient,
            point: start.to_vec(),
            image: hessian.origin(),
            effort: 0,
        }
    }

    /// Moves toward the minimiser until the error has shrunk by `reduction` or `rounds` are spent.
    pub fn minimise(&mut self, reduction: f64, rounds: usize) {
        if self.penalty.blocks.is_empty() {
            let whole = Block { start: 0, len: self.point.len(), stride: 1, radius: 0.0 };
            let step = self.newton_step(vec![whole], reduction).step;
            return axpy(&mut self.point, 1.0, &step);
        }
        let mut moved = self.sweep();
        let goal = reduction * moved;
        for _ in 0..rounds {
            self.advance_support((0.5 * goal / moved).max(REDUCTION));
            moved = self.sweep();
            if moved <= goal {
                break;
            }
        }
    }

    /// One proximal gradient step on each block in turn. Returns the distance moved.
    fn sweep(&mut self) -> f64 {
        let every: Vec<usize> = (0..self.point.len()).collect();
        let (mut moved, mut pulls) = (0.0, vec![0.0; every.len()]);
        for block in &self.penalty.blocks {
            moved += match block.len {
                // Spelt out, so that the compiler drops the loops.
                1 => self.step_block(&[block.start], block.radius, &mut [0.0]),
                len => {
                    self.step_block(&every[block.start..][..len], block.radius, &mut pulls[..len])
                }
            };
        }
        self.effort += 2;
        moved.sqrt()
    }

    /// Returns the squared distance moved. `pulls` is scratch space.
    #[inline(always)]
    fn step_block(&mut self, places: &[usize], radius: f64, pulls: &mut [f64]) -> f64 {
        // The trace bounds the block's curvature, and is exact for a single column.
        let bound: f64 = places.iter().map(|&place| self.hessian.diagonal[place]).sum();
        let curvature = bound + 2.0 * self.penalty.ridge;
        self.hessian.read(&self.image, places, pulls);
        for (pull, &place) in pulls.iter_mut().zip(places) {
            *pull = bound * self.point[place] - self.gradient[place] - *pull;
        }
        let length = Norm::EUCLIDEAN.of(pulls.iter().copied());
        let is_kept = length > radius && curvature > 0.0;
        if !is_kept && places.iter().all(|&place| self.point[place] == 0.0) {
            return 0.0;
        }
        let scale = if is_kept { (length - radius) / (length * curvature) } else { 0.0 };
        for (pull, &place) in pulls.iter_mut().zip(places) {
            let value = *pull * scale;
            *pull = value - std::mem::replace(&mut self.point[place], value);
        }
        self.hessian.add(&mut self.image, places, pulls);
        curvature * pulls.iter().map(|change| change * change).sum::<f64>()
    }

    /// Takes Newton steps on the nonzero blocks, and stops at 0 each block that they would reverse.
    ///
    /// Stopping some of a set of correlated features upsets the rest, so one such step often goes
    /// uphill, and the next mends that. If they do not, the first step is shortened instead.
    fn advance_support(&mut self, reduction: f64) {
        let first = self.newton_step(self.support(), reduction);
        let before = self.clone();
        let mut rise = self.take(&first, 1.0);
        for _ in 0..2 {
            if rise <= 0.0 {
                return;
            }
            let next = self.newton_step(self.support(), REDUCTION);
            rise += self.take(&next, 1.0);
        }
        for length in [0.5, 0.2, 0.05, 0.01, 1e-3, 0.0] {
            if rise <= 0.0 {
                return;
            }
            *self = Self { effort: self.effort + 1, ..before.clone() };
            rise = self.take(&first, length);
        }
    }

    fn support(&self) -> Vec<Block> {
        let mut support = self.penalty.blocks.clone();
        support.retain(|block| !block.is_zero(&self.point));
        support
    }

    /// Takes a share of a step, and returns how much the objective rose.
    fn take(&mut self, proposal: &Proposal, length: f64) -> f64 {
        let (mut moves, mut rise, mut first) = (vec![0.0; self.point.len()], 0.0, 0);
        for block in &proposal.support {
            let (values, step) =
                (&mut self.point[block.start..][..block.len], &proposal.step[first..]);
            let (mut square, mut along, mut stride) = (0.0, 0.0, 0.0);
            for (value, step) in values.iter().zip(step) {
                square += value * value;
                along += value * length * step;
                stride += length * step * length * step;
            }
            let is_stopped = square + along <= 0.0;
            for (k, value) in values.iter_mut().enumerate() {
                let change = if is_stopped { -*value } else { length * step[k] };
                (*value, moves[block.start + k]) = (*value + change, change);
                rise += proposal.slopes[first + k] * change;
            }
            let growth = if is_stopped { -square } else { 2.0 * along + stride };
            let lengths = square.sqrt() + (square + growth).max(0.0).sqrt();
            rise += growth * (self.penalty.ridge + block.radius / lengths);
            first += block.len;
        }
        let change = self.hessian.image_of(&moves);
        self.image.add(&change);
        rise + self.hessian.square(&change, &moves) / 2.0
    }

    fn newton_step(&mut self, support: Vec<Block>, reduction: f64) -> Proposal {
        let mut places = Vec::with_capacity(self.point.len());
        support.iter().for_each(|block| places.extend(block.start..block.start + block.len));
        let (hessian, ridge) = (self.hessian, 2.0 * self.penalty.ridge);
        let (mut slopes, mut descent) = (vec![0.0; places.len()], Vec::with_capacity(places.len()));
        hessian.read(&self.image, &places, &mut slopes);
        slopes.iter_mut().zip(&places).for_each(|(slope, &place)| *slope += self.gradient[place]);

        let mut curvature = Curvature::uniform(places.len(), ridge);
        for block in &support {
            let (start, length) = (descent.len(), Norm::EUCLIDEAN.of(block.of(&self.point)));
            let pull = if block.radius > 0.0 { block.radius / length } else { 0.0 };
            let values = block.of(&self.point).zip(&slopes[start..]);
            descent.extend(values.map(|(value, slope)| -slope - (ridge + pull) * value));
            if block.len > 1 && pull > 0.0 {
                for (k, value) in (start..).zip(block.of(&self.point)) {
                    curvature.diagonal[k] += pull;
                    curvature.normals[k] = pull.sqrt() * value / length;
                }
                curvature.blocks.push(Block { start, ..*block });
            }
        }
        let preconditioner =
            curvature.inverse_with(places.iter().map(|&place| hessian.diagonal[place]));
        let mut image = hessian.origin();
        let multiply = |direction: &[f64], product: &mut [f64]| {
            self.effort += 1;
            image.clear();
            hessian.add(&mut image, &places, direction);
            hessian.read(&image, &places, product);
            curvature.add_product(direction, product);
        };
        // A long solve on the wrong support is wasted.
        let limit = if self.penalty.blocks.is_empty() { 200 } else { 20 };
        let step = conjugate_gradients(descent, &preconditioner, reduction, limit, multiply);
        Proposal { support, slopes, step }
    }
}
