//! From scores to the method with the least worst-case regret, with bounds.
