//! Two-sided signed-rank tests on differences of regret, with Holm's correction.
//!
//! Zero differences are dropped. As in SciPy, the p-value is exact up to 50 tasks without zeros or
//! ties and up to 13 with them, and normal, without a continuity correction, otherwise.

use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::numeric::{self, REGRET_TIE};
use crate::{PairTest, Wilcoxon, problem::Problem, regret_matrix::RegretMatrix};

/// With more methods than this, only the pairs with the pick are tested.
const MOST_FOR_ALL_PAIRS: usize = 50;
const EXACT_UNTIED: usize = 50;
const EXACT_TIED: usize = 13;

pub fn wilcoxon(problem: &Problem, regrets: &RegretMatrix, ranking: &[usize]) -> Option<Wilcoxon> {
    if ranking.len() < 2 || regrets.tasks() < 2 {
        return None;
    }
    let against_pick_only = ranking.len() > MOST_FOR_ALL_PAIRS;
    let firsts = 0..if against_pick_only { 1 } else { ranking.len() };
    let pairs: Vec<(usize, usize)> =
        firsts.flat_map(|at| ranking[at + 1..].iter().map(move |&b| (ranking[at], b))).collect();
    let untied = (regrets.tasks() <= EXACT_UNTIED)
        .then(|| null_cdf((1..=regrets.tasks()).map(|rank| rank as f64)));
    let test =
        |&(a, b): &(usize, usize)| signed_rank(regrets.row(a), regrets.row(b), untied.as_deref());
    let p_values: Vec<f64> = pairs.par_iter().map(test).collect();
    let tests = pairs.iter().zip(&p_values).zip(holm(&p_values)).map(
        |((&(a, b), &p_value), adjusted_p_value)| PairTest {
            first: problem.method_name(a),
            second: problem.method_name(b),
            p_value,
            adjusted_p_value,
        },
    );
    Some(Wilcoxon { against_pick_only, pairs: tests.collect() })
}

fn signed_rank(a: &[f64], b: &[f64], untied: Option<&[f64]>) -> f64 {
    let differences: Vec<f64> =
        a.iter().zip(b).map(|(a, b)| a - b).filter(|&difference| difference != 0.0).collect();
    let mut sizes: Vec<f64> = differences.iter().map(|difference| difference.abs()).collect();
    numeric::merge_ties(&mut sizes, REGRET_TIE);
    let (ranks, ties) = numeric::ranks(&sizes);
    let n = ranks.len() as f64;
    let total = n * (n + 1.0) / 2.0;
    let positive: f64 = ranks
        .iter()
        .zip(&differences)
        .filter(|&(_, &difference)| difference > 0.0)
        .map(|(rank, _)| rank)
        .sum();
    let smaller = positive.min(total - positive);
    let tail = match untied {
        Some(cdf) if ties == 0.0 && ranks.len() == a.len() => cdf[(2.0 * smaller) as usize],
        _ if a.len() <= EXACT_TIED || ranks.is_empty() => {
            null_cdf(ranks.into_iter())[(2.0 * smaller) as usize]
        }
        _ => Normal::standard()
            .cdf((smaller - total / 2.0) / (total * (2.0 * n + 1.0) / 12.0 - ties / 48.0).sqrt()),
    };
    (2.0 * tail).min(1.0)
}

/// The chance that the ranks with a random plus sign add up to at most each number of halves.
fn null_cdf(ranks: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut chances = vec![1.0];
    for halves in ranks.map(|rank| (2.0 * rank) as usize) {
        chances.resize(chances.len() + halves, 0.0);
        for sum in (0..chances.len()).rev() {
            chances[sum] =
                0.5 * (chances[sum] + sum.checked_sub(halves).map_or(0.0, |rest| chances[rest]));
        }
    }
    let mut below = 0.0;
    for chance in &mut chances {
        below += *chance;
        *chance = below;
    }
    chances
}

fn holm(p_values: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut so_far) = (vec![0.0; p_values.len()], 0.0_f64);
    for (before, (p_value, index)) in numeric::sorted(p_values).into_iter().enumerate() {
        so_far = so_far.max(p_value * (p_values.len() - before) as f64);
        adjusted[index] = so_far.min(1.0);
    }
    adjusted
}
