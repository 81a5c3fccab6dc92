//! The columns in the order that a penalty needs: each group's together.

use super::options::{Options, Penalty};
use crate::error::Error;
use crate::penalty::{Group, Norm, Regulariser};

/// A penalty of strength 1, and the feature column behind each column that it applies to.
///
/// Overlapping groups each have a copy of a shared column, whose coefficients are summed.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub penalty: Penalty,
    pub columns: Vec<usize>,
    pub shape: Regulariser,
}

impl Layout {
    pub fn new(options: &Options, width: usize, scores: usize) -> Result<Self, Error> {
        let penalty = match options.chosen_penalty() {
            Penalty::L1 if options.keep.is_some() && scores > 1 => Penalty::Max,
            penalty => penalty,
        };
        let norm = options.norm.map_or(Norm::EUCLIDEAN, Norm);
        let mut columns: Vec<usize> = (0..width).collect();
        let whole = vec![Group { columns: 0..width, radius: 1.0 }];
        let each = || Regulariser::elastic_net(0.0, 1.0, width, scores);
        let shape = match penalty {
            Penalty::Ridge => Regulariser::elastic_net(1.0, 0.0, width, scores),
            Penalty::Max if scores > 1 => {
                Regulariser::new(0.0, Norm::MAXIMUM, each().groups, scores, true)
            }
            Penalty::L2 if norm.0 > 1.0 => Regulariser::new(0.0, norm, whole, scores, false),
            Penalty::L1 | Penalty::L2 | Penalty::Max => each(),
            Penalty::Group => {
                let groups;
                (columns, groups) = gather_groups(options, width)?;
                Regulariser::new(0.0, norm, groups, scores, false)
            }
        };
        Ok(Self { penalty, columns, shape })
    }

    /// The penalty at a strength `λ` or `ε` in the solver's units.
    pub fn at(&self, strength: f64, scores: usize) -> Regulariser {
        // Anything larger gives no features too, and could overflow.
        let strength = strength.min(1e150);
        if strength < 1e-150 {
            return Regulariser::elastic_net(0.0, 0.0, self.columns.len(), scores);
        }
        let scaled = |group: &Group| Group { radius: strength * group.radius, ..group.clone() };
        let mut penalty = self.shape.on(self.shape.groups.iter().map(scaled).collect(), scores);
        penalty.ridge *= strength;
        penalty
    }
}

fn gather_groups(options: &Options, width: usize) -> Result<(Vec<usize>, Vec<Group>), Error> {
    let (mut columns, mut groups) = (Vec::new(), Vec::new());
    let mut latest_group = vec![None; width];
    for (index, members) in options.groups.iter().enumerate() {
        let start = columns.len();
        for &column in members {
            let Some(latest) = latest_group.get_mut(column) else {
                return Err(Error::Option(format!(
                    "group {index} names column {column}, but the columns are 0 to {}",
                    width - 1
                )));
            };
            if latest.replace(index) != Some(index) {
                columns.push(column);
            }
        }
        let radius = options.group_weights.get(index).copied().unwrap_or(1.0);
        groups.push(Group { columns: start..columns.len(), radius });
    }
    for column in (0..width).filter(|&column| latest_group[column].is_none()) {
        groups.push(Group { columns: columns.len()..columns.len() + 1, radius: 1.0 });
        columns.push(column);
    }
    Ok((columns, groups))
}
