//! The columns that a flag or a header gives a part to play.

use foldhash::{HashMap, HashSet};
use regretless_table::{Column, Error, Levels, Table};

use crate::Layout;
use crate::extras::has_fractions;
use crate::metric::Metric;
use crate::words::{self, is_in, rank_in, resolve_some, spread_of, standard_error_of, words};

pub(crate) struct Roles<'a> {
    pub method: Vec<&'a Column>,
    pub task: Vec<&'a Column>,
    pub runs: Vec<&'a Column>,
    pub fold: Option<&'a Column>,
    pub metric: Option<&'a Column>,
    pub imputed: Option<&'a Column>,
    pub weight: Option<&'a Column>,
    /// The columns with no part yet, the table's index first.
    pub rest: Vec<&'a Column>,
    /// The choices of `--ignore` that named columns here.
    pub ignored: Vec<String>,
    table: &'a Table,
}

fn key(column: &Column) -> String {
    words(column.name()).concat()
}

fn names_metrics(column: &Column) -> bool {
    column.is_text() && rank_in(words::METRIC, &key(column)).is_some()
}

/// Whether a column can name things. A method that is called `Model` has a column of fractions.
fn can_be_names(column: &Column) -> bool {
    let passes_one =
        || column.numbers().is_ok_and(|numbers| numbers.iter().any(|&value| value > 1.0));
    let are_versions = || passes_one() && column.spellings().names.len() * 2 <= column.len();
    !column.is_all_missing() && (!has_fractions(column) || are_versions())
}

impl<'a> Roles<'a> {
    pub fn find(table: &'a Table, layout: &Layout) -> Result<Self, Error> {
        let named = |names: &[String]| match (names, table.index()) {
            ([name], Some(index)) if name == index.name() && table.find(name).is_none() => {
                Ok(vec![index])
            }
            _ => Ok::<_, Error>(
                table.resolve(names)?.into_iter().map(|at| &table.columns()[at]).collect(),
            ),
        };
        let mut roles = Self {
            method: named(&layout.method_column)?,
            task: named(&layout.task_column)?,
            runs: named(layout.run_column.as_slice())?,
            fold: named(layout.fold_column.as_slice())?.pop(),
            metric: None,
            imputed: None,
            weight: None,
            rest: table.index().into_iter().chain(table.columns()).collect(),
            ignored: Vec::new(),
            table,
        };
        let mut taken =
            [&roles.method[..], &roles.task, &roles.runs, roles.fold.as_slice()].concat();
        roles.metric = taken.iter().copied().find(|column| names_metrics(column));
        let (ignored, choices) = resolve_some(&layout.ignore, |choice| named(choice).ok());
        roles.ignored = choices;
        taken.extend(ignored);
        taken.extend(named(layout.score_column.as_slice())?);
        let taken: HashSet<_> = taken.into_iter().map(std::ptr::from_ref).collect();
        roles.rest.retain(|&column| !taken.contains(&std::ptr::from_ref(column)));
        roles.read_headers();
        Ok(roles)
    }

    fn read_headers(&mut self) {
        if self.method.is_empty() {
            self.method.extend(take(&mut self.rest, words::METHOD, self.table));
        }
        if self.task.is_empty() {
            self.task.extend(take(&mut self.rest, words::TASK, self.table));
        }
        if self.runs.is_empty() {
            self.fold = self.fold.or_else(|| take(&mut self.rest, words::FOLD, self.table));
            self.runs.extend(std::iter::from_fn(|| take(&mut self.rest, words::RUN, self.table)));

            let is_split = |column: &&Column| {
                is_in(words::NUMBERED_RUN, &key(column))
                    && !column.is_text()
                    && can_be_names(column)
            };
            self.runs.extend(self.rest.extract_if(.., |column| is_split(column)));
        }
        self.metric =
            self.metric.or_else(|| self.rest.extract_if(.., |column| names_metrics(column)).next());
        self.imputed =
            self.rest.extract_if(.., |column| is_in("imputed isimputed", &key(column))).next();
        if ["task", "repeat", "fold", "method"].iter().all(|name| self.table.find(name).is_some()) {
            self.weight = self.rest.extract_if(.., |column| key(column) == "weight").next();
        }
    }

    pub fn is_index(&self, column: &Column) -> bool {
        self.table.index().is_some_and(|index| std::ptr::eq(index, column))
    }

    /// The columns with no part yet that have numbers, or are empty.
    pub fn figures(&self) -> Vec<&'a Column> {
        self.rest
            .iter()
            .copied()
            .filter(|column| !column.is_text() && !self.is_index(column))
            .collect()
    }

    /// Whether a column is headed by a metric, or by a word such as `score`.
    pub fn has_score_header(&self) -> bool {
        let is_metric = |column: &Column| {
            Metric::named(column.name())
                .is_some_and(|metric| metric.label.is_some() && !metric.is_secondary)
        };
        self.figures().iter().any(|column| {
            is_metric(column) || (is_in(words::SCORE, &key(column)) && key(column) != "mean")
        })
    }

    /// Whether `--metric` is the name of a column of scores.
    pub fn names_column(&self, layout: &Layout) -> bool {
        layout.metric.as_ref().is_some_and(|metric| self.table.find(metric).is_some())
    }

    /// The columns that label the rows of a wide table: the first with text, and the next ones until the rows are told apart.
    pub fn take_row_labels(&mut self) -> Vec<&'a Column> {
        let is_label = |column: &Column| column.is_text() && !column.has_numbers();
        let first = self.rest.iter().position(|column| column.is_text());
        let is_named = |column: &&Column| {
            self.is_index(column) || is_in("name id", &key(column)) || column.name().ends_with(':')
        };
        let Some(first) = first.or_else(|| self.rest.iter().position(is_named)) else {
            return Vec::new();
        };
        let mut labels = vec![self.rest.remove(first)];
        let others = [&self.runs[..], self.fold.as_slice()].concat();
        while !tell_rows_apart(&[&labels[..], &others].concat())
            && self.rest.get(first).is_some_and(|column| is_label(column))
        {
            labels.push(self.rest.remove(first));
        }
        labels
    }

    /// A seed that is merely recorded beside each fold differs from method to method, and would unpair them.
    pub fn drop_needless_runs(&mut self) {
        while self.runs.len() + usize::from(self.fold.is_some()) > 1 {
            let Some((last, runs)) = self.runs.split_last() else { return };
            let others =
                [&self.method[..], &self.task, self.fold.as_slice(), self.metric.as_slice(), runs]
                    .concat();
            if last.categories().names.len() == 1 || !tell_rows_apart(&others) {
                return;
            }
            self.runs.pop();
        }
    }

    /// The column of standard errors for each of `scores`.
    pub fn errors_of(&self, scores: &[&Column]) -> Vec<Option<&'a Column>> {
        let owners = self
            .rest
            .iter()
            .filter_map(|&column| Some((standard_error_of(column.name())?, column)));
        let by_owner: HashMap<_, _> = owners.collect();
        let bare = by_owner.get("").filter(|_| scores.len() == 1);
        let of = |key: String| {
            by_owner
                .get(&key)
                .or_else(|| by_owner.get(key.strip_prefix("mean").or(key.strip_suffix("mean"))?))
        };
        scores.iter().map(|column| of(key(column)).or(bare).copied()).collect()
    }

    /// `columns` without those that hold the error or the spread of another.
    pub fn without_spreads(&self, mut columns: Vec<&'a Column>) -> Vec<&'a Column> {
        let keys: HashSet<String> = self.table.columns().iter().map(key).collect();
        let is_there = |owner: String| {
            [format!("mean{owner}"), format!("{owner}mean"), owner]
                .iter()
                .any(|name| keys.contains(name))
        };
        let owner =
            |column: &Column| standard_error_of(column.name()).or_else(|| spread_of(column.name()));
        columns.retain(|column| {
            !owner(column).is_some_and(|owner| !owner.is_empty() && is_there(owner))
        });
        columns
    }
}

/// Takes the column with the surest header in `vocabulary` out of `columns`.
fn take<'a>(columns: &mut Vec<&'a Column>, vocabulary: &str, table: &Table) -> Option<&'a Column> {
    let is_first = |column: &Column| {
        std::ptr::eq(column, &table.columns()[0])
            && table.index().is_none()
            && vocabulary != words::RUN
    };
    let ranked = columns.iter().enumerate().filter_map(|(at, column)| {
        Some(((!column.is_text(), rank_in(vocabulary, &key(column))?), at))
    });
    // `Resamples:` in the corner of a table is about the columns.
    let fits = |column: &Column| {
        !column.name().ends_with(':') && (is_first(column) || can_be_names(column))
    };
    let (_, at) = ranked.filter(|&(_, at)| fits(columns[at])).min()?;
    Some(columns.remove(at))
}

fn combine(columns: &[&Column]) -> Option<Levels> {
    columns.iter().map(|column| column.spellings()).reduce(|left, right| {
        let (mut names, mut known) = (Vec::new(), HashMap::default());
        let mut code_of = |row: usize| {
            *known.entry((left.codes[row], right.codes[row])).or_insert_with(|| {
                let parts: Vec<_> = left.get(row).into_iter().chain(right.get(row)).collect();
                if parts.is_empty() {
                    return Levels::MISSING;
                }
                names.push(parts.join(" / "));
                names.len() as u32 - 1
            })
        };
        let codes = (0..left.codes.len()).map(&mut code_of).collect();
        Levels { names, codes }
    })
}

fn tell_rows_apart(columns: &[&Column]) -> bool {
    combine(columns).is_some_and(|levels| levels.names.len() == levels.codes.len())
}

/// The name that `columns` together give each row. `what` is `method`, `task`…
pub(super) fn joined(columns: &[&Column], what: &str) -> Result<Option<Levels>, Error> {
    let levels = combine(columns);
    match levels.as_ref().and_then(|levels| levels.first_row(Levels::MISSING)) {
        Some(row) => Err(columns[0].error(
            row,
            format!("this row does not name its {what}. Fill in the cell, or remove the row"),
        )),
        None => Ok(levels),
    }
}
