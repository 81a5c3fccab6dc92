//! The pick in each draw, and its worst regret on the data that the draw left out.

use regretless_kernels::{Matrix, vectorize};

use super::draws::{Draws, LANES, Lanes, greater, lanes};
use crate::{analysis::Decision, numeric, regret::Span, rule::Measure};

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
        if rule.measure == Measure::Worst { 0 } else { problem.tasks.len() },
        candidates,
    );
    let mut scores = vec![[0.0; LANES]; problem.methods.len()];
    vectorize!(_ => for t in 0..problem.tasks.len() {
        for ((drawn, score), error) in scores.iter_mut().zip(problem.utility.row(t)).zip(errors.row(t)) {
            *drawn = lanes(|lane| score + error[lane]);
        }
        into_regrets(decision, t, &mut scores, &mut worst);
        if regrets.rows() > 0 {
            regrets.row_mut(t).copy_from_slice(&scores[..candidates]);
        }
        for (m, (drawn, error)) in scores.iter_mut().zip(errors.row(t)).enumerate() {
            *drawn = draws.left_out(block, t, m, error);
        }
        into_regrets(decision, t, &mut scores, &mut worst_left_out);
    });

    let picks_in = |lane: usize| {
        let value = |m: usize| match rule.measure {
            Measure::Worst => worst[m][lane],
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
fn into_regrets(decision: &Decision, t: usize, scores: &mut [Lanes], worst: &mut [Lanes]) {
    let (mut best, mut least) = ([f64::NEG_INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    for score in scores.iter() {
        best = lanes(|lane| greater(best[lane], score[lane]));
        least = lanes(|lane| greater(least[lane], -score[lane]));
    }
    let (scale, weight) = (decision.problem.scale, decision.rule.weight(t));
    for (score, worst) in scores.iter_mut().zip(worst) {
        *score = lanes(|lane| {
            weight * Span { best: best[lane], worst: -least[lane] }.regret(scale, score[lane])
        });
        *worst = lanes(|lane| greater(worst[lane], score[lane]));
    }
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
