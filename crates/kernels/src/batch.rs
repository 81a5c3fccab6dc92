//! Products of one vector with many, four at a time so that the one is read a quarter as often.

use crate::dense::Dense;
use crate::math::exp_f64;
use crate::simd::*;
use crate::vector::{Real, axpy, dot};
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

/// `products[i] = vector(i) · other`.
pub fn dots<'a, T: Precision + 'a>(
    vector: impl Fn(usize) -> &'a [T],
    other: &[T],
    products: &mut [f64],
) {
    let (batches, rest) = products.as_chunks_mut::<BATCH>();
    for (index, batch) in batches.iter_mut().enumerate() {
        let vectors = std::array::from_fn(|k| vector(index * BATCH + k));
        *batch = dot_batch(vectors, other).map(Into::into);
    }
    for (k, product) in rest.iter_mut().enumerate() {
        *product = dot(vector(batches.len() * BATCH + k), other).into();
    }
}

/// `sum += Σ scale · vector` over the `(scale, vector)` terms.
pub fn combine<'a, T: Precision + 'a>(sum: &mut [T], terms: impl Iterator<Item = (f64, &'a [T])>) {
    let (mut batch, mut filled) = ([(T::default(), &[][..]); BATCH], 0);
    for (scale, vector) in terms.filter(|term| term.0 != 0.0) {
        batch[filled] = (T::nearest(scale), vector);
        filled = (filled + 1) % BATCH;
        if filled == 0 {
            add_batch(sum, batch);
        }
    }
    for &(scale, vector) in &batch[..filled] {
        axpy(sum, scale, vector);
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

/// The first and second derivatives of the log loss at each score, for labels of 0 and 1.
pub fn log_loss_derivatives(scores: &[f64], labels: &[f64], slopes: &mut [f64], bends: &mut [f64]) {
    vectorize!(simd => log_loss_derivatives_with(simd, scores, labels, slopes, bends))
}

#[inline(always)]
fn log_loss_derivatives_with<S: Simd>(
    simd: S,
    scores: &[f64],
    labels: &[f64],
    slopes: &mut [f64],
    bends: &mut [f64],
) {
    let lanes = S::f64s::LEN;
    let whole = scores.len() / lanes * lanes;
    for start in (0..whole).step_by(lanes) {
        let part = start..start + lanes;
        let (slope, bend) = log_loss_register(simd, &scores[part.clone()], &labels[part.clone()]);
        slope.store_slice(&mut slopes[part.clone()]);
        bend.store_slice(&mut bends[part]);
    }
    let (mut padded, rest) = ([[0.0; 8]; 2], scores.len() - whole);
    padded[0][..rest].copy_from_slice(&scores[whole..]);
    padded[1][..rest].copy_from_slice(&labels[whole..]);
    let (slope, bend) = log_loss_register(simd, &padded[0][..lanes], &padded[1][..lanes]);
    slopes[whole..].copy_from_slice(&slope.as_slice()[..rest]);
    bends[whole..].copy_from_slice(&bend.as_slice()[..rest]);
}

#[inline(always)]
fn log_loss_register<S: Simd>(simd: S, scores: &[f64], labels: &[f64]) -> (S::f64s, S::f64s) {
    let one = S::f64s::splat(simd, 1.0);
    let away = S::f64s::from_slice(simd, labels).mul_add(-2.0, one);
    let wrongness = S::f64s::from_slice(simd, scores) * away;
    // The cap keeps products of these results clear of the slow subnormal numbers.
    let tail = exp_f64(simd, -wrongness.abs().min(200.0));
    let larger = one / (tail + 1.0);
    let smaller = tail * larger;
    (wrongness.simd_ge(0.0).select(larger, smaller) * away, smaller * larger)
}

fn dot_batch<T: Real>(vectors: [&[T]; BATCH], other: &[T]) -> [T; BATCH] {
    vectorize!(simd => dot_batch_with(simd, vectors, other))
}

#[inline(always)]
fn dot_batch_with<S: Simd, T: Real>(simd: S, vectors: [&[T]; BATCH], other: &[T]) -> [T; BATCH] {
    let (lanes, length) = (T::Vector::<S>::LEN, other.len());
    let [a, b, c, d] = vectors;
    let vectors = [&a[..length], &b[..length], &c[..length], &d[..length]];
    let mut sums = [T::Vector::<S>::splat(simd, T::default()); BATCH];
    let mut start = 0;
    while start + lanes <= length {
        let shared = T::Vector::<S>::from_slice(simd, &other[start..start + lanes]);
        for (sum, vector) in sums.iter_mut().zip(vectors) {
            let part = T::Vector::<S>::from_slice(simd, &vector[start..start + lanes]);
            *sum = part.mul_add(shared, *sum);
        }
        start += lanes;
    }
    let mut totals = [T::default(); BATCH];
    for ((total, sum), vector) in totals.iter_mut().zip(sums).zip(vectors) {
        *total = sum.reduce_sum();
        for (&value, &shared) in vector[start..].iter().zip(&other[start..]) {
            *total += value * shared;
        }
    }
    totals
}

fn add_batch<T: Real>(sum: &mut [T], terms: [(T, &[T]); BATCH]) {
    vectorize!(simd => add_batch_with(simd, sum, terms))
}

#[inline(always)]
fn add_batch_with<S: Simd, T: Real>(simd: S, sum: &mut [T], mut terms: [(T, &[T]); BATCH]) {
    let (lanes, length) = (T::Vector::<S>::LEN, sum.len());
    for term in &mut terms {
        term.1 = &term.1[..length];
    }
    let mut start = 0;
    while start + lanes <= length {
        let mut total = T::Vector::<S>::from_slice(simd, &sum[start..start + lanes]);
        for (scale, vector) in terms {
            let part = T::Vector::<S>::from_slice(simd, &vector[start..start + lanes]);
            total = part.mul_add(T::Vector::<S>::splat(simd, scale), total);
        }
        total.store_slice(&mut sum[start..start + lanes]);
        start += lanes;
    }
    for (index, total) in sum.iter_mut().enumerate().skip(start) {
        for (scale, vector) in terms {
            *total += scale * vector[index];
        }
    }
}
