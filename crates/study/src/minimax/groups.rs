//! Groups of features, from a table of their own to columns of the encoded matrix.

use std::collections::{BTreeMap, BTreeSet};

use regretless_error::{Error, setting};
use regretless_linear::minimax::Penalty;
use regretless_table::{Column, Table, quoted};
use serde::{Deserialize, Serialize};

use super::terms::Columns;

/// Features that enter the model together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// The group's name.
    pub name: String,
    /// Columns of the data: names, ranges and patterns.
    pub features: Vec<String>,
    /// Its radius as a multiple of `epsilon`; 1 if left out.
    pub weight: Option<f64>,
}

impl Group {
    /// Reads a table with a row for each member of a group, under the headers `group`, `feature` and
    /// perhaps `weight`. The features must be columns of `data`.
    pub fn read(table: &Table, data: &Table) -> Result<Vec<Self>, Error> {
        let find = |names: &[&str]| {
            names.iter().find_map(|name| Some(&table.columns()[table.find(name)?]))
        };
        let (Some(names), Some(features)) = (find(&["group"]), find(&["feature", "column"])) else {
            let problem = "a table of groups needs the headers group and feature, and a row \
                for each member. Add them";
            return Err(Error::at(table.source(), problem));
        };
        let weights = find(&["weight"]).map(Column::numbers).transpose()?;
        let (levels, members) = (names.spellings(), features.spellings());
        let empty = |name: &String| Self { name: name.clone(), features: Vec::new(), weight: None };
        let mut groups: Vec<Self> = levels.names.iter().map(empty).collect();
        for row in 0..table.rows() {
            let lack = |column: &Column| {
                column.error(row, "the cell is empty. Fill it in, or remove the row")
            };
            let group = groups.get_mut(levels.codes[row] as usize).ok_or_else(|| lack(names))?;
            let member = [members.get(row).ok_or_else(|| lack(features))?.to_owned()];
            data.resolve(&member).map_err(|error| features.error(row, error))?;
            group.features.extend(member);
            if let Some(weight) = weights.map(|all| all[row]).filter(|weight| !weight.is_nan())
                && *group.weight.get_or_insert(weight) != weight
            {
                let problem =
                    format!("the group {} has two weights. Give it one", quoted(&group.name));
                return Err(Error::at(table.row_place(row), problem));
            }
        }
        Ok(groups)
    }
}

/// The groups that the penalty sees, which cover every column. Empty for another penalty.
#[derive(Default)]
pub(super) struct Grouping {
    pub names: Vec<String>,
    pub columns: Vec<Vec<usize>>,
    pub weights: Vec<f64>,
}

impl Grouping {
    /// The user's groups, then one for each feature that is in none.
    pub fn new(
        table: &Table,
        groups: &[Group],
        penalty: Option<Penalty>,
        columns: &Columns,
    ) -> Result<Self, Error> {
        let mut grouping = Self::default();
        let of_feature: BTreeMap<usize, &[usize]> =
            columns.by_feature().map(|own| (columns.sources[own[0]], own)).collect();
        let has_levels = of_feature.len() < columns.names.len();
        if groups.is_empty() && !(has_levels && penalty == Some(Penalty::Group)) {
            return Ok(grouping);
        }
        let mut grouped = BTreeSet::new();
        for group in groups {
            let members = table.resolve(&group.features)?;
            let own: Vec<&[usize]> =
                members.iter().filter_map(|member| of_feature.get(member).copied()).collect();
            if own.is_empty() {
                let problem = format!(
                    "the group {} has no feature: each member is the target, ignored, empty or \
                     an id. Remove the group",
                    quoted(&group.name)
                );
                return Err(Error::at(setting("groups"), problem));
            }
            grouping.add(&group.name, own.concat(), group.weight.unwrap_or(1.0));
            grouped.extend(members);
        }
        for (&feature, own) in of_feature.iter().filter(|feature| !grouped.contains(feature.0)) {
            grouping.add(table.columns()[feature].name(), own.to_vec(), 1.0);
        }
        Ok(grouping)
    }

    fn add(&mut self, name: &str, columns: Vec<usize>, weight: f64) {
        self.names.push(name.to_owned());
        self.columns.push(columns);
        self.weights.push(weight);
    }
}
