//! Ways to combine the base models' predictions.

mod blend;
mod borrowing;
mod catalogue;
mod combiner;
mod members;
mod programme;
mod training;

pub use blend::Blend;
pub(crate) use blend::BlendTarget;
pub use borrowing::Borrowed;
pub use catalogue::{AGGREGATORS, Aggregator};
pub use combiner::{Blended, Combiner, Rule};
pub use members::{Attempt, Members, OutOfFold};
pub(crate) use members::{Peers, checked};
pub use training::Trainer;
