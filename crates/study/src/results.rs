//! A finished study, and its two long tables.

use std::io::{self, Write};

use regretless_data::Kind;
use regretless_metrics::{Block, Predictions};
use regretless_table::CsvWriter;

use crate::recipe::LEADING_COLUMNS;
use crate::{Evaluation, parallel};

/// The columns that `predictions.csv` gains where some task is not yes or no.
pub(crate) const KIND_COLUMNS: [&str; 6] = ["kind", "class", "horizon", "time", "status", "weight"];
/// The cells that each thread formats before any is written, which bounds the text held in memory.
const CELLS_PER_THREAD: usize = 100_000;

type Csv = CsvWriter<Vec<u8>>;

/// The evaluation, and the row-level predictions behind it.
#[derive(Clone, Debug)]
pub struct Results {
    /// The decision, and all that its report shows.
    pub evaluation: Evaluation,
    /// Every method's held-out predictions, by task, repeat and fold.
    pub predictions: Predictions,
}

impl Results {
    /// Writes `scores.csv`. A failed fit has an empty score; a fold that lacks a class has no line.
    pub fn write_scores(&self, out: &mut dyn Write) -> io::Result<()> {
        let (metric, pooled) = (self.evaluation.metric, self.predictions.pooled);
        let score_column = metric.to_string();
        let header = ["task", "repeat", "fold", "method", &score_column]
            .into_iter()
            .chain(pooled.then_some("weight"));
        self.write_table(out, header, |block, csv| {
            let weight = metric.weight(&block.truth);
            for (at, method) in self.predictions.methods.iter().enumerate().filter(|_| weight > 0.0)
            {
                self.start_row(block, csv)
                    .text(&method.name)
                    .number(block.score(metric, at).unwrap_or(f64::NAN));
                if pooled {
                    csv.number(weight);
                }
                csv.end_row()?;
            }
            Ok(())
        })
    }

    /// Writes `predictions.csv`: a line for each row, or for each row and class. A failed fit has empty cells.
    pub fn write_predictions(&self, out: &mut dyn Write) -> io::Result<()> {
        let has_kinds = self.evaluation.tasks.iter().any(|task| task.kind != Kind::Binary);
        let header = (LEADING_COLUMNS.into_iter())
            .chain(KIND_COLUMNS.into_iter().filter(|_| has_kinds))
            .chain(self.predictions.methods.iter().map(|method| method.name.as_str()));
        self.write_table(out, header, |block, csv| {
            let (kind, outputs) = (block.truth.kind, block.truth.outputs.len());
            for line in 0..block.rows.len() * outputs {
                let (at, class) = (line / outputs, line % outputs);
                self.start_row(block, csv).integer(block.rows[at].into());
                match (kind, block.truth.y[at]) {
                    (Kind::Numeric, y) => csv.number(y),
                    (Kind::Binary | Kind::Event, y) => csv.integer(y as u64),
                    (_, y) => csv.integer((y as usize == class).into()),
                };
                if has_kinds {
                    self.write_kind(block, at, class, csv);
                }
                for held_out in &block.predictions {
                    csv.number(held_out.as_ref().map_or(f64::NAN, |it| it.values.as_slice()[line]));
                }
                csv.end_row()?;
            }
            Ok(())
        })
    }

    fn write_kind(&self, block: &Block, at: usize, class: usize, csv: &mut Csv) {
        let task = &self.evaluation.tasks[block.task];
        csv.text(task.kind.name()).text(task.classes.get(class).map_or("", String::as_str));
        let cells = block.follow_up.as_ref().map_or([f64::NAN; 4], |follow_up| {
            let status = f64::from(follow_up.status[at] as u8);
            [follow_up.horizons[0], follow_up.time[at], status, block.truth.weight(at)]
        });
        cells.into_iter().fold(csv, |csv, cell| csv.number(cell));
    }

    fn start_row<'c>(&self, block: &Block, csv: &'c mut Csv) -> &'c mut Csv {
        csv.text(&self.predictions.tasks[block.task])
            .integer(block.repeat as u64)
            .integer(block.fold as u64)
    }

    fn write_table<'h>(
        &self,
        out: &mut dyn Write,
        header: impl Iterator<Item = &'h str>,
        write_block: impl Fn(&Block, &mut Csv) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let mut csv = CsvWriter::new(Vec::new());
        header.fold(&mut csv, |csv, name| csv.text(name)).end_row()?;
        out.write_all(&csv.finish()?)?;
        let format = |block| {
            let mut csv = CsvWriter::new(Vec::new());
            write_block(block, &mut csv)?;
            csv.finish()
        };
        let blocks = &self.predictions.blocks;
        let cells = blocks.iter().map(|block| block.rows.len() * block.predictions.len()).max();
        let each = CELLS_PER_THREAD.div_ceil(cells.unwrap_or(0).max(1));
        for blocks in blocks.chunks(each * rayon::current_num_threads()) {
            parallel::map(blocks, format).try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    }
}
