//! The gain of cuts, in sixteen columns at once.
//!
//! A histogram has a [`Line`] per code, holding each column's summed gradient and Hessian side by side.

use regretless_kernels::panels::Line;
use regretless_kernels::simd::*;

use super::codes::LANES;
use super::grower::{Sample, Side, Split};

/// What keeps a tree from fitting noise.
#[derive(Clone, Copy)]
pub(super) struct Regularisation {
    /// The fewest samples on each side of a split, counted by their share of the node's Hessian.
    pub min_samples: usize,
    /// The ridge penalty on the leaves' values.
    pub l2: f32,
}

impl Regularisation {
    /// For samples that weigh 1 or more, any cut that parts them.
    pub const NONE: Self = Self { min_samples: 0, l2: 0.0 };

    /// The scorer of a node's cuts, unless it is too small to have one.
    #[inline(always)]
    pub fn gain_in(self, Side { samples, totals }: Side) -> Option<Gain> {
        let hessian = totals[1] as f32;
        let least = match self.min_samples {
            0 => 0.5,
            count => (count as f32 - 0.5) * hessian / samples.len() as f32,
        };
        let gain = Gain { mean: (totals[0] / totals[1]) as f32, hessian, least, l2: self.l2 };
        (samples.len() >= 2 * self.min_samples.max(1) && hessian > 0.0).then_some(gain)
    }
}

/// The gain of one node's cuts.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    mean: f32,
    hessian: f32,
    least: f32,
    l2: f32,
}

impl Gain {
    /// Given the sums on one side of each cut. It is −1 where a side is too small.
    #[inline(always)]
    pub fn of<S: Simd, V: SimdFloat<S, Element = f32>>(
        self,
        simd: S,
        gradient: V,
        hessian: V,
    ) -> V {
        let (excess, rest) =
            (hessian.mul_add(-self.mean, gradient), V::splat(simd, self.hessian) - hessian);
        let gain = excess * excess / ((hessian + self.l2) * (rest + self.l2));
        hessian.min(rest).simd_gt(self.least).select(gain, V::splat(simd, -1.0))
    }
}

/// Adds one sample, whose code in each lane comes from `codes`.
#[inline(always)]
pub(super) fn add(histogram: &mut [Line], sample: Sample, codes: impl Iterator<Item = u8>) {
    for (lane, code) in (0..LANES).zip(codes) {
        let cell = &mut histogram[usize::from(code)].as_chunks_mut::<2>().0[lane];
        *cell = [cell[0] + sample.pair[0], cell[1] + sample.pair[1]];
    }
}

/// A cut in each lane. The gain is negative where the lane has none.
pub(super) struct Cuts {
    pub gains: [f32; LANES],
    pub codes: [f32; LANES],
}

impl Cuts {
    /// The best cut in each lane.
    #[inline(always)]
    pub fn find<S: Simd>(simd: S, histogram: &[Line], scorer: Gain) -> Self {
        let mut cuts = Self { gains: [0.0; LANES], codes: [0.0; LANES] };
        let zero = S::f32s::splat(simd, 0.0);
        for pair in 0..Line::parts::<S>() / 2 {
            let (mut gradient, mut hessian) = (zero, zero);
            let (mut best_gain, mut best_code, mut code) = (zero - 1.0, zero, zero);
            for line in &histogram[..histogram.len() - 1] {
                let cells = line.load(simd, 2 * pair).deinterleave(line.load(simd, 2 * pair + 1));
                gradient += cells.0;
                hessian += cells.1;
                let gain = scorer.of(simd, gradient, hessian);
                best_code = gain.simd_gt(best_gain).select(code, best_code);
                best_gain = best_gain.max(gain);
                code += 1.0;
            }
            let lanes = pair * S::f32s::LEN..(pair + 1) * S::f32s::LEN;
            best_gain.store_slice(&mut cuts.gains[lanes.clone()]);
            best_code.store_slice(&mut cuts.codes[lanes]);
        }
        cuts
    }

    /// The best split of all lanes; `column` names the column in a lane.
    #[inline(always)]
    pub fn best<S: Simd>(&self, simd: S, column: impl Fn(usize) -> usize) -> Option<Split> {
        let gains = f32x16::from_slice(simd, &self.gains);
        self.split(gains.simd_eq(gains.reduce_max()).to_bitmask().trailing_zeros() as usize, column)
    }

    /// The split of the first lane that has one.
    pub fn first(&self, column: impl Fn(usize) -> usize) -> Option<Split> {
        self.split(self.gains.iter().position(|&gain| gain >= 0.0)?, column)
    }

    #[inline(always)]
    fn split(&self, lane: usize, column: impl Fn(usize) -> usize) -> Option<Split> {
        let gain = *self.gains.get(lane).filter(|&&gain| gain >= 0.0)?;
        Some(Split { gain, column: column(lane), code: self.codes[lane] as u8 })
    }
}
