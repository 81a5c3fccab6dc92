//! Reading, writing and summing slices. The `_with` forms are for use inside a larger [`vectorize!`].

use crate::simd::*;
use crate::vectorize;

/// `f32` or `f64`.
pub trait Real: fearless_simd::SimdFloatElement {
    /// As many values as fit a register.
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;
}

impl Real for f32 {
    type Vector<S: Simd> = S::f32s;
}

impl Real for f64 {
    type Vector<S: Simd> = S::f64s;
}

/// The first register's worth of `values`, with zeros past their end.
#[inline(always)]
pub fn load_padded<S: Simd, T: Real>(simd: S, values: &[T]) -> T::Vector<S> {
    let lanes = T::Vector::<S>::LEN;
    if values.len() >= lanes {
        return T::Vector::<S>::from_slice(simd, &values[..lanes]);
    }
    let mut padded = T::Vector::<S>::splat(simd, T::default());
    padded.as_mut_slice()[..values.len()].copy_from_slice(values);
    padded
}

/// Writes as many lanes as `slots` has room for.
#[inline(always)]
pub fn store_clipped<S: Simd, T: Real>(_: S, values: T::Vector<S>, slots: &mut [T]) {
    match slots.get_mut(..T::Vector::<S>::LEN) {
        Some(slots) => values.store_slice(slots),
        None => {
            let spilled = values;
            slots.copy_from_slice(&spilled.as_slice()[..slots.len()]);
        }
    }
}

/// Asks for some values to be brought into the cache, without waiting for them.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for line in values.chunks(64 / size_of::<T>()) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// `Σ a[i] b[i]`.
pub fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    vectorize!(simd => dot_with(simd, a, b))
}

/// `Σ a[i] b[i]`.
#[inline(always)]
pub fn dot_with<S: Simd, T: Real>(simd: S, a: &[T], b: &[T]) -> T {
    sum_pairs::<S, T, false>(simd, a, b)
}

/// `Σ (a[i] − b[i])²`.
#[inline(always)]
pub fn squared_distance_with<S: Simd, T: Real>(simd: S, a: &[T], b: &[T]) -> T {
    sum_pairs::<S, T, true>(simd, a, b)
}

/// `y += scale · x`.
pub fn axpy<T: Real>(y: &mut [T], scale: T, x: &[T]) {
    vectorize!(simd => axpy_with(simd, y, scale, x))
}

/// `y += scale · x`.
#[inline(always)]
pub fn axpy_with<S: Simd, T: Real>(simd: S, y: &mut [T], scale: T, x: &[T]) {
    assert_eq!(y.len(), x.len());
    let lanes = T::Vector::<S>::LEN;
    let scales = T::Vector::<S>::splat(simd, scale);
    let (mut ys, mut xs) = (y.chunks_exact_mut(lanes), x.chunks_exact(lanes));
    for (y, x) in ys.by_ref().zip(xs.by_ref()) {
        let x = T::Vector::<S>::from_slice(simd, x);
        x.mul_add(scales, T::Vector::<S>::from_slice(simd, y)).store_slice(y);
    }
    for (y, &x) in ys.into_remainder().iter_mut().zip(xs.remainder()) {
        *y += scale * x;
    }
}

#[inline(always)]
fn sum_pairs<S: Simd, T: Real, const DISTANCE: bool>(simd: S, a: &[T], b: &[T]) -> T {
    // Independent sums hide the latency of a multiply-add.
    const SUMS: usize = 4;
    assert_eq!(a.len(), b.len());
    let lanes = T::Vector::<S>::LEN;
    let mut sums = [T::Vector::<S>::splat(simd, T::default()); SUMS];
    let (a, b) = (a.chunks_exact(SUMS * lanes), b.chunks_exact(SUMS * lanes));
    let (a_rest, b_rest) = (a.remainder().chunks_exact(lanes), b.remainder().chunks_exact(lanes));
    let tail = a_rest.remainder().iter().zip(b_rest.remainder());
    for (a, b) in a.zip(b) {
        for (k, sum) in sums.iter_mut().enumerate() {
            let part = k * lanes..(k + 1) * lanes;
            *sum = add_pair::<S, T, DISTANCE>(simd, *sum, &a[part.clone()], &b[part]);
        }
    }
    for (a, b) in a_rest.zip(b_rest) {
        sums[0] = add_pair::<S, T, DISTANCE>(simd, sums[0], a, b);
    }
    let mut total = ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum();
    for (&a, &b) in tail {
        total += if DISTANCE { (a - b) * (a - b) } else { a * b };
    }
    total
}

#[inline(always)]
fn add_pair<S: Simd, T: Real, const DISTANCE: bool>(
    simd: S,
    sum: T::Vector<S>,
    a: &[T],
    b: &[T],
) -> T::Vector<S> {
    let (a, b) = (T::Vector::<S>::from_slice(simd, a), T::Vector::<S>::from_slice(simd, b));
    if DISTANCE { (a - b).mul_add(a - b, sum) } else { a.mul_add(b, sum) }
}
