//! The six sets from the UCI repository, and the synthetic one.

use std::path::Path;

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::vector::dot;
use regretless_kernels::{Matrix, Seed};
use regretless_table::{Column, Error, ReadOptions};

use crate::{Discrete, Feature};

/// Where a set's file keeps what. Columns count from 0.
pub struct Source {
    /// The set's name in the results.
    pub name: &'static str,
    file: &'static str,
    label: usize,
    numeric: &'static [usize],
    row_number: Option<usize>,
}

const fn source(
    name: &'static str,
    file: &'static str,
    label: usize,
    numeric: &'static [usize],
) -> Source {
    Source { name, file, label, numeric, row_number: None }
}

/// The paper's sets.
pub const UCI: [Source; 6] = [
    source("adult", "adult.data", 14, &[0, 2, 4, 10, 11, 12]),
    source("credit", "crx.data", 15, &[1, 2, 7, 10, 13, 14]),
    source("kr-vs-kp", "kr-vs-kp.data", 36, &[]),
    Source { row_number: Some(0), ..source("promoters", "promoters.data", 58, &[]) },
    source("votes", "house-votes-84.data", 0, &[]),
    source("hepatitis", "hepatitis.data", 0, &[1, 14, 15, 16, 17, 18]),
];

/// Features and a label of two classes.
pub struct DataSet {
    /// The columns.
    pub features: Vec<Feature>,
    /// Each row's class.
    pub labels: Vec<bool>,
}

impl Source {
    /// Reads the set's file, which has no header, from `folder`.
    pub fn read(&self, folder: &Path) -> Result<DataSet, Error> {
        let options = ReadOptions { no_header: true, ..ReadOptions::default() };
        let table = regretless_table::read(folder.join(self.file), &options)?;
        let target = table.column(&self.label.to_string())?;
        let classes = discrete(target);
        if classes.levels != 2 {
            let problem = "it should hold two classes and no gap. Use the repository's own file";
            return Err(Error::at(target.place(), problem));
        }
        let feature = |(at, column): (usize, &Column)| match self.numeric.contains(&at) {
            true => Ok(Feature::Numeric(column.numbers()?.to_vec())),
            false => Ok(Feature::Discrete(discrete(column))),
        };
        let is_feature =
            |&(at, _): &(usize, &Column)| at != self.label && Some(at) != self.row_number;
        let features = table.columns().iter().enumerate().filter(is_feature).map(feature);
        Ok(DataSet {
            features: features.collect::<Result<_, Error>>()?,
            labels: classes.codes.iter().map(|&code| code == 1).collect(),
        })
    }
}

fn discrete(column: &Column) -> Discrete {
    let levels = column.categories();
    let gap = levels.names.len();
    let codes: Vec<usize> = levels.codes.iter().map(|&code| gap.min(code as usize)).collect();
    Discrete { levels: gap + usize::from(codes.contains(&gap)), codes }
}

/// Synthetic features that are 1 with a chance of ¾, and the label `γ·x + z > 0`. The noise `z` and
/// the first ten entries of `γ` are standard normal, and its other entries are 0.
pub fn synthetic(rows: usize, columns: usize, seed: Seed) -> (Matrix, Vec<bool>) {
    let mut rng = seed.rng();
    let features = Matrix::from_fn(rows, columns, |_, _| f64::from(rng.random::<u32>() % 4 != 0));
    let mut normal = || rng.sample::<f64, _>(StandardNormal);
    let effects: [f64; 10] = std::array::from_fn(|_| normal());
    let label = |row: &[f64]| dot(&row[..effects.len()], &effects) + normal() > 0.0;
    let labels = features.iter_rows().map(label).collect();
    (features, labels)
}
