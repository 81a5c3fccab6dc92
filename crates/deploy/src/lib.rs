//! Fitted models: saving, loading, predicting and validating.
