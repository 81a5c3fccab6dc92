//! Predicting with many small trees that ask few different questions.
//!
//! Each question is answered once for a block of rows. Then every split of a tree moves the rows that
//! stand at it, all at once, which is several times as fast as walking row by row.

use std::collections::HashMap;

use regretless_kernels::{Matrix, vectorize};

use super::nodes::{Node, Tree};

const BLOCK: usize = 64;
/// A tree with more nodes is walked.
const MOST_NODES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Compiled {
    /// Each question's feature, threshold and set.
    questions: Vec<(usize, f64, u128)>,
    /// For each tree, each split's node, left child and question. A parent comes before its children.
    splits: Vec<Vec<(u16, u16, u32)>>,
    /// For each tree, its nodes' values.
    values: Vec<Vec<f64>>,
}

impl Compiled {
    pub fn new(trees: &[Tree]) -> Option<Self> {
        if trees.iter().any(|tree| tree.nodes.len() > MOST_NODES) {
            return None;
        }
        let (mut questions, mut known) =
            (Vec::new(), HashMap::<_, _, foldhash::fast::FixedState>::default());
        let compile = |tree: &Tree| {
            let splits =
                tree.nodes.iter().enumerate().filter(|(at, node)| node.left as usize != *at);
            let split = |(at, &Node { threshold, feature, left }): (usize, &Node)| {
                let set = tree.sets.get(at).copied().unwrap_or(0);
                let question =
                    known.entry((feature, threshold.to_bits(), set)).or_insert_with(|| {
                        questions.push((feature as usize, threshold, set));
                        questions.len() as u32 - 1
                    });
                (at as u16, left as u16, *question)
            };
            splits.map(split).collect()
        };
        let splits = trees.iter().map(compile).collect();
        let values =
            trees.iter().map(|tree| tree.values.iter().map(|&value| value.into()).collect());
        Some(Self { questions, splits, values: values.collect() })
    }

    /// As [`Tree::add_to`] for each of the trees, which add to the `sums` in turn.
    pub fn add_to(&self, x: &Matrix, levels: Option<&[u8]>, sums: &mut [Vec<f64>]) {
        let mut answers = vec![[0_u16; BLOCK]; self.questions.len()];
        let mut columns = vec![([0.0; BLOCK], [0_u8; BLOCK]); x.cols()];
        for first in (0..x.rows()).step_by(BLOCK) {
            for (lane, row) in (first..x.rows().min(first + BLOCK)).enumerate() {
                for (cell, column) in (row * x.cols()..).zip(&mut columns) {
                    (column.0[lane], column.1[lane]) =
                        (x.as_slice()[cell], levels.map_or(0, |all| all[cell]));
                }
            }
            vectorize!(_ => {
                for (answers, &(feature, threshold, set)) in answers.iter_mut().zip(&self.questions) {
                    let (values, codes) = &columns[feature];
                    answers.iter_mut().zip(values).for_each(|(is, &value)| *is = (value > threshold).into());
                    if set != 0 && levels.is_some() {
                        answers.iter_mut().zip(codes).for_each(|(is, code)| *is |= (set >> (code & 127)) as u16 & 1);
                    }
                }
                for (index, (values, splits)) in self.values.iter().zip(&self.splits).enumerate() {
                    let sums = sums[index % sums.len()][first..].iter_mut();
                    for (sum, &leaf) in sums.zip(&leaves(splits, &answers)) {
                        *sum += values[usize::from(leaf)];
                    }
                }
            });
        }
    }
}

#[inline(always)]
fn leaves(splits: &[(u16, u16, u32)], answers: &[[u16; BLOCK]]) -> [u16; BLOCK] {
    let mut at = [0; BLOCK];
    for &(node, left, question) in splits {
        for (at, answer) in at.iter_mut().zip(&answers[question as usize]) {
            // A child's index exceeds its parent's, so the greater of the two is the move or no move.
            *at = (*at).max((left + answer) & 0_u16.wrapping_sub((*at == node).into()));
        }
    }
    at
}
