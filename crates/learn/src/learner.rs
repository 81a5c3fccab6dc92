//! What every learner and every fitted model can do.

use regretless_kernels::{Seed, parallel};

use crate::archive::Stored;
use crate::catalogue::{Fitted, presets};
use crate::{Features, FitError, Labels, Learner, Query, SettingError};

/// The settings of one kind of classifier.
pub(crate) trait Fit {
    type Fitted: Predict + Stored;
    const HOLDS_ROWS: bool = false;

    fn check(&self) -> Result<(), SettingError>;

    /// Fills the caches of `features` that fitting will read.
    fn prepare(&self, features: &Features);

    /// Given checked settings, finite features and both classes.
    fn fit(
        &self,
        features: &Features,
        labels: &Labels,
        seed: Seed,
    ) -> Result<Self::Fitted, FitError>;
}

pub(crate) trait Predict {
    fn predict(&self, query: &Query) -> Vec<f64>;
}

impl Learner {
    /// The learner with a name such as `RF_100`.
    pub fn named(name: &str) -> Option<Self> {
        presets().into_iter().find(|preset| preset.0 == name).map(|preset| preset.1)
    }

    /// Every name that [`named`](Self::named) knows.
    pub fn names() -> Vec<&'static str> {
        presets().into_iter().map(|preset| preset.0).collect()
    }

    /// Fits a model. A large fit uses rayon's current pool; the model is the same at any size of pool.
    pub fn fit(&self, features: &Features, labels: &Labels, seed: Seed) -> Result<Model, FitError> {
        self.check()?;
        let fitted = parallel::enter(features.rows() * features.cols(), || {
            features.check()?;
            labels.check(features.rows())?;
            self.fit_checked(features, labels, seed)
        })?;
        Ok(Model { features: features.cols(), fitted })
    }
}

/// A fitted classifier.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) features: usize,
    pub(crate) fitted: Fitted,
}

impl Model {
    /// The probability of the positive class for each row, whatever other rows stand beside it.
    ///
    /// # Panics
    /// If the rows do not have [`features`](Self::features) columns.
    pub fn predict(&self, query: &Query) -> Vec<f64> {
        assert_eq!(query.raw().cols(), self.features, "a model needs the columns it was fitted to");
        self.fitted.predict(query)
    }

    /// The number of columns that the model reads.
    pub fn features(&self) -> usize {
        self.features
    }

    /// The passes over the rows that a network took; `None` for other learners, and after loading.
    pub fn epochs(&self) -> Option<usize> {
        if let Fitted::Mlp(model) = &self.fitted { model.epochs } else { None }
    }

    /// Whether the model keeps training rows, and so people's data.
    pub fn holds_rows(&self) -> bool {
        self.fitted.holds_rows()
    }
}
