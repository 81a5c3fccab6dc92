//! The set of `K` methods with the least `max_t min_{m ∈ S} R[m,t]`.
//!
//! A set is within a regret exactly when the tasks on which its methods are within it cover all
//! tasks. So the optimum is found by bisection on the regret, with an exact search for a cover.

mod cover;

use cover::{Cover, Outcome};
use rayon::prelude::*;
use regretless_kernels::Matrix;

use crate::{Portfolio, numeric, problem::Problem, regret_matrix::RegretMatrix};

/// The sizes that are always reported.
const USUAL_SIZES: usize = 5;
/// The words of bits that one search for a cover may touch: for those sizes, and for one asked for.
const USUAL_WORK: u64 = 3_000_000;
const ASKED_WORK: u64 = 500_000_000;
/// The searches that may run out of work, while improving the set and again while raising its bound.
const UNDECIDED: usize = 4;

/// The set of the size asked for, and the sets of the usual sizes.
///
/// `undominated` lists the methods that no other weakly dominates, in minimax order.
pub fn portfolios(
    problem: &Problem,
    regrets: &RegretMatrix,
    undominated: &[usize],
    asked: Option<usize>,
) -> (Option<Portfolio>, Vec<Portfolio>) {
    let regret = regrets.regret.select_rows(undominated.iter().copied());
    let best = |size: usize| {
        let search =
            Search::run(&regret, size, if Some(size) == asked { ASKED_WORK } else { USUAL_WORK });
        let mut set: Vec<usize> = search.set.iter().map(|&row| undominated[row]).collect();
        let spare: Vec<usize> =
            regrets.minimax_order.iter().copied().filter(|m| !set.contains(m)).collect();
        set.extend(spare.into_iter().take(size - set.len()));
        set.sort_by_key(|&m| regrets.place[m]);
        Portfolio {
            methods: set.into_iter().map(|m| problem.method_name(m)).collect(),
            max_regret: search.value,
            exact: search.proven >= search.value,
            lower_bound: search.proven,
        }
    };
    let mut usual: Vec<Portfolio> =
        (1..=USUAL_SIZES.min(regrets.methods())).into_par_iter().map(best).collect();
    let asked = asked.map(|size| usual.get(size - 1).cloned().unwrap_or_else(|| best(size)));
    if let Some(last) = usual.iter().position(|portfolio| portfolio.max_regret == 0.0) {
        usual.truncate(last + 1);
    }
    (asked, usual)
}

struct Search<'a> {
    regret: &'a Matrix,
    size: usize,
    work: u64,
    /// The best set so far, and its worst regret.
    set: Vec<usize>,
    value: f64,
    /// No set does better than this.
    proven: f64,
}

impl<'a> Search<'a> {
    fn run(regret: &'a Matrix, size: usize, work: u64) -> Self {
        let set = greedy(regret, size);
        let value = worst_regret(regret, &set);
        let proven = if size == 1 {
            value
        } else {
            worst_regret(regret, &(0..regret.rows()).collect::<Vec<_>>())
        };
        let mut search = Self { regret, size, work, set, value, proven };
        let first_undecided = search.bisect(f64::INFINITY, true);
        search.bisect(first_undecided, false);
        search
    }

    /// Narrows the interval from the proven bound to `high` or the best set's regret. A regret
    /// that stays undecided is taken as out of reach if `hopeful`, else as in reach. Returns the
    /// least of those.
    fn bisect(&mut self, mut high: f64, hopeful: bool) -> f64 {
        let (mut low, mut undecided) = (self.proven, Vec::new());
        while low < high.min(self.value) && undecided.len() < UNDECIDED {
            let top = high.min(self.value);
            let middle = low.midpoint(top).min(top.next_down());
            let above = || {
                numeric::min(
                    self.regret.as_slice().iter().copied().filter(|&regret| regret > middle),
                )
            };
            match Cover::new(self.regret, middle).find(self.size, self.work) {
                Outcome::Found(set) => {
                    (self.value, self.set) = (worst_regret(self.regret, &set), set)
                }
                Outcome::Impossible => {
                    self.proven = above();
                    low = self.proven;
                }
                Outcome::Undecided => {
                    undecided.push(middle);
                    if hopeful { low = above() } else { high = middle }
                }
            }
        }
        numeric::min(undecided)
    }
}

/// Each task's least regret within a set.
fn least_regrets(regret: &Matrix, set: &[usize]) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; regret.cols()];
    for &m in set {
        least.iter_mut().zip(regret.row(m)).for_each(|(least, regret)| *least = least.min(*regret));
    }
    least
}

fn worst_regret(regret: &Matrix, set: &[usize]) -> f64 {
    numeric::max(least_regrets(regret, set))
}

/// A starting set: the minimax pick, then each time the best method on the worst task so far.
fn greedy(regret: &Matrix, size: usize) -> Vec<usize> {
    let mut set = vec![0];
    while set.len() < size {
        let least = least_regrets(regret, &set);
        let task = (0..least.len()).max_by(|&a, &b| least[a].total_cmp(&least[b])).unwrap_or(0);
        let helpful = regret.column(task).enumerate().filter(|&(_, regret)| regret < least[task]);
        let Some((best, _)) = helpful.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        set.push(best);
    }
    set
}
