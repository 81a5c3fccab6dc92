//! scikit-learn's `cv_results_`: each setting is a method, each scorer a task and each split a fold.

use regretless_error::{Error, Problem, counted, listed, message, setting};
use regretless_select::Better;
use regretless_table::Table;

use super::series::{Plan, Series};
use crate::keys::Keys;
use crate::layout::Layout;
use crate::names::metric::Metric;
use crate::names::unique;
use crate::names::words::{is_number, words};

/// The split and the scorer of a header such as `split3_test_roc_auc`. `mean_test_roc_auc` has no split.
fn parse(header: &str) -> Option<(Option<String>, String)> {
    let words = words(header);
    let [first, test, scorer @ ..] = &words[..] else { return None };
    let split = first.strip_prefix("split").filter(|number| is_number(number));
    (test == "test" && !scorer.is_empty() && (split.is_some() || first == "mean"))
        .then(|| (split.map(Into::into), scorer.join("_")))
}

fn is_setting(header: &str) -> bool {
    words(header).first().is_some_and(|word| word == "param")
}

pub(super) fn is_one(table: &Table) -> bool {
    let headers = || table.columns().iter().map(|column| column.name());
    headers().any(|header| parse(header).is_some())
        && (table.find("params").is_some() || headers().any(is_setting))
}

pub(super) fn read(plan: &mut Plan, file: Option<&str>, layout: &Layout) -> Result<(), Error> {
    let table = plan.table;
    plan.is_search = true;
    keep_last_round(plan)?;
    if layout.method_column.is_empty() {
        let settings =
            || plan.roles.rest.iter().copied().filter(|column| is_setting(column.name())).collect();
        plan.roles
            .keys
            .method
            .extend(table.column("params").map_or_else(|_| settings(), |params| vec![params]));
    }
    let chosen = layout.score_column.as_ref().map(|name| table.column(name)).transpose()?;
    let columns = if chosen.is_some() { chosen.as_slice() } else { &plan.roles.rest };
    let mut found: Vec<_> = columns
        .iter()
        .filter_map(|&column| parse(column.name()).map(|(split, scorer)| (column, split, scorer)))
        .collect();
    if found.iter().any(|(_, split, _)| split.is_some()) {
        found.retain(|(_, split, _)| split.is_some());
        if layout.test_fraction.is_none() {
            plan.notes.push(message!(
                "the splits are taken as folds of cross-validation; if each tests on another share of the rows, pass it as {}",
                setting("test_fraction")
            ));
        }
    }
    let scorers = unique(found.iter().map(|(_, _, scorer)| scorer.clone()));
    let wanted = layout.metric.as_ref().filter(|_| scorers.len() > 1);
    found.retain(|(_, _, scorer)| wanted.is_none_or(|wanted| Metric::same(wanted, scorer)));
    if found.is_empty() {
        let remedy = message!(
            "Leave out {}, or give {} one of {}",
            setting("score_column"),
            setting("metric"),
            listed(&scorers)
        );
        return Err(Problem::new(table.source(), "none of its test scores is asked for")
            .remedy(remedy)
            .into());
    }
    let has_several = scorers.len() > 1 && wanted.is_none();
    let has_tasks = file.is_some() || !plan.roles.keys.task.is_empty();
    for (scores, fold, scorer) in found {
        let parts: Vec<_> = file
            .into_iter()
            .chain((has_several || !has_tasks).then_some(scorer.as_str()))
            .collect();
        let task = (!parts.is_empty()).then(|| parts.join(" / "));
        // Its scorers negate losses, so higher is better whatever a user has called them.
        let named = if scorer == "score" { Metric::default() } else { Metric::stated(&scorer) };
        let metric = Some(Metric { better: Some(Better::Higher), ..named });
        plan.series.push(Series {
            scores,
            errors: None,
            keys: Keys { task, fold, ..Keys::default() },
            metric,
        });
    }
    Ok(())
}

/// Successive halving gives each round more rows or more trees, so its rounds are not comparable.
fn keep_last_round(plan: &mut Plan) -> Result<(), Error> {
    let (Ok(rounds), Some(_)) = (plan.table.column("iter"), plan.table.find("n_resources")) else {
        return Ok(());
    };
    let rounds = rounds.numbers()?;
    let last = rounds.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let earlier = plan.keep_rows(|row| rounds[row] == last);
    if earlier > 0 {
        plan.notes.push(message!(
            "only the last round of halving is used; left out {} of earlier rounds",
            counted(earlier, "row")
        ));
    }
    Ok(())
}
