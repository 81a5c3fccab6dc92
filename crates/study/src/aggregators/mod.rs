//! Ways to combine the base models' predictions.

mod blend;
mod catalogue;
mod combiner;
mod members;
mod programme;
mod training;

pub use blend::Blend;
pub(crate) use blend::BlendTarget;
pub use catalogue::{AGGREGATORS, Aggregator};
pub use combiner::{Combiner, Rule};
pub(crate) use members::checked;
pub use members::{Attempt, Members, OutOfFold};
pub use training::Trainer;
