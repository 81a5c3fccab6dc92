//! What the decision knows of regretless's own methods.

use crate::{Family, Method};

/// The method that is picked unless a rival is ahead of it beyond noise.
pub const BLEND: &str = "MinimaxBlend";

/// How hard a method is to explain and to check, from the simplest up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Complexity {
    /// A weighted sum of the features.
    Equation,
    /// A sum of one curve for each feature.
    Additive,
    /// Any other single model.
    Single,
    /// An average of several models.
    Average,
    /// An ensemble that is itself fitted.
    Fitted,
}

impl Complexity {
    /// `None` for a method that is known by neither its name nor its family.
    pub fn of(method: &Method) -> Option<Self> {
        Some(match (method.name.split(':').next()?, method.family) {
            ("LogReg" | "ElasticNet_LR" | "Linear" | "Sparse" | "MEM", _) => Self::Equation,
            ("Additive" | "NaiveBayes", _) => Self::Additive,
            (BLEND, _) | (_, Some(Family::SelectionBased | Family::Learned)) => Self::Fitted,
            ("TrimmedMean", _) | (_, Some(Family::Simple)) => Self::Average,
            (_, family) => family.map(|_| Self::Single)?,
        })
    }
}
