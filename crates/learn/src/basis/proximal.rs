//! `min loss(X w + b) + l1 ‖w‖₁ + ½ l2 ‖w‖²`, by accelerated proximal gradients with restarts (Beck and
//! Teboulle, 2009; O'Donoghue and Candès, 2015), on a working set of the columns where there are many.

use regretless_kernels::panels::Line;
use regretless_kernels::vector::{axpy, dot};
use regretless_kernels::{Matrix, vectorize};

use super::centred::Centred;
use super::fits::{Fits, curvature};
use crate::objective::Scores;

const MOST_STEPS: usize = 1000;
/// With more dense columns than this, only those that may enter are solved for.
const FEW_COLUMNS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct ElasticNet {
    pub l1: f32,
    pub l2: f32,
}

/// Solves every fit until a step promises less than `tolerance`.
pub(super) fn solve(x: &Centred, fits: &mut Fits, penalty: ElasticNet, tolerance: f32) {
    let dense = x.design.dense;
    if dense <= FEW_COLUMNS {
        return descend(x, fits, penalty, tolerance);
    }
    let mut is_working =
        largest(&fits.coefficients).iter().map(|&size| size > 0.0).collect::<Vec<_>>();
    for round in 0.. {
        let pulls = largest(&fits.gradients(x));
        let mut entering =
            Vec::from_iter((0..dense).filter(|&at| !is_working[at] && pulls[at] > penalty.l1));
        if round > 0 && entering.is_empty() {
            return;
        }
        entering.sort_by(|&a, &b| pulls[b].total_cmp(&pulls[a]));
        entering.truncate(FEW_COLUMNS.max(2 * is_working.iter().filter(|&&is| is).count()));
        entering.into_iter().for_each(|at| is_working[at] = true);

        let (part, places) = x.select(&Vec::from_iter((0..dense).filter(|&at| is_working[at])));
        let own = Matrix::from_fn(fits.coefficients.rows(), places.len(), |row, at| {
            fits.coefficients[(row, places[at])]
        });
        let all = std::mem::replace(&mut fits.coefficients, own);
        descend(&part, fits, penalty, tolerance);
        let own = std::mem::replace(&mut fits.coefficients, all);
        for (row, vector) in own.iter_rows().enumerate() {
            places
                .iter()
                .zip(vector)
                .for_each(|(&at, &value)| fits.coefficients[(row, at)] = value);
        }
    }
}

/// The greatest size in each column.
pub(super) fn largest(vectors: &Matrix<f32>) -> Vec<f32> {
    let mut sizes = vec![0.0_f32; vectors.cols()];
    for vector in vectors.iter_rows() {
        sizes.iter_mut().zip(vector).for_each(|(size, value)| *size = size.max(value.abs()));
    }
    sizes
}

/// One fit's descent. Its coefficients and scores are those of the point that momentum has carried it to.
struct Descent {
    /// The last point that a step reached, and its scores.
    reached: (Vec<f32>, Vec<Line>),
    /// How much more the loss curves than the diagonal says.
    stiffness: f32,
    /// The steps since the last restart.
    streak: f32,
    is_done: bool,
}

fn descend(x: &Centred, fits: &mut Fits, ElasticNet { l1, l2 }: ElasticNet, tolerance: f32) {
    let (count, length) =
        (fits.scores.len(), fits.coefficients.as_slice().len() / fits.scores.len());
    let scale = fits.curvature();
    let diagonal =
        Vec::from_iter(x.variances.iter().cycle().take(length).map(|variance| scale * variance));
    let is_penalised = Vec::from_iter((1..=length).map(|at| f32::from(at % (x.width() + 1) != 0)));
    let start = |(coefficients, scores): (&[f32], &Scores)| Descent {
        reached: (coefficients.to_vec(), scores.values.clone()),
        stiffness: 1.5,
        streak: 0.0,
        is_done: false,
    };
    let mut descents =
        Vec::from_iter(fits.coefficients.as_slice().chunks(length).zip(&fits.scores).map(start));
    let mut changes = vec![Line::default(); count * fits.scores[0].values.len()];

    for _ in 0..MOST_STEPS {
        regretless_kernels::stop::point();
        let mut steps = fits.gradients(x);
        let vectors = steps
            .as_mut_slice()
            .chunks_mut(length)
            .zip(fits.coefficients.as_slice().chunks(length));
        vectorize!(_ => for ((steps, coefficients), descent) in vectors.zip(&descents) {
            let columns = coefficients.iter().zip(&diagonal).zip(&is_penalised);
            for (step, ((value, diagonal), is_penalised)) in steps.iter_mut().zip(columns) {
                let bound = descent.stiffness * diagonal;
                let pull = bound * value - *step;
                *step = (pull.abs() - l1 * is_penalised).max(0.0).copysign(pull) / (bound + l2 * is_penalised) - value;
            }
        });
        x.scores(&steps, &mut changes);

        let moving = fits
            .coefficients
            .as_mut_slice()
            .chunks_mut(length)
            .zip(steps.as_slice().chunks(length));
        let fitting = fits.scores.iter_mut().zip(changes.chunks(changes.len() / count));
        for ((coefficients, scores), descent) in moving.zip(fitting).zip(&mut descents) {
            if !descent.is_done {
                descent.advance(coefficients, scores, &diagonal, tolerance);
            }
        }
        if descents.iter().all(|descent| descent.is_done) {
            break;
        }
    }
}

impl Descent {
    fn advance(
        &mut self,
        (coefficients, step): (&mut [f32], &[f32]),
        (scores, change): (&mut Scores, &[Line]),
        diagonal: &[f32],
        tolerance: f32,
    ) {
        let weighted =
            Vec::from_iter(step.iter().zip(diagonal).map(|(step, diagonal)| step * diagonal));
        let size = dot(&weighted, step).max(f32::MIN_POSITIVE);
        let met = curvature(scores, change) / size;
        // A step into steeper curvature than was allowed for is shortened. Only a whole one makes zeros.
        let share = (self.stiffness / met).min(1.0);
        self.is_done = share == 1.0 && self.stiffness * size < tolerance;
        self.stiffness = (1.25 * met).max(0.85 * self.stiffness).max(0.05);
        axpy(coefficients, share, step);
        axpy(Line::flat_mut(&mut scores.values), share, Line::flat(change));

        let is_onward = dot(&weighted, coefficients) > dot(&weighted, &self.reached.0);
        self.streak = if is_onward && !self.is_done { self.streak + 1.0 } else { 0.0 };
        let momentum = self.streak / (self.streak + 3.0);
        extrapolate(coefficients, &mut self.reached.0, momentum);
        extrapolate(
            Line::flat_mut(&mut scores.values),
            Line::flat_mut(&mut self.reached.1),
            momentum,
        );
        scores.differentiate();
    }
}

fn extrapolate(now: &mut [f32], before: &mut [f32], momentum: f32) {
    vectorize!(_ => for (now, before) in now.iter_mut().zip(before) {
        (*now, *before) = (*now + momentum * (*now - *before), *now);
    });
}
