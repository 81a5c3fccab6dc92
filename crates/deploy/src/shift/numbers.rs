//! A numeric column of the new rows beside the same column in training.

use regretless_table::figures::plain;
use regretless_table::{Column, Error, Table, quoted};

use crate::training::Moments;

/// A mean has moved if it is this many training deviations away, which is large by convention…
const LARGE_SHIFT: f64 = 0.8;
/// …and this many standard errors, which chance does not reach even among thousands of columns.
pub(super) const SURE_SHIFT: f64 = 5.0;

pub(super) struct Numbers<'a> {
    pub training: &'a Moments,
    /// The rows with a value.
    pub count: usize,
    /// Sums of the values, in training deviations from the training mean.
    sum: f64,
    squares: f64,
    far_rows: usize,
    /// The first value outside the limits, and its place.
    first_far: Option<String>,
}

impl<'a> Numbers<'a> {
    pub fn new(training: &'a Moments) -> Self {
        Self { training, count: 0, sum: 0.0, squares: 0.0, far_rows: 0, first_far: None }
    }

    pub fn add(&mut self, table: &Table, column: &Column) -> Result<(), Error> {
        const FARTHEST: f64 = 1e100;
        if let (Some((row, unit)), Some(learnt)) = (column.unit(), &self.training.unit)
            && !unit.eq_ignore_ascii_case(learnt)
        {
            let (unit, learnt) = (quoted(unit), quoted(learnt));
            let problem = format!(
                "this is in {unit}, but the model was fitted to {learnt}. Convert the column to {learnt}"
            );
            return Err(column.error(row, problem));
        }
        let Moments { mean, deviation, limits: [low, high], .. } = *self.training;
        for (row, &value) in column.numbers()?.iter().enumerate().filter(|cell| !cell.1.is_nan()) {
            let standard = ((value - mean) / deviation).clamp(-FARTHEST, FARTHEST);
            self.count += 1;
            self.sum += standard;
            self.squares += standard * standard;
            if value < low || value > high {
                self.far_rows += 1;
                let place = || format!("{} at {}", plain(value), table.row_place(row));
                self.first_far.get_or_insert_with(place);
            }
        }
        Ok(())
    }

    /// The objection to the first wild value in the `column` that was last added, if it has one.
    pub fn wild_value(&self, column: &Column) -> Option<Error> {
        let numbers = column.numbers().ok().filter(|_| self.far_rows > 0)?;
        let row = numbers.iter().position(|&value| self.training.is_wild(value))?;
        let problem = format!(
            "{} is far beyond the training rows, whose mean is {}, so the answer would be \
             meaningless. Check the units, and empty any cell that holds a code for missing. If \
             the value is right, name the column in --trust",
            plain(numbers[row]),
            plain(self.training.mean)
        );
        Some(column.error(row, problem))
    }

    pub fn shift(&self) -> f64 {
        self.sum / self.count as f64
    }

    pub fn far_values(&self) -> Option<String> {
        let (first, Moments { name, mean, .. }) = (self.first_far.as_ref()?, self.training);
        let more = match self.far_rows - 1 {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        Some(format!("{} ({first}{more}; the training mean is {})", quoted(name), plain(*mean)))
    }

    /// Welch's test, with the new rows taken to vary at least as the training rows did. A lone
    /// row's variance is unknown, and a rare mark in it would pass for a shift.
    pub fn moved_mean(&self) -> Option<String> {
        const FEWEST_ROWS: usize = 10;
        let (Moments { name, mean, deviation, .. }, count) = (self.training, self.count as f64);
        let variance = (self.squares / count - self.shift().powi(2)).max(1.0);
        let error = (variance / count + 1.0 / self.training.count as f64).sqrt();
        let has_moved = self.shift().abs() > LARGE_SHIFT.max(SURE_SHIFT * error);
        (self.count >= FEWEST_ROWS && has_moved).then(|| {
            let now = plain(mean + self.shift() * deviation);
            format!("{} (mean {now}, was {})", quoted(name), plain(*mean))
        })
    }
}
