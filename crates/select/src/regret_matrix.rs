//! Methods' regrets, sorted for comparison, and the order that breaks every tie.

use std::cmp::Ordering;

use rayon::prelude::*;
use regretless_kernels::Matrix;

use crate::numeric::{self, REGRET_TIE};

/// The regrets of the methods that can be picked.
pub struct RegretMatrix {
    /// A row per method, with exact ties.
    pub regret: Matrix,
    /// Each method's tasks, worst first.
    order: Matrix<u32>,
    /// The methods by worst regret, then next worst, and so on. A method always comes before one
    /// that it dominates.
    pub minimax_order: Vec<usize>,
    /// Each method's place in `minimax_order`.
    pub place: Vec<usize>,
}

impl RegretMatrix {
    /// Methods whose sorted regrets are equal come in the order of `fallback`.
    pub fn new<K: Ord>(regret: Matrix, fallback: impl Fn(usize) -> K) -> Self {
        let (methods, tasks) = (regret.rows(), regret.cols());
        let mut order = Matrix::zeros(methods, tasks);
        order.as_mut_slice().par_chunks_mut(tasks).enumerate().for_each(|(m, order)| {
            // The bits of a non-negative float rise with it, and sort faster.
            let mut keyed: Vec<(u64, u32)> =
                regret.row(m).iter().map(|r| !r.to_bits()).zip(0..).collect();
            keyed.sort_unstable();
            order.iter_mut().zip(keyed).for_each(|(slot, (_, task))| *slot = task);
        });
        let mut regrets =
            Self { regret, order, minimax_order: Vec::new(), place: vec![0; methods] };
        let mut minimax_order: Vec<usize> = (0..methods).collect();
        minimax_order.sort_by(|&a, &b| regrets.compare(a, b).then(fallback(a).cmp(&fallback(b))));
        for (place, &m) in minimax_order.iter().enumerate() {
            regrets.place[m] = place;
        }
        Self { minimax_order, ..regrets }
    }

    /// The same for `weights[t] · regret`.
    pub fn weighted(&self, weights: &[f64]) -> Self {
        let mut regret =
            Matrix::from_fn(self.methods(), self.tasks(), |m, t| weights[t] * self.row(m)[t]);
        numeric::merge_ties(regret.as_mut_slice(), REGRET_TIE);
        Self::new(regret, |m| self.place[m])
    }

    pub fn methods(&self) -> usize {
        self.regret.rows()
    }

    pub fn tasks(&self) -> usize {
        self.regret.cols()
    }

    /// A method's regrets, in task order.
    pub fn row(&self, m: usize) -> &[f64] {
        self.regret.row(m)
    }

    pub fn minimax_pick(&self) -> usize {
        self.minimax_order[0]
    }

    /// A method's tasks and regrets, worst first.
    pub fn worst_first(&self, m: usize) -> impl DoubleEndedIterator<Item = (usize, f64)> + Clone {
        let regret = self.row(m);
        self.order.row(m).iter().map(move |&t| (t as usize, regret[t as usize]))
    }

    pub fn worst_task(&self, m: usize) -> usize {
        self.order.row(m)[0] as usize
    }

    pub fn worst(&self, m: usize) -> f64 {
        self.row(m)[self.worst_task(m)]
    }

    /// Compares worst regrets, then the next worst, and so on.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let bits = |m| self.worst_first(m).map(|(_, regret)| regret.to_bits());
        bits(a).cmp(bits(b))
    }

    /// The methods by rising value, ties going to the earlier in minimax order. Makes the values' ties exact.
    pub fn ranked(&self, values: &mut [f64]) -> Vec<usize> {
        numeric::merge_ties(values, REGRET_TIE);
        let mut ranking = self.minimax_order.clone();
        ranking.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        ranking
    }

    /// For each method, the first before it in `ranking` that is never worse.
    pub fn weakly_dominated_by(&self, ranking: &[usize]) -> Vec<Option<usize>> {
        let is_never_worse =
            |a: usize, b: usize| self.worst_first(a).all(|(t, regret)| regret <= self.row(b)[t]);
        let first = |m: usize| {
            ranking
                .iter()
                .copied()
                .take_while(|&other| other != m)
                .find(|&other| is_never_worse(other, m))
        };
        (0..self.methods()).into_par_iter().map(first).collect()
    }
}
