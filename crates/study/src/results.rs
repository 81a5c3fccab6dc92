//! A finished study, and its two long tables.

use std::io::{self, Write};

use regretless_metrics::{Block, Predictions};
use regretless_table::CsvWriter;

use crate::recipe::LEADING_COLUMNS;
use crate::{Evaluation, parallel};

/// Blocks that each thread formats before any is written, which bounds the text held in memory.
const BLOCKS_PER_THREAD: usize = 8;

/// The evaluation, and the row-level predictions behind it.
#[derive(Clone, Debug)]
pub struct Results {
    /// The decision, and all that its report shows.
    pub evaluation: Evaluation,
    /// Every method's held-out probabilities, by task, repeat and fold.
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
            let weight = metric.weight(&block.labels);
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

    /// Writes `predictions.csv`. A failed fit has empty cells.
    pub fn write_predictions(&self, out: &mut dyn Write) -> io::Result<()> {
        let methods = self.predictions.methods.iter().map(|method| method.name.as_str());
        self.write_table(out, LEADING_COLUMNS.into_iter().chain(methods), |block, csv| {
            for (at, (&row, &label)) in block.rows.iter().zip(&block.labels).enumerate() {
                self.start_row(block, csv).integer(row.into()).integer(label.into());
                for prediction in &block.predictions {
                    csv.number(
                        prediction
                            .as_ref()
                            .map_or(f64::NAN, |prediction| prediction.probabilities[at]),
                    );
                }
                csv.end_row()?;
            }
            Ok(())
        })
    }

    fn start_row<'c>(
        &self,
        block: &Block,
        csv: &'c mut CsvWriter<Vec<u8>>,
    ) -> &'c mut CsvWriter<Vec<u8>> {
        csv.text(&self.predictions.tasks[block.task])
            .integer(block.repeat as u64)
            .integer(block.fold as u64)
    }

    fn write_table<'h>(
        &self,
        out: &mut dyn Write,
        header: impl Iterator<Item = &'h str>,
        write_block: impl Fn(&Block, &mut CsvWriter<Vec<u8>>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let mut csv = CsvWriter::new(Vec::new());
        header.fold(&mut csv, |csv, name| csv.text(name)).end_row()?;
        out.write_all(&csv.finish()?)?;
        let format = |block| {
            let mut csv = CsvWriter::new(Vec::new());
            write_block(block, &mut csv)?;
            csv.finish()
        };
        for blocks in
            self.predictions.blocks.chunks(BLOCKS_PER_THREAD * rayon::current_num_threads())
        {
            parallel::map(blocks, format).try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    }
}
