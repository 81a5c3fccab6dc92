//! Which names are one method or task, and which are several.

use foldhash::{HashMap, HashMapExt, HashSet};
use regretless_error::{listed, message};
use regretless_table::{Column, category_key};

use crate::keys::Axis;
use crate::plan::roles::Roles;
use crate::records::{Entry, Records};

/// Makes one name of `Lasso`, `lasso` and `**lasso**`, unless both have a score in one place and so are two things.
pub(super) fn join(records: &mut Records) {
    for axis in Axis::ALL {
        let names = records.names(axis);
        let mut firsts = HashMap::with_capacity(names.len());
        let first_alike = |(number, name): (usize, &String)| {
            *firsts.entry(category_key(without_markup(name))).or_insert(number)
        };
        let groups: Vec<usize> = names.iter().enumerate().map(first_alike).collect();
        if firsts.len() < names.len() {
            let marked: Vec<_> =
                (0..names.len()).filter(|&at| without_markup(&names[at]) != names[at]).collect();
            let joined = join_groups(&mut records.entries, axis, &groups, &marked);
            if !joined.is_empty() {
                let names = listed(joined.iter().map(|&at| &records.names(axis)[at]));
                records.notes.push(message!(
                    "taken for the same {} as without the markup: {names}",
                    axis.noun()
                ));
            }
        }
    }
}

/// A name without the emphasis, the link, the tag or the footnote's mark around it.
fn without_markup(name: &str) -> &str {
    let name = name.trim_matches([' ', '*', '`', '†', '‡']);
    let in_link = || Some(name.strip_prefix('[')?.strip_suffix(')')?.split_once("](")?.0);
    let in_tag = || Some(name.strip_prefix('<')?.split_once('>')?.1.rsplit_once("</")?.0);
    let in_command = || Some(name.strip_prefix('\\')?.strip_suffix('}')?.split_once('{')?.1);
    let underlined = || name.strip_prefix('_')?.strip_suffix('_');
    in_link()
        .or_else(in_tag)
        .or_else(in_command)
        .or_else(underlined)
        .map_or(name, |inner| inner.trim_matches([' ', '*', '_']))
}

/// Gives each group its commonest name that is not `marked`. Returns the marked names that it replaced.
fn join_groups(
    entries: &mut [Entry],
    axis: Axis,
    groups: &[usize],
    marked: &[usize],
) -> Vec<usize> {
    let (mut uses, mut is_split) = (vec![0; groups.len()], vec![false; groups.len()]);
    let mut owners = HashMap::new();
    for entry in entries.iter() {
        let (own, mut keys) = (entry.key(axis), entry.keys);
        keys[axis] = groups[own] as u32;
        uses[own] += 1;
        is_split[groups[own]] |= *owners.entry(keys).or_insert(own) != own;
    }
    marked.iter().for_each(|&number| uses[number] = 0);
    let mut commonest: Vec<usize> = (0..groups.len()).collect();
    for (number, &group) in groups.iter().enumerate() {
        if uses[number] > uses[commonest[group]] {
            commonest[group] = number;
        }
    }
    for entry in entries.iter_mut().filter(|entry| !is_split[groups[entry.key(axis)]]) {
        entry.keys[axis] = commonest[groups[entry.key(axis)]] as u32;
    }
    let is_replaced =
        |&number: &usize| !is_split[groups[number]] && commonest[groups[number]] != number;
    marked.iter().copied().filter(is_replaced).collect()
}

/// A method that comes in several revisions or configurations is a method for each.
pub(super) fn add_variants(records: &mut Records) {
    split(records, Axis::Method, |roles| roles.variant.as_slice(), |entry| (entry.keys.method, 0));
}

/// A task on which one method was run with several numbers of shots is a task for each.
pub(super) fn add_conditions(records: &mut Records) {
    split(
        records,
        Axis::Task,
        |roles| &roles.conditions,
        |entry| (entry.keys.method, entry.keys.task),
    );
}

/// Extends the names on `axis` by the values of `columns`, where those differ within a `group`.
fn split(
    records: &mut Records,
    axis: Axis,
    columns: for<'r, 'a> fn(&'r Roles<'a>) -> &'r [&'a Column],
    group: fn(&Entry) -> (u32, u32),
) {
    if records.plans.iter().all(|plan| columns(&plan.roles).is_empty()) {
        return;
    }
    let value = |entry: &Entry| {
        let cells = columns(&records.plan_of(entry).roles).iter().filter_map(|column| {
            let cell = column.categories().get(entry.row())?;
            Some(if axis == Axis::Task { format!("{}={cell}", column.name()) } else { cell.into() })
        });
        cells.collect::<Vec<_>>().join(" ")
    };
    let values: Vec<String> = records.entries.iter().map(value).collect();
    let mut firsts = HashMap::new();
    let pairs = records.entries.iter().zip(&values);
    let differing =
        pairs.filter(|&(entry, value)| *firsts.entry(group(entry)).or_insert(value) != value);
    let split: HashSet<_> = differing.map(|(entry, _)| entry.key(axis)).collect();
    for (at, value) in values.iter().enumerate() {
        if split.contains(&records.entries[at].key(axis)) && !value.is_empty() {
            let name = format!("{} / {value}", records.name(axis, &records.entries[at]));
            records.entries[at].keys[axis] = records.numberings[axis].number(&name);
        }
    }
    records.renumber();
}
