//! Columns that are not what a method's predictions should be.

use regretless_error::{message, setting};
use regretless_metrics::Block;
use regretless_table::{Column, quoted};

use crate::chance::{luck, pooled_auroc};
use crate::manifest::TaskManifest;
use crate::recipe::is_built_in;
use crate::{Error, Note};

/// Refuses a column that copies the label or points the wrong way, unless it is `trusted`.
///
/// The first would win every task. The second would lose them, and spoil every aggregator. Our own
/// methods may equal the label on separable rows, and point the wrong way at an odd site.
pub(super) fn check(
    columns: &[&Column],
    trusted: &[&str],
    blocks: &[Block],
    tasks: &[TaskManifest],
) -> Result<Option<Note>, Error> {
    let mut methods = Vec::new();
    for (method, column) in columns.iter().enumerate() {
        let is_trusted = trusted.contains(&column.name());
        let is_own = is_built_in(column.name());
        if !is_trusted && !is_own && blocks.iter().all(|block| equals_labels(block, method)) {
            let problem = message!(
                "it equals the label in every row, so it is no prediction. Name it in {}",
                setting("ignore")
            );
            return Err(Error::at(column.place(), problem));
        }
        let by_task = blocks.chunk_by(|a, b| a.task == b.task).zip(tasks);
        let aurocs = by_task.map(|(folds, task)| (pooled_auroc(folds, method), task));
        let inverted: Vec<_> =
            aurocs.filter(|(auroc, task)| *auroc < 0.5 - luck(task.cases)).collect();
        let Some((auroc, task)) = inverted.first() else { continue };
        if !is_trusted && (!is_own || inverted.len() == tasks.len()) {
            let problem = message!(
                "it is far worse than chance on {} (AUROC {auroc:.3}), as the probability of the \
                 other label would be. Write 1 − p, or name the column in {} if it is right",
                quoted(&task.name),
                setting("trust")
            );
            return Err(Error::at(column.place(), problem));
        }
        methods.push(column.name().to_owned());
    }
    Ok((!methods.is_empty()).then_some(Note::Inverted { methods }))
}

fn equals_labels(block: &Block, method: usize) -> bool {
    let held_out = block.predictions[method].as_ref();
    held_out.is_some_and(|it| {
        let is_exact = |(row, values)| block.truth.errors(row, values).all(|error| error == 0.0);
        it.values.iter_rows().enumerate().all(is_exact)
    })
}
