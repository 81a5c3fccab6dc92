//! A yes-or-no outcome, as the classifiers read it.

/// The outcome of each training row.
#[derive(Clone, Copy, Debug)]
pub struct Labels<'a> {
    /// True for the positive class.
    pub y: &'a [bool],
    /// The weight of a negative row and of a positive one.
    pub weights: [f64; 2],
    /// Rows with one number stay together in calibration folds.
    pub groups: Option<&'a [u32]>,
}

impl<'a> Labels<'a> {
    /// Unweighted labels of independent rows.
    pub fn new(y: &'a [bool]) -> Self {
        Self { y, weights: [1.0; 2], groups: None }
    }

    /// The same labels, weighted so that both classes count alike.
    #[must_use]
    pub fn balanced(self) -> Self {
        let half = self.y.len() as f64 / 2.0;
        Self { weights: self.counts().map(|count| half / count.max(1) as f64), ..self }
    }

    /// The numbers of negative and positive rows.
    pub fn counts(&self) -> [usize; 2] {
        let positives = self.y.iter().filter(|&&y| y).count();
        [self.y.len() - positives, positives]
    }

    /// The negative rows and the positive rows.
    pub(crate) fn rows_by_class(&self) -> [Vec<usize>; 2] {
        let mut rows = self.counts().map(Vec::with_capacity);
        self.y.iter().enumerate().for_each(|(row, &y)| rows[usize::from(y)].push(row));
        rows
    }

    /// The total weights of the negative and the positive rows.
    pub(crate) fn masses(&self) -> [f64; 2] {
        let counts = self.counts();
        [0, 1].map(|class| counts[class] as f64 * self.weights[class])
    }

    pub(crate) fn log_odds(&self) -> f64 {
        let [negative, positive] = self.masses();
        (positive / negative).ln()
    }

    #[inline(always)]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights[usize::from(self.y[row])]
    }
}
