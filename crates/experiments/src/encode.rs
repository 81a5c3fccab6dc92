//! The two forms in which the classifiers see a data set. Both learn from training rows alone.

use regretless_linear::SparseMatrix;

/// The most intervals into which a numeric feature is cut.
const BINS: usize = 5;

/// A feature with a few levels.
#[derive(Clone, Debug)]
pub struct Discrete {
    /// The number of levels.
    pub levels: usize,
    /// Each row's level.
    pub codes: Vec<usize>,
}

impl Discrete {
    /// For each level, its rows in the negative class and in the positive one.
    pub(crate) fn counts(&self, labels: &[bool]) -> Vec<[f64; 2]> {
        let mut counts = vec![[0.0; 2]; self.levels];
        self.codes.iter().zip(labels).for_each(|(&code, &y)| counts[code][usize::from(y)] += 1.0);
        counts
    }
}

/// One column of a data set.
#[derive(Clone, Debug)]
pub enum Feature {
    /// Numbers, with NaN for a gap.
    Numeric(Vec<f64>),
    /// Categories, of which a gap is one.
    Discrete(Discrete),
}

impl Feature {
    /// The training and the test rows, with numbers standardised and gaps at the mean.
    pub(crate) fn standardised(&self, parts: [&[usize]; 2]) -> [Self; 2] {
        let Self::Numeric(values) = self else { return self.binned(parts).map(Self::Discrete) };
        let seen = present(values, parts[0]);
        let mean = seen.iter().sum::<f64>() / seen.len() as f64;
        let squares: f64 = seen.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / seen.len() as f64).sqrt();
        let score = |&row: &usize| Some((values[row] - mean) / deviation).filter(|z| z.is_finite());
        parts.map(|rows| Self::Numeric(rows.iter().map(|row| score(row).unwrap_or(0.0)).collect()))
    }

    /// The training and the test rows, with numbers cut at their quantiles and gaps as a last level.
    pub fn binned(&self, parts: [&[usize]; 2]) -> [Discrete; 2] {
        let of_rows = |levels, code: &dyn Fn(usize) -> usize| {
            parts
                .map(|rows| Discrete { levels, codes: rows.iter().map(|&row| code(row)).collect() })
        };
        match self {
            Self::Discrete(all) => of_rows(all.levels, &|row| all.codes[row]),
            Self::Numeric(values) => {
                let cuts = quantiles(present(values, parts[0]));
                of_rows(cuts.len() + 2, &|row| match values[row] {
                    gap if gap.is_nan() => cuts.len() + 1,
                    value => cuts.partition_point(|&cut| cut < value),
                })
            }
        }
    }
}

fn present(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).filter(|value| !value.is_nan()).collect()
}

fn quantiles(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let cut = |step| values.get(step * values.len() / BINS).copied();
    let mut cuts: Vec<f64> = (1..BINS).filter_map(cut).collect();
    cuts.dedup();
    cuts
}

/// A column for each numeric feature, and an indicator for each level of the others.
pub(crate) fn one_hot(features: &[Feature], rows: usize) -> SparseMatrix {
    let size = rows * features.len();
    let (mut indices, mut values, mut width) = (vec![0; size], vec![1.0; size], 0);
    for (at, feature) in features.iter().enumerate() {
        for row in 0..rows {
            let place = row * features.len() + at;
            match feature {
                Feature::Numeric(numbers) => {
                    (indices[place], values[place]) = (width as u32, numbers[row])
                }
                Feature::Discrete(feature) => indices[place] = (width + feature.codes[row]) as u32,
            }
        }
        width += if let Feature::Discrete(feature) = feature { feature.levels } else { 1 };
    }
    let offsets = (0..=rows).map(|row| row * features.len()).collect();
    SparseMatrix::new(width, offsets, indices, values).expect("the columns rise within a row")
}
