//! The coefficients under one norm.

/// Evenly spaced coefficients that share one norm.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub start: usize,
    pub len: usize,
    pub stride: usize,
    /// `ε`: the price of the block's norm, and the limit on the dual norm of its drift.
    pub radius: f64,
}

impl Block {
    #[inline]
    pub fn places(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len).map(move |step| self.start + step * self.stride)
    }

    #[inline]
    pub fn of(self, values: &[f64]) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.places().map(|place| values[place])
    }

    #[inline]
    pub fn dot(self, left: &[f64], right: &[f64]) -> f64 {
        self.places().map(|place| left[place] * right[place]).sum()
    }

    #[inline]
    pub fn is_zero(self, values: &[f64]) -> bool {
        self.of(values).all(|value| value == 0.0)
    }
}
