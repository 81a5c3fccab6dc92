//! The one parallel loop.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Applies `work` to each item on rayon's current pool, and gives the results in the items' order.
///
/// Items differ greatly in cost, so any one can be taken by another thread. Collecting the results
/// into a `Result` afterwards gives the same first error at any thread count.
pub(crate) fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> impl Iterator<Item = T> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1)
}

/// Not generic, so that rayon's machinery is compiled once and not at each of many call sites.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
