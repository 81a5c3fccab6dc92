//! The list of learners. A new one is a file that implements [`Fit`], and its name in `learners!`.

use regretless_data::{Kind, Outcome};
use regretless_kernels::{Seed, parallel};
use serde::{Deserialize, Serialize};

use crate::basis::{Additive, Kernel, Linear};
use crate::bayes::NaiveBayes;
use crate::checks;
use crate::error::{FitError, SettingError};
use crate::features::Features;
use crate::fit::{Fit, FitContext, Menu, Trained};
use crate::knn::Knn;
use crate::labels::Labels;
use crate::logistic::Logistic;
use crate::mem::Mem;
use crate::mlp::Mlp;
use crate::model::{Model, Shape};
use crate::svm::Svm;
use crate::tree::{ExtraTrees, GradientBoosting, NewtonBoosting, RandomForest};

macro_rules! learners {
    ($($kind:ident),* $(,)?) => {
        /// A kind of learner with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", content = "settings")]
        pub enum Learner {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind),)*
        }

        impl Learner {
            /// Every named learner, in the order that breaks ties between them.
            pub fn presets() -> Vec<(&'static str, Self)> {
                let mut all = Vec::new();
                $(all.extend(<$kind as Fit>::presets().into_iter().map(|(name, own)| (name, Self::$kind(own))));)*
                all
            }

            /// The menu that it is on, if any.
            pub fn menu(&self) -> Option<Menu> {
                match self { $(Self::$kind(_) => <$kind as Fit>::MENU,)* }
            }

            /// What it is for this kind of outcome, as a noun phrase.
            pub fn describe(&self, kind: Kind) -> String {
                match self { $(Self::$kind(learner) => learner.describe(kind),)* }
            }

            /// Refuses settings that are out of range.
            pub fn check(&self) -> Result<(), SettingError> {
                match self { $(Self::$kind(learner) => learner.check(),)* }
            }

            fn prepare_checked(&self, features: &Features) {
                match self { $(Self::$kind(learner) => learner.prepare(features),)* }
            }

            fn fit_checked(&self, x: &Features, y: &Outcome, context: &FitContext) -> Result<Trained<Shape>, FitError> {
                match self {
                    $(Self::$kind(learner) => {
                        let Trained { model, out_of_fold } = learner.fit(x, y, context)?;
                        Ok(Trained { model: model.into(), out_of_fold })
                    })*
                }
            }
        }
    };
}

learners! {
    Logistic,
    Svm,
    RandomForest,
    GradientBoosting,
    Knn,
    Mlp,
    NaiveBayes,
    Mem,
    Linear,
    Additive,
    Kernel,
    ExtraTrees,
    NewtonBoosting,
}

impl Learner {
    /// The learner with a name such as `RF_100`.
    pub fn named(name: &str) -> Option<Self> {
        Self::presets().into_iter().find(|preset| preset.0 == name).map(|preset| preset.1)
    }

    /// Every name that [`named`](Self::named) knows.
    pub fn names() -> Vec<&'static str> {
        Self::presets().into_iter().map(|preset| preset.0).collect()
    }

    /// Whether it takes gaps and any kind of outcome, tunes itself, and gives out-of-fold predictions.
    pub fn is_modern(&self) -> bool {
        self.menu() == Some(Menu::Modern)
    }

    /// Computes the views that it reads. Fits that run side by side without this may each repeat the work.
    pub fn prepare(&self, features: &Features) {
        if checks::features(features, self.is_modern()).is_ok() {
            self.prepare_checked(features);
        }
    }

    /// Fits a model. A large fit uses rayon's current pool; the model is the same at any size of pool.
    pub fn train(
        &self,
        x: &Features,
        y: &Outcome,
        context: &FitContext,
    ) -> Result<Trained<Model>, FitError> {
        self.check()?;
        let Trained { model, out_of_fold } =
            parallel::enter(x.frame().values.as_slice().len(), || {
                checks::features(x, self.is_modern())?;
                checks::outcome(y, x.rows(), context)?;
                self.fit_checked(x, y, context)
            })?;
        Ok(Trained { model: Model::new(model, &x.frame().schema), out_of_fold })
    }

    /// As [`train`](Self::train), for a yes-or-no outcome.
    pub fn fit(&self, features: &Features, labels: &Labels, seed: Seed) -> Result<Model, FitError> {
        let context = FitContext {
            seed,
            class_weights: Some(&labels.weights),
            groups: labels.groups,
            folds: None,
        };
        Ok(self.train(features, &Outcome::Binary(labels.y.to_vec()), &context)?.model)
    }
}
