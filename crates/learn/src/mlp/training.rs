//! Minibatch training. Each tile of the gradient goes from the registers straight into Adam's step.

use rand::seq::SliceRandom;
use regretless_kernels::math::{ln_1p_unit, sigmoid_f32};
use regretless_kernels::panels::{HEIGHT, Line, WIDTH, accumulate, accumulate_rows};
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, Rng, vectorize};

use super::Mlp;
use super::adam::Adam;
use super::blocks::Block;
use super::network::Network;
use crate::{FitError, Labels};

const BATCH: usize = 200;
const TOLERANCE: f64 = 1e-4;
const PATIENCE: usize = 10;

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
        adam: Adam::new(network.lines.len(), mlp.learning_rate),
        alpha: mlp.alpha as f32,
        hidden: vec![[Line::default(); BATCH]; network.panels()],
        scores: Default::default(),
        signs: Default::default(),
        weights: Default::default(),
        network,
    };
    let mut order: Vec<u32> = (0..x.rows() as u32).collect();
    let (mut lowest, mut stale) = (f64::INFINITY, 0);
    for epoch in 1..=mlp.epochs {
        regretless_kernels::stop::point();
        order.shuffle(rng);
        let mut loss = 0.0;
        for batch in order.chunks(BATCH) {
            loss +=
                f64::from(trainer.step(batch, labels)) * batch.len() as f64 / order.len() as f64;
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
    alpha: f32,
    /// For each panel and row, the units' inputs, and later the loss's derivatives by them.
    hidden: Vec<[Line; BATCH]>,
    /// Each row's log odds, and later the loss's derivative by it.
    scores: PerRow,
    signs: PerRow,
    weights: PerRow,
}

impl Trainer {
    /// One step on a batch. Returns its mean penalised loss before the step.
    fn step(&mut self, batch: &[u32], labels: &Labels) -> f32 {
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
        vectorize!(simd => self.forward(simd, batch));
        let loss = vectorize!(simd => self.differentiate_loss(simd, batch.len()));
        for panel in 0..self.network.panels() {
            vectorize!(simd => self.update_outputs(simd, panel, batch.len()));
            vectorize!(simd => self.update_inputs(simd, panel, batch));
        }
        (loss + self.adam.penalty()) / weight
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, batch: &[u32]) {
        let network = &self.network;
        let scores = &mut Line::flat_mut(&mut self.scores)[..batch.len()];
        scores.fill(network.lines[network.output_bias()][0]);
        for (panel, hidden) in self.hidden.iter_mut().enumerate() {
            hidden[..batch.len().next_multiple_of(HEIGHT)]
                .fill(network.lines[network.biases(panel)]);
            for block in &self.blocks {
                let weights =
                    &network.lines[network.inputs(panel) + block.first_feature..][..block.features];
                for (sums, tile) in hidden.as_chunks_mut().0.iter_mut().zip(batch.chunks(HEIGHT)) {
                    let mut rows = [block.values(); HEIGHT];
                    for (start, &row) in rows.iter_mut().zip(tile) {
                        *start = &start[row as usize * block.stride..];
                    }
                    accumulate_rows(simd, sums, weights, rows);
                }
            }
            network.add_output(simd, panel, hidden, scores);
        }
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
        self.adam.update(simd, &mut self.network.lines, line, &[gradient], 0.0);
        loss.reduce_sum()
    }

    /// Carries the derivatives back to a panel's units, and moves their biases and output weights.
    #[inline(always)]
    fn update_outputs<S: Simd>(&mut self, simd: S, panel: usize, rows: usize) {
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
        self.adam.update(simd, &mut self.network.lines, biases, &[bias_gradient], 0.0);
        self.adam.update(simd, &mut self.network.lines, outputs, &[output_gradient], self.alpha);
    }

    #[inline(always)]
    fn update_inputs<S: Simd>(&mut self, simd: S, panel: usize, batch: &[u32]) {
        let derivatives = &self.hidden[panel][..batch.len()];
        for block in &self.blocks {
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
                let line = self.network.inputs(panel) + block.first_feature + first;
                let gradients = &gradients[..HEIGHT.min(block.features - first)];
                self.adam.update(simd, &mut self.network.lines, line, gradients, self.alpha);
            }
        }
    }
}
