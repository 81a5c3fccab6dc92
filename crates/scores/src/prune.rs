//! Leaving out the methods and tasks that are ignored, empty, or none at all.

use foldhash::{HashMap, HashMapExt, HashSet};
use regretless_table::{Error, Names, listed};

use crate::collect::{Collected, Entry, KeyOf, METHOD, TASK};
use crate::extras::{is_fraction, is_pooled, is_side_figure, pools_the_others};

impl Collected<'_> {
    fn drop(&mut self, key: KeyOf, numbers: &[usize]) {
        if !numbers.is_empty() {
            let numbers: HashSet<_> = numbers.iter().collect();
            self.entries.retain_mut(|entry| !numbers.contains(&(*key(&mut entry.keys) as usize)));
        }
    }

    /// What `--ignore` names that is no column must be a method or a task.
    pub fn drop_ignored(&mut self) -> Result<(), Error> {
        let is_column =
            |choice: &String| self.plans.iter().any(|plan| plan.roles.ignored.contains(choice));
        let choices: Vec<String> =
            self.layout.ignore.iter().filter(|choice| !is_column(choice)).cloned().collect();
        if choices.is_empty() {
            return Ok(());
        }
        let (methods, tasks) = (self.names.method.names.len(), self.names.task.names.len());
        let columns = self.plans[0].table.columns().iter().map(|column| column.name());
        let all = Names::new(
            self.names.method.names.iter().chain(&self.names.task.names).map(String::as_str),
        );
        let chosen = all.resolve("method or task", &choices).map_err(|problem| {
            let known = Names::new(columns.chain(
                self.names.method.names.iter().chain(&self.names.task.names).map(String::as_str),
            ));
            Error::invalid(
                self.source,
                format!(
                    "in --ignore, {}",
                    known.resolve("name", &choices).err().unwrap_or(problem)
                ),
            )
        })?;
        self.drop(METHOD, &chosen);
        self.drop(
            TASK,
            &chosen
                .iter()
                .filter(|at| (methods..methods + tasks).contains(at))
                .map(|at| at - methods)
                .collect::<Vec<_>>(),
        );
        Ok(())
    }

    /// The rows of wide tables that are averages or sizes, and the methods that only pool the others.
    pub fn drop_extras(&mut self, notes: &mut Vec<String>) {
        if !self.plans.iter().all(|plan| plan.is_wide) {
            return;
        }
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
        let tasks = such(&self.names.task.names, &|at, name| {
            is_side_figure(name, || whole_tasks[at]) || is_pooled(name)
        });
        self.drop(TASK, &tasks);
        let mut methods =
            such(&self.names.method.names, &|at, name| is_side_figure(name, || whole_methods[at]));
        self.drop(METHOD, &methods);
        let suspects = such(&self.names.method.names, &|_, name| is_pooled(name));
        methods.extend(suspects.iter().take(20).filter(|&&method| self.is_pool(method, &suspects)));
        self.drop(METHOD, &methods);
        for (what, numbers, names) in [
            ("tasks", tasks, &self.names.task.names),
            ("methods", methods, &self.names.method.names),
        ] {
            if !numbers.is_empty() {
                notes.push(format!(
                    "left out, as they are no {what} (--keep uses them): {}",
                    listed(numbers.iter().map(|&at| &names[at]))
                ));
            }
        }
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
