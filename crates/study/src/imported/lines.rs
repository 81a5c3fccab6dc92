//! The lines of a table of predictions, checked and sorted into blocks.

use regretless_data::{Kind, Prediction};
use regretless_error::{message, quoted, setting};
use regretless_metrics::{Block, HeldOut, Metric};
use regretless_table::{Column, Table};

use super::kinds::{self, TaskLayout};
use crate::Error;
use crate::cohort::{group_numbers, own_numbers};
use crate::manifest::TaskManifest;

/// The leading columns, with an entry for each line of the table.
pub(super) struct Lines<'a> {
    table: &'a Table,
    /// The lines that have a label. The others' entries mean nothing.
    pub labelled: Vec<usize>,
    labels: Vec<f64>,
    repeats: Vec<usize>,
    folds: Vec<usize>,
    pub rows: Vec<usize>,
    /// Each row's group, by the row's number.
    pub groups: Option<Vec<u32>>,
}

impl<'a> Lines<'a> {
    pub fn read(table: &'a Table, positive: &[String], group: Option<&str>) -> Result<Self, Error> {
        if let Some(absent) =
            ["task", "fold", "row", "label"].into_iter().find(|name| table.find(name).is_none())
        {
            let problem = format!(
                "there is no column \"{absent}\". The layout is task, repeat (optional), fold, \
                 row, label, then a column of probabilities for each method"
            );
            return Err(Error::at(table.source(), problem));
        }
        let labels = kinds::labels(table, positive)?;
        let labelled: Vec<usize> =
            (0..labels.len()).filter(|&line| labels[line].is_finite()).collect();
        if labelled.is_empty() {
            return Err(Error::at(
                table.column("label")?.place(),
                "it is empty. Fill in the outcomes",
            ));
        }
        let numbers = |name: &str| {
            let mut by_line = vec![0; labels.len()];
            if table.find(name).is_some() {
                let numbers = own_numbers(table.column(name)?, &labelled)?;
                labelled.iter().zip(numbers).for_each(|(&line, number)| by_line[line] = number);
            }
            Ok::<_, Error>(by_line)
        };
        let (repeats, folds, rows) = (numbers("repeat")?, numbers("fold")?, numbers("row")?);
        let groups = group.map(|name| groups_by_row(table.column(name)?, &labelled, &rows));
        Ok(Self { table, groups: groups.transpose()?, labelled, labels, repeats, folds, rows })
    }

    /// The tasks in the order of their first lines, and a block for each of their repeats and folds.
    pub fn tasks(&self, methods: &[&Column]) -> Result<(Vec<TaskManifest>, Vec<Block>), Error> {
        let column = self.table.column("task")?;
        let spellings = column.spellings();
        let mut by_task = vec![Vec::new(); spellings.names.len()];
        for &line in &self.labelled {
            let empty = || column.error(line, "the cell is empty. Fill it in, or remove the row");
            by_task.get_mut(spellings.codes[line] as usize).ok_or_else(empty)?.push(line);
        }
        let mut named = Vec::from_iter(by_task.into_iter().zip(&spellings.names));
        named.retain(|(lines, _)| !lines.is_empty());
        named.sort_by_key(|(lines, _)| lines[0]);

        let (mut tasks, mut blocks) = (Vec::new(), Vec::new());
        for (task, (lines, name)) in named.into_iter().enumerate() {
            let (described, folds) = self.task(name, lines, methods)?;
            tasks.push(described);
            blocks.extend(folds.into_iter().map(|block| Block { task, ..block }));
        }
        Ok((tasks, blocks))
    }

    fn task(
        &self,
        name: &str,
        mut lines: Vec<usize>,
        methods: &[&Column],
    ) -> Result<(TaskManifest, Vec<Block>), Error> {
        let layout = TaskLayout::new(self.table, &self.labels, &lines)?;
        let key = |line: usize| (self.rows[line], self.repeats[line], self.folds[line]);
        lines.sort_by_key(|&line| key(line));
        // An entry is one row in one repeat, with a line for each class.
        let entries: Vec<&[usize]> =
            lines.chunk_by(|&a, &b| layout.kind.has_classes() && key(a) == key(b)).collect();
        entries.windows(2).try_for_each(|pair| self.check_neighbours(pair[0], pair[1]))?;

        let by_row = || entries.chunk_by(|a, b| self.rows[a[0]] == self.rows[b[0]]);
        let all = layout.outcomes(&Vec::from_iter(by_row().map(|entries| entries[0])))?;
        let rows: Vec<u32> = by_row().map(|entries| self.rows[entries[0][0]] as u32).collect();
        let places = by_row().enumerate().flat_map(|(at, own)| own.iter().map(move |&it| (at, it)));
        let mut places: Vec<(usize, &[usize])> = places.collect();
        let id = |(_, lines): &(usize, &[usize])| (self.repeats[lines[0]], self.folds[lines[0]]);
        places.sort_by_key(id);
        let block = |fold: &[(usize, &[usize])]| {
            let (places, lines): (Vec<usize>, Vec<&[usize]>) = fold.iter().copied().unzip();
            let lines = lines.concat();
            let predict =
                |column: &&Column| prediction(column, &lines, layout.kind, all.truth.outputs.len());
            Ok(Block {
                task: 0,
                repeat: id(&fold[0]).0,
                fold: id(&fold[0]).1,
                rows: places.iter().map(|&at| rows[at]).collect(),
                truth: all.truth.select(&places),
                follow_up: all.follow_up.as_ref().map(|all| all.select(&places)),
                predictions: methods.iter().map(predict).collect::<Result<_, _>>()?,
            })
        };
        let blocks: Vec<Block> =
            places.chunk_by(|a, b| id(a) == id(b)).map(block).collect::<Result<_, Error>>()?;
        if blocks.iter().all(|block| Metric::Auroc.weight(&block.truth) == 0.0) {
            return Err(Error::at(
                format!("{}, task {}", self.table.source(), quoted(name)),
                "no fold holds both a positive and a negative. Remove the task, or use fewer folds",
            ));
        }
        let group = |&row: &u32| self.groups.as_ref().map_or(row, |groups| groups[row as usize]);
        let counted =
            TaskManifest::new(name.into(), &all.truth, &Vec::from_iter(rows.iter().map(group)));
        Ok((TaskManifest { horizon: layout.horizon, classes: layout.classes, ..counted }, blocks))
    }

    /// Catches rows that were numbered within each fold: the bounds would then rest on the wrong patients.
    fn check_neighbours(&self, one: &[usize], other: &[usize]) -> Result<(), Error> {
        let label = |&line: &usize| self.labels[line];
        let cause = if self.rows[one[0]] != self.rows[other[0]] {
            return Ok(());
        } else if self.repeats[one[0]] == self.repeats[other[0]] {
            "this row occurs twice in one task and repeat"
        } else if one.iter().map(label).ne(other.iter().map(label)) {
            "this row has another label in another repeat"
        } else {
            return Ok(());
        };
        let problem = format!(
            "{cause}. Give each row of the cohort one number, the same in every task, repeat \
             and fold"
        );
        Err(self.table.column("row")?.error(other[0], problem))
    }
}

fn groups_by_row(column: &Column, lines: &[usize], rows: &[usize]) -> Result<Vec<u32>, Error> {
    let mut by_row = vec![None; rows.iter().max().map_or(0, |last| last + 1)];
    for (&line, group) in lines.iter().zip(group_numbers(column, lines)?) {
        if *by_row[rows[line]].get_or_insert(group) != group {
            let cause = "this row is in another group on an earlier line. Give each row one group";
            return Err(column.error(line, cause));
        }
    }
    Ok(by_row.into_iter().map(Option::unwrap_or_default).collect())
}

/// A method's predictions on the lines of one block; `None` if all are empty, as after a failed fit.
fn prediction(
    column: &Column,
    lines: &[usize],
    kind: Kind,
    outputs: usize,
) -> Result<Option<HeldOut>, Error> {
    let numbers = column.numbers()?;
    let values: Vec<f64> = lines.iter().map(|&line| numbers[line]).collect();
    if values.iter().all(|value| value.is_nan()) {
        return Ok(None);
    }
    let Some(wrong) = values.iter().position(|&value| !kind.admits(value)) else {
        return Ok(Some(HeldOut { values: Prediction::new(values, outputs), threshold: None }));
    };
    let problem = match values[wrong] {
        empty if empty.is_nan() => message!(
            "the cell is empty, though this fold's other rows have a prediction. Fill it in, or \
             empty the whole fold"
        ),
        value => message!(
            "{value} is no probability. Give values from 0 to 1, or name the column in {} if it is \
             no method",
            setting("ignore")
        ),
    };
    Err(column.error(lines[wrong], problem))
}
