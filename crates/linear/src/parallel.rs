//! Work split in pieces that depend on its size alone, so that no result depends on the threads.

use std::ops::Range;

use rayon::prelude::*;
use regretless_kernels::Matrix;
use regretless_kernels::vector::axpy;

/// Passes over fewer values than this are over before another thread would wake.
const WORTH_SHARING: usize = 1 << 18;

fn is_worth_sharing(work: usize) -> bool {
    work >= WORTH_SHARING && rayon::current_num_threads() > 1
}

/// Calls `fill(start, chunk)` on each chunk of `values`. `work` counts the values read in all.
pub(crate) fn for_chunks<T: Send>(
    values: &mut [T],
    chunk: usize,
    work: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) {
    let fill = |(index, values)| fill(index * chunk, values);
    if is_worth_sharing(work) {
        values.par_chunks_mut(chunk).enumerate().for_each(fill);
    } else {
        values.chunks_mut(chunk).enumerate().for_each(fill);
    }
}

/// Adds up `part(range)`, a `side × side` matrix, over ranges that cover `0..count`.
pub(crate) fn sum_matrices(
    count: usize,
    side: usize,
    part: impl Fn(Range<usize>) -> Matrix + Sync,
) -> Matrix {
    const LEAST_SHARE: usize = 1024;
    const MOST_ENTRIES: usize = 1 << 24;
    let shares = (count / LEAST_SHARE).min(MOST_ENTRIES / (side * side)).clamp(1, 32);
    let mut parts = vec![Matrix::default(); shares];
    for_chunks(&mut parts, 1, count * side, |share, slot| {
        slot[0] = part(count * share / shares..count * (share + 1) / shares);
    });
    let add = |mut sum: Matrix, part: Matrix| {
        axpy(sum.as_mut_slice(), 1.0, part.as_slice());
        sum
    };
    parts.into_iter().reduce(add).unwrap_or_default()
}
