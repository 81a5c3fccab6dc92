//! Minibatch training. Each tile of the gradient goes from the registers straight into Adam's step.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use regretless_kernels::math::{ln_1p_unit, sigmoid_f32};
use regretless_kernels::panels::{HEIGHT, Line, WIDTH, accumulate, accumulate_rows};
use regretless_kernels::parallel::fine_grain;
use regretless_kernels::simd::*;
use regretless_kernels::vector::prefetch;
use regretless_kernels::{Matrix, Rng, vectorize};

use super::Mlp;
use super::adam::{Adam, Averages};
use super::blocks::{BLOCK, Block};
use super::network::Network;
use crate::error::FitError;
use crate::labels::Labels;

const BATCH: usize = 200;
const TOLERANCE: f64 = 1e-4;
const PATIENCE: usize = 10;
/// With more values than this, a shuffled row is unlikely to be in the cache.
const CACHED_VALUES: usize = 1 << 17;

/// The network, and the number of passes that it took.
pub(super) fn train(
    mlp: &Mlp,
    x: &Matrix<f32>,
    labels: &Labels,
    rng: &mut Rng,
) -> Result<(Network, usize), FitError> {
    let network = Network::random(x.cols(), mlp.hidden, rng);
    let mut trainer = Trainer {
        blocks: Block::split(x),
        adam: Adam::new(mlp.learning_rate),
        averages: vec![Averages::default(); network.lines.len()],
        alpha: mlp.alpha as f32,
        hidden: vec![[Line::default(); BATCH]; network.panels()],
        scores: Default::default(),
        signs: Default::default(),
        weights: Default::default(),
        network,
    };
    let mut order: Vec<u32> = (0..x.rows() as u32).collect();
    let fetches_ahead = x.as_slice().len() > CACHED_VALUES && x.cols() <= BLOCK * 4;
    let (mut lowest, mut stale) = (f64::INFINITY, 0);
    for epoch in 1..=mlp.epochs {
        regretless_kernels::stop::point();
        order.shuffle(rng);
        let mut loss = 0.0;
        for (index, batch) in order.chunks(BATCH).enumerate() {
            let next = order.chunks(BATCH).nth(index + 1).filter(|_| fetches_ahead);
            let share = batch.len() as f64 / order.len() as f64;
            loss += share * f64::from(trainer.step(batch, next.unwrap_or_default(), labels));
        }
        if !loss.is_finite() {
            return Err(FitError::NotConverged(
                "the loss overflowed; lower learning_rate_init".into(),
            ));
        }
        stale = if loss > lowest - TOLERANCE { stale + 1 } else { 0 };
        lowest = lowest.min(loss);
        if stale > PATIENCE {
            return Ok((trainer.network, epoch));
        }
    }
    Ok((trainer.network, mlp.epochs))
}

type PerRow = [Line; BATCH.div_ceil(WIDTH)];

struct Trainer {
    blocks: Vec<Block>,
    network: Network,
    adam: Adam,
    averages: Vec<Averages>,
    alpha: f32,
    /// For each panel and row, the units' inputs, and later the loss's derivatives by them.
    hidden: Vec<[Line; BATCH]>,
    /// Each row's log odds, and later the loss's derivative by it.
    scores: PerRow,
    signs: PerRow,
    weights: PerRow,
}

impl Trainer {
    /// One step on a batch, during which the rows `next` are fetched. Returns the batch's mean
    /// penalised loss before the step.
    fn step(&mut self, batch: &[u32], next: &[u32], labels: &Labels) -> f32 {
        let (signs, weights) = (Line::flat_mut(&mut self.signs), Line::flat_mut(&mut self.weights));
        let (class_weights, mut positives) = (labels.weights.map(|weight| weight as f32), 0);
        weights[batch.len()..].fill(0.0);
        for ((sign, weight), &row) in signs.iter_mut().zip(weights).zip(batch) {
            let class = usize::from(labels.y[row as usize]);
            (*sign, *weight) = ([-1.0, 1.0][class], class_weights[class]);
            positives += class;
        }
        let weight = (batch.len() - positives) as f32 * class_weights[0]
            + positives as f32 * class_weights[1];
        self.adam.begin(weight);
        self.forward(batch, next);
        let mut loss = vectorize!(simd => self.differentiate_loss(simd, batch.len()));
        for panel in 0..self.network.panels() {
            loss += vectorize!(simd => self.update_outputs(simd, panel, batch.len()));
        }
        (loss + self.update_inputs(batch)) / weight
    }

    /// Finds each row's score. A row's sums are the same however the rows are shared out.
    fn forward(&mut self, batch: &[u32], next: &[u32]) {
        let (network, blocks) = (&self.network, &self.blocks);
        let (rows, features) = (batch.len().next_multiple_of(HEIGHT), network.features);
        let share = rows.div_ceil(rayon::current_num_threads()).max(fine_grain(features));
        let share = share.next_multiple_of(HEIGHT);
        let panels =
            self.hidden.par_iter_mut().enumerate().with_min_len(fine_grain(rows * features));
        panels.for_each(|(panel, hidden)| {
            hidden[..rows].par_chunks_mut(share).enumerate().for_each(|(index, hidden)| {
                let (batch, next) = (&batch[index * share..], next.get(index * share..));
                let next = next.filter(|_| panel == 0).unwrap_or_default();
                vectorize!(simd => sum_inputs(simd, network, panel, blocks, [batch, next], hidden));
            });
        });
        let scores = &mut Line::flat_mut(&mut self.scores)[..batch.len()];
        scores.fill(network.lines[network.output_bias()][0]);
        vectorize!(simd => for (panel, hidden) in self.hidden.iter().enumerate() {
            network.add_output(simd, panel, hidden, scores);
        });
    }

    /// Replaces the scores by the loss's derivatives, moves the output's bias, and returns the loss.
    #[inline(always)]
    fn differentiate_loss<S: Simd>(&mut self, simd: S, rows: usize) -> f32 {
        let (mut loss, mut slope) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 0.0));
        for line in 0..rows.div_ceil(WIDTH) {
            for part in 0..Line::parts::<S>() {
                let against = -self.signs[line].load(simd, part);
                let weight = self.weights[line].load(simd, part);
                // Below this a row's pull is lost in rounding, and its products would be subnormal.
                let deficit = (against * self.scores[line].load(simd, part)).max(-30.0);
                let (miss, tail) = sigmoid_f32(simd, deficit);
                loss = weight.mul_add(deficit.max(0.0) + ln_1p_unit::<S, _, 7>(simd, tail), loss);
                let derivative = weight * against * miss;
                slope += derivative;
                self.scores[line].store::<S>(part, derivative);
            }
        }
        let mut gradient = Line::default();
        gradient[0] = slope.reduce_sum();
        let line = self.network.output_bias();
        self.update_line(simd, line, gradient, 0.0);
        loss.reduce_sum()
    }

    /// Carries the derivatives back to a panel's units, and moves their biases and output weights.
    /// Returns the penalty on those.
    #[inline(always)]
    fn update_outputs<S: Simd>(&mut self, simd: S, panel: usize, rows: usize) -> f32 {
        let (biases, outputs) = (self.network.biases(panel), self.network.outputs(panel));
        let (mut bias_gradient, mut output_gradient) = (Line::default(), Line::default());
        let (zero, output_weights) = (S::f32s::splat(simd, 0.0), self.network.lines[outputs]);
        for (hidden, &derivative) in
            self.hidden[panel][..rows].iter_mut().zip(Line::flat(&self.scores))
        {
            for part in 0..Line::parts::<S>() {
                let input = hidden.load(simd, part);
                let passed = input.simd_gt(zero).select(zero + derivative, zero);
                let back = passed * output_weights.load(simd, part);
                output_gradient
                    .store::<S>(part, input.mul_add(passed, output_gradient.load(simd, part)));
                bias_gradient.store::<S>(part, bias_gradient.load(simd, part) + back);
                hidden.store::<S>(part, back);
            }
        }
        self.update_line(simd, biases, bias_gradient, 0.0);
        self.update_line(simd, outputs, output_gradient, self.alpha)
    }

    #[inline(always)]
    fn update_line<S: Simd>(&mut self, simd: S, line: usize, gradient: Line, alpha: f32) -> f32 {
        let (lines, averages) = (&mut self.network.lines[line..], &mut self.averages[line..]);
        self.adam.update(simd, lines, averages, &[gradient], alpha)
    }

    /// Moves the weights on the features, and returns the penalty on them.
    fn update_inputs(&mut self, batch: &[u32]) -> f32 {
        let (features, length) = (self.network.features, self.network.inputs(1));
        let panels = self.network.lines.chunks_mut(length).zip(self.averages.chunks_mut(length));
        let mut pieces = Vec::with_capacity(self.hidden.len() * self.blocks.len());
        for (hidden, (lines, averages)) in self.hidden.iter().zip(panels) {
            let weights = lines.chunks_mut(BLOCK).zip(averages.chunks_mut(BLOCK));
            pieces.extend(self.blocks.iter().zip(weights).map(|(block, (lines, averages))| {
                Piece { block, derivatives: &hidden[..batch.len()], lines, averages, penalty: 0.0 }
            }));
        }
        let grain = fine_grain(batch.len() * features.min(BLOCK));
        pieces.par_iter_mut().with_min_len(grain).for_each(|piece| {
            vectorize!(simd => piece.update(simd, &self.adam, batch, self.alpha));
        });
        pieces.iter().map(|piece| piece.penalty).sum()
    }
}

/// Writes the inputs of a panel's units for the first rows of `batch`, and fetches those of `next`.
#[inline(always)]
fn sum_inputs<S: Simd>(
    simd: S,
    network: &Network,
    panel: usize,
    blocks: &[Block],
    [batch, next]: [&[u32]; 2],
    hidden: &mut [Line],
) {
    hidden.fill(network.lines[network.biases(panel)]);
    for block in blocks {
        let weights =
            &network.lines[network.inputs(panel) + block.first_feature..][..block.features];
        let mut next = next.chunks(HEIGHT);
        for (sums, tile) in hidden.as_chunks_mut().0.iter_mut().zip(batch.chunks(HEIGHT)) {
            for &row in next.next().unwrap_or_default() {
                prefetch(&block.onward(row)[..block.features]);
            }
            let mut rows = [block.values(); HEIGHT];
            for (start, &row) in rows.iter_mut().zip(tile) {
                *start = block.onward(row);
            }
            accumulate_rows(simd, sums, weights, rows);
        }
    }
}

/// The weights from one block of features to one panel, which one thread can move alone.
struct Piece<'a> {
    block: &'a Block,
    /// The loss's derivatives by the panel's inputs, for each row of the batch.
    derivatives: &'a [Line],
    lines: &'a mut [Line],
    averages: &'a mut [Averages],
    penalty: f32,
}

impl Piece<'_> {
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, adam: &Adam, batch: &[u32], alpha: f32) {
        let (block, derivatives) = (self.block, &self.derivatives[..batch.len()]);
        let (tiles, stride) = (block.values().as_chunks::<HEIGHT>().0, block.stride / HEIGHT);
        for first in (0..block.features).step_by(HEIGHT) {
            let tiles = &tiles[first / HEIGHT..];
            let mut gradients = [Line::default(); HEIGHT];
            accumulate(
                simd,
                &mut gradients,
                derivatives,
                #[inline(always)]
                |k| tiles[batch[k] as usize * stride].each_ref(),
            );
            let gradients = &gradients[..HEIGHT.min(block.features - first)];
            let (lines, averages) = (&mut self.lines[first..], &mut self.averages[first..]);
            self.penalty += adam.update(simd, lines, averages, gradients, alpha);
        }
    }
}
