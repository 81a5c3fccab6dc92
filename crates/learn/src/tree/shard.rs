//! A run of boosting's training rows, which one thread can work on alone.

use std::ops::Range;

use rayon::prelude::*;
use regretless_kernels::math::sigmoid_f32;
use regretless_kernels::panels::Line;
use regretless_kernels::parallel::fine_grain;
use regretless_kernels::simd::*;
use regretless_kernels::vectorize;

use super::Bins;
use super::histogram::{self, LANES, Split};
use super::samples::{Parting, Sample, class_weights, partition, totals};
use crate::Labels;

const LEAST_ROWS: usize = 6000;
const MOST_SHARDS: usize = 64;

pub(super) struct Shard {
    first_row: usize,
    signs: Vec<Line>,
    weights: Vec<Line>,
    scores: Vec<Line>,
    /// The weighted residual `y − p` and curvature `p (1 − p)` of each row.
    residuals: Vec<Line>,
    curvatures: Vec<Line>,
    samples: Vec<Sample>,
    scratch: Vec<Sample>,
    /// For each node of the growing tree: its samples, and their summed residual and their weight,
    /// or for a leaf their curvature.
    nodes: Vec<(Range<usize>, [f64; 2])>,
    /// The outcome of the last [`part`](Self::part).
    pub parting: Parting,
    /// The outcome of the last [`fill_histograms`](Self::fill_histograms).
    pub histograms: Vec<Line>,
}

impl Shard {
    /// Shards of all the rows, each row with the score `prior`.
    pub fn cover(labels: &Labels, prior: f64) -> Vec<Self> {
        let (rows, weights) = (labels.y.len(), class_weights(labels));
        let size = rows.div_ceil((rows / LEAST_ROWS).clamp(1, MOST_SHARDS));
        let shard = |(index, y): (usize, &[bool])| {
            let per_row =
                |of_class: [f32; 2]| Line::pack(y.iter().map(|&y| of_class[usize::from(y)]), 0.0);
            Self {
                first_row: index * size,
                signs: per_row([-1.0, 1.0]),
                weights: per_row(weights),
                scores: per_row([prior as f32; 2]),
                residuals: per_row([0.0; 2]),
                curvatures: per_row([0.0; 2]),
                samples: vec![Sample::default(); y.len()],
                scratch: vec![Sample::default(); y.len()],
                nodes: Vec::new(),
                parting: Parting::EMPTY,
                histograms: Vec::new(),
            }
        };
        labels.y.chunks(size).enumerate().map(shard).collect()
    }

    /// Puts every row, with its new residual, in the root of the next tree.
    pub fn restart(&mut self) {
        vectorize!(simd => self.differentiate(simd));
        let pairs = Line::flat(&self.residuals).iter().zip(Line::flat(&self.weights));
        let samples = self.samples.iter_mut().zip(self.first_row as u32..);
        for ((sample, row), (&residual, &weight)) in samples.zip(pairs) {
            *sample = Sample { pair: [residual, weight], row };
        }
        self.nodes.clear();
        self.nodes.push((0..self.samples.len(), [0.0; 2]));
    }

    #[inline(always)]
    fn differentiate<S: Simd>(&mut self, simd: S) {
        for line in 0..self.scores.len() {
            for part in 0..Line::parts::<S>() {
                let sign = self.signs[line].load(simd, part);
                let weight = self.weights[line].load(simd, part);
                let (miss, tail) = sigmoid_f32(simd, -sign * self.scores[line].load(simd, part));
                self.residuals[line].store::<S>(part, weight * sign * miss);
                self.curvatures[line]
                    .store::<S>(part, weight * tail / ((tail + 1.0) * (tail + 1.0)));
            }
        }
    }

    #[inline(always)]
    pub fn samples(&self, node: usize) -> &[Sample] {
        &self.samples[self.nodes[node].0.clone()]
    }

    /// What [`sum_branch`](Self::sum_branch) or [`sum_leaves`](Self::sum_leaves) found.
    pub fn sums(&self, node: usize) -> [f64; 2] {
        self.nodes[node].1
    }

    pub fn sum_branch(&mut self, node: usize) {
        self.nodes[node].1 = totals(self.samples(node));
    }

    pub fn sum_leaves(&mut self, leaves: &[usize]) {
        let curvatures = Line::flat(&self.curvatures);
        let add = |[residual, curvature]: [f64; 2], sample: &Sample| {
            let own = curvatures[sample.row as usize - self.first_row];
            [residual + f64::from(sample.pair[0]), curvature + f64::from(own)]
        };
        for &leaf in leaves {
            self.nodes[leaf].1 = self.samples(leaf).iter().fold([0.0; 2], add);
        }
    }

    /// Adds each leaf's step to the scores of its rows.
    pub fn advance(&mut self, steps: &[(usize, f32)]) {
        let scores = Line::flat_mut(&mut self.scores);
        for &(leaf, step) in steps {
            for sample in &self.samples[self.nodes[leaf].0.clone()] {
                scores[sample.row as usize - self.first_row] += step;
            }
        }
    }

    /// Sorts a node's samples by the side of `split` that they fall on.
    pub fn part(&mut self, bins: &Bins, node: usize, split: Split) {
        let samples = &mut self.samples[self.nodes[node].0.clone()];
        self.parting = partition(bins, split, samples, &mut self.scratch);
    }

    /// Makes nodes of the two sides of the node that was last parted.
    pub fn add_children(&mut self, node: usize) {
        let Range { start, end } = self.nodes[node].0;
        let middle = start + self.parting.counts[0];
        self.nodes.extend([(start..middle, [0.0; 2]), (middle..end, [0.0; 2])]);
    }

    pub fn fill_histograms(&mut self, bins: &Bins, node: usize) {
        let mut histograms = std::mem::take(&mut self.histograms);
        histograms.resize(bins.histogram_lines(), Line::default());
        // Shards are shared out first; only on a wide table is it worth sharing their blocks too.
        let grain = fine_grain(self.samples(node).len());
        let blocks = histograms.par_chunks_mut(bins.capacity).enumerate().with_min_len(grain);
        blocks.for_each(|(block, histogram)| {
            histogram.fill(Line::default());
            vectorize!(_ => self.add_to(histogram, bins, node, block));
        });
        self.histograms = histograms;
    }

    /// Adds a node's samples to the histogram of one block of features.
    #[inline(always)]
    pub fn add_to(&self, histogram: &mut [Line], bins: &Bins, node: usize, block: usize) {
        let features = bins.block(block);
        for &sample in self.samples(node) {
            let codes = &bins.codes.row(sample.row as usize)[features.clone()];
            // A full block's length is a constant, so its loop unrolls.
            match codes.first_chunk::<LANES>() {
                Some(codes) => histogram::add(histogram, sample, codes.iter().copied()),
                None => histogram::add(histogram, sample, codes.iter().copied()),
            }
        }
    }
}
