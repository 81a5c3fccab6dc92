//! Cancelling work from outside. This is the only way that any job is cancelled.
//!
//! Each thread of a pool is made to [`obey`] a flag, and long loops call [`point`]. Once the flag is
//! raised the work unwinds, through rayon, to the `catch_unwind` of whoever made the pool.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// What stopped work unwinds with, which tells it from a panic.
#[derive(Debug)]
pub struct Stopped;

/// Makes this thread obey `flag` for the rest of its life.
pub fn obey(flag: Arc<AtomicBool>) {
    FLAG.with(|cell| _ = cell.set(flag));
}

/// Unwinds, without running the panic hook, if this thread obeys a flag that has been raised.
pub fn point() {
    if FLAG.with(|cell| cell.get().is_some_and(|flag| flag.load(Relaxed))) {
        std::panic::resume_unwind(Box::new(Stopped));
    }
}
