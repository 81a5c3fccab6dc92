//! Minimises `gᵀδ + ½ δᵀHδ + penalty(w + δ)`, for a ridge and Euclidean norms of blocks.
//!
//! Coordinate descent finds which blocks are nonzero, but crawls when features are correlated. So
//! each sweep is followed by a Newton step on the nonzero blocks, by conjugate gradients.

use super::hessian::{Hessian, Image};
use super::search::conjugate_gradients;
use crate::penalty::{Block, Curvature, Norm, Regulariser};

pub(super) struct Quadratic<'a> {
    hessian: &'a Hessian,
    penalty: &'a Regulariser,
    gradient: &'a [f64],
    /// `w + δ`.
    point: Vec<f64>,
    image: Image,
}

impl<'a> Quadratic<'a> {
    /// The minimiser `w + δ`, near enough that its error is `reduction` times that of `start`.
    pub fn minimise(
        hessian: &'a Hessian,
        penalty: &'a Regulariser,
        gradient: &'a [f64],
        start: &[f64],
        reduction: f64,
    ) -> Vec<f64> {
        let (point, image) = (start.to_vec(), hessian.origin());
        let mut model = Self { hessian, penalty, gradient, point, image };
        if penalty.blocks.is_empty() {
            let whole = Block { start: 0, len: start.len(), stride: 1, radius: 0.0 };
            let (_, step) = model.newton_step(&[whole], reduction);
            return start.iter().zip(step).map(|(value, step)| value + step).collect();
        }
        let mut moved = model.sweep();
        let goal = reduction * moved;
        for _ in 0..50 {
            model.advance_support((0.5 * goal / moved).max(0.1));
            moved = model.sweep();
            if moved <= goal {
                break;
            }
        }
        model.point
    }

    /// One proximal gradient step on each block in turn. Returns the distance moved.
    fn sweep(&mut self) -> f64 {
        let (mut moved, mut pulls) = (0.0, Vec::new());
        for block in &self.penalty.blocks {
            // The trace bounds the block's curvature, and is exact for a single column.
            let bound: f64 = block.of(&self.hessian.diagonal).sum();
            if bound <= 0.0 {
                continue;
            }
            pulls.resize(block.len, 0.0);
            self.hessian.read(&self.image, |k| block.start + k, &mut pulls);
            for (pull, place) in pulls.iter_mut().zip(block.places()) {
                *pull = bound * self.point[place] - self.gradient[place] - *pull;
            }
            let length = Norm::EUCLIDEAN.of(pulls.iter().copied());
            if length <= block.radius && block.is_zero(&self.point) {
                continue;
            }
            let curvature = bound + 2.0 * self.penalty.ridge;
            let scale = (length - block.radius).max(0.0) / (length * curvature).max(1e-300);
            for (pull, place) in pulls.iter_mut().zip(block.places()) {
                let value = *pull * scale;
                *pull = value - std::mem::replace(&mut self.point[place], value);
                moved += curvature * *pull * *pull;
            }
            self.hessian.add(&mut self.image, block.places().zip(pulls.iter().copied()));
        }
        moved.sqrt()
    }

    /// Follows the Newton step of the nonzero blocks, and stops each that it would reverse at 0.
    fn advance_support(&mut self, reduction: f64) {
        let blocks = self.penalty.blocks.iter().copied();
        let support: Vec<Block> = blocks.filter(|block| !block.is_zero(&self.point)).collect();
        let (slopes, step) = self.newton_step(&support, reduction);
        let (before, mut change) = (self.penalty.value(&self.point), self.hessian.origin());
        for length in [1.0, 0.5, 0.2, 0.05, 0.01, 1e-3] {
            let (mut trial, mut steps) = (self.point.clone(), step.iter());
            for block in &support {
                block
                    .places()
                    .zip(&mut steps)
                    .for_each(|(place, step)| trial[place] += length * step);
                if block.dot(&trial, &self.point) <= 0.0 {
                    block.places().for_each(|place| trial[place] = 0.0);
                }
            }
            let moves: Vec<f64> =
                trial.iter().zip(&self.point).map(|(new, old)| new - old).collect();
            change.clear();
            self.hessian.add(&mut change, moves.iter().copied().enumerate());
            let places = support.iter().flat_map(|block| block.places());
            let linear: f64 = places.zip(&slopes).map(|(place, slope)| slope * moves[place]).sum();
            if linear + self.hessian.square(&change, &moves) / 2.0 + self.penalty.value(&trial)
                < before
            {
                self.image.add(&change);
                self.point = trial;
                return;
            }
        }
    }

    /// The gradient of the quadratic part and the Newton step, on the places of `support` in order.
    fn newton_step(&self, support: &[Block], reduction: f64) -> (Vec<f64>, Vec<f64>) {
        let places: Vec<usize> = support.iter().flat_map(|block| block.places()).collect();
        let (hessian, ridge) = (self.hessian, 2.0 * self.penalty.ridge);
        let (mut slopes, mut descent) = (vec![0.0; places.len()], Vec::with_capacity(places.len()));
        hessian.read(&self.image, |k| places[k], &mut slopes);
        slopes.iter_mut().zip(&places).for_each(|(slope, &place)| *slope += self.gradient[place]);

        let mut curvature = Curvature::uniform(places.len(), ridge);
        for block in support {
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
            image.clear();
            hessian.add(&mut image, places.iter().copied().zip(direction.iter().copied()));
            hessian.read(&image, |k| places[k], product);
            curvature.add_product(direction, product);
        };
        let limit = if self.penalty.blocks.is_empty() { 200 } else { 40 };
        (slopes, conjugate_gradients(descent, &preconditioner, reduction, limit, multiply))
    }
}
