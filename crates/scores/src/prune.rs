//! Leaving out the methods and tasks that are ignored, empty, or none at all.

use foldhash::{HashMap, HashMapExt, HashSet};
use regretless_table::{Error, Names, listed, quoted};

use crate::collect::{Collected, Entry, FOLD, KeyOf, METHOD, RUN, TASK};
use crate::extras::{
    is_fraction, is_pooled, is_side_figure, is_spread, is_summary, pools_the_others,
};
use crate::plan::Plan;
use crate::statistics::{Content, contents};
use crate::words::resolve_some;

impl Collected<'_> {
    /// Which of the `count` names of a key still have entries.
    pub fn in_use(&self, key: KeyOf, count: usize) -> Vec<usize> {
        let mut is_used = vec![false; count];
        for entry in &self.entries {
            is_used[*key(&mut entry.keys.clone()) as usize] = true;
        }
        (0..count).filter(|&at| is_used[at]).collect()
    }

    pub fn drop(&mut self, key: KeyOf, numbers: &[usize]) {
        if !numbers.is_empty() {
            let numbers: HashSet<_> = numbers.iter().collect();
            self.entries.retain_mut(|entry| !numbers.contains(&(*key(&mut entry.keys) as usize)));
        }
    }

    /// Leaves out every method and every task that `--ignore` names. A choice must name something.
    pub fn drop_ignored(&mut self) -> Result<(), Error> {
        let choices = &self.layout.ignore;
        if choices.is_empty() {
            return Ok(());
        }
        let (methods, tasks) = (&self.names.method.names, &self.names.task.names);
        let [(methods_named, as_methods), (tasks_named, as_tasks)] =
            [methods, tasks].map(|names| {
                let names = Names::new(names);
                resolve_some(choices, |choice| names.resolve("name", choice).ok())
            });
        let as_columns = self.plans.iter().flat_map(|plan| &plan.roles.ignored);
        let used: HashSet<_> = as_columns.chain(&as_methods).chain(&as_tasks).collect();
        if let Some(choice) = choices.iter().find(|choice| !used.contains(choice)) {
            let columns = self.plans[0].table.columns().iter().map(|column| column.name());
            let all = Names::new(columns.chain(methods.iter().chain(tasks).map(String::as_str)));
            let problem = all.resolve("name", std::slice::from_ref(choice)).err();
            let problem = problem.unwrap_or_else(|| {
                format!(
                    "the ends of {} are not of one kind. Give two methods or two tasks",
                    quoted(choice)
                )
            });
            return Err(Error::invalid(self.source, format!("in --ignore, {problem}")));
        }
        self.drop(METHOD, &methods_named);
        self.drop(TASK, &tasks_named);
        Ok(())
    }

    /// The rows whose run or fold is `mean`, `std` or the like.
    pub fn drop_summaries_of_repeats(&mut self, notes: &mut Vec<String>) -> Result<(), Error> {
        let kept = Names::new(&self.layout.keep);
        let is_left_out = |part: &str| is_summary(part) && kept.find(part).is_none();
        for (key, what) in [(RUN, "runs"), (FOLD, "folds")] {
            let names = if what == "runs" { &self.names.run.names } else { &self.names.fold.names };
            let is_extra: Vec<_> =
                names.iter().map(|name| name.split(" / ").any(is_left_out)).collect();
            if names.len() < 2 || !is_extra.contains(&true) {
                continue;
            }
            let number = |entry: &Entry| *key(&mut entry.keys.clone()) as usize;
            let pair = |entry: &Entry| (entry.keys.method, entry.keys.task);
            let (summaries, repeats): (Vec<_>, Vec<_>) =
                self.entries.iter().partition(|entry| is_extra[number(entry)]);
            let repeated: HashSet<_> = repeats.into_iter().map(pair).collect();
            // A row that sums up the tasks as well has no repeats, and needs none.
            let is_lost = |entry: &&Entry| {
                let task = &self.names.task.names[entry.keys.task as usize];
                !entry.score.is_nan() && !repeated.contains(&pair(entry)) && !is_summary(task)
            };
            if let Some(entry) = summaries.into_iter().find(is_lost) {
                let name = quoted(&names[number(entry)]);
                let problem = format!(
                    "{} has {name} on {}, but no {what}. Add them, or pass --keep {name} if this is its score",
                    self.method_name(entry),
                    self.task_name(entry)
                );
                return Err(self.error(entry, problem));
            }
            let extras: Vec<_> = (0..names.len()).filter(|&at| is_extra[at]).collect();
            notes.extend(left_out(what, &extras, names));
            self.drop(key, &extras);
        }
        Ok(())
    }

    /// The tasks that are averages, sizes or statistics, and the methods that only pool the others.
    pub fn drop_extras(&mut self, notes: &mut Vec<String>) {
        // Our own tables hold nothing but scores, whatever the outcomes are called.
        if self.is_our_own() {
            return;
        }
        let is_wide = self.plans.iter().all(|plan| plan.is_wide);
        // Under a header such as `auroc`, a task called `cost` is an outcome.
        let names_metric = |plan: &Plan| {
            plan.roles.metric.is_some() || plan.series.iter().any(|series| series.metric.is_some())
        };
        let may_hold_anything = is_wide || !self.plans.iter().any(names_metric);
        let kept = Names::new(&self.layout.keep);

        let (mut whole_methods, mut whole_tasks) =
            (vec![true; self.names.method.names.len()], vec![true; self.names.task.names.len()]);
        for Entry { keys, .. } in self.entries.iter().filter(|entry| is_fraction(entry.score)) {
            (whole_methods[keys.method as usize], whole_tasks[keys.task as usize]) = (false, false);
        }
        let such = |names: &[String], fits: &dyn Fn(usize, &str) -> bool| -> Vec<usize> {
            (0..names.len())
                .filter(|&at| fits(at, &names[at]) && kept.find(&names[at]).is_none())
                .collect()
        };
        let of_tasks = contents(self.names.task.names.iter().map(String::as_str), true);
        let of_methods = contents(self.names.method.names.iter().map(String::as_str), false);
        // With no average beside it, `SE` may be a site.
        let has_average = self.names.task.names.iter().any(|name| is_pooled(name));
        let mut tasks = such(&self.names.task.names, &|at, name| {
            let is_other =
                || is_side_figure(name, || whole_tasks[at]) || of_tasks[at] == Content::Statistic;
            is_pooled(name) || (has_average && is_spread(name)) || (may_hold_anything && is_other())
        });
        if !is_wide && tasks.len() == self.names.task.names.len() {
            tasks.clear();
        }
        self.drop(TASK, &tasks);
        let mut methods = such(&self.names.method.names, &|at, name| {
            is_wide
                && (is_side_figure(name, || whole_methods[at])
                    || of_methods[at] == Content::Statistic)
        });
        self.drop(METHOD, &methods);
        let suspects = such(&self.names.method.names, &|_, name| is_pooled(name));
        methods.extend(suspects.iter().take(20).filter(|&&method| self.is_pool(method, &suspects)));
        self.drop(METHOD, &methods);
        notes.extend(left_out("tasks", &tasks, &self.names.task.names));
        notes.extend(left_out("methods", &methods, &self.names.method.names));
    }

    fn is_pool(&self, method: usize, suspects: &[usize]) -> bool {
        let mut by_task = HashMap::new();
        for Entry { keys, score, .. } in self.entries.iter().filter(|entry| !entry.score.is_nan()) {
            let (own, others) =
                by_task.entry((keys.task, keys.run, keys.fold)).or_insert((f64::NAN, Vec::new()));
            if keys.method as usize == method {
                *own = *score;
            } else if suspects.binary_search(&(keys.method as usize)).is_err() {
                others.push(*score);
            }
        }
        pools_the_others(
            &mut by_task.into_values().filter(|(own, _)| !own.is_nan()).collect::<Vec<_>>(),
        )
    }

    pub fn drop_tasks_without_scores(&mut self, notes: &mut Vec<String>) -> Result<(), Error> {
        let mut has_score = vec![None; self.names.task.names.len()];
        for entry in &self.entries {
            *has_score[entry.keys.task as usize].get_or_insert(false) |= !entry.score.is_nan();
        }
        let empty: Vec<_> =
            (0..has_score.len()).filter(|&task| has_score[task] == Some(false)).collect();
        self.drop(TASK, &empty);
        if self.entries.is_empty() {
            return Err(Error::invalid(
                self.source,
                "no score is left to compare. Check the file, --score-column and --ignore",
            ));
        }
        if !empty.is_empty() {
            notes.push(format!(
                "left out, as no method has a score on them: {}",
                listed(empty.iter().map(|&task| &self.names.task.names[task]))
            ));
        }
        Ok(())
    }
}

/// The note on the `numbers` among `names`, if there are any.
fn left_out(what: &str, numbers: &[usize], names: &[String]) -> Option<String> {
    let names = listed(numbers.iter().map(|&at| &names[at]));
    (!numbers.is_empty())
        .then(|| format!("left out, as they are no {what} (--keep uses them): {names}"))
}
