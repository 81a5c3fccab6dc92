//! Single-precision products of a few rows with a matrix that is packed once and used often.
//!
//! Each entry is summed in feature order, whatever else is in the batch. So a row's prediction does
//! not depend on its neighbours in the file, which a general matrix product does not promise.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::simd::*;

/// The number of columns in a panel.
pub const WIDTH: usize = 32;
/// The number of rows multiplied at once.
pub const HEIGHT: usize = 8;

/// One row of a panel, aligned to cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; WIDTH]);

impl Deref for Line {
    type Target = [f32; WIDTH];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Line {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Line {
    /// The number of registers that hold a line.
    #[inline(always)]
    pub fn parts<S: Simd>() -> usize {
        WIDTH / S::f32s::LEN
    }

    /// Reads the `part`-th register's worth.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, part: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[part * S::f32s::LEN..][..S::f32s::LEN])
    }

    /// Writes the `part`-th register's worth.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, part: usize, values: S::f32s) {
        values.store_slice(&mut self.0[part * S::f32s::LEN..][..S::f32s::LEN]);
    }

    /// The places of the values that are at most `limit`.
    #[inline(always)]
    pub fn lanes_within<S: Simd>(
        &self,
        simd: S,
        limit: f32,
    ) -> impl Iterator<Item = usize> + use<S> {
        let mut lanes = 0;
        for part in 0..Self::parts::<S>() {
            lanes |= self.load(simd, part).simd_le(limit).to_bitmask() << (part * S::f32s::LEN);
        }
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % WIDTH);
            lanes &= lanes.wrapping_sub(1);
            lane
        })
    }

    /// `values` as lines, the last filled up with `padding`.
    pub fn pack(values: impl ExactSizeIterator<Item = f32>, padding: f32) -> Vec<Line> {
        let mut lines = vec![Line([padding; WIDTH]); values.len().div_ceil(WIDTH)];
        for (slot, value) in Line::flat_mut(&mut lines).iter_mut().zip(values) {
            *slot = value;
        }
        lines
    }

    /// The values of several lines as one slice.
    #[inline(always)]
    pub fn flat(lines: &[Line]) -> &[f32] {
        bytemuck::cast_slice(lines)
    }

    /// The values of several lines as one slice, to write to.
    #[inline(always)]
    pub fn flat_mut(lines: &mut [Line]) -> &mut [f32] {
        bytemuck::cast_slice_mut(lines)
    }
}

/// `sums[r] += Σ_k left(k)[r] · panel[k]`, held in registers throughout.
#[inline(always)]
pub fn accumulate<'a, S: Simd>(
    simd: S,
    sums: &mut [Line; HEIGHT],
    panel: &[Line],
    left: impl Fn(usize) -> [&'a f32; HEIGHT],
) {
    // Only AVX-512 has the registers for all the rows at once.
    let together = if S::f32s::LEN == 16 { HEIGHT } else { HEIGHT / 2 };
    for pair in 0..Line::parts::<S>() / 2 {
        accumulate_block(simd, sums, panel, &left, 0, together, 2 * pair);
        if together < HEIGHT {
            accumulate_block(simd, sums, panel, &left, together, together, 2 * pair);
        }
    }
}

#[inline(always)]
fn accumulate_block<'a, S: Simd>(
    simd: S,
    sums: &mut [Line; HEIGHT],
    panel: &[Line],
    left: &impl Fn(usize) -> [&'a f32; HEIGHT],
    first_row: usize,
    rows: usize,
    part: usize,
) {
    let mut block = [[S::f32s::splat(simd, 0.0); 2]; HEIGHT];
    for r in first_row..first_row + rows {
        block[r] = [sums[r].load(simd, part), sums[r].load(simd, part + 1)];
    }
    #[expect(clippy::needless_range_loop, reason = "the range lets `left` drop its bounds checks")]
    for k in 0..panel.len() {
        let (low, high) = (panel[k].load(simd, part), panel[k].load(simd, part + 1));
        let factors = left(k);
        for r in first_row..first_row + rows {
            let factor = S::f32s::splat(simd, *factors[r]);
            block[r] = [factor.mul_add(low, block[r][0]), factor.mul_add(high, block[r][1])];
        }
    }
    for r in first_row..first_row + rows {
        sums[r].store::<S>(part, block[r][0]);
        sums[r].store::<S>(part + 1, block[r][1]);
    }
}

/// `sums[r] += Σ_k rows[r][k] · panel[k]`.
#[inline(always)]
pub fn accumulate_rows<S: Simd>(
    simd: S,
    sums: &mut [Line; HEIGHT],
    panel: &[Line],
    mut rows: [&[f32]; HEIGHT],
) {
    for row in &mut rows {
        *row = &row[..panel.len()];
    }
    let [a, b, c, d, e, f, g, h] = rows;
    accumulate(
        simd,
        sums,
        panel,
        #[inline(always)]
        |k| [&a[k], &b[k], &c[k], &d[k], &e[k], &f[k], &g[k], &h[k]],
    );
}
