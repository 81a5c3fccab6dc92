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
    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.medians.len() + self.levels.len()
    }

    /// The number of levels of a column, if it is a category.
    pub fn levels_of(&self, column: usize) -> Option<usize> {
        Some(self.levels[column.checked_sub(self.medians.len())?])
    }

    /// The number of columns in the [dense](Frame::dense) view, which has at least one.
    pub fn dense_columns(&self) -> usize {
        (self.medians.len() + self.levels.iter().sum::<usize>()).max(1)
    }
}

/// Rows of numbers and of categories' level numbers. NaN is a gap, or a level that the schema lacks.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The columns' types.
    pub schema: Arc<Schema>,
    /// A column for each of the schema's.
    pub values: Arc<Matrix>,
}

impl Frame {
    /// A frame of numbers, with their medians taken from these rows.
    pub fn of_numbers(values: Matrix) -> Self {
        let mut has_gap = vec![false; values.cols()];
        for row in values.iter_rows() {
            has_gap.iter_mut().zip(row).for_each(|(has, value)| *has |= value.is_nan());
        }
        let fill = |(column, has_gap)| match has_gap {
            true => median(values.column(column), &mut Vec::new()),
            false => 0.0,
        };
        let medians = has_gap.into_iter().enumerate().map(fill).collect();
        Self { schema: Schema { medians, levels: Vec::new() }.into(), values: values.into() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.rows()
    }

    /// A copy of the given rows, in the given order.
    #[must_use]
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self { schema: self.schema.clone(), values: self.values.select_rows(rows).into() }
    }

    /// The numbers with medians in their gaps, then an indicator for each level. A gap sets none.
    pub fn dense(&self) -> Arc<Matrix> {
        let Schema { medians, levels } = &*self.schema;
        let has_gap = || self.values.as_slice().iter().fold(false, |has, x| has | x.is_nan());
        if levels.is_empty() && !medians.is_empty() && !has_gap() {
            return self.values.clone();
        }
        let mut dense = Matrix::zeros(self.rows(), self.schema.dense_columns());
        for (row, values) in self.values.iter_rows().enumerate() {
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
        dense.into()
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
