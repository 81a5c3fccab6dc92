//! Joint draws of every cell's error, a block of lanes at a time.
//!
//! Row-level resamples are their own draws. Otherwise the normals of the noise model are drawn: the
//! multiplier bootstrap, which has the variance that the bounds use.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, Rng, Seed, vectorize};

use super::noise::Noise;
use crate::problem::Problem;

pub const LANES: usize = 8;
/// One number in each of a block's draws.
pub type Lanes = [f64; LANES];

/// The draws are as many as fit this many cells, within the limits below.
const WORK: usize = 40_000_000;
const FEWEST: usize = 64;
const MOST: usize = 2048;

/// Builds lanes one by one, in a loop that the compiler turns into vector instructions.
#[inline(always)]
pub fn lanes(lane: impl Fn(usize) -> f64) -> Lanes {
    let mut values = [0.0; LANES];
    for (at, value) in values.iter_mut().enumerate() {
        *value = lane(at);
    }
    values
}

/// The greater value. It ignores a NaN in `b` as `f64::max` does, but is one instruction.
#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

pub struct Draws<'a> {
    problem: &'a Problem<'a>,
    noise: &'a Noise,
    pub blocks: usize,
}

impl<'a> Draws<'a> {
    pub fn new(problem: &'a Problem<'a>, noise: &'a Noise) -> Self {
        let count = match &problem.input.resamples {
            Some(resamples) => resamples.count,
            None => (WORK / noise.cells.len()).clamp(FEWEST, MOST),
        };
        Self { problem, noise, blocks: count / LANES }
    }

    pub fn count(&self) -> usize {
        self.blocks * LANES
    }

    /// A block's errors, a row per task, with higher better.
    pub fn errors(&self, block: usize) -> Matrix<Lanes> {
        let Self { problem, noise, .. } = *self;
        let mut errors = Matrix::zeros(problem.tasks.len(), problem.methods.len());
        let mut rng = Seed::default().named("noise").child(block as u64).rng();
        let normals =
            |rng: &mut Rng| -> Lanes { std::array::from_fn(|_| rng.sample(StandardNormal)) };
        let repeats =
            if problem.input.resamples.is_some() { 0 } else { problem.input.repeats.len() };
        vectorize!(simd => {
            let shared = Vec::from_iter((0..repeats).map(|_| f64x8::from_slice(simd, &normals(&mut rng))));
            for (error, cell) in errors.as_mut_slice().iter_mut().zip(&noise.cells) {
                let loadings = &noise.loadings[cell.terms.clone()];
                *error = if loadings.is_empty() {
                    normals(&mut rng).map(|normal| normal * cell.error)
                } else if shared.is_empty() {
                    lanes(|lane| loadings[block * LANES + lane] * ((loadings.len() - 1) as f64).sqrt())
                } else {
                    let mut sum = f64x8::splat(simd, 0.0);
                    for (&id, &loading) in noise.ids[cell.terms.clone()].iter().zip(loadings) {
                        sum += shared[id as usize] * loading;
                    }
                    sum.to_array()
                };
            }
        });
        errors
    }

    /// A cell's score on the data that a block's draws left out, with higher better.
    ///
    /// Without rows it is the score minus the error drawn. That is the mean of an out-of-bag score
    /// given its bootstrap sample, and for normal errors it is independent of the score plus the error.
    #[inline(always)]
    pub fn left_out<S: Simd>(
        &self,
        simd: S,
        block: usize,
        t: usize,
        m: usize,
        error: &Lanes,
    ) -> f64x8<S> {
        let problem = self.problem;
        let score = problem.utility.row(t)[m];
        let Some(resamples) = &problem.input.resamples else {
            return -f64x8::from_slice(simd, error) + score;
        };
        let scores = &resamples.out_of_bag[resamples.range(problem, t, m)][block * LANES..];
        let known = |lane: usize| !scores[lane].is_nan() && !score.is_nan();
        f64x8::from_fn(simd, |lane| {
            if known(lane) { problem.task(t).better.orient(scores[lane].into()) } else { score }
        })
    }
}
