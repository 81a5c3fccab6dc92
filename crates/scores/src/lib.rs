//! Tables of benchmark results, in any usual layout, read as scores.
