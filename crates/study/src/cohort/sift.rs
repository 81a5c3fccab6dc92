//! Which columns are worth learning from.

use regretless_table::Column;

use super::roles::Roles;
use super::{Feature, ids};
use crate::encoder::MAX_LEVELS;
use crate::{Error, Note, parallel};

/// A text column with at least this many levels, and few rows in each, may identify patients.
const MANY_LEVELS: usize = 20;

/// What becomes of a column that has no other role.
enum Verdict {
    Keep(Feature),
    Id,
    Constant,
    Dates,
    /// Text that differs in nearly every row, with this many levels.
    Scattered(usize),
}

fn judge(
    column: &Column,
    roles: &Roles,
    rows: &[usize],
    groups: Option<&[u32]>,
) -> Result<Verdict, Error> {
    let guarded = roles.guards(column);
    if guarded && ids::is_named_id(column, rows, groups)? {
        return Ok(Verdict::Id);
    }
    let feature = Feature::read(column, rows)?;
    Ok(match &feature.levels {
        _ if feature.is_constant() => Verdict::Constant,
        Some(levels) if guarded && levels.iter().all(|level| is_date(level)) => Verdict::Dates,
        _ if guarded && ids::numbers_the_rows(&feature) => Verdict::Id,
        Some(levels)
            if guarded && levels.len() >= MANY_LEVELS && 10 * levels.len() > 9 * rows.len() =>
        {
            Verdict::Scattered(levels.len())
        }
        _ => Verdict::Keep(feature),
    })
}

/// Whether text starts as `2024-03-01`, `1/3/24` or `01.03.2024` does.
fn is_date(text: &str) -> bool {
    let day = text.split([' ', 't']).next().unwrap_or_default();
    let digits = |part: &str| if part.bytes().all(|c| c.is_ascii_digit()) { part.len() } else { 0 };
    ['-', '/', '.'].into_iter().any(|mark| {
        match day.split(mark).map(digits).collect::<Vec<_>>()[..] {
            [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4] => true,
            [1..=2, 1..=2, 2] => mark == '/',
            _ => false,
        }
    })
}

/// The columns that are worth learning from, with notes on the others.
pub(super) fn sift(
    roles: &Roles,
    rows: &[usize],
    notes: &mut Vec<Note>,
) -> Result<Vec<Feature>, Error> {
    let groups = roles.groups(rows)?;
    let verdicts =
        parallel::map(&roles.candidates, |column| judge(column, roles, rows, groups.as_deref()));
    let (mut features, mut ids, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    let mut dates = Vec::new();
    for (column, verdict) in roles.candidates.iter().zip(verdicts) {
        let name = column.name().to_owned();
        match verdict? {
            Verdict::Id => ids.push(name),
            Verdict::Dates => dates.push(name),
            Verdict::Constant => constants.push(name),
            Verdict::Scattered(levels) => {
                notes.push(Note::ManyLevels { column: name, levels, kept: 0 })
            }
            Verdict::Keep(feature) => {
                let levels = feature.levels.as_ref().map_or(0, Vec::len);
                if levels > MAX_LEVELS || (levels >= MANY_LEVELS && 5 * levels >= rows.len()) {
                    notes.push(Note::ManyLevels {
                        column: name,
                        levels,
                        kept: levels.min(MAX_LEVELS),
                    });
                }
                features.push(feature);
            }
        }
    }
    notes.extend((!ids.is_empty()).then_some(Note::IdColumns { columns: ids }));
    let distinct = features
        .iter()
        .filter(|feature| ids::never_repeats(feature) && !roles.trusts(&feature.name));
    let distinct: Vec<String> = distinct.map(|feature| feature.name.clone()).collect();
    notes.extend((!distinct.is_empty()).then_some(Note::DistinctIntegers { columns: distinct }));
    notes.extend((!dates.is_empty()).then_some(Note::DateColumns { columns: dates }));
    notes.extend((!constants.is_empty()).then_some(Note::ConstantColumns { columns: constants }));
    Ok(features)
}
