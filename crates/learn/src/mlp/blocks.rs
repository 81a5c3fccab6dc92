//! Training rows, laid out so that a batch stays in the cache during both passes.

use regretless_kernels::Matrix;
use regretless_kernels::panels::{HEIGHT, Line, WIDTH};

/// The features in a block: few enough that their weights stay in the first-level cache.
pub(super) const BLOCK: usize = 128;
const CACHE_LINE: usize = 16;

/// Some consecutive features of every row, padded with zeros to a multiple of [`HEIGHT`].
pub(super) struct Block {
    pub first_feature: usize,
    pub features: usize,
    /// The distance between rows. An odd number of cache lines spreads a column over all cache sets.
    pub stride: usize,
    lines: Vec<Line>,
}

impl Block {
    pub fn split(x: &Matrix<f32>) -> Vec<Self> {
        let block = |first_feature: usize| {
            let features = BLOCK.min(x.cols() - first_feature);
            let stride = (features.next_multiple_of(HEIGHT).div_ceil(CACHE_LINE) | 1) * CACHE_LINE;
            let mut lines = vec![Line::default(); (x.rows() * stride).div_ceil(WIDTH)];
            for (copy, row) in Line::flat_mut(&mut lines).chunks_mut(stride).zip(x.iter_rows()) {
                copy[..features].copy_from_slice(&row[first_feature..][..features]);
            }
            Self { first_feature, features, stride, lines }
        };
        (0..x.cols()).step_by(BLOCK).map(block).collect()
    }

    /// One row's values, and all that follow them.
    #[inline(always)]
    pub fn onward(&self, row: u32) -> &[f32] {
        &self.values()[row as usize * self.stride..]
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        Line::flat(&self.lines)
    }
}
