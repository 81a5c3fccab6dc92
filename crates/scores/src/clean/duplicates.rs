//! Several scores for one method on one task.

use foldhash::{HashMap, HashMapExt, HashSet};
use regretless_error::{Edit, Error, Problem, counted, message, quoted, setting};
use regretless_table::Column;

use crate::keys::Axis;
use crate::names::non_scores::is_fact;
use crate::names::vocabulary::*;
use crate::names::words::{key, words};
use crate::plan::columns::{distinct, has_fractions, headers, is_row_id, is_setting};
use crate::plan::series::Plan;
use crate::records::{Entry, Records};

/// Averages a search's repeated draws, and drops exact copies. Any other duplicate is an error.
pub(super) fn settle(records: &mut Records) -> Result<(), Error> {
    let mut firsts = HashMap::with_capacity(records.entries.len());
    let first_of = |(at, entry): (usize, &Entry)| *firsts.entry(entry.keys).or_insert(at);
    let firsts: Vec<usize> = records.entries.iter().enumerate().map(first_of).collect();
    let later: Vec<usize> = (0..firsts.len()).filter(|&at| firsts[at] != at).collect();
    let pairs = || later.iter().map(|&at| (&records.entries[firsts[at]], &records.entries[at]));
    let is_clash = |&(first, second): &(&Entry, &Entry)| {
        let is_redrawn = records.plan_of(second).is_search
            && std::ptr::eq(records.plan_of(first), records.plan_of(second));
        first.score.total_cmp(&second.score).is_ne() && !is_redrawn
    };
    if let Some((first, second)) = pairs().find(is_clash) {
        return Err(ask(records, first, second).into());
    }
    if later.is_empty() {
        return Ok(());
    }
    let methods: HashSet<_> = pairs().map(|(first, _)| first.keys.method).collect();
    records
        .notes
        .push(message!("the repeated rows of {} count as one", counted(methods.len(), "method")));
    let mut counts = vec![1.0; firsts.len()];
    for &at in &later {
        let (score, first) = (records.entries[at].score, firsts[at]);
        counts[first] += 1.0;
        records.entries[first].score += (score - records.entries[first].score) / counts[first];
    }
    let mut is_first = firsts.iter().enumerate().map(|(at, &first)| at == first);
    records.entries.retain(|_| is_first.next() == Some(true));
    Ok(())
}

fn ask(records: &Records, first: &Entry, second: &Entry) -> Problem {
    let (plan, earlier) = (records.plan_of(second), records.plan_of(first).table);
    let [method, task] = [Axis::Method, Axis::Task].map(|axis| quoted(records.name(axis, second)));
    let problem = records.problem(
        second,
        format!("{method} already has a score on {task}, in {}", earlier.row_place(first.row())),
    );
    let scores: HashSet<_> =
        records.entries.iter().map(|entry| std::ptr::from_ref(records.column_of(entry))).collect();
    let tells_apart = |column: &&Column| {
        let can_be_key = !has_fractions(column)
            || is_setting(column)
            || (is_fact(column.name(), false) && 2 * distinct(&[column]) <= column.len());
        let other = earlier.column(column.name());
        can_be_key
            && !scores.contains(&std::ptr::from_ref(*column))
            && other.is_ok_and(|other| other.cell(first.row()) != column.cell(second.row()))
    };
    let coarsest = plan.table.columns().iter().filter(tells_apart).min_by_key(|column| {
        (
            is_row_id(column),
            !column.is_text() && !is_setting(column) && is_fact(column.name(), false),
            distinct(&[column]),
        )
    });
    let Some(column) = coarsest else {
        return problem
            .remedy("Remove one, or add a column called run or fold that tells them apart");
    };
    let choice = |axis: Axis| match axis {
        Axis::Run | Axis::Fold => setting(axis.setting()).is(column.name()),
        _ => setting(axis.setting())
            .with(headers(&plan.roles.keys[axis]).into_iter().chain([column.name()])),
    };
    let likeliest = likeliest_axis(plan, column);
    let repeats = if likeliest == Axis::Fold { Axis::Fold } else { Axis::Run };
    let remedy = message!(
        "The rows differ in {}: pass {} if that is part of the method, {} if it is part of the task, or {} if they are repeats",
        quoted(column.name()),
        choice(Axis::Method),
        choice(Axis::Task),
        choice(repeats)
    );
    // A column would take the place of a name that comes from the file's, or of another column of repeats.
    let is_named_by_file = plan.columns_are != Some(likeliest)
        && plan.series.iter().any(|series| series.keys[likeliest].is_some())
        && records.plans.len() > 1;
    let replaces_repeats = likeliest == repeats && !plan.roles.keys[repeats].is_empty();
    if is_named_by_file || replaces_repeats {
        problem.remedy(remedy)
    } else {
        problem.remedy(remedy).edit(Edit::Set(choice(likeliest)))
    }
}

/// A column whose values every method has is mostly part of the task; one whose values are a method's own, part of that.
fn likeliest_axis(plan: &Plan, column: &Column) -> Axis {
    let (key, methods) = (key(column.name()), &plan.roles.keys.method);
    let is_crossed =
        distinct(&[&methods[..], &[column]].concat()) == distinct(methods) * distinct(&[column]);
    let is_only_task =
        is_crossed && column.is_text() && plan.roles.keys.task.is_empty() && plan.series.len() == 1;
    let words = words(column.name());
    if ITERATION.rank(&key).is_some() || FOLD.has_any(&words) {
        Axis::Fold
    } else if MAYBE_RUN.has(&key)
        || RUN.has_any(&words)
        || (is_row_id(column) && key.ends_with("id"))
    {
        Axis::Run
    } else if plan.columns_are == Some(Axis::Method)
        || MAYBE_TASK.rank(&key).is_some()
        || (is_only_task && MAYBE_METHOD.rank(&key).is_none())
    {
        Axis::Task
    } else {
        Axis::Method
    }
}
