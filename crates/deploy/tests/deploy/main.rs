//! Fitting, the model file, predicting and validating. Each topic is a module.

mod fitting;
mod intervals;
mod predicting;
mod screening;
mod storage;
mod validating;
mod ward;
