//! The experiments of Farnia and Tse, "A Minimax Approach to Supervised Learning" (2016): the maximum
//! entropy machine against five other classifiers. The example `minimax` runs them.

mod data;
mod dcc;
mod encode;
mod method;
mod mpm;
mod protocol;
mod tan;

pub use data::{DataSet, Source, UCI, synthetic};
pub use dcc::Dcc;
pub use encode::{Discrete, Feature};
pub use method::{Method, Split};
pub use mpm::{Moments, Mpm};
pub use protocol::{Outcome, TEST_FRACTION, run, run_synthetic};
pub use tan::Tan;

fn positive_share(labels: &[bool]) -> f64 {
    labels.iter().filter(|&&label| label).count() as f64 / labels.len() as f64
}
