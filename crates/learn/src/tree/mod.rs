//! Random forests and gradient boosting, both on histograms of binned features.

mod bins;
mod boosting;
mod forest;
mod histogram;
mod nodes;
mod samples;
mod shard;

pub(crate) use bins::Bins;
pub use boosting::Boosting;
pub use forest::Forest;
