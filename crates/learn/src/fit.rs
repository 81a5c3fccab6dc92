//! What every learner and every fitted model can do.

use regretless_data::folds::Folds;
use regretless_data::{Kind, Outcome};
use regretless_kernels::Seed;

use crate::error::{FitError, SettingError};
use crate::features::Features;
use crate::labels::Labels;
use crate::query::Query;

/// A set of methods that `--methods` can name at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    /// The published protocol: yes-or-no learners with fixed settings.
    Classic,
    /// Learners that tune themselves, for any kind of outcome.
    Modern,
}

/// What a fit is given besides its features and its outcome.
#[derive(Clone, Copy, Debug, Default)]
pub struct FitContext<'a> {
    /// The root of its random choices.
    pub seed: Seed,
    /// The weight of a row of each class, the negative one first. By default every row weighs 1.
    pub class_weights: Option<&'a [f64]>,
    /// Rows with one number, which is below the number of rows, stay together in folds and bags.
    pub groups: Option<&'a [u32]>,
    /// The folds on which a learner tunes itself. By default it draws five.
    pub folds: Option<&'a Folds>,
}

impl FitContext<'_> {
    pub(crate) fn row_weights(&self, outcome: &Outcome) -> Vec<f32> {
        let Some(weights) = self.class_weights else { return vec![1.0; outcome.rows()] };
        let weights =
            Vec::from_iter(outcome.numbers().iter().map(|&class| weights[class as usize]));
        // Penalties are meant for a mean weight of 1.
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.into_iter().map(|weight| (weight / mean) as f32).collect()
    }
}

/// The result of a fit.
#[derive(Clone, Debug)]
pub struct Trained<M> {
    /// The model.
    pub model: M,
    /// From a learner that tunes itself: the training rows' predictions, by fits that did not see them.
    pub out_of_fold: Option<Vec<f64>>,
}

/// The settings of one kind of learner.
pub(crate) trait Fit: Sized {
    type Fitted;
    const MENU: Option<Menu> = Some(Menu::Modern);

    /// Its names in `--methods`.
    fn presets() -> Vec<(&'static str, Self)>;

    /// What it is for this kind of outcome, as a noun phrase.
    fn describe(&self, kind: Kind) -> String;

    fn check(&self) -> Result<(), SettingError>;

    /// Fills the caches of `features` that fitting will read.
    fn prepare(&self, features: &Features);

    /// Given checked settings and data.
    fn fit(
        &self,
        x: &Features,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Trained<Self::Fitted>, FitError>;
}

/// As [`Fit`], for a learner of yes-or-no outcomes that reads the dense view.
pub(crate) trait Classifier: Sized {
    type Fitted;
    const MENU: Option<Menu> = Some(Menu::Classic);
    const DESCRIPTION: &str;

    fn presets() -> Vec<(&'static str, Self)>;
    fn check(&self) -> Result<(), SettingError>;
    fn prepare(&self, features: &Features);
    fn fit(
        &self,
        features: &Features,
        labels: &Labels,
        seed: Seed,
    ) -> Result<Self::Fitted, FitError>;
}

impl<C: Classifier> Fit for C {
    type Fitted = C::Fitted;
    const MENU: Option<Menu> = C::MENU;

    fn presets() -> Vec<(&'static str, Self)> {
        C::presets()
    }

    fn describe(&self, _: Kind) -> String {
        C::DESCRIPTION.into()
    }

    fn check(&self) -> Result<(), SettingError> {
        Classifier::check(self)
    }

    fn prepare(&self, features: &Features) {
        Classifier::prepare(self, features);
    }

    fn fit(
        &self,
        x: &Features,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Trained<C::Fitted>, FitError> {
        let y =
            y.binary().ok_or_else(|| FitError::Data("it learns only yes-or-no outcomes".into()))?;
        let weights = context.class_weights.map_or([1.0; 2], |weights| [weights[0], weights[1]]);
        let labels = Labels { y, weights, groups: context.groups };
        Ok(Trained { model: Classifier::fit(self, x, &labels, context.seed)?, out_of_fold: None })
    }
}

pub(crate) trait Predict {
    /// The outputs of row after row.
    fn predict(&self, query: &Query) -> Vec<f64>;
}
