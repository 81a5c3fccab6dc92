//! The base classifiers.
