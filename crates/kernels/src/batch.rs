//! Products of one vector with many, several at a time so that the one is read less often.

use crate::dense::Dense;
use crate::panels::Line;
use crate::simd::*;
use crate::vector::{Real, axpy_with, dot_with};
use crate::vectorize;

const BATCH: usize = 4;

/// A precision in which to hold a copy of double-precision data.
pub trait Precision: Real + Dense + Into<f64> + Send + Sync {
    /// The nearest value.
    fn nearest(value: f64) -> Self;
}

impl Precision for f32 {
    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Precision for f64 {
    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }
}

/// Vectors of one length, whose starts are `stride` apart in `values`.
#[derive(Clone, Copy)]
pub struct Strided<'a, T> {
    /// From the start of the first vector on.
    pub values: &'a [T],
    /// The distance between starts.
    pub stride: usize,
}

impl<'a, T: Precision> Strided<'a, T> {
    /// `products[k] = vector[indices[k]] · other`.
    pub fn dots(self, indices: &[usize], other: &[T], products: &mut [f64]) {
        vectorize!(simd => {
            let ((batches, rest), (slots, last_slots)) =
                (indices.as_chunks::<BATCH>(), products.as_chunks_mut::<BATCH>());
            for (batch, slots) in batches.iter().zip(slots) {
                self.dot_batch(simd, batch, other, slots);
            }
            for (&index, slot) in rest.iter().zip(last_slots) {
                *slot = dot_with(simd, self.vector(index, other.len()), other).into();
            }
        })
    }

    /// `sum += Σ scales[k] · vector[indices[k]]`.
    pub fn combine(self, indices: &[usize], scales: &[f64], sum: &mut [T]) {
        vectorize!(simd => {
            let ((batches, rest), (scales, last_scales)) =
                (indices.as_chunks::<BATCH>(), scales.as_chunks::<BATCH>());
            for (batch, scales) in batches.iter().zip(scales) {
                self.add_batch(simd, batch, scales, sum);
            }
            for (&index, &scale) in rest.iter().zip(last_scales) {
                axpy_with(simd, sum, T::nearest(scale), self.vector(index, sum.len()));
            }
        })
    }

    #[inline(always)]
    fn vector(self, index: usize, length: usize) -> &'a [T] {
        &self.values[index * self.stride..][..length]
    }

    #[inline(always)]
    fn batch(self, &[a, b, c, d]: &[usize; BATCH], length: usize) -> [&'a [T]; BATCH] {
        [
            self.vector(a, length),
            self.vector(b, length),
            self.vector(c, length),
            self.vector(d, length),
        ]
    }

    #[inline(always)]
    fn dot_batch<S: Simd>(
        self,
        simd: S,
        batch: &[usize; BATCH],
        other: &[T],
        products: &mut [f64; BATCH],
    ) {
        let (lanes, vectors) = (T::Vector::<S>::LEN, self.batch(batch, other.len()));
        let mut sums = [T::Vector::<S>::splat(simd, T::default()); BATCH];
        let [a, b, c, d] = vectors;
        let parts = a
            .chunks_exact(lanes)
            .zip(b.chunks_exact(lanes))
            .zip(c.chunks_exact(lanes))
            .zip(d.chunks_exact(lanes));
        for ((((a, b), c), d), shared) in parts.zip(other.chunks_exact(lanes)) {
            let shared = T::Vector::<S>::from_slice(simd, shared);
            for (sum, part) in sums.iter_mut().zip([a, b, c, d]) {
                *sum = T::Vector::<S>::from_slice(simd, part).mul_add(shared, *sum);
            }
        }
        let mut totals = [T::default(); BATCH];
        for k in 0..BATCH {
            totals[k] = sums[k].reduce_sum();
        }
        for index in other.len() / lanes * lanes..other.len() {
            for k in 0..BATCH {
                totals[k] += vectors[k][index] * other[index];
            }
        }
        *products = totals.map(Into::into);
    }

    #[inline(always)]
    fn add_batch<S: Simd>(
        self,
        simd: S,
        batch: &[usize; BATCH],
        scales: &[f64; BATCH],
        sum: &mut [T],
    ) {
        let (lanes, vectors) = (T::Vector::<S>::LEN, self.batch(batch, sum.len()));
        let ([a, b, c, d], scales) = (vectors, scales.map(T::nearest));
        let parts = a
            .chunks_exact(lanes)
            .zip(b.chunks_exact(lanes))
            .zip(c.chunks_exact(lanes))
            .zip(d.chunks_exact(lanes));
        for ((((a, b), c), d), slots) in parts.zip(sum.chunks_exact_mut(lanes)) {
            let mut total = T::Vector::<S>::from_slice(simd, slots);
            for (&scale, part) in scales.iter().zip([a, b, c, d]) {
                total = T::Vector::<S>::from_slice(simd, part)
                    .mul_add(T::Vector::<S>::splat(simd, scale), total);
            }
            total.store_slice(slots);
        }
        for index in sum.len() / lanes * lanes..sum.len() {
            for k in 0..BATCH {
                sum[index] += scales[k] * vectors[k][index];
            }
        }
    }
}

/// As [`Strided::combine`], for short vectors of whole lines, whose sum can stay in registers.
pub fn combine_lines(vectors: &[Line], indices: &[usize], scales: &[f64], sum: &mut [Line]) {
    vectorize!(simd => combine_lines_with(simd, vectors, indices, scales, sum))
}

#[inline(always)]
fn combine_lines_with<S: Simd>(
    simd: S,
    vectors: &[Line],
    indices: &[usize],
    scales: &[f64],
    sum: &mut [Line],
) {
    const REGISTERS: usize = 8;
    let (lanes, sum) = (S::f32s::LEN, Line::flat_mut(sum));
    let (stride, mut values) = (sum.len(), Line::flat(vectors));
    let mut pieces = sum.chunks_exact_mut(REGISTERS * lanes);
    for piece in &mut pieces {
        accumulate::<S, REGISTERS>(simd, Strided { values, stride }, indices, scales, piece);
        values = &values[piece.len()..];
    }
    let (rest, values) = (pieces.into_remainder(), Strided { values, stride });
    match rest.len() / lanes {
        0 => {}
        2 => accumulate::<S, 2>(simd, values, indices, scales, rest),
        4 => accumulate::<S, 4>(simd, values, indices, scales, rest),
        _ => accumulate::<S, 6>(simd, values, indices, scales, rest),
    }
}

#[inline(always)]
fn accumulate<S: Simd, const N: usize>(
    simd: S,
    vectors: Strided<f32>,
    indices: &[usize],
    scales: &[f64],
    sum: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let mut totals = [S::f32s::splat(simd, 0.0); N];
    for (&index, &scale) in indices.iter().zip(scales) {
        let (vector, scale) =
            (vectors.vector(index, N * lanes), S::f32s::splat(simd, scale as f32));
        for (total, part) in totals.iter_mut().zip(vector.chunks_exact(lanes)) {
            *total = S::f32s::from_slice(simd, part).mul_add(scale, *total);
        }
    }
    for (total, slots) in totals.into_iter().zip(sum[..N * lanes].chunks_exact_mut(lanes)) {
        (S::f32s::from_slice(simd, slots) + total).store_slice(slots);
    }
}

/// `scaled[i] = (values[i] − centre) · scales[i]`.
pub fn centre_and_scale<T: Precision>(
    scaled: &mut [T],
    values: &[f64],
    centre: f64,
    scales: &[f64],
) {
    vectorize!(_ => for ((slot, value), scale) in scaled.iter_mut().zip(values).zip(scales) {
        *slot = T::nearest((value - centre) * scale);
    })
}
