//! Growing one tree on gradients and Hessians.
//!
//! A split's gain is its reduction of the second-order loss. With a response in place of the
//! gradient and a weight in place of the Hessian, that is the squared error, or Gini's criterion.

use std::ops::Range;

use super::codes::Codes;

/// A training row, with its gradient and its Hessian.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub pair: [f32; 2],
    pub row: u32,
}

/// A cut of one column.
#[derive(Clone, Copy)]
pub(super) struct Split {
    /// Up to a factor that is the same throughout a node.
    pub gain: f32,
    pub column: usize,
    /// The last code that goes left.
    pub code: u8,
}

impl Split {
    /// Keeps the earlier of two equally good splits.
    pub fn better(best: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (best, other) {
            (Some(best), Some(other)) if other.gain > best.gain => Some(other),
            _ => best.or(other),
        }
    }
}

/// Some samples, with their summed gradient and Hessian.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub samples: &'a [Sample],
    pub totals: [f64; 2],
}

/// A way to choose a node's split.
pub(super) trait Splitter {
    /// What is kept for a node until it is split.
    type Memo: Default;

    /// The node's split, if it should have one. The root's memo is the default.
    fn split(&mut self, codes: &Codes, node: Side, memo: &mut Self::Memo) -> Option<Split>;

    /// The memos of a node's children.
    fn divide(&mut self, _: &Codes, _parent: Self::Memo, _children: [Side; 2]) -> [Self::Memo; 2] {
        Default::default()
    }
}

/// A node of the tree that was last grown.
pub(super) struct Branch {
    samples: Range<usize>,
    unseen: Range<usize>,
    pub totals: [f64; 2],
    pub fork: Option<Fork>,
}

/// How a node was split.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub split: Split,
    /// The codes on each side of the cut; if asked for, the nearest that one of its samples has.
    pub nearest: [u8; 2],
    /// The index of the left child. The right one follows it.
    pub left: usize,
}

/// The buffers with which tree after tree is grown.
#[derive(Default)]
pub(super) struct Grower {
    /// The rows to learn from. Growing reorders them.
    pub samples: Vec<Sample>,
    /// Rows that follow the splits to a leaf without shaping them.
    pub unseen: Vec<u32>,
    /// The root comes first, and a parent before its children.
    pub branches: Vec<Branch>,
    finds_nearest: bool,
    spare_samples: Vec<Sample>,
    spare_rows: Vec<u32>,
}

impl Grower {
    /// A grower that finds each split's [nearest](Fork::nearest) codes.
    pub fn finding_nearest() -> Self {
        Self { finds_nearest: true, ..Self::default() }
    }

    /// Grows a tree depth first, and the left side first.
    pub fn grow<S: Splitter>(&mut self, codes: &Codes, splitter: &mut S, max_depth: usize) {
        regretless_kernels::stop::point();
        self.spare_samples.resize(self.samples.len(), Sample::default());
        self.spare_rows.resize(self.unseen.len(), 0);
        self.branches.clear();
        let (samples, unseen) = (0..self.samples.len(), 0..self.unseen.len());
        self.branches.push(Branch { samples, unseen, totals: totals(&self.samples), fork: None });
        let mut open = vec![(0, 1, S::Memo::default())];
        while let Some((node, depth, mut memo)) = open.pop() {
            if let Some(split) = splitter.split(codes, self.side(node), &mut memo)
                && let Some(left) = self.fork(codes, node, split)
                && depth < max_depth
            {
                let memos = splitter.divide(codes, memo, [left, left + 1].map(|at| self.side(at)));
                let children = (left..left + 2).zip(memos).rev();
                open.extend(children.map(|(child, memo)| (child, depth + 1, memo)));
            }
        }
    }

    /// Each leaf's index, its samples and its unseen rows.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &[Sample], &[u32])> {
        let leaves = self.branches.iter().enumerate().filter(|(_, node)| node.fork.is_none());
        leaves.map(|(at, leaf)| {
            (at, &self.samples[leaf.samples.clone()], &self.unseen[leaf.unseen.clone()])
        })
    }

    fn side(&self, node: usize) -> Side<'_> {
        let Branch { samples, totals, .. } = &self.branches[node];
        Side { samples: &self.samples[samples.clone()], totals: *totals }
    }

    /// Adds a node's two children, given where its samples and its unseen rows part.
    fn add_children(&mut self, parent: usize, middles: [usize; 2]) {
        let Branch { samples, unseen, totals: whole, .. } = &self.branches[parent];
        let samples = [samples.start..middles[0], middles[0]..samples.end];
        let unseen = [unseen.start..middles[1], middles[1]..unseen.end];
        let smaller = usize::from(samples[1].len() < samples[0].len());
        let own = totals(&self.samples[samples[smaller].clone()]);
        let rest = [whole[0] - own[0], whole[1] - own[1]];
        for (side, (samples, unseen)) in samples.into_iter().zip(unseen).enumerate() {
            let totals = if side == smaller { own } else { rest };
            self.branches.push(Branch { samples, unseen, totals, fork: None });
        }
    }

    /// Splits a leaf and returns its left child, unless a side would be empty.
    fn fork(&mut self, codes: &Codes, node: usize, split: Split) -> Option<usize> {
        let Branch { samples, unseen, .. } = &self.branches[node];
        let (samples, unseen) = (samples.clone(), unseen.clone());
        let (column, stride, cut) = (codes.from(0, split.column), codes.columns(), split.code);
        let code = |row: u32| column[row as usize * stride];
        let (own, spare) = (&mut self.samples[samples.clone()], &mut self.spare_samples);
        // A code on the other side wraps far away.
        let (mut below, mut above) = (u8::MAX, u8::MAX);
        let count = if self.finds_nearest {
            partition(own, spare, |sample| {
                below = below.min(cut.wrapping_sub(code(sample.row)));
                above = above.min(code(sample.row).wrapping_sub(cut + 1));
                code(sample.row) <= cut
            })
        } else {
            (below, above) = (0, 0);
            partition(own, spare, |sample| code(sample.row) <= cut)
        };
        if count == 0 || count == samples.len() {
            return None;
        }
        let goes_left = |row: u32| code(row) <= cut;
        let others = partition(&mut self.unseen[unseen.clone()], &mut self.spare_rows, goes_left);

        let left = self.branches.len();
        self.branches[node].fork =
            Some(Fork { split, nearest: [cut - below, cut + 1 + above], left });
        self.add_children(node, [samples.start + count, unseen.start + others]);
        Some(left)
    }
}

fn totals(samples: &[Sample]) -> [f64; 2] {
    let add = |[gradient, hessian]: [f64; 2], sample: &Sample| {
        [gradient + f64::from(sample.pair[0]), hessian + f64::from(sample.pair[1])]
    };
    samples.iter().fold([0.0; 2], add)
}

/// Moves the items that go left to the front, keeping their order, and counts them.
#[inline(always)]
fn partition<T: Copy>(
    items: &mut [T],
    spare: &mut [T],
    mut goes_left: impl FnMut(T) -> bool,
) -> usize {
    let (mut left, spare) = (0, &mut spare[..items.len()]);
    for index in 0..items.len() {
        let item = items[index];
        // Writing to both sides avoids a branch that cannot be predicted.
        (items[left], spare[index - left]) = (item, item);
        left += usize::from(goes_left(item));
    }
    let right = items.len() - left;
    items[left..].copy_from_slice(&spare[..right]);
    left
}
