//! Scores and curves of predicted probabilities, and their resampling.
