//! The best of one random cut in each of some columns (Geurts, Ernst and Wehenkel, 2006). It needs
//! no histogram: sixteen columns' sums stay in two registers.

use rand::RngExt;
use regretless_kernels::simd::*;
use regretless_kernels::{Rng, vectorize};

use super::codes::{Codes, LANES};
use super::grower::{Side, Split, Splitter};
use super::histogram::{Cuts, Gain, Regularisation};

/// A column's range in a node is taken from at most this many of its samples.
const RANGE_SAMPLE: usize = 32;

pub(super) struct RandomCuts<'a> {
    pub regularisation: Regularisation,
    /// How many columns a node tries. They are neighbours, so the columns' order must be random.
    pub tried: usize,
    pub rng: &'a mut Rng,
}

impl Splitter for RandomCuts<'_> {
    type Memo = ();

    fn split(&mut self, codes: &Codes, node: Side, (): &mut ()) -> Option<Split> {
        let (gain, all) = (self.regularisation.gain_in(node)?, codes.columns());
        let ratio = |pair: [f32; 2]| pair[0] / pair[1];
        let first = ratio(node.samples[0].pair);
        if all == 0 || node.samples.iter().all(|sample| ratio(sample.pair) == first) {
            return None;
        }
        let (mut start, mut seen, mut best) =
            (self.rng.random_range(0..all as u32) as usize, 0, None);
        if self.tried >= all {
            start = 0;
        }
        // Where no column that was tried has a cut, as many more get their turn.
        vectorize!(simd => while seen < all && (best.is_none() || seen % self.tried != 0) {
            let count = LANES.min(all - start).min(all - seen).min(self.tried - seen % self.tried);
            let mut cuts = self.cuts(simd, codes, node, start, gain);
            cuts.gains[count..].fill(-1.0);
            best = Split::better(best, cuts.best(simd, |lane| start + lane));
            (start, seen) = ((start + count) % all, seen + count);
        });
        best
    }
}

impl RandomCuts<'_> {
    /// For each column from `start` on, a cut drawn evenly between the node's least and greatest code.
    #[inline(always)]
    fn cuts<S: Simd>(
        &mut self,
        simd: S,
        codes: &Codes,
        node: Side,
        start: usize,
        gain: Gain,
    ) -> Cuts {
        let (mut least, mut greatest) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
        for sample in node.samples.iter().step_by(node.samples.len().div_ceil(RANGE_SAMPLE)) {
            let lanes = u8x16::from_slice(simd, codes.lanes(sample.row, start));
            (least, greatest) = (least.min(lanes), greatest.max(lanes));
        }
        let (least, greatest) = (widen(simd, least.as_array()), widen(simd, greatest.as_array()));
        let draws = widen(simd, &self.rng.random::<u128>().to_le_bytes());
        let cuts = least + (((greatest - least) * draws) >> 8);
        // Where those samples all have a high code, others may have a lower one.
        let cuts = least.simd_eq(greatest).select((cuts - (draws & 1)).max(0), cuts);
        let (zero, stride, codes) =
            (f32x16::splat(simd, 0.0), codes.columns(), codes.from(0, start));

        let (mut gradient, mut hessian) = (zero, zero);
        for sample in node.samples {
            let first = sample.row as usize * stride;
            let is_right = widen(simd, &codes[first..first + LANES]).simd_gt(cuts);
            gradient += is_right.select(f32x16::splat(simd, sample.pair[0]), zero);
            hessian += is_right.select(f32x16::splat(simd, sample.pair[1]), zero);
        }
        Cuts {
            gains: gain.of(simd, gradient, hessian).to_array(),
            codes: f32x16::float_from(cuts).to_array(),
        }
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, codes: &[u8]) -> i32x16<S> {
    let mut wide = [0; LANES];
    for (wide, &code) in wide.iter_mut().zip(&codes[..LANES]) {
        *wide = code.into();
    }
    i32x16::load_array(simd, wide)
}
