//! A wide table: methods along one side, and tasks along the other.

use regretless_table::{Column, Error, Names, listed, quoted};

use super::{Keys, Plan, Series};
use crate::Layout;
use crate::extras::{is_pooled, is_side_column, lone_count};
use crate::metric::Metric;
use crate::statistics::{Content, contents};

impl<'a> Plan<'a> {
    pub(super) fn read_wide(&mut self, layout: &Layout) -> Result<(), Error> {
        self.is_wide = true;
        let are_tasks = !self.roles.method.is_empty();
        let kept = Names::new(&layout.keep);
        let columns = self.score_columns(are_tasks, &kept)?;
        let is_metric = |column: &&Column| Metric::named(column.name()).is_some();
        if !are_tasks
            && self.roles.has_score_header()
            && (columns.len() == 1 || columns.iter().filter(|column| is_metric(column)).count() > 1)
        {
            return Err(self.no_methods());
        }
        // One outcome may be called `hearing loss`. If every header ends in a metric, it is no coincidence.
        // Endings are weighed against a stated metric later, when the tasks of all tables are known.
        let endings: Option<Vec<_>> =
            columns.iter().map(|column| Metric::ending(column.name())).collect();
        let mut endings =
            endings.filter(|all| all.len() > 1 && self.stated.is_none()).into_iter().flatten();
        for (&scores, errors) in columns.iter().zip(self.roles.errors_of(&columns)) {
            let name = Some(scores.name().to_owned());
            let keys = if are_tasks {
                Keys { task: name, ..Keys::default() }
            } else {
                Keys { method: name, ..Keys::default() }
            };
            let metric =
                endings.next().or_else(|| Metric::named(scores.name())).filter(|_| are_tasks);
            self.series.push(Series { scores, errors, keys, metric });
        }
        self.refuse_counts(&kept)
    }

    /// The columns that are tasks, or methods. The others are left out, and named in a note.
    fn score_columns(&mut self, are_tasks: bool, kept: &Names) -> Result<Vec<&'a Column>, Error> {
        let what = if are_tasks { "tasks" } else { "methods" };
        let is_extra = |column: &Column| {
            let name = column.name();
            is_description(column)
                || (kept.find(name).is_none()
                    && (is_side_column(column) || (are_tasks && is_pooled(name))))
        };
        let columns =
            self.roles.rest.iter().copied().filter(|column| !self.roles.is_index(column)).collect();
        let candidates = self.roles.without_spreads(columns);
        let contents = contents(candidates.iter().map(|column| column.name()), are_tasks);
        let (mut extras, mut columns) = (Vec::new(), Vec::new());
        for (column, content) in candidates.into_iter().zip(contents) {
            match content {
                _ if is_extra(column) => extras.push(column),
                _ if kept.find(column.name()).is_some() => columns.push(column),
                Content::Scores => columns.push(column),
                Content::Statistic => extras.push(column),
                Content::Unclear => return Err(unclear(column)),
            }
        }
        let names = || listed(extras.iter().map(|column| column.name()));
        if columns.is_empty() {
            let others = if extras.is_empty() {
                String::new()
            } else {
                format!(" To use any of {}, pass --keep", names())
            };
            return Err(Error::invalid(
                self.table.source(),
                format!("no column holds scores. Check the file.{others}"),
            ));
        }
        if !extras.is_empty() {
            let mend = if extras.iter().all(|column| column.is_text()) {
                ""
            } else {
                " (--keep uses them)"
            };
            self.notes.push(format!("left out, as they are no {what}{mend}: {}", names()));
        }
        if let Some(unnamed) = columns.iter().find(|column| column.name().starts_with("Unnamed: "))
        {
            return Err(Error::invalid(
                unnamed.place(),
                "the column has no name. Give it one, or pass --ignore with this name",
            ));
        }
        Ok(columns)
    }

    /// A count under a name that we do not know would have the largest gaps, and so decide the pick.
    fn refuse_counts(&self, kept: &Names) -> Result<(), Error> {
        let in_doubt =
            |series: &&Series| series.metric.is_none() && kept.find(series.scores.name()).is_none();
        let columns: Vec<_> =
            self.series.iter().filter(in_doubt).map(|series| series.scores).collect();
        let numbers =
            columns.iter().map(|column| column.numbers()).collect::<Result<Vec<_>, _>>()?;
        let Some(column) = lone_count(&numbers).map(|at| columns[at]) else { return Ok(()) };
        let name = quoted(column.name());
        let problem = format!(
            "it holds whole numbers, and the other columns hold fractions. Pass --ignore {name} if they are no scores, or else --keep {name}"
        );
        Err(Error::invalid(column.place(), problem))
    }
}

fn unclear(column: &Column) -> Error {
    let name = quoted(column.name());
    let problem = format!(
        "by its name it may be a setting or a statistic. Pass --ignore {name} if so, or --keep {name} if it is a task"
    );
    Error::invalid(column.place(), problem)
}

/// Whether a column is words throughout. One with scores that cannot be read is not, so that they are objected to.
fn is_description(column: &Column) -> bool {
    let is_fraction = |text: &String| {
        let after_sign = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let after_whole = after_sign.trim_start_matches(|c: char| c.is_ascii_digit());
        let fraction =
            after_whole.strip_prefix(['.', ',']).filter(|_| after_whole.len() < after_sign.len());
        fraction.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
    };
    column.is_text() && !column.has_numbers() && !column.categories().names.iter().any(is_fraction)
}
