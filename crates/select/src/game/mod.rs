//! The zero-sum game `min_x max_t Σ_m x[m] R[m,t]`.
//!
//! Real tables are decided by a few methods and tasks. So a small part of the table is solved
//! exactly, the solution is checked against the whole, and the part doubles until nothing outside
//! it does better. That check is also the certificate.

mod simplex;

use regretless_kernels::{Matrix, vector};

use crate::{Game, numeric, problem::Problem, regret_matrix::RegretMatrix};

const FIRST_SIZE: usize = 32;
/// The most cells in a part. Past it, the best solution so far is returned with its gap.
const MOST_CELLS: usize = 2048 * 2048;
/// A violation below this share of the minimax regret is rounding.
const TOLERANCE: f64 = 1e-10;

/// A mixed strategy, and the value that it guarantees its player.
struct Strategy {
    shares: Vec<f64>,
    value: f64,
}

pub fn game(problem: &Problem, regrets: &RegretMatrix) -> Game {
    let (mix, prior) = solve(regrets);
    let mut used: Vec<usize> =
        regrets.minimax_order.iter().copied().filter(|&m| mix.shares[m] > 0.0).collect();
    used.sort_by(|&a, &b| mix.shares[b].total_cmp(&mix.shares[a]));
    Game {
        value: mix.value,
        mix: used.into_iter().map(|m| (problem.method_name(m), mix.shares[m])).collect(),
        prior: problem.by_task(|t| prior.shares[t]),
        gap: (mix.value - prior.value).max(0.0),
    }
}

fn solve(regrets: &RegretMatrix) -> (Strategy, Strategy) {
    let (regret, leader) = (&regrets.regret, regrets.minimax_pick());
    let minimax = regrets.worst(leader);
    let mut mix = Strategy { shares: spread(&[leader], &[1.0], regret.rows()), value: minimax };
    let mut prior = Strategy { shares: numeric::uniform(regret.cols()), value: 0.0 };
    let mut methods: Vec<usize> = regrets.minimax_order.iter().copied().take(FIRST_SIZE).collect();
    let mut tasks: Vec<usize> =
        regrets.worst_first(leader).map(|(t, _)| t).take(FIRST_SIZE).collect();
    let slack = TOLERANCE * minimax;

    while minimax > 0.0 && methods.len() * tasks.len() <= MOST_CELLS {
        let part = Matrix::from_fn(methods.len(), tasks.len(), |m, t| {
            regret.row(methods[m])[tasks[t]] / minimax
        });
        let Some((x, q)) = simplex::solve(&part) else { break };
        let (x, q) = (spread(&methods, &x, regret.rows()), spread(&tasks, &q, regret.cols()));

        let mut by_task = vec![0.0; regret.cols()];
        methods.iter().for_each(|&m| vector::axpy(&mut by_task, x[m], regret.row(m)));
        let by_method: Vec<f64> = regret.iter_rows().map(|row| vector::dot(row, &q)).collect();
        let (upper, lower) =
            (numeric::max(by_task.iter().copied()), numeric::min(by_method.iter().copied()));
        if upper < mix.value - slack {
            mix = Strategy { shares: x, value: upper };
        }
        if lower >= prior.value {
            prior = Strategy { shares: q, value: lower };
        }
        by_task.iter_mut().for_each(|regret| *regret = -*regret);
        if ![grow(&mut methods, &by_method, slack), grow(&mut tasks, &by_task, slack)]
            .contains(&true)
        {
            break;
        }
    }
    (mix, prior)
}

/// Shares of a part, as shares of the whole.
fn spread(part: &[usize], shares: &[f64], size: usize) -> Vec<f64> {
    let mut whole = vec![0.0; size];
    part.iter().zip(shares).for_each(|(&index, &share)| whole[index] = share);
    whole
}

/// If a choice outside the part costs less than all inside it, doubles the part with the cheapest.
fn grow(part: &mut Vec<usize>, costs: &[f64], slack: f64) -> bool {
    let inside = numeric::min(part.iter().map(|&index| costs[index]));
    let mut outside = costs.to_vec();
    part.iter().for_each(|&index| outside[index] = f64::NAN);
    let outside = numeric::sorted(&outside);
    let beaten = outside.first().is_some_and(|&(cost, _)| cost < inside - slack);
    if beaten {
        part.extend(outside.iter().take(part.len()).map(|&(_, index)| index));
    }
    beaten
}
