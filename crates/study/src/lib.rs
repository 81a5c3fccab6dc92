//! Nested cross-validation of many methods on one cohort.

mod evaluation;
mod note;
mod settings;

pub use evaluation::{
    Decomposition, Estimate, Evaluation, Failure, FeatureStrength, Input, MethodCurves, RegretParts, TaskReport,
};
pub use note::Note;
pub use settings::{ClassWeight, Settings};
