//! The outcomes on a table's lines: yes or no, or whatever its `kind` column says.

use regretless_data::{FollowUp, Kind, Outcome, Status, Truth};
use regretless_error::{listed, message, quoted, setting};
use regretless_metrics::Block;
use regretless_table::{Column, Table};

use crate::{Coding, Error, Settings};

/// Whether the table has the columns that only a run with other outcomes than yes or no writes.
pub(super) fn has_kinds(table: &Table) -> bool {
    table.column("kind").is_ok_and(|column| !column.has_numbers())
}

/// Each line's label, or NaN.
pub(super) fn labels(table: &Table, positive: &[String]) -> Result<Vec<f64>, Error> {
    let column = table.column("label")?;
    if has_kinds(table) {
        return Ok(column.numbers()?.to_vec());
    }
    let (targets, positive) = (vec!["label".into()], positive.to_vec());
    let settings = Settings { targets, positive, ..Settings::default() };
    let [coding] = &Coding::find(table, &settings, Kind::Binary)?[..] else {
        let cause = message!(
            "it has more than two values. Name those that count in {}",
            setting("positive")
        );
        return Err(Error::at(column.place(), cause));
    };
    let target = coding.read(table)?;
    Ok((0..table.rows()).map(|line| target.label(line).map_or(f64::NAN, f64::from)).collect())
}

/// What one task's lines have in common.
pub(super) struct TaskLayout<'a> {
    table: &'a Table,
    labels: &'a [f64],
    pub kind: Kind,
    pub horizon: Option<f64>,
    /// In the order of their first lines. A row has a line for each.
    pub classes: Vec<String>,
}

impl<'a> TaskLayout<'a> {
    pub fn new(table: &'a Table, labels: &'a [f64], lines: &[usize]) -> Result<Self, Error> {
        let mut task =
            Self { table, labels, kind: Kind::Binary, horizon: None, classes: Vec::new() };
        if !has_kinds(table) {
            return Ok(task);
        }
        let (kinds, names) = (table.column("kind")?, Kind::ALL.map(Kind::name));
        let name = constant(kinds, lines)?;
        let at = names.iter().position(|known| *known == name).ok_or_else(|| {
            kinds.error(
                lines[0],
                format!("{} is no kind of outcome. Write one of {}", quoted(&name), listed(names)),
            )
        })?;
        task.kind = Kind::ALL[at];
        if task.kind == Kind::Event {
            constant(table.column("horizon")?, lines)?;
            task.horizon = Some(task.sizes("horizon", &lines[..1])?[0]);
        } else if task.kind.has_classes() {
            let column = table.column("class")?;
            for class in lines.iter().map(|&line| column.cell(line)) {
                if !task.classes.iter().any(|known| *known == class) {
                    task.classes.push(class.into_owned());
                }
            }
        }
        let is_wrong =
            |&&line: &&usize| task.kind != Kind::Numeric && ![0.0, 1.0].contains(&labels[line]);
        match lines.iter().find(is_wrong) {
            Some(&line) => Err(table.column("label")?.error(line, "the label must be 0 or 1")),
            None => Ok(task),
        }
    }

    /// The outcomes of rows that are each given by their lines.
    pub fn outcomes(&self, rows: &[&[usize]]) -> Result<Block, Error> {
        let first: Vec<usize> = rows.iter().map(|lines| lines[0]).collect();
        let y = match self.kind.has_classes() {
            true => rows.iter().map(|lines| self.class(lines)).collect::<Result<_, _>>()?,
            false => first.iter().map(|&line| self.labels[line]).collect(),
        };
        let outputs = 0..self.classes.len().max(1);
        let truth = Truth { kind: self.kind, y, weights: None, outputs };
        let Some(horizon) = self.horizon else { return Ok(Block { truth, ..Block::default() }) };

        let column = self.table.column("status")?;
        let status = |(&line, code): (&usize, f64)| {
            let known = Status::ALL.into_iter().find(|&status| f64::from(status as u8) == code);
            known.ok_or_else(|| {
                column
                    .error(line, "write 0 for censored, 1 for the event, or 2 for a competing one")
            })
        };
        let follow_up = FollowUp {
            time: self.sizes("time", &first)?,
            status: first
                .iter()
                .zip(self.sizes("status", &first)?)
                .map(status)
                .collect::<Result<_, _>>()?,
            horizons: vec![horizon],
            strata: None,
        };
        let mut estimated = Outcome::Event(follow_up.clone()).tasks().remove(0);
        if let Some(at) = (0..first.len()).find(|&at| estimated.y[at] != truth.y[at]) {
            let cause = "the label must be 1 where the event came by the horizon, and 0 elsewhere";
            return Err(self.table.column("label")?.error(first[at], cause));
        }
        if self.table.find("weight").is_some() {
            estimated.weights = Some(self.sizes("weight", &first)?);
        }
        Ok(Block { truth: estimated, follow_up: Some(follow_up), ..Block::default() })
    }

    fn class(&self, lines: &[usize]) -> Result<f64, Error> {
        let column = self.table.column("class")?;
        let is_whole =
            lines.iter().map(|&line| column.cell(line)).eq(self.classes.iter().map(String::as_str));
        let own = Vec::from_iter((0..lines.len()).filter(|&at| self.labels[lines[at]] > 0.0));
        match own[..] {
            [class] if is_whole => Ok(class as f64),
            _ => Err(column.error(
                lines[0],
                "give each row a line for each class, always in one order, with the label 1 on one of them",
            )),
        }
    }

    fn sizes(&self, name: &str, lines: &[usize]) -> Result<Vec<f64>, Error> {
        let column = self.table.column(name)?;
        let numbers = column.numbers()?;
        match lines.iter().find(|&&line| !(0.0..f64::INFINITY).contains(&numbers[line])) {
            Some(&line) => Err(column.error(line, "give a number, 0 or more")),
            None => Ok(lines.iter().map(|&line| numbers[line]).collect()),
        }
    }
}

/// The one value that a column has on a task's lines.
fn constant(column: &Column, lines: &[usize]) -> Result<String, Error> {
    let first = column.cell(lines[0]);
    match lines.iter().find(|&&line| column.cell(line) != first) {
        Some(&line) => {
            Err(column
                .error(line, "it differs from the task's first line. Give each task one value"))
        }
        None => Ok(first.into_owned()),
    }
}
