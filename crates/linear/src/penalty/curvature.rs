//! The shape that every penalty's Hessian takes.

use super::block::Block;

/// A positive definite matrix `diag(diagonal) − Σ u uᵀ`, where each `u` is `normals` on one block.
#[derive(Clone)]
pub(crate) struct Curvature {
    pub diagonal: Vec<f64>,
    pub normals: Vec<f64>,
    pub blocks: Vec<Block>,
}

impl Curvature {
    /// `value` times the identity.
    pub fn uniform(size: usize, value: f64) -> Self {
        Self { diagonal: vec![value; size], normals: vec![0.0; size], blocks: Vec::new() }
    }

    /// `product += self · vector`.
    pub fn add_product(&self, vector: &[f64], product: &mut [f64]) {
        for ((sum, value), diagonal) in product.iter_mut().zip(vector).zip(&self.diagonal) {
            *sum += diagonal * value;
        }
        for block in &self.blocks {
            let along = block.dot(&self.normals, vector);
            block.places().for_each(|place| product[place] -= along * self.normals[place]);
        }
    }

    /// The inverse of this matrix plus `diag(extra)`, by the formula of Sherman and Morrison.
    pub fn inverse_with(&self, extra: impl Iterator<Item = f64>) -> InverseRoot {
        let root = |(own, extra): (&f64, f64)| (own + extra).sqrt().recip();
        let roots: Vec<f64> = self.diagonal.iter().zip(extra).map(root).collect();
        let mut normals: Vec<f64> = self.normals.iter().zip(&roots).map(|(u, r)| u * r).collect();
        for block in &self.blocks {
            let rest = (1.0 - block.dot(&normals, &normals)).max(f64::EPSILON).sqrt();
            let scale = (rest * (1.0 + rest)).sqrt().recip();
            block.places().for_each(|place| normals[place] *= scale);
        }
        InverseRoot { roots, normals, blocks: self.blocks.clone() }
    }
}

/// `S = diag(roots)·(I + Σ u uᵀ)`, such that `S Sᵀ` is the inverse of a [`Curvature`].
pub(crate) struct InverseRoot {
    roots: Vec<f64>,
    normals: Vec<f64>,
    blocks: Vec<Block>,
}

impl InverseRoot {
    /// Multiplies by `Sᵀ`.
    pub fn whiten(&self, vector: &mut [f64]) {
        self.scale(vector);
        self.stretch(vector);
    }

    /// Multiplies by `S`.
    pub fn restore(&self, vector: &mut [f64]) {
        self.stretch(vector);
        self.scale(vector);
    }

    fn scale(&self, vector: &mut [f64]) {
        vector.iter_mut().zip(&self.roots).for_each(|(value, root)| *value *= root);
    }

    fn stretch(&self, vector: &mut [f64]) {
        for block in &self.blocks {
            let along = block.dot(&self.normals, vector);
            block.places().for_each(|place| vector[place] += along * self.normals[place]);
        }
    }
}
