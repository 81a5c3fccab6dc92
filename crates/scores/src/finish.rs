//! From all that the tables hold to the scores that count.

use foldhash::{HashMap, HashMapExt, HashSet};
use regretless_select::{Cell, Design, Method, Scores};
use regretless_table::{Column, Error, category_key, quoted};

use crate::collect::{Collected, Entry, FOLD, KeyOf, METHOD, RUN, TASK};
use crate::extras::has_fractions;

/// More folds than this in one repeat are mostly repeats numbered straight through, as scikit-learn's are.
const MOST_FOLDS: usize = 10;
/// How many each of those is then taken to have.
const USUAL_FOLDS: usize = 5;

impl Collected<'_> {
    pub fn into_scores(mut self, notes: &mut Vec<String>) -> Result<Scores, Error> {
        let mut seen = HashSet::default();
        notes.extend(
            self.plans
                .iter()
                .flat_map(|plan| &plan.notes)
                .filter(|&note| seen.insert(note))
                .cloned(),
        );
        let names = &self.names;
        for (key, names) in
            [(METHOD, &names.method), (TASK, &names.task), (RUN, &names.run), (FOLD, &names.fold)]
        {
            join_spellings(&mut self.entries, &names.names, key);
        }
        self.drop_ignored()?;
        self.drop_summaries_of_repeats(notes)?;
        self.drop_extras(notes);
        self.settle_other_metrics(notes)?;
        self.drop_tasks_without_scores(notes)?;
        if self.imputed > 0 {
            notes.push(format!(
                "{} scores that are marked as imputed count as missing",
                self.imputed
            ));
        }
        renumber(&mut self.entries, &mut self.names.method.names, METHOD);
        renumber(&mut self.entries, &mut self.names.task.names, TASK);
        let metrics = self.metric_of_each_task()?;
        self.refuse_duplicates()?;
        let tasks = self.tasks(&metrics, notes)?;
        let (repeats, cells) = self.cells();
        let design = self.design(repeats.len(), notes)?;
        let methods = self.names.method.names.into_iter().map(Method::new).collect();
        Ok(Scores { methods, tasks, repeats, cells, design, ..Scores::default() })
    }

    fn refuse_duplicates(&self) -> Result<(), Error> {
        let key = |Entry { keys, .. }: &Entry| [keys.method, keys.task, keys.run, keys.fold];
        let mut seen = HashSet::with_capacity_and_hasher(self.entries.len(), Default::default());
        let Some(second) = self.entries.iter().find(|entry| !seen.insert(key(entry))) else {
            return Ok(());
        };
        let first = self.entries.iter().find(|entry| key(entry) == key(second)).unwrap_or(second);
        let (plan, first_plan) = (self.plan_of(second), self.plan_of(first));
        let differs = |column: &&&Column| {
            let is_label = !has_fractions(column);
            let is_score = plan.series.iter().any(|series| std::ptr::eq(series.scores, **column));
            is_label
                && !is_score
                && !plan.roles.is_index(column)
                && column.cell(first.row as usize) != column.cell(second.row as usize)
        };
        let mend = match std::ptr::eq(plan, first_plan)
            .then(|| plan.roles.rest.iter().find(differs))
            .flatten()
        {
            Some(column) => {
                let with = |columns: &[&Column]| {
                    quoted(
                        &columns
                            .iter()
                            .chain([column])
                            .map(|column| column.name())
                            .collect::<Vec<_>>()
                            .join(","),
                    )
                };
                format!(
                    "The rows differ in {0}: pass --method-column {1} if that is part of the method, --task-column {2} if it is part of the task, or --run-column {0} if they are repeats",
                    quoted(column.name()),
                    with(&plan.roles.method),
                    with(&plan.roles.task)
                )
            }
            None => "Remove one, or add a column called run or fold that tells them apart".into(),
        };
        let other = first_plan.table.row_place(first.row as usize);
        Err(self.error(
            second,
            format!(
                "{} already has a score on {}, in {other}. {mend}",
                self.method_name(second),
                self.task_name(second)
            ),
        ))
    }

    /// The ids of the repeats, and the cells.
    fn cells(&self) -> (Vec<String>, Vec<Cell>) {
        let (mut repeats, mut numbers) = (Vec::new(), HashMap::new());
        let mut cell = |&Entry { ref keys, score, error, weight, .. }: &Entry| {
            let repeat = *numbers.entry((keys.run, keys.fold)).or_insert_with(|| {
                let parts = [
                    &self.names.run.names[keys.run as usize],
                    &self.names.fold.names[keys.fold as usize],
                ];
                repeats.push(
                    parts
                        .into_iter()
                        .filter(|part| !part.is_empty())
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" / "),
                );
                repeats.len() - 1
            });
            let (error, weight) =
                ((!error.is_nan()).then_some(error), if weight.is_nan() { 1.0 } else { weight });
            Cell {
                method: keys.method as usize,
                task: keys.task as usize,
                repeat,
                score,
                error,
                weight,
            }
        };
        let cells = self.entries.iter().map(&mut cell).collect();
        (if repeats.len() > 1 { repeats } else { Vec::new() }, cells)
    }

    fn design(&self, repeats: usize, notes: &mut Vec<String>) -> Result<Design, Error> {
        if let Some(test_fraction) = self.layout.test_fraction {
            let no_repeats = || {
                Error::invalid(
                    self.source,
                    "--test-fraction describes repeats, and there are none. Name their column with --run-column",
                )
            };
            return (repeats > 0)
                .then_some(Design::Splits { test_fraction })
                .ok_or_else(no_repeats);
        }
        if self.names.fold.names.len() < 2 {
            return Ok(Design::Runs);
        }
        let distinct: HashSet<_> = self
            .entries
            .iter()
            .map(|Entry { keys, .. }| (keys.task, keys.run, keys.fold))
            .collect();
        let (mut in_run, mut in_task) = (HashMap::new(), vec![0; self.names.task.names.len()]);
        for (task, run, _) in distinct {
            let count = in_run.entry((task, run)).or_insert(0);
            *count += 1;
            in_task[task as usize] = in_task[task as usize].max(*count);
        }
        // Where tasks differ, the fewest folds give the widest bounds.
        Ok(match in_task.into_iter().filter(|&folds| folds > 1).min() {
            None => Design::Runs,
            Some(folds) if folds <= MOST_FOLDS || self.is_our_own() => Design::Folds { folds },
            Some(folds) => {
                notes.push(format!(
                    "the {folds} folds are taken as repeats of {USUAL_FOLDS}-fold cross-validation; if each tests on another share of the rows, pass it as --test-fraction"
                ));
                Design::Folds { folds: USUAL_FOLDS }
            }
        })
    }
}

/// Makes one name of `Lasso` and `lasso`, unless both have a score in one place and so are two things.
fn join_spellings(entries: &mut [Entry], names: &[String], key: KeyOf) {
    let mut firsts = HashMap::with_capacity(names.len());
    let group: Vec<u32> = (0..)
        .zip(names)
        .map(|(number, name)| *firsts.entry(category_key(name)).or_insert(number))
        .collect();
    if firsts.len() == names.len() {
        return;
    }
    let (mut uses, mut owners, mut is_split) =
        (vec![0; names.len()], HashMap::new(), vec![false; names.len()]);
    for entry in entries.iter() {
        let mut keys = entry.keys.clone();
        let own = *key(&mut keys);
        *key(&mut keys) = group[own as usize];
        uses[own as usize] += 1;
        is_split[group[own as usize] as usize] |=
            *owners.entry([keys.method, keys.task, keys.run, keys.fold]).or_insert(own) != own;
    }
    let mut commonest: Vec<usize> = (0..names.len()).collect();
    for (number, &group) in group.iter().enumerate() {
        if uses[number] > uses[commonest[group as usize]] {
            commonest[group as usize] = number;
        }
    }
    for entry in entries {
        let group = group[*key(&mut entry.keys) as usize] as usize;
        if !is_split[group] {
            *key(&mut entry.keys) = commonest[group] as u32;
        }
    }
}

/// Keeps the names that entries use, in the order of their first use.
fn renumber(entries: &mut [Entry], names: &mut Vec<String>, key: KeyOf) {
    let mut before = std::mem::take(names);
    let mut numbers = vec![None; before.len()];
    for entry in entries {
        let number = key(&mut entry.keys);
        *number = *numbers[*number as usize].get_or_insert_with(|| {
            names.push(std::mem::take(&mut before[*number as usize]));
            names.len() as u32 - 1
        });
    }
}
