//! scikit-learn's `cv_results_`: each setting is a method, each scorer a task and each split a fold.

use regretless_select::Better;
use regretless_table::{Error, Table, listed};

use super::{Keys, Plan, Series};
use crate::Layout;
use crate::metric::Metric;
use crate::words::{is_number, words};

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

impl Plan<'_> {
    pub(super) fn read_grid_search(
        &mut self,
        file: Option<&str>,
        layout: &Layout,
    ) -> Result<(), Error> {
        if layout.method_column.is_empty() {
            let settings = || {
                self.roles.rest.iter().copied().filter(|column| is_setting(column.name())).collect()
            };
            self.roles.method.extend(
                self.table.column("params").map_or_else(|_| settings(), |params| vec![params]),
            );
        }
        let chosen = layout
            .score_column
            .as_ref()
            .map(|name| self.table.column(name))
            .transpose()?
            .map(|column| vec![column]);
        let columns = chosen.as_ref().unwrap_or(&self.roles.rest);
        let mut found: Vec<_> = columns
            .iter()
            .filter_map(|&column| {
                parse(column.name()).map(|(split, scorer)| (column, split, scorer))
            })
            .collect();
        if found.iter().any(|(_, split, _)| split.is_some()) {
            found.retain(|(_, split, _)| split.is_some());
            if layout.test_fraction.is_none() {
                self.notes.push("the splits are taken as folds of cross-validation; if each tests on another share of the rows, pass it as --test-fraction".into());
            }
        }
        let mut scorers: Vec<_> = found.iter().map(|(_, _, scorer)| scorer.clone()).collect();
        scorers.sort();
        scorers.dedup();
        let wanted = layout.metric.as_ref().filter(|_| scorers.len() > 1);
        found.retain(|(_, _, scorer)| wanted.is_none_or(|wanted| Metric::same(wanted, scorer)));
        if found.is_empty() {
            let problem = format!(
                "none of its test scores is asked for. Leave out --score-column, or give --metric one of {}",
                listed(&scorers)
            );
            return Err(Error::invalid(self.table.source(), problem));
        }
        let has_several = scorers.len() > 1 && wanted.is_none();
        let has_tasks = file.is_some() || !self.roles.task.is_empty();
        for (scores, fold, scorer) in found {
            let parts: Vec<_> = file
                .into_iter()
                .chain((has_several || !has_tasks).then_some(scorer.as_str()))
                .collect();
            let task = (!parts.is_empty()).then(|| parts.join(" / "));
            // Its scorers negate losses, so higher is better whatever a user has called them.
            let named = if scorer == "score" { Metric::default() } else { Metric::stated(&scorer) };
            let metric = Some(Metric { better: Some(Better::Higher), ..named });
            self.series.push(Series {
                scores,
                errors: None,
                keys: Keys { task, fold, ..Keys::default() },
                metric,
            });
        }
        Ok(())
    }
}
