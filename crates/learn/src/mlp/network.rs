//! The weights, and the forward pass.

use rand::RngExt;
use regretless_kernels::panels::{HEIGHT, Line, WIDTH, accumulate_rows};
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, Rng};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;

/// Hidden units come in panels of [`WIDTH`]. A unit that only fills up a panel has zero weights,
/// never fires and so never learns.
#[derive(Clone, Debug)]
pub(super) struct Network {
    pub features: usize,
    units: usize,
    /// For each panel a line per feature, then the biases and the output weights; last of all, a
    /// line that starts with the output's bias.
    pub lines: Vec<Line>,
}

impl Network {
    fn zeros(features: usize, units: usize) -> Self {
        let lines = vec![Line::default(); units.div_ceil(WIDTH) * (features + 2) + 1];
        Self { features, units, lines }
    }

    /// Glorot's uniform initialisation, of the biases too.
    pub fn random(features: usize, units: usize, rng: &mut Rng) -> Self {
        let mut network = Self::zeros(features, units);
        let mut draw = |fans: usize| (2.0 * rng.random::<f32>() - 1.0) * (6.0 / fans as f32).sqrt();
        for panel in 0..network.panels() {
            let used = WIDTH.min(units - panel * WIDTH);
            for line in network.inputs(panel)..=network.outputs(panel) {
                let fans = units + if line == network.outputs(panel) { 1 } else { features };
                network.lines[line][..used].fill_with(|| draw(fans));
            }
        }
        let last = network.output_bias();
        network.lines[last][0] = draw(units + 1);
        network
    }

    #[inline(always)]
    pub fn panels(&self) -> usize {
        self.units.div_ceil(WIDTH)
    }

    /// The line of a panel's weights on the first feature.
    #[inline(always)]
    pub fn inputs(&self, panel: usize) -> usize {
        panel * (self.features + 2)
    }

    #[inline(always)]
    pub fn biases(&self, panel: usize) -> usize {
        self.inputs(panel) + self.features
    }

    #[inline(always)]
    pub fn outputs(&self, panel: usize) -> usize {
        self.biases(panel) + 1
    }

    #[inline(always)]
    pub fn output_bias(&self) -> usize {
        self.lines.len() - 1
    }

    /// Adds to each row's score what one panel contributes, given its units' inputs.
    #[inline(always)]
    pub fn add_output<S: Simd>(&self, simd: S, panel: usize, hidden: &[Line], scores: &mut [f32]) {
        let outputs = self.lines[self.outputs(panel)];
        for (score, hidden) in scores.iter_mut().zip(hidden) {
            let mut sum = S::f32s::splat(simd, 0.0);
            for part in 0..Line::parts::<S>() {
                sum = hidden.load(simd, part).max(0.0).mul_add(outputs.load(simd, part), sum);
            }
            *score += sum.reduce_sum();
        }
    }

    /// The log odds of each standardised row.
    #[inline(always)]
    pub fn scores<S: Simd>(&self, simd: S, x: &Matrix<f32>) -> Vec<f32> {
        let mut scores = vec![self.lines[self.output_bias()][0]; x.rows()];
        for (tile, scores) in scores.chunks_mut(HEIGHT).enumerate() {
            let rows = std::array::from_fn(|r| x.row((tile * HEIGHT + r).min(x.rows() - 1)));
            for panel in 0..self.panels() {
                let mut hidden = [self.lines[self.biases(panel)]; HEIGHT];
                let weights = &self.lines[self.inputs(panel)..self.biases(panel)];
                accumulate_rows(simd, &mut hidden, weights, rows);
                self.add_output(simd, panel, &hidden, scores);
            }
        }
        scores
    }
}

/// Stored unit by unit (input weights, bias, output weight), so that files do not depend on the panels.
impl Stored for Network {
    fn save(&self, writer: &mut Writer) {
        let unit = |unit: usize| {
            let lines = &self.lines[self.inputs(unit / WIDTH)..=self.outputs(unit / WIDTH)];
            lines.iter().map(move |line| line[unit % WIDTH])
        };
        writer.array("units", Vec::from_iter((0..self.units).flat_map(unit)));
        writer.array("bias", [self.lines[self.output_bias()][0]]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let (stored, length) = (reader.array::<f32>("units")?, reader.features + 2);
        reader.require("units", !stored.is_empty() && stored.len() % length == 0)?;
        let mut network = Self::zeros(reader.features, stored.len() / length);
        for (unit, weights) in stored.chunks(length).enumerate() {
            let first = network.inputs(unit / WIDTH);
            for (line, &weight) in network.lines[first..].iter_mut().zip(weights) {
                line[unit % WIDTH] = weight;
            }
        }
        let last = network.output_bias();
        network.lines[last][0] = reader.scalar("bias")?;
        Ok(network)
    }
}
