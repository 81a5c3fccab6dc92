//! Nested cross-validation of many methods on one cohort.
