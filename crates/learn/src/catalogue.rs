//! The list of learners. A new one is a file that implements [`Fit`], a line in `learners!`, and a
//! name in [`presets`].

use regretless_kernels::Seed;
use serde::{Deserialize, Serialize};

use crate::archive::{Reader, Stored, Writer};
use crate::learner::{Fit, Predict};
use crate::{Features, FitError, Labels, LoadError, Query, SettingError};

/// The nine default base models, in the order that breaks ties between them.
pub const BASE_NAMES: [&str; 9] = [
    "LogReg",
    "ElasticNet_LR",
    "SVM_RBF",
    "RF_100",
    "GBM_50",
    "KNN_5",
    "KNN_10",
    "MLP_small",
    "NaiveBayes",
];

pub(crate) fn presets() -> Vec<(&'static str, Learner)> {
    let base = [
        Learner::Logistic(crate::Logistic { c: 1.0, l1_ratio: 0.0 }),
        Learner::Logistic(crate::Logistic { c: 1.0, l1_ratio: 0.5 }),
        Learner::Svm(Default::default()),
        Learner::Forest(Default::default()),
        Learner::Boosting(Default::default()),
        Learner::Knn(crate::Knn { neighbours: 5 }),
        Learner::Knn(crate::Knn { neighbours: 10 }),
        Learner::Mlp(Default::default()),
        Learner::NaiveBayes(Default::default()),
    ];
    let optional = [("MEM", Learner::Mem(Default::default()))];
    BASE_NAMES.into_iter().zip(base).chain(optional).collect()
}

macro_rules! learners {
    ($($kind:ident),* $(,)?) => {
        /// A kind of classifier with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", content = "settings")]
        pub enum Learner {
            $(#[doc = concat!("See [`", stringify!($kind), "`](crate::", stringify!($kind), ").")]
            $kind(crate::$kind),)*
        }

        #[derive(Clone, Debug)]
        pub(crate) enum Fitted {
            $($kind(<crate::$kind as Fit>::Fitted),)*
        }

        impl Learner {
            /// Refuses settings that are out of range.
            pub fn check(&self) -> Result<(), SettingError> {
                match self { $(Self::$kind(learner) => learner.check(),)* }
            }

            /// Whether a model of this learner keeps training rows, and so people's data.
            pub fn holds_rows(&self) -> bool {
                match self { $(Self::$kind(_) => <crate::$kind as Fit>::HOLDS_ROWS,)* }
            }

            pub(crate) fn prepare(&self, features: &Features) {
                match self { $(Self::$kind(learner) => learner.prepare(features),)* }
            }

            pub(crate) fn fit_checked(
                &self,
                features: &Features,
                labels: &Labels,
                seed: Seed,
            ) -> Result<Fitted, FitError> {
                match self {
                    $(Self::$kind(learner) => learner.fit(features, labels, seed).map(Fitted::$kind),)*
                }
            }
        }

        impl Fitted {
            pub(crate) fn holds_rows(&self) -> bool {
                match self { $(Self::$kind(_) => <crate::$kind as Fit>::HOLDS_ROWS,)* }
            }

            pub(crate) fn predict(&self, query: &Query) -> Vec<f64> {
                match self { $(Self::$kind(model) => model.predict(query),)* }
            }

            /// Stores the arrays, and returns the kind that [`load`](Self::load) needs.
            pub(crate) fn save(&self, writer: &mut Writer) -> &'static str {
                match self { $(Self::$kind(model) => { model.save(writer); stringify!($kind) })* }
            }

            pub(crate) fn load(kind: &str, reader: &mut Reader) -> Result<Self, LoadError> {
                match kind {
                    $(stringify!($kind) => Stored::load(reader).map(Self::$kind),)*
                    _ => Err(reader.error(kind, "belongs to a learner that this version lacks")),
                }
            }
        }
    };
}

// Model files store these names.
learners!(Logistic, Svm, Forest, Boosting, Knn, Mlp, NaiveBayes, Mem);
