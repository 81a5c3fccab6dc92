//! From a frame's columns to the columns that a regression reads.

use regretless_data::Frame;
use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::{Matrix, parallel};

use super::design::{Design, INDICATOR, Levels};
use super::transform::Transform;
use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;
use crate::tree::INFORMATIVE_GAPS;

/// A category with this many levels gets no dense indicators.
const DENSE_LEVELS: usize = 24;
/// The features that are read together: a cache line of each row.
const STRIP: usize = 8;

/// One dense column, made from one feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A number with enough values to carry a curve.
    Smooth(Transform),
    /// A number with few values.
    Coarse(Transform),
    /// Whether the feature is missing.
    Gap,
    /// Whether the feature has this level.
    Level(u32),
}

/// The columns of a linear model, fitted to the training rows without their outcomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    /// Each dense column, and the feature that it reads.
    pub dense: Vec<(usize, Input)>,
    /// Then a column for each level, and one for gaps, of these features with this many levels.
    pub sparse: Vec<(usize, usize)>,
}

impl Inputs {
    /// `plain` inputs are only standardised, with no indicator of a number's gaps.
    pub(crate) fn fit(frame: &Frame, plain: bool) -> Self {
        let (x, mut inputs) = (&*frame.values, Self { dense: Vec::new(), sparse: Vec::new() });
        let strips = parallel::map(x.cols().div_ceil(STRIP), 64 * x.as_slice().len(), |strip| {
            let features = strip * STRIP..x.cols().min((strip + 1) * STRIP);
            let mut columns = vec![Vec::with_capacity(x.rows()); features.len()];
            for row in x.iter_rows() {
                let cells = columns.iter_mut().zip(&row[features.clone()]);
                cells
                    .filter(|(_, value)| !value.is_nan())
                    .for_each(|(column, &value)| column.push(value));
            }
            let of_feature = |(feature, present): (usize, Vec<f64>)| {
                let gaps = x.rows() - present.len();
                let inputs: Vec<_> = match frame.schema.levels_of(feature) {
                    Some(DENSE_LEVELS..) => Vec::new(),
                    Some(levels) => (0..levels as u32)
                        .map(Input::Level)
                        .chain((gaps > 0).then_some(Input::Gap))
                        .collect(),
                    None => Input::of_number(&present, gaps, plain).collect(),
                };
                inputs.into_iter().map(move |input| (feature, input))
            };
            features.zip(columns).flat_map(of_feature).collect::<Vec<_>>()
        });
        inputs.dense.extend(strips.into_iter().flatten());
        let levels = (frame.schema.medians.len()..).zip(frame.schema.levels.iter().copied());
        inputs.sparse.extend(levels.filter(|&(_, levels)| levels >= DENSE_LEVELS));
        inputs
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.dense.len() + self.sparse.iter().map(|(_, levels)| levels + 1).sum::<usize>()
    }

    pub(crate) fn design(&self, x: &Matrix) -> Design {
        let levels = |&(feature, count): &(usize, usize)| {
            let code =
                |level: f64| if level.is_nan() { count } else { count.min(level as usize) } as u8;
            Levels { count: count + 1, codes: x.column(feature).map(code).collect() }
        };
        let fill = |first: usize, panel: &mut [Line]| {
            for (lane, row) in (first..x.rows().min(first + WIDTH)).enumerate() {
                let values = x.row(row);
                for (line, (feature, input)) in panel.iter_mut().zip(&self.dense) {
                    line[lane] = input.apply(values[*feature]);
                }
            }
        };
        Design::new(x.rows(), self.dense.len(), self.sparse.iter().map(levels).collect(), fill)
    }
}

impl Input {
    fn of_number(present: &[f64], gaps: usize, plain: bool) -> impl Iterator<Item = Self> {
        let number = Transform::fit(present, plain).map(|(transform, is_smooth)| match is_smooth {
            true => Self::Smooth(transform),
            false => Self::Coarse(transform),
        });
        number.into_iter().chain((gaps >= INFORMATIVE_GAPS && !plain).then_some(Self::Gap))
    }

    /// The column's value, given the feature's.
    #[inline]
    pub fn apply(&self, value: f64) -> f32 {
        match self {
            Self::Smooth(transform) | Self::Coarse(transform) => transform.apply(value) as f32,
            Self::Gap => INDICATOR * f32::from(value.is_nan()),
            Self::Level(level) => INDICATOR * f32::from(value == f64::from(*level)),
        }
    }
}

impl Stored for Inputs {
    fn save(&self, writer: &mut Writer) {
        let mut transforms = Vec::new();
        let mut code = |input: &Input| match *input {
            Input::Smooth(transform) | Input::Coarse(transform) => {
                transforms.extend(transform.to_array());
                u32::from(matches!(input, Input::Coarse(_)))
            }
            Input::Gap => 2,
            Input::Level(level) => 3 + level,
        };
        let dense =
            Vec::from_iter(self.dense.iter().flat_map(|(at, input)| [*at as u32, code(input)]));
        let sparse = self.sparse.iter().flat_map(|&(at, levels)| [at as u32, levels as u32]);
        writer.array("dense", dense);
        writer.array("sparse", Vec::from_iter(sparse));
        writer.array("transforms", transforms);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let pairs = |name: &str| {
            let (pairs, rest) = reader.array::<u32>(name)?.as_chunks::<2>();
            let is_sound = |pair: &[u32; 2]| (pair[0] as usize) < reader.features && pair[1] < 255;
            reader.require(name, rest.is_empty() && pairs.iter().all(is_sound))?;
            Ok(pairs.iter().map(|&[feature, code]| (feature as usize, code)))
        };
        let mut transforms = reader.array::<f64>("transforms")?.as_chunks().0.iter();
        let input = |(feature, code): (usize, u32)| {
            let mut transform = || Transform::from_array(transforms.next()?);
            let input = match code {
                0 => Input::Smooth(transform()?),
                1 => Input::Coarse(transform()?),
                2 => Input::Gap,
                _ => Input::Level(code - 3),
            };
            Some((feature, input))
        };
        let dense = pairs("dense")?.map(input).collect::<Option<_>>();
        Ok(Self {
            dense: dense.ok_or_else(|| reader.error("transforms", "lacks a sound transform"))?,
            sparse: pairs("sparse")?.map(|(feature, levels)| (feature, levels as usize)).collect(),
        })
    }
}
