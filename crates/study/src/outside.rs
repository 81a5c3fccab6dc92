//! Base models from another library, such as scikit-learn, that join the same folds and aggregators.

use std::any::Any;
use std::fmt::Debug;

use regretless_kernels::Matrix;
use regretless_learn::Labels;

use crate::Encoder;

/// A classifier that is fitted elsewhere. It is called from the threads of rayon's current pool.
pub trait OutsideLearner: Debug + Send + Sync {
    /// Its name in the output.
    fn name(&self) -> &str;

    /// Text that changes whenever its settings do, so that a resumed run cannot mix two versions of it.
    fn identity(&self) -> String;

    /// Fits to the unscaled rows that `encoder` made. An error is reported as a failed fit.
    fn fit(
        &self,
        features: &Matrix,
        encoder: &Encoder,
        labels: &Labels,
        seed: u64,
    ) -> Result<Box<dyn OutsideModel>, String>;
}

/// A fitted [`OutsideLearner`]. Its maker can get the concrete type back through [`Any`].
pub trait OutsideModel: Any + Debug + Send + Sync {
    /// The probability of the positive class for each row.
    fn predict(&self, rows: &Matrix) -> Result<Vec<f64>, String>;
}
