//! The scores of all tables in one list, each with the cell that it came from.

use foldhash::HashMap;
use regretless_table::{Column, Error, Levels, Names, name_key, quoted, truth};

use crate::Layout;
use crate::metric::Metric;
use crate::plan::{Keys, Plan, Series};

/// Names, numbered in the order in which they come.
#[derive(Debug, Default)]
pub(crate) struct Numbering {
    pub names: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl Numbering {
    fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.names.push(name.into());
            *self.numbers.entry(name.into()).or_insert(self.names.len() as u32 - 1)
        })
    }

    /// The number of each row's name, which is made of what its series says and what the row says.
    fn of_rows(&mut self, shared: Option<&str>, own: Option<&Levels>, rows: usize) -> Vec<u32> {
        let Some(own) = own else { return vec![self.number(shared.unwrap_or("")); rows] };
        let mut number = |name: &String| match shared {
            Some(shared) => self.number(&format!("{shared} / {name}")),
            None => self.number(name),
        };
        let numbers: Vec<u32> = own.names.iter().map(&mut number).collect();
        own.codes.iter().map(|&code| numbers[code as usize]).collect()
    }
}

/// One of the keys of an [`Entry`].
pub(crate) type KeyOf = fn(&mut Keys<u32>) -> &mut u32;
pub(crate) const METHOD: KeyOf = |keys| &mut keys.method;
pub(crate) const TASK: KeyOf = |keys| &mut keys.task;
pub(crate) const RUN: KeyOf = |keys| &mut keys.run;
pub(crate) const FOLD: KeyOf = |keys| &mut keys.fold;

/// One score. NaN is a missing score, or no standard error.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub keys: Keys<u32>,
    pub score: f64,
    pub error: f64,
    pub weight: f64,
    pub metric: u32,
    /// A position in [`Collected::sources`].
    pub source: u32,
    pub row: u32,
}

pub(crate) struct Collected<'a> {
    pub source: &'a str,
    pub layout: &'a Layout,
    pub entries: Vec<Entry>,
    pub names: Keys<Numbering>,
    pub metrics: Vec<Metric>,
    /// Each column of scores, with the position of its plan.
    pub sources: Vec<(usize, &'a Column)>,
    pub plans: Vec<Plan<'a>>,
    pub imputed: usize,
    metric_numbers: Numbering,
}

impl<'a> Collected<'a> {
    pub fn new(source: &'a str, layout: &'a Layout) -> Self {
        let (entries, names, metrics, sources, plans, metric_numbers) = Default::default();
        Self { source, layout, entries, names, metrics, sources, plans, imputed: 0, metric_numbers }
    }

    pub fn add(&mut self, plan: Plan<'a>) -> Result<(), Error> {
        let is_imputed = plan.roles.imputed.map(imputed_rows).transpose()?;
        let weights = plan.roles.weight.map(|column| not_negative(column, "weight")).transpose()?;
        let rows = plan.table.rows();
        self.entries.reserve(rows * plan.series.len());
        for series in &plan.series {
            let (names, shared, own) = (&mut self.names, &series.keys, &plan.keys);
            let methods = names.method.of_rows(shared.method.as_deref(), own.method.as_ref(), rows);
            let tasks = names.task.of_rows(shared.task.as_deref(), own.task.as_ref(), rows);
            let runs = names.run.of_rows(shared.run.as_deref(), own.run.as_ref(), rows);
            let folds = names.fold.of_rows(shared.fold.as_deref(), own.fold.as_ref(), rows);
            let metrics = self.metrics_of_rows(&plan, series)?;
            let scores = series.scores.numbers()?;
            let errors = series
                .errors
                .map(|column| not_negative(column, "standard error"))
                .transpose()?
                .or(series.scores.spreads());
            for (row, metric) in
                metrics.into_iter().enumerate().filter_map(|(row, metric)| Some((row, metric?)))
            {
                let is_imputed = is_imputed.as_ref().is_some_and(|rows| rows[row]);
                self.imputed += usize::from(is_imputed);
                self.entries.push(Entry {
                    keys: Keys {
                        method: methods[row],
                        task: tasks[row],
                        run: runs[row],
                        fold: folds[row],
                    },
                    score: if is_imputed { f64::NAN } else { scores[row] },
                    error: errors.map_or(f64::NAN, |errors| errors[row]),
                    weight: weights.map_or(1.0, |weights| weights[row]),
                    metric,
                    source: self.sources.len() as u32,
                    row: row as u32,
                });
            }
            self.sources.push((self.plans.len(), series.scores));
        }
        self.plans.push(plan);
        Ok(())
    }

    /// Each row's metric, or `None` for a row of another metric than the one asked for.
    fn metrics_of_rows(&mut self, plan: &Plan, series: &Series) -> Result<Vec<Option<u32>>, Error> {
        let wanted = self
            .layout
            .metric
            .as_ref()
            .filter(|wanted| !Metric::same(wanted, series.scores.name()));
        let mut number = |stated: Option<&Metric>| {
            let metric = Metric::of_scores(series.metric.as_ref(), stated);
            let number = self.metric_numbers.number(&format!(
                "{:?}",
                (metric.label.as_ref().map(|label| label.to_lowercase()), metric.better)
            ));
            if number as usize == self.metrics.len() {
                self.metrics.push(metric);
            }
            number
        };
        let Some(column) = plan.roles.metric else {
            return Ok(vec![Some(number(plan.stated.as_ref())); plan.table.rows()]);
        };
        let Levels { names, codes } = column.categories();
        let is_wanted = |name: &String| {
            wanted.is_none_or(|wanted| {
                Metric::same(wanted, name) || name_key(wanted) == name_key(name)
            })
        };
        let numbers: Vec<_> = names
            .iter()
            .map(|name| is_wanted(name).then(|| number(Some(&Metric::stated(name)))))
            .collect();
        if let Some(wanted) = wanted.filter(|_| numbers.iter().all(Option::is_none)) {
            let problem = Names::new(names).position("metric", wanted).err().unwrap_or_default();
            return Err(Error::invalid(column.place(), problem));
        }
        let unnamed = wanted.is_none().then(|| number(None));
        Ok(codes
            .iter()
            .map(|&code| numbers.get(code as usize).copied().unwrap_or(unnamed))
            .collect())
    }

    /// An objection to the cell that `entry` came from.
    pub fn error(&self, entry: &Entry, problem: impl std::fmt::Display) -> Error {
        self.sources[entry.source as usize].1.error(entry.row as usize, problem)
    }

    /// Whether every table is the `scores.csv` of an evaluation.
    pub fn is_our_own(&self) -> bool {
        self.plans.iter().all(|plan| {
            let headers = plan.table.columns().iter().map(Column::name);
            headers.take(4).eq(["task", "repeat", "fold", "method"])
        })
    }

    pub fn plan_of(&self, entry: &Entry) -> &Plan<'a> {
        &self.plans[self.sources[entry.source as usize].0]
    }

    pub fn method_name(&self, entry: &Entry) -> String {
        quoted(&self.names.method.names[entry.keys.method as usize])
    }

    pub fn task_name(&self, entry: &Entry) -> String {
        quoted(&self.names.task.names[entry.keys.task as usize])
    }
}

fn imputed_rows(column: &Column) -> Result<Vec<bool>, Error> {
    let Levels { names, codes } = column.categories();
    let meanings: Vec<_> = names.iter().map(|name| truth(name)).collect();
    let meaning = |(row, &code): (usize, &u32)| {
        let unclear = || {
            column.error(
                row,
                format!(
                    "{} does not say whether the score is imputed. Write true or false",
                    quoted(&column.cell(row))
                ),
            )
        };
        meanings.get(code as usize).map_or(Ok(false), |meaning| meaning.ok_or_else(unclear))
    };
    codes.iter().enumerate().map(meaning).collect()
}

fn not_negative<'a>(column: &'a Column, what: &str) -> Result<&'a [f64], Error> {
    let numbers = column.numbers()?;
    match numbers.iter().position(|&value| value < 0.0) {
        Some(row) => Err(column.error(
            row,
            format!(
                "a {what} cannot be negative. Correct it, or pass --ignore with the column's name"
            ),
        )),
        None => Ok(numbers),
    }
}
