//! Methods' regrets, sorted for comparison, and the order that breaks every tie.

use std::cmp::Ordering;

use rayon::prelude::*;
use regretless_kernels::Matrix;

use crate::numeric::{self, REGRET_TIE};

/// The regrets of the methods that can be picked.
pub struct Contest {
    /// A row per method, with exact ties.
    pub regret: Matrix,
    /// Each method's tasks, worst first.
    order: Matrix<u32>,
    /// The methods by worst regret, then next worst, and so on. A method always stands above one
    /// that it dominates.
    pub standings: Vec<usize>,
    /// Each method's place in `standings`.
    pub place: Vec<usize>,
}

impl Contest {
    /// Methods whose sorted regrets are equal stand in the order of `fallback`.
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
        let mut contest = Self { regret, order, standings: Vec::new(), place: vec![0; methods] };
        let mut standings: Vec<usize> = (0..methods).collect();
        standings.sort_by(|&a, &b| contest.compare(a, b).then(fallback(a).cmp(&fallback(b))));
        for (place, &m) in standings.iter().enumerate() {
            contest.place[m] = place;
        }
        Self { standings, ..contest }
    }

    /// The contest for `weights[t] · regret`.
    pub fn weighted(&self, weights: &[f64]) -> Self {
        let mut regret = Matrix::from_fn(self.methods(), self.tasks(), |m, t| {
            weights[t] * self.regret.row(m)[t]
        });
        numeric::snap(regret.as_mut_slice(), REGRET_TIE);
        Self::new(regret, |m| self.place[m])
    }

    pub fn methods(&self) -> usize {
        self.regret.rows()
    }

    pub fn tasks(&self) -> usize {
        self.regret.cols()
    }

    /// The minimax pick.
    pub fn leader(&self) -> usize {
        self.standings[0]
    }

    /// A method's tasks and regrets, worst first.
    pub fn falling(&self, m: usize) -> impl DoubleEndedIterator<Item = (usize, f64)> + Clone {
        let regret = self.regret.row(m);
        self.order.row(m).iter().map(move |&t| (t as usize, regret[t as usize]))
    }

    pub fn worst_task(&self, m: usize) -> usize {
        self.order.row(m)[0] as usize
    }

    pub fn worst(&self, m: usize) -> f64 {
        self.regret.row(m)[self.worst_task(m)]
    }

    /// Compares worst regrets, then the next worst, and so on.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let bits = |m| self.falling(m).map(|(_, regret)| regret.to_bits());
        bits(a).cmp(bits(b))
    }

    /// The methods by rising value, ties going to the better standing. Makes the values' ties exact.
    pub fn ranked(&self, values: &mut [f64]) -> Vec<usize> {
        numeric::snap(values, REGRET_TIE);
        let mut ranking = self.standings.clone();
        ranking.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        ranking
    }

    /// For each method, the first before it in `ranking` that is never worse.
    pub fn covered_by(&self, ranking: &[usize]) -> Vec<Option<usize>> {
        let covers =
            |a: usize, b: usize| self.falling(a).all(|(t, regret)| regret <= self.regret.row(b)[t]);
        let first = |m: usize| {
            ranking.iter().copied().take_while(|&other| other != m).find(|&other| covers(other, m))
        };
        (0..self.methods()).into_par_iter().map(first).collect()
    }
}
