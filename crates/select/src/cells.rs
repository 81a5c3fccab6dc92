//! Checks the long list of scores and groups it by method and task.

use regretless_error::{message, setting};

use crate::{Cell, Design, Error, Scores, numeric::LARGEST};

/// The most cells, counting missing ones, that a table may have.
const MOST_CELLS: usize = 25_000_000;

/// The scores of each cell, in the order of their repeats' names.
pub struct Cells<'a> {
    scores: &'a Scores,
    /// Each repeat's place among the sorted names.
    repeat_rank: Vec<u32>,
    starts: Vec<u32>,
    members: Vec<u32>,
}

/// Positions in the order of their names.
pub fn by_name<'a>(names: impl Iterator<Item = &'a str>, kind: &str) -> Result<Vec<usize>, Error> {
    let mut named: Vec<_> = names.zip(0..).collect();
    named.sort_unstable();
    match named.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => {
            Err(Error::at("", format!("two {kind}s are named {:?}; rename one", pair[0].0)))
        }
        None => Ok(named.into_iter().map(|(_, position)| position).collect()),
    }
}

impl<'a> Cells<'a> {
    pub fn new(scores: &'a Scores) -> Result<Self, Error> {
        check_shape(scores)?;
        scores.cells.iter().try_for_each(|cell| check_cell(scores, cell))?;
        let mut repeat_rank = vec![0; scores.repeats.len().max(1)];
        for (repeat, rank) in
            by_name(scores.repeats.iter().map(String::as_str), "repeat")?.into_iter().zip(0..)
        {
            repeat_rank[repeat] = rank;
        }

        let present = || {
            scores
                .cells
                .iter()
                .zip(0..)
                .filter(|(cell, _)| !cell.score.is_nan() && cell.weight > 0.0)
        };
        let slot = |cell: &Cell| cell.method * scores.tasks.len() + cell.task;
        let mut starts = vec![0; scores.methods.len() * scores.tasks.len() + 1];
        present().for_each(|(cell, _)| starts[slot(cell)] += 1);
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut members = vec![0; total as usize];
        for (cell, index) in present() {
            starts[slot(cell)] -= 1;
            members[starts[slot(cell)] as usize] = index;
        }

        let rank = |&index: &u32| repeat_rank[scores.cells[index as usize].repeat];
        for range in starts.windows(2) {
            let group = &mut members[range[0] as usize..range[1] as usize];
            group.sort_unstable_by_key(rank);
            if let Some(pair) = group.windows(2).find(|pair| rank(&pair[0]) == rank(&pair[1])) {
                return Err(duplicate(scores, &scores.cells[pair[0] as usize]));
            }
        }
        Ok(Self { scores, repeat_rank, starts, members })
    }

    /// One cell's scores. The indices are the input's.
    pub fn of(
        &self,
        method: usize,
        task: usize,
    ) -> impl ExactSizeIterator<Item = &'a Cell> + Clone {
        let slot = method * self.scores.tasks.len() + task;
        let members = &self.members[self.starts[slot] as usize..self.starts[slot + 1] as usize];
        members.iter().map(|&index| &self.scores.cells[index as usize])
    }

    /// One cell's weighted mean, or NaN. Equal scores give back exactly that score.
    pub fn mean(&self, method: usize, task: usize) -> f64 {
        let cells = self.of(method, task);
        let Some(first) = cells.clone().next() else { return f64::NAN };
        let total: f64 = cells.clone().map(|cell| cell.weight).sum();
        first.score
            + cells.map(|cell| cell.weight / total * (cell.score - first.score)).sum::<f64>()
    }

    /// A number for a score's repeat that does not depend on the order of the input.
    pub fn repeat(&self, cell: &Cell) -> u32 {
        self.repeat_rank[cell.repeat]
    }
}

fn check_shape(scores: &Scores) -> Result<(), Error> {
    let (methods, tasks) = (scores.methods.len(), scores.tasks.len());
    let size = methods.saturating_mul(tasks);
    if size > MOST_CELLS || u32::try_from(scores.cells.len()).is_err() {
        return Err(Error::at(
            "",
            format!(
                "{methods} methods by {tasks} tasks is more than the limit of {MOST_CELLS} cells; check \
             that the method and task columns are the right ones"
            ),
        ));
    }
    if let Design::Splits { test_fraction } = scores.design
        && !(test_fraction > 0.0 && test_fraction < 1.0)
    {
        return Err(Error::at(
            "",
            message!(
                "{} is {test_fraction}; give the share of rows tested on, between 0 and 1",
                setting("test_fraction")
            ),
        ));
    }
    if let Some(resamples) = &scores.resamples {
        let arrays = [&resamples.in_bag, &resamples.out_of_bag];
        let filled =
            arrays.iter().all(|array| Some(array.len()) == size.checked_mul(resamples.count));
        let finite = arrays.iter().all(|array| !array.iter().any(|score| score.is_infinite()));
        if resamples.count < 100 || resamples.units.len() != tasks || !filled || !finite {
            return Err(Error::at(
                "",
                "the resamples need at least 100 finite or NaN scores for every cell, and units for every task",
            ));
        }
    }
    Ok(())
}

fn check_cell(scores: &Scores, cell: &Cell) -> Result<(), Error> {
    if cell.method >= scores.methods.len()
        || cell.task >= scores.tasks.len()
        || cell.repeat >= scores.repeats.len().max(1)
    {
        return Err(Error::at("", format!("{cell:?} points past the methods, tasks or repeats")));
    }
    let refuse = |what: &str, value: f64, mend: &str| {
        Err(Error::at("", format!("the {what} of {} is {value:e}; {mend}", place(scores, cell))))
    };
    let in_range = "it must lie between 0 and 1e301";
    match cell.error {
        _ if cell.score.abs() > LARGEST => refuse(
            "score",
            cell.score,
            "leave a failed run empty, or rescale the task to below 1e301",
        ),
        _ if !(0.0..=LARGEST).contains(&cell.weight) => refuse("weight", cell.weight, in_range),
        Some(error) if !(0.0..=LARGEST).contains(&error) && !error.is_nan() => {
            refuse("standard error", error, in_range)
        }
        _ => Ok(()),
    }
}

fn duplicate(scores: &Scores, cell: &Cell) -> Error {
    let repeat =
        scores.repeats.get(cell.repeat).map_or(String::new(), |id| format!(" in repeat {id:?}"));
    Error::at(
        "",
        format!(
            "there are two scores for {}{repeat}; remove one, or give each a repeat of its own",
            place(scores, cell)
        ),
    )
}

fn place(scores: &Scores, cell: &Cell) -> String {
    format!("{:?} on {:?}", scores.methods[cell.method].name, scores.tasks[cell.task].name)
}
