//! Abandoning a fit from outside, for hosts that outlive Ctrl-C.
//!
//! A host makes each thread of its pool [`obey`] a flag, and long loops call [`point`]. Once the flag
//! is raised the work unwinds, through rayon, to the host's `catch_unwind`.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Makes this thread obey `flag` for the rest of its life.
pub fn obey(flag: Arc<AtomicBool>) {
    FLAG.with(|cell| _ = cell.set(flag));
}

/// Unwinds, without running the panic hook, if this thread obeys a flag that has been raised.
pub fn point() {
    if FLAG.with(|cell| cell.get().is_some_and(|flag| flag.load(Relaxed))) {
        std::panic::resume_unwind(Box::new("the work was stopped"));
    }
}
