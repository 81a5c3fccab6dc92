//! The lines of a table of predictions, checked and sorted into blocks.

use std::collections::BTreeMap;

use regretless_data::Kind;
use regretless_metrics::{Block, Metric, Prediction};
use regretless_table::{Column, Table, quoted};

use crate::cohort::{count_numbered, group_numbers, own_numbers, renumbered};
use crate::outline::TaskOutline;
use crate::{Coding, Error, ScoreSettings, Settings};

/// The leading columns of the lines that have a label.
pub(super) struct Lines<'a> {
    table: &'a Table,
    /// Each line's place in the table. The other lists run beside this one.
    pub lines: Vec<usize>,
    pub task_names: Vec<String>,
    tasks: Vec<u32>,
    repeats: Vec<usize>,
    folds: Vec<usize>,
    pub rows: Vec<u32>,
    labels: Vec<bool>,
    pub groups: Option<(&'a Column, Vec<u32>)>,
}

impl<'a> Lines<'a> {
    pub fn read(table: &'a Table, settings: &ScoreSettings) -> Result<Self, Error> {
        if let Some(absent) =
            ["task", "fold", "row", "label"].into_iter().find(|name| table.find(name).is_none())
        {
            let problem = format!(
                "there is no column \"{absent}\". The layout is task, repeat (optional), fold, \
                 row, label, then a column of probabilities for each method"
            );
            return Err(Error::at(table.source(), problem));
        }
        let (targets, positive) = (vec!["label".into()], settings.positive.clone());
        let codings = Coding::find(
            table,
            &Settings { targets, positive, ..Settings::default() },
            Kind::Binary,
        )?;
        let [coding] = &codings[..] else {
            return Err(Error::at(
                table.column("label")?.place(),
                "it has more than two values. Name those that count in --positive",
            ));
        };
        let target = coding.read(table)?;
        let (lines, labels): (Vec<usize>, Vec<bool>) =
            target.rows().filter_map(|line| Some((line, target.label(line)?))).unzip();
        let numbers = |name: &str| own_numbers(table.column(name)?, &lines);

        let task_column = table.column("task")?;
        let spellings = task_column.spellings();
        if let Some(&line) = lines.iter().find(|&&line| spellings.get(line).is_none()) {
            return Err(task_column
                .error(line, "the cell is empty. Fill it in, or remove the row")
                .into());
        }
        let tasks = renumbered(lines.iter().map(|&line| spellings.codes[line]));
        let mut task_names = vec![String::new(); count_numbered(&tasks)];
        for (&task, &line) in tasks.iter().zip(&lines) {
            task_names[task as usize].clone_from(&spellings.names[spellings.codes[line] as usize]);
        }
        let group = settings.group.as_deref().map(|name| table.column(name)).transpose()?;
        Ok(Self {
            repeats: if table.find("repeat").is_some() {
                numbers("repeat")?
            } else {
                vec![0; lines.len()]
            },
            folds: numbers("fold")?,
            rows: numbers("row")?.into_iter().map(|row| row as u32).collect(),
            groups: group
                .map(|column| group_numbers(column, &lines).map(|groups| (column, groups)))
                .transpose()?,
            table,
            lines,
            task_names,
            tasks,
            labels,
        })
    }

    /// A block for each task, repeat and fold, with its rows in rising order.
    pub fn blocks(&self, columns: &[&Column]) -> Result<Vec<Block>, Error> {
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by_key(|&at| (self.tasks[at], self.rows[at], self.repeats[at]));
        order.windows(2).try_for_each(|pair| self.check_neighbours(pair[0], pair[1]))?;

        let key = |at: usize| (self.tasks[at] as usize, self.repeats[at], self.folds[at]);
        order.sort_by_key(|&at| key(at));
        let block = |members: &[usize]| {
            let (task, repeat, fold) = key(members[0]);
            let lines: Vec<usize> = members.iter().map(|&at| self.lines[at]).collect();
            let (rows, labels) = members.iter().map(|&at| (self.rows[at], self.labels[at])).unzip();
            let predictions = columns
                .iter()
                .map(|column| prediction(column, &lines))
                .collect::<Result<_, _>>()?;
            Ok(Block { task, repeat, fold, rows, labels, predictions })
        };
        order.chunk_by(|&a, &b| key(a) == key(b)).map(block).collect()
    }

    /// Catches rows that were numbered within each fold: the bounds would then rest on the wrong patients.
    fn check_neighbours(&self, one: usize, other: usize) -> Result<(), Error> {
        let cause = match () {
            () if (self.tasks[one], self.rows[one]) != (self.tasks[other], self.rows[other]) => {
                return Ok(());
            }
            () if self.repeats[one] == self.repeats[other] => {
                "this row occurs twice in one task and repeat"
            }
            () if self.labels[one] != self.labels[other] => {
                "this row has another label in another repeat"
            }
            () => return Ok(()),
        };
        let problem = format!(
            "{cause}. Give each row of the cohort one number, the same in every task, repeat \
             and fold"
        );
        Err(self.table.column("row")?.error(self.lines[other], problem).into())
    }

    pub fn groups_by_row(&self) -> Result<Option<Vec<u32>>, Error> {
        let Some((column, groups)) = &self.groups else { return Ok(None) };
        let mut by_row = vec![None; count_numbered(&self.rows)];
        for ((&row, &group), &line) in self.rows.iter().zip(groups).zip(&self.lines) {
            if *by_row[row as usize].get_or_insert(group) != group {
                return Err(column
                    .error(
                        line,
                        "this row is in another group on an earlier line. Give each row one \
                         group",
                    )
                    .into());
            }
        }
        Ok(Some(by_row.into_iter().map(Option::unwrap_or_default).collect()))
    }

    pub fn tasks(
        &self,
        blocks: &[Block],
        groups: Option<&[u32]>,
    ) -> Result<Vec<TaskOutline>, Error> {
        let outline = |blocks: &[Block]| {
            let name = &self.task_names[blocks[0].task];
            if blocks.iter().all(|block| Metric::Auroc.weight(&block.labels) == 0.0) {
                let place = format!("{}, task {}", self.table.source(), quoted(name));
                return Err(Error::at(
                    place,
                    "no fold holds both a positive and a negative. Remove the task, or use \
                     fewer folds",
                ));
            }
            let rows: BTreeMap<_, _> =
                blocks.iter().flat_map(|block| block.rows.iter().zip(&block.labels)).collect();
            let rows: Vec<_> = rows
                .into_iter()
                .map(|(&row, &label)| (groups.map_or(row, |groups| groups[row as usize]), label))
                .collect();
            Ok(TaskOutline::new(name.clone(), &rows))
        };
        blocks.chunk_by(|a, b| a.task == b.task).map(outline).collect()
    }
}

/// A method's probabilities on the lines of one block; `None` if all are empty, as after a failed fit.
fn prediction(column: &Column, lines: &[usize]) -> Result<Option<Prediction>, Error> {
    let numbers = column.numbers()?;
    let probabilities: Vec<f64> = lines.iter().map(|&line| numbers[line]).collect();
    if probabilities.iter().all(|p| p.is_nan()) {
        return Ok(None);
    }
    let Some(wrong) = probabilities.iter().position(|p| !(0.0..=1.0).contains(p)) else {
        return Ok(Some(Prediction { probabilities, threshold: None }));
    };
    let problem = match probabilities[wrong] {
        empty if empty.is_nan() => {
            "the cell is empty, though this fold's other rows have a prediction. Fill it in, or \
             empty the whole fold"
                .into()
        }
        value => format!(
            "{value} is no probability. Give values from 0 to 1, or name the column in --ignore \
             if it is no method"
        ),
    };
    Err(column.error(lines[wrong], problem).into())
}
