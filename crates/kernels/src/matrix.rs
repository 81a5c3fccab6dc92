//! The one dense matrix type.

use std::ops::{Index, IndexMut};

use faer::{MatMut, MatRef};

/// A dense matrix, stored row after row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix<T = f64> {
    rows: usize,
    cols: usize,
    values: Vec<T>,
}

impl<T: Copy + Default> Matrix<T> {
    /// Wraps values given row after row.
    ///
    /// # Panics
    /// If there are not `rows * cols` of them.
    pub fn from_vec(rows: usize, cols: usize, values: Vec<T>) -> Self {
        assert_eq!(values.len(), rows * cols, "a {rows} x {cols} matrix");
        Self { rows, cols, values }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self::from_vec(rows, cols, vec![T::default(); rows * cols])
    }

    /// Calls `entry(row, col)` for each entry, row after row.
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            values.extend((0..cols).map(|col| entry(row, col)));
        }
        Self { rows, cols, values }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.cols..][..self.cols]
    }

    /// One row, to write to.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.cols..][..self.cols]
    }

    /// The rows, from the first.
    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.rows).map(|row| self.row(row))
    }

    /// The entries of one column, from the top.
    pub fn column(&self, col: usize) -> impl ExactSizeIterator<Item = T> + Clone {
        self.iter_rows().map(move |row| row[col])
    }

    /// Every entry, row after row.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// Every entry, row after row, to write to.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Gives up the entries, row after row.
    pub fn into_vec(self) -> Vec<T> {
        self.values
    }

    /// A copy of the given rows, in the given order.
    #[must_use]
    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows = rows.into_iter();
        let mut values = Vec::with_capacity(rows.size_hint().0 * self.cols);
        let count = rows.map(|row| values.extend_from_slice(self.row(row))).count();
        Self::from_vec(count, self.cols, values)
    }

    /// A copy with `convert` applied to each entry.
    pub fn map<U: Copy + Default>(&self, convert: impl FnMut(T) -> U) -> Matrix<U> {
        Matrix::from_vec(self.rows, self.cols, self.values.iter().copied().map(convert).collect())
    }

    /// A view for the routines of [`dense`](crate::dense).
    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.cols)
    }

    /// A view for the routines of [`dense`](crate::dense) to write to.
    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.cols)
    }
}

impl<T: Copy + Default> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, col): (usize, usize)) -> &T {
        &self.row(row)[col]
    }
}

impl<T: Copy + Default> IndexMut<(usize, usize)> for Matrix<T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut T {
        &mut self.row_mut(row)[col]
    }
}
