//! Adam (Kingma and Ba, 2015), a line of weights at a time.

use regretless_kernels::panels::Line;
use regretless_kernels::simd::*;

const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;
const EPSILON: f32 = 1e-8;
/// Far below `EPSILON`, so it moves no weight. Without it the moments of a dead unit decay into
/// subnormal numbers, which some processors handle a hundred times more slowly.
const NEGLIGIBLE: f32 = 1e-16;

/// The running means of a line's gradient and of its square.
pub(super) type Averages = [Line; 2];

pub(super) struct Adam {
    learning_rate: f64,
    decays: [f64; 2],
    step: f32,
    /// One over the batch's weight.
    scale: f32,
}

impl Adam {
    pub fn new(learning_rate: f64) -> Self {
        Self { learning_rate, decays: [1.0; 2], step: 0.0, scale: 0.0 }
    }

    /// Starts the step for a batch whose rows weigh `weight` together.
    pub fn begin(&mut self, weight: f32) {
        let decayed = |decay: f64, beta: f64| if decay > 1e-20 { decay * beta } else { 0.0 };
        self.decays = [decayed(self.decays[0], BETA_1), decayed(self.decays[1], BETA_2)];
        self.step =
            (self.learning_rate * (1.0 - self.decays[1]).sqrt() / (1.0 - self.decays[0])) as f32;
        self.scale = 1.0 / weight;
    }

    /// Moves `lines` against `gradients`, summed over the batch, under the penalty `½ alpha w²`.
    /// Returns that penalty as it was before the move.
    #[inline(always)]
    pub fn update<S: Simd>(
        &self,
        simd: S,
        lines: &mut [Line],
        averages: &mut [Averages],
        gradients: &[Line],
        alpha: f32,
    ) -> f32 {
        let (zero, step, scale) = (S::f32s::splat(simd, 0.0), self.step, self.scale);
        let (beta_1, beta_2) = (BETA_1 as f32, BETA_2 as f32);
        let mut penalty = zero;
        for part in 0..Line::parts::<S>() {
            let lines = lines.iter_mut().zip(&mut *averages).zip(gradients);
            for ((weights, [means, squares]), gradients) in lines {
                let weight = weights.load(simd, part);
                let pull = weight * alpha;
                penalty = pull.mul_add(weight, penalty);
                let gradient = (gradients.load(simd, part) + pull) * scale;
                let gradient = gradient.abs().simd_lt(NEGLIGIBLE).select(zero, gradient);
                let mean = means.load(simd, part).mul_add(beta_1, gradient * (1.0 - beta_1));
                let mean = mean.abs().simd_lt(NEGLIGIBLE * 0.01).select(zero, mean);
                let fresh = (gradient * (1.0 - beta_2)).mul_add(gradient, NEGLIGIBLE * NEGLIGIBLE);
                let square = squares.load(simd, part).mul_add(beta_2, fresh);
                means.store::<S>(part, mean);
                squares.store::<S>(part, square);
                weights.store::<S>(part, (mean / (square.sqrt() + EPSILON)).mul_add(-step, weight));
            }
        }
        0.5 * penalty.reduce_sum()
    }
}
