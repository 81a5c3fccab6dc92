//! Exact set cover on bit sets, by branching on the task that the fewest methods cover.

use std::cmp::Reverse;

use regretless_kernels::Matrix;

/// The search recurses once for each method in the set, and gives up beyond this depth.
const DEEPEST: usize = 1000;

pub enum Outcome {
    Found(Vec<usize>),
    Impossible,
    /// The work ran out.
    Undecided,
}

/// Which methods are within a regret on which tasks.
pub struct Cover {
    /// A row of task bits for each method.
    tasks_of: Matrix<u64>,
    /// A row of method bits for each task.
    methods_of: Matrix<u64>,
    chosen: Vec<usize>,
    work_left: u64,
}

fn members(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(word, &bits)| {
        let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rests
            .take_while(|&bits| bits != 0)
            .map(move |bits| 64 * word + bits.trailing_zeros() as usize)
    })
}

fn everything(count: usize) -> Vec<u64> {
    (0..count.div_ceil(64))
        .map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(count))
        .collect()
}

fn both(a: &[u64], b: &[u64]) -> impl Iterator<Item = u64> {
    a.iter().zip(b).map(|(a, b)| a & b)
}

fn overlap(a: &[u64], b: &[u64]) -> usize {
    both(a, b).map(|bits| bits.count_ones() as usize).sum()
}

impl Cover {
    pub fn new(regret: &Matrix, limit: f64) -> Self {
        let (methods, tasks) = (regret.rows(), regret.cols());
        let tasks_of = Matrix::from_fn(methods, tasks.div_ceil(64), |m, word| {
            let regrets = regret.row(m)[64 * word..].iter().take(64);
            regrets
                .enumerate()
                .fold(0, |bits, (bit, &regret)| bits | u64::from(regret <= limit) << bit)
        });
        let methods_of = Matrix::from_fn(tasks, methods.div_ceil(64), |t, word| {
            let within = (64 * word..methods.min(64 * word + 64))
                .map(|m| tasks_of.row(m)[t / 64] >> (t % 64) & 1);
            within.enumerate().fold(0, |bits, (bit, within)| bits | within << bit)
        });
        Self { tasks_of, methods_of, chosen: Vec::new(), work_left: 0 }
    }

    /// At most `size` methods that cover every task.
    pub fn find(mut self, size: usize, work: u64) -> Outcome {
        self.work_left = work;
        match self.extend(
            size,
            &everything(self.methods_of.rows()),
            everything(self.tasks_of.rows()),
        ) {
            Some(true) => Outcome::Found(self.chosen),
            Some(false) => Outcome::Impossible,
            None => Outcome::Undecided,
        }
    }

    /// Charges for visiting rows of bits. A visit costs a few words more than its length.
    fn spend(&mut self, rows: usize, words: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub((rows * (words + 4)) as u64)?;
        (self.chosen.len() < DEEPEST).then_some(())
    }

    /// Whether `room` more of the `allowed` methods can cover the `open` tasks.
    fn extend(&mut self, room: usize, open: &[u64], mut allowed: Vec<u64>) -> Option<bool> {
        if members(open).next().is_none() {
            return Some(true);
        }
        if room == 1 {
            return self.finish(open, allowed);
        }
        let mut scarce: Vec<(usize, usize)> =
            members(open).map(|t| (overlap(self.methods_of.row(t), &allowed), t)).collect();
        self.spend(3 * scarce.len(), allowed.len())?;
        scarce.sort_unstable();
        if self.disjoint_tasks(&scarce, &allowed) > room {
            return Some(false);
        }
        let options: Vec<u64> = both(self.methods_of.row(scarce[0].1), &allowed).collect();
        let mut options: Vec<(Reverse<usize>, usize)> =
            members(&options).map(|m| (Reverse(overlap(self.tasks_of.row(m), open)), m)).collect();
        self.spend(3 * options.len(), open.len())?;
        options.sort_unstable();

        for (_, m) in options {
            // A cover with `m` is found here or nowhere, so later branches go without it.
            allowed[m / 64] &= !(1 << (m % 64));
            let left: Vec<u64> = open
                .iter()
                .zip(self.tasks_of.row(m))
                .map(|(open, covered)| open & !covered)
                .collect();
            self.chosen.push(m);
            if self.extend(room - 1, &left, allowed.clone())? {
                return Some(true);
            }
            self.chosen.pop();
        }
        Some(false)
    }

    /// Whether one method covers all the open tasks.
    fn finish(&mut self, open: &[u64], mut allowed: Vec<u64>) -> Option<bool> {
        for t in members(open) {
            self.spend(1, allowed.len())?;
            allowed
                .iter_mut()
                .zip(self.methods_of.row(t))
                .for_each(|(allowed, covers)| *allowed &= covers);
            if allowed.iter().all(|&bits| bits == 0) {
                return Some(false);
            }
        }
        self.chosen.extend(members(&allowed).next());
        Some(true)
    }

    /// A lower bound on the methods needed: the number of tasks found of which no two share one.
    fn disjoint_tasks(&self, scarce: &[(usize, usize)], allowed: &[u64]) -> usize {
        let (mut taken, mut count) = (vec![0; allowed.len()], 0);
        for &(_, t) in scarce {
            let methods = self.methods_of.row(t);
            if both(methods, &taken).all(|bits| bits == 0) {
                taken
                    .iter_mut()
                    .zip(both(methods, allowed))
                    .for_each(|(taken, bits)| *taken |= bits);
                count += 1;
            }
        }
        count
    }
}
