//! Features with their types and their gaps.

use std::sync::Arc;

use regretless_kernels::Matrix;

/// The types of a frame's columns: the numbers come first, then the categories.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    /// For each number, what stands in for a gap where a learner can have none.
    pub medians: Vec<f64>,
    /// For each category, the number of its levels.
    pub levels: Vec<usize>,
}

impl Schema {
    /// The schema of numbers with nothing to stand in for a gap.
    pub fn of_numbers(columns: usize) -> Self {
        Self { medians: vec![f64::NAN; columns], levels: Vec::new() }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.medians.len() + self.levels.len()
    }

    /// The number of levels of a column, if it is a category.
    pub fn levels_of(&self, column: usize) -> Option<usize> {
        Some(self.levels[column.checked_sub(self.medians.len())?])
    }

    /// The number of columns in the [dense](Self::dense) view.
    pub fn dense_columns(&self) -> usize {
        self.medians.len() + self.levels.iter().sum::<usize>()
    }

    /// The numbers with medians in their gaps, then an indicator for each level, of which a gap sets
    /// none. `None` where that would be `values` itself.
    pub fn dense(&self, values: &Matrix) -> Option<Matrix> {
        let Self { medians, levels } = self;
        let has_gap = || values.as_slice().iter().fold(false, |has, value| has | value.is_nan());
        if levels.is_empty() && (medians.iter().all(|median| median.is_nan()) || !has_gap()) {
            return None;
        }
        let mut dense = Matrix::zeros(values.rows(), self.dense_columns());
        for (row, values) in values.iter_rows().enumerate() {
            let (out, mut start) = (dense.row_mut(row), medians.len());
            for ((slot, &value), &median) in out.iter_mut().zip(values).zip(medians) {
                *slot = if value.is_nan() { median } else { value };
            }
            for (&level, count) in values[medians.len()..].iter().zip(levels) {
                if !level.is_nan() {
                    out[start + level as usize] = 1.0;
                }
                start += count;
            }
        }
        Some(dense)
    }
}

/// Rows of numbers and of categories' level numbers. NaN is a gap, or a level that the schema lacks.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The columns' types.
    pub schema: Arc<Schema>,
    /// A column for each of the schema's.
    pub values: Arc<Matrix>,
}

impl Frame {
    /// A frame of numbers, whose gaps the dense view leaves open.
    pub fn of_numbers(values: Matrix) -> Self {
        Self { schema: Schema::of_numbers(values.cols()).into(), values: values.into() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.rows()
    }

    /// Its rows, in pieces whose dense views fit the cache.
    pub fn pieces(&self) -> impl Iterator<Item = Self> {
        (0..self.rows()).step_by(self.piece_length()).map(|start| self.piece(start))
    }

    /// The rows in each of its [pieces](Self::pieces).
    pub fn piece_length(&self) -> usize {
        ((1 << 19) / self.schema.dense_columns().max(1)).clamp(64, 512) / 64 * 64
    }

    /// The piece that begins at this row.
    #[must_use]
    pub fn piece(&self, start: usize) -> Self {
        let rows = start..self.rows().min(start + self.piece_length());
        Self { schema: self.schema.clone(), values: self.values.select_rows(rows).into() }
    }

    /// Its [dense](Schema::dense) view.
    pub fn into_dense(self) -> Matrix {
        self.schema.dense(&self.values).unwrap_or_else(|| Arc::unwrap_or_clone(self.values))
    }
}

/// The median of the values that are not NaN; 0 if there are none.
pub fn median(values: impl Iterator<Item = f64>, scratch: &mut Vec<f64>) -> f64 {
    scratch.clear();
    scratch.extend(values.filter(|value| !value.is_nan()));
    let count = scratch.len();
    if count == 0 {
        return 0.0;
    }
    let (below, &mut upper, _) = scratch.select_nth_unstable_by(count / 2, f64::total_cmp);
    match count % 2 {
        1 => upper,
        _ => upper.midpoint(below.iter().copied().fold(f64::MIN, f64::max)),
    }
}
