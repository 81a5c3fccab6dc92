//! The search for a split, in sixteen features at once.
//!
//! A histogram has a [`Line`] per bin, holding each feature's summed response and weight side by
//! side. A split's gain is its reduction of the weighted squared error, up to a factor that is the
//! same throughout a node. For 0/1 responses that is the Gini criterion.

use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::simd::*;

use super::samples::Sample;

/// The number of features in a histogram.
pub(super) const LANES: usize = WIDTH / 2;

/// Adds one sample, whose bin in each lane comes from `codes`.
#[inline(always)]
pub(super) fn add(histogram: &mut [Line], sample: Sample, codes: impl Iterator<Item = u8>) {
    for (lane, code) in (0..LANES).zip(codes) {
        let cell = &mut histogram[usize::from(code)].as_chunks_mut::<2>().0[lane];
        *cell = [cell[0] + sample.pair[0], cell[1] + sample.pair[1]];
    }
}

/// The best cut of one feature.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub gain: f32,
    pub feature: usize,
    /// The last bin that goes left.
    pub bin: u8,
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

/// The best cut in each lane. The gain is negative where the feature is constant in the node.
pub(super) struct Cuts {
    gains: [f32; LANES],
    bins: [f32; LANES],
}

impl Cuts {
    #[inline(always)]
    pub fn find<S: Simd>(simd: S, histogram: &[Line], totals: [f64; 2]) -> Self {
        let (mean, weight) = ((totals[0] / totals[1]) as f32, totals[1] as f32);
        let mut cuts = Self { gains: [0.0; LANES], bins: [0.0; LANES] };
        let zero = S::f32s::splat(simd, 0.0);
        for pair in 0..Line::parts::<S>() / 2 {
            let (mut left_response, mut left_weight) = (zero, zero);
            let (mut best_gain, mut best_bin, mut bin) = (zero - 1.0, zero, zero);
            for line in &histogram[..histogram.len() - 1] {
                let cells = line.load(simd, 2 * pair).deinterleave(line.load(simd, 2 * pair + 1));
                left_response += cells.0;
                left_weight += cells.1;
                let excess = left_weight.mul_add(-mean, left_response);
                let balance = left_weight * (zero + weight - left_weight);
                // A side with a sample weighs at least 1, so anything less is rounding.
                let gain =
                    balance.simd_gt(0.25 * weight).select(excess * excess / balance, zero - 1.0);
                best_bin = gain.simd_gt(best_gain).select(bin, best_bin);
                best_gain = best_gain.max(gain);
                bin += 1.0;
            }
            let lanes = pair * S::f32s::LEN..(pair + 1) * S::f32s::LEN;
            best_gain.store_slice(&mut cuts.gains[lanes.clone()]);
            best_bin.store_slice(&mut cuts.bins[lanes]);
        }
        cuts
    }

    /// The best split of all lanes; `feature` names the feature in a lane.
    #[inline(always)]
    pub fn best<S: Simd>(&self, simd: S, feature: impl Fn(usize) -> usize) -> Option<Split> {
        let gains = f32x16::from_slice(simd, &self.gains);
        self.split(
            gains.simd_eq(gains.reduce_max()).to_bitmask().trailing_zeros() as usize,
            feature,
        )
    }

    /// The split of the first lane that has one.
    pub fn first(&self, feature: impl Fn(usize) -> usize) -> Option<Split> {
        self.split(self.gains.iter().position(|&gain| gain >= 0.0)?, feature)
    }

    #[inline(always)]
    fn split(&self, lane: usize, feature: impl Fn(usize) -> usize) -> Option<Split> {
        let gain = *self.gains.get(lane).filter(|&&gain| gain >= 0.0)?;
        Some(Split { gain, feature: feature(lane), bin: self.bins[lane] as u8 })
    }
}
