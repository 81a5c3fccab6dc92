//! The training rows that have reached a node.

use super::Bins;
use super::histogram::Split;

/// A row with its weighted response and its weight. The least weight is 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub pair: [f32; 2],
    pub row: u32,
}

/// The class weights, scaled so that the lesser is 1.
pub(super) fn class_weights(labels: &crate::Labels) -> [f32; 2] {
    labels.weights.map(|weight| (weight / labels.weights[0].min(labels.weights[1])) as f32)
}

/// The summed response and weight.
pub(super) fn totals(samples: &[Sample]) -> [f64; 2] {
    samples.iter().fold([0.0; 2], |[response, weight], sample| {
        [response + f64::from(sample.pair[0]), weight + f64::from(sample.pair[1])]
    })
}

/// How samples fell on the two sides of a cut.
#[derive(Clone, Copy)]
pub(super) struct Parting {
    /// How many went left, and how many right.
    pub counts: [usize; 2],
    /// How far the nearest occupied bins lie below and above the cut.
    gaps: [u8; 2],
}

impl Parting {
    pub const EMPTY: Self = Self { counts: [0; 2], gaps: [u8::MAX; 2] };

    /// The parting of both sets of samples.
    pub fn and(self, other: Self) -> Self {
        Self {
            counts: [0, 1].map(|side| self.counts[side] + other.counts[side]),
            gaps: [0, 1].map(|side| self.gaps[side].min(other.gaps[side])),
        }
    }

    /// The value between the two sides, unless one is empty.
    pub fn threshold(self, bins: &Bins, Split { feature, bin, .. }: Split) -> Option<f64> {
        let between = || bins.threshold(feature, bin - self.gaps[0], bin + 1 + self.gaps[1]);
        (!self.counts.contains(&0)).then(between)
    }
}

/// Moves the samples that `split` sends left to the front, keeping their order.
pub(super) fn partition(
    bins: &Bins,
    Split { feature, bin, .. }: Split,
    samples: &mut [Sample],
    scratch: &mut [Sample],
) -> Parting {
    let (codes, stride) = (&bins.codes.as_slice()[feature..], bins.codes.cols());
    let (mut left, mut right) = (0, 0);
    // A bin on the other side wraps far away.
    let (mut below, mut above) = (u8::MAX, u8::MAX);
    for index in 0..samples.len() {
        let sample = samples[index];
        let code = codes[sample.row as usize * stride];
        // Writing to both sides avoids a branch that cannot be predicted.
        (samples[left], scratch[right]) = (sample, sample);
        left += usize::from(code <= bin);
        right += usize::from(code > bin);
        below = below.min(bin.wrapping_sub(code));
        above = above.min(code.wrapping_sub(bin + 1));
    }
    samples[left..].copy_from_slice(&scratch[..right]);
    Parting { counts: [left, right], gaps: [below, above] }
}
