//! Upper quantiles of Student's t.

use std::sync::OnceLock;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::noise::{KNOWN, Noise};

/// The quantiles of one tail probability, each computed when first needed.
pub struct Quantiles {
    tail: f64,
    by_freedom: Vec<OnceLock<f64>>,
    normal: f64,
}

impl Quantiles {
    pub fn new(tail: f64, noise: &Noise) -> Self {
        let most =
            noise.cells.iter().map(|cell| cell.freedom).filter(|&freedom| freedom != KNOWN).max();
        // An unpaired difference can have the degrees of freedom of both its cells.
        let by_freedom = vec![OnceLock::new(); 2 * most.unwrap_or(0) as usize + 1];
        Self { tail, by_freedom, normal: -Normal::standard().inverse_cdf(tail) }
    }

    pub fn at(&self, freedom: u32) -> f64 {
        if freedom == KNOWN {
            return self.normal;
        }
        let freedom = (freedom as usize).min(self.by_freedom.len() - 1);
        *self.by_freedom[freedom].get_or_init(|| self.student(freedom as f64))
    }

    /// Bisection on the survival function, which keeps its precision in the far tail.
    fn student(&self, freedom: f64) -> f64 {
        let student =
            StudentsT::new(0.0, 1.0, freedom).expect("a cell has at least one degree of freedom");
        // No t has a heavier tail than one degree of freedom gives, nor a lighter one than the normal.
        let (mut low, mut high) = (self.normal.max(1e-9), self.tail.recip());
        while high > low * (1.0 + 1e-13) {
            let middle = (low * high).sqrt();
            *(if student.sf(middle) > self.tail { &mut low } else { &mut high }) = middle;
        }
        low
    }
}
