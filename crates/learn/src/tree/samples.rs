//! The training rows that have reached a node.

use super::Bins;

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

/// Moves the samples whose `feature` is in `bin` or below to the front, keeping their order.
/// Returns how many they are and the threshold between the two sides, unless one is empty.
pub(super) fn partition(
    bins: &Bins,
    feature: usize,
    bin: u8,
    samples: &mut [Sample],
    scratch: &mut [Sample],
) -> Option<(usize, f64)> {
    let (codes, stride) = (&bins.codes.as_slice()[feature..], bins.codes.cols());
    let (mut left, mut right) = (0, 0);
    // How far the nearest occupied bins lie below and above the cut; the other side wraps far away.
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
    (left > 0 && right > 0).then(|| (left, bins.threshold(feature, bin - below, bin + 1 + above)))
}
