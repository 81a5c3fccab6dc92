//! The best of all cuts in all columns. Only the smaller child's histograms are filled; the larger
//! one's are its parent's minus those.

use rayon::prelude::*;
use regretless_kernels::panels::Line;
use regretless_kernels::parallel::fine_grain;
use regretless_kernels::vector::axpy;
use regretless_kernels::vectorize;

use super::codes::{Codes, LANES};
use super::grower::{Sample, Side, Split, Splitter};
use super::histogram::{self, Cuts, Regularisation};

/// A large node's histogram is summed over runs of at least this many rows, which threads can share.
const LEAST_RUN: usize = 6000;
const MOST_RUNS: usize = 64;

pub(super) struct Exhaustive {
    pub regularisation: Regularisation,
    /// The rows of the table. Samples must come in their order.
    pub rows: usize,
}

/// For each block of columns, a node's histogram and the best split in it.
type Blocks = Vec<(Vec<Line>, Option<Split>)>;

impl Splitter for Exhaustive {
    type Memo = Blocks;

    fn split(&mut self, codes: &Codes, node: Side, blocks: &mut Blocks) -> Option<Split> {
        if blocks.is_empty() {
            *blocks = (0..codes.columns().div_ceil(LANES))
                .into_par_iter()
                .with_min_len(grain(node))
                .map(|block| self.search(node, block, self.histogram(codes, node.samples, block)))
                .collect();
        }
        blocks.iter().map(|block| block.1).fold(None, Split::better)
    }

    fn divide(&mut self, codes: &Codes, mut large: Blocks, children: [Side; 2]) -> [Blocks; 2] {
        let smaller = usize::from(children[1].samples.len() < children[0].samples.len());
        let (node, sibling) = (children[smaller], children[1 - smaller]);
        let search = |(block, parent): (usize, &mut (Vec<Line>, _))| {
            let own = self.histogram(codes, node.samples, block);
            axpy(Line::flat_mut(&mut parent.0), -1.0, Line::flat(&own));
            *parent = self.search(sibling, block, std::mem::take(&mut parent.0));
            self.search(node, block, own)
        };
        let small =
            large.par_iter_mut().enumerate().with_min_len(grain(node)).map(search).collect();
        if smaller == 0 { [small, large] } else { [large, small] }
    }
}

fn grain(node: Side) -> usize {
    fine_grain(node.samples.len() * LANES + 512)
}

impl Exhaustive {
    fn search(&self, node: Side, block: usize, histogram: Vec<Line>) -> (Vec<Line>, Option<Split>) {
        let split = self.regularisation.gain_in(node).and_then(|gain| {
            vectorize!(simd => Cuts::find(simd, &histogram, gain).best(simd, |lane| block * LANES + lane))
        });
        (histogram, split)
    }

    fn histogram(&self, codes: &Codes, samples: &[Sample], block: usize) -> Vec<Line> {
        let runs = (self.rows / LEAST_RUN).clamp(1, MOST_RUNS);
        // For few samples, adding up the runs' histograms would cost more than filling one.
        if runs == 1 || samples.len() < 8 * Codes::capacity(self.rows, codes.columns()) * runs {
            return fill(codes, samples, block);
        }
        let length = self.rows.div_ceil(runs);
        let start = |run: usize| samples.partition_point(|at| (at.row as usize) < run * length);
        let parts =
            (0..runs).into_par_iter().with_min_len(fine_grain(samples.len() * LANES / runs));
        let mut parts: Vec<_> =
            parts.map(|run| fill(codes, &samples[start(run)..start(run + 1)], block)).collect();
        let (sum, rest) = parts.split_at_mut(1);
        rest.iter().for_each(|part| axpy(Line::flat_mut(&mut sum[0]), 1.0, Line::flat(part)));
        parts.swap_remove(0)
    }
}

fn fill(codes: &Codes, samples: &[Sample], block: usize) -> Vec<Line> {
    let columns = codes.block(block);
    let lines = codes.counts[columns.clone()].iter().fold(1, |most, &count| most.max(count));
    let mut histogram = vec![Line::default(); lines];
    for &sample in samples {
        let lanes = codes.lanes(sample.row, columns.start);
        // A full block's length is a constant, so its loop unrolls.
        match columns.len() {
            LANES => histogram::add(&mut histogram, sample, lanes.iter().copied()),
            count => histogram::add(&mut histogram, sample, lanes[..count].iter().copied()),
        }
    }
    histogram
}
