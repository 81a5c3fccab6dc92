//! Sharing work on rayon's current pool, in pieces that depend on its size alone, so that no result
//! depends on the threads.

use std::sync::OnceLock;

use rayon::prelude::*;

/// Work of fewer cycles than this is over before another thread would wake.
const WORTH_SHARING: usize = 1 << 18;

/// The fewest items worth handing to another thread, when each takes `cycles`.
pub fn grain(cycles: usize) -> usize {
    WORTH_SHARING.div_ceil(cycles.max(1))
}

/// The same for one of a rapid series of loops, between which the threads stay awake.
pub fn fine_grain(cycles: usize) -> usize {
    grain(8 * cycles)
}

/// Runs a job of about `cycles` on the current pool, which is rayon's global one if the caller
/// belongs to none. A small job stays on the calling thread.
pub fn enter<T: Send>(cycles: usize, job: impl FnOnce() -> T + Send) -> T {
    if cycles >= WORTH_SHARING { rayon::scope(|_| job()) } else { job() }
}

/// A mere copy or conversion must not start the global pool, which would not survive a `fork`.
fn has_colleagues() -> bool {
    rayon::current_thread_index().is_some() && rayon::current_num_threads() > 1
}

/// Calls `fill(start, chunk)` on each chunk of `values`, which takes about `cycles` in all. Only a
/// caller that is in a pool shares the work; see [`enter`].
pub fn for_chunks<T: Send>(
    values: &mut [T],
    chunk: usize,
    cycles: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) {
    let fill = |(index, values)| fill(index * chunk, values);
    if cycles >= WORTH_SHARING && values.len() > chunk && has_colleagues() {
        values.par_chunks_mut(chunk).enumerate().for_each(fill);
    } else {
        values.chunks_mut(chunk).enumerate().for_each(fill);
    }
}

/// `part(index)` for each index below `count`, which takes about `cycles` in all.
pub fn map<T: Default + Send>(
    count: usize,
    cycles: usize,
    part: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let mut parts = Vec::from_iter((0..count).map(|_| T::default()));
    for_chunks(&mut parts, 1, cycles, |index, slot| slot[0] = part(index));
    parts
}

/// As [`OnceLock::get_or_init`], for a `compute` that may use rayon. It runs outside the lock,
/// since a thread that waits in it can take up other work that asks for the same cell.
pub fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}
