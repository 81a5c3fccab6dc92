//! The pick in each draw, and its worst regret on the data that the draw left out.

use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, vectorize};

use super::draws::{Draws, LANES, Lanes};
use crate::{decision::Decision, numeric, regret::Span, rule::RiskMeasure};

/// A method that a draw picked.
pub struct Picked {
    method: usize,
    /// 1, or its share of a tie.
    share: f64,
    out_of_bag_regret: f64,
}

pub fn in_block(
    decision: &Decision,
    draws: &Draws,
    block: usize,
    errors: &Matrix<Lanes>,
) -> Vec<Picked> {
    let (problem, rule) = (&decision.problem, &decision.rule);
    let candidates = problem.candidates;
    let mut worst = vec![[0.0; LANES]; candidates];
    let mut worst_left_out = worst.clone();
    let mut regrets = Matrix::zeros(
        if rule.measure == RiskMeasure::Worst { 0 } else { problem.tasks.len() },
        candidates,
    );
    vectorize!(simd => {
        let mut scores = vec![f64x8::splat(simd, 0.0); problem.methods.len()];
        for t in 0..problem.tasks.len() {
            for ((drawn, &score), error) in scores.iter_mut().zip(problem.utility.row(t)).zip(errors.row(t)) {
                *drawn = f64x8::from_slice(simd, error) + score;
            }
            into_regrets(simd, decision, t, &mut scores, &mut worst);
            if regrets.rows() > 0 {
                regrets.row_mut(t).iter_mut().zip(&scores).for_each(|(kept, regret)| *kept = regret.to_array());
            }
            for (m, (drawn, error)) in scores.iter_mut().zip(errors.row(t)).enumerate() {
                *drawn = draws.left_out(simd, block, t, m, error);
            }
            into_regrets(simd, decision, t, &mut scores, &mut worst_left_out);
        }
    });

    let picks_in = |lane: usize| {
        let value = |m: usize| match rule.measure {
            RiskMeasure::Worst => worst[m][lane],
            measure => measure.of_row(
                &regrets.column(m).map(|regret: Lanes| regret[lane]).collect::<Vec<_>>(),
                &rule.mix,
            ),
        };
        let values: Vec<f64> = (0..candidates).map(value).collect();
        let least = numeric::min(values.iter().copied());
        let picks: Vec<usize> =
            (0..candidates).filter(|&m| numeric::tied(values[m], least)).collect();
        let share = 1.0 / picks.len() as f64;
        picks
            .into_iter()
            .map(|method| Picked { method, share, out_of_bag_regret: worst_left_out[method][lane] })
            .collect::<Vec<_>>()
    };
    (0..LANES).flat_map(picks_in).collect()
}

/// Turns one task's scores into the candidates' weighted regrets, and raises `worst` to them.
#[inline(always)]
fn into_regrets<S: Simd>(
    simd: S,
    decision: &Decision,
    t: usize,
    scores: &mut [f64x8<S>],
    worst: &mut [Lanes],
) {
    let mut best = f64x8::splat(simd, f64::NEG_INFINITY);
    let mut least = best;
    for &score in scores.iter() {
        (best, least) = (greater(best, score), greater(least, -score));
    }
    let (scale, weight) = (decision.problem.scale, decision.rule.weight(t));
    for (score, worst) in scores.iter_mut().zip(worst) {
        *score = Span::regrets(scale, best, -least, *score) * weight;
        *worst = greater(f64x8::from_slice(simd, worst), *score).to_array();
    }
}

/// The greater value in each lane, ignoring a NaN in `b`.
#[inline(always)]
fn greater<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    b.simd_gt(a).select(b, a)
}

/// How often each candidate was picked, and the picks' mean worst regret out of bag.
pub fn tally<'a>(
    picks: impl Iterator<Item = &'a Picked>,
    candidates: usize,
    draws: usize,
) -> (Vec<f64>, f64) {
    let (mut frequencies, mut regret) = (vec![0.0; candidates], 0.0);
    for picked in picks {
        frequencies[picked.method] += picked.share;
        regret += picked.share * picked.out_of_bag_regret / draws as f64;
    }
    (frequencies.into_iter().map(|picks| picks / draws as f64).collect(), regret)
}
