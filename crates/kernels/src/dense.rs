//! Matrix products and Cholesky's factorisation, on faer and on the calling thread.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::{factor, solve};
use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, Par};
pub use faer::{MatMut, MatRef};

/// Dense algebra in one precision. The routines are methods so that faer is compiled once, here.
pub trait Dense: Sized {
    /// `product = left · right`.
    fn multiply(product: MatMut<Self>, left: MatRef<Self>, right: MatRef<Self>);

    /// The lower triangle of `left · right`, for a product known to be symmetric.
    fn multiply_lower(product: MatMut<Self>, left: MatRef<Self>, right: MatRef<Self>);

    /// Replaces the lower triangle of a symmetric matrix by its Cholesky factor, which is fastest
    /// on a column-major view. Returns false if the matrix is not positive definite.
    #[must_use]
    fn cholesky(matrix: MatMut<Self>) -> bool;

    /// Solves `L Lᵀ x = right_side` in place, with `L` from [`cholesky`](Self::cholesky).
    fn cholesky_solve(factor: MatRef<Self>, right_side: &mut [Self]);
}

macro_rules! impl_dense {
    ($float:ty) => {
        impl Dense for $float {
            #[inline(never)]
            fn multiply(product: MatMut<Self>, left: MatRef<Self>, right: MatRef<Self>) {
                matmul(product, Accum::Replace, left, right, 1.0, Par::Seq);
            }

            #[inline(never)]
            fn multiply_lower(product: MatMut<Self>, left: MatRef<Self>, right: MatRef<Self>) {
                let (lower, full, replace) = (TriangularLower, Rectangular, Accum::Replace);
                triangular::matmul(product, lower, replace, left, full, right, full, 1.0, Par::Seq);
            }

            #[inline(never)]
            fn cholesky(matrix: MatMut<Self>) -> bool {
                let (size, params) = (matrix.nrows(), Default::default());
                let needed = factor::cholesky_in_place_scratch::<Self>(size, Par::Seq, params);
                let mut scratch = MemBuffer::new(needed);
                let stack = MemStack::new(&mut scratch);
                factor::cholesky_in_place(matrix, Default::default(), Par::Seq, stack, params)
                    .is_ok()
            }

            #[inline(never)]
            fn cholesky_solve(factor: MatRef<Self>, right_side: &mut [Self]) {
                let column = MatMut::from_column_major_slice_mut(right_side, factor.nrows(), 1);
                solve::solve_in_place(factor, column, Par::Seq, MemStack::new(&mut []));
            }
        }
    };
}

impl_dense!(f32);
impl_dense!(f64);
