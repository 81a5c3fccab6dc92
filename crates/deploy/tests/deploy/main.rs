//! Fitting, the model file, predicting and validating. Each topic is a module.

mod fitting;
mod predicting;
mod storage;
mod validating;
mod ward;
