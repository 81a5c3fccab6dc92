//! Finding all of a table's open questions at once, so that one command answers them.

use std::borrow::Cow;

use regretless_error::{Edit, Error, Message, Problem, Value};
use regretless_select::{Options, Scores};
use regretless_table::Table;

use crate::file_name::FileName;
use crate::layout::Layout;
use crate::pipeline;

/// The most times that advice is followed.
const MOST_ROUNDS: usize = 12;

/// As [`pipeline::scores`]. On an error it follows its own advice and reads on, and then fails with
/// every problem that it met.
pub(crate) fn scores(
    source: &str,
    tables: &[Table],
    names: &[FileName],
    layout: &Layout,
    mut options: Option<&mut Options>,
) -> Result<(Scores, Vec<Message>), Error> {
    let mut error = match pipeline::scores(source, tables, names, layout, options.as_deref_mut()) {
        Err(error @ Error::Invalid(_)) => error,
        outcome => return outcome,
    };
    let mut trial =
        Trial { tables: tables.into(), layout: layout.clone(), options: options.cloned() };
    let mut problems: Vec<Problem> = Vec::new();
    for _ in 0..MOST_ROUNDS {
        if error.problems().iter().any(|new| problems.contains(new)) {
            break;
        }
        // A later answer to one question replaces the earlier.
        let edits = error.edits();
        for old in problems.iter_mut().flat_map(|problem| &mut problem.edits) {
            let newer = edits.iter().find(|new| {
                matches!(new, Edit::Set(_)) && new.setting().name == old.setting().name
            });
            *old = newer.unwrap_or(old).clone();
        }
        problems.extend_from_slice(error.problems());
        if error.problems().iter().any(|problem| problem.edits.is_empty())
            || edits.iter().try_for_each(|edit| trial.apply(edit)).is_none()
        {
            break;
        }
        match pipeline::scores(
            source,
            &trial.tables,
            names,
            &trial.layout,
            trial.options.clone().as_mut(),
        ) {
            Ok(_) => break,
            Err(next) => error = next,
        }
    }
    Err(Error::Invalid(problems))
}

/// The input, as the advice so far would change it.
struct Trial<'a> {
    tables: Cow<'a, [Table]>,
    layout: Layout,
    options: Option<Options>,
}

impl Trial<'_> {
    fn apply(&mut self, edit: &Edit) -> Option<()> {
        let (layout, setting) = (&mut self.layout, edit.setting());
        match (setting.name, setting.value.clone()?) {
            ("na", Value::List(codes)) => self
                .tables
                .to_mut()
                .iter_mut()
                .try_for_each(|table| table.mark_missing(&codes).ok())?,
            ("ignore", Value::List(names)) => layout.ignore.extend(names),
            ("method_column", Value::List(names)) => layout.method_column = names,
            ("task_column", Value::List(names)) => layout.task_column = names,
            ("score_column", Value::Text(name)) => layout.score_column = Some(name),
            ("run_column", Value::Text(name)) => layout.run_column = Some(name),
            ("fold_column", Value::Text(name)) => layout.fold_column = Some(name),
            ("metric", Value::Text(name)) => layout.metric = Some(name),
            ("rows", Value::Text(word)) => layout.rows = Some(word.parse().ok()?),
            ("better", Value::Text(text)) => layout.better = text.parse().ok()?,
            ("regret", Value::Text(word)) => {
                self.options.as_mut()?.regret = Some(word.parse().ok()?)
            }
            ("missing", Value::Text(word)) => {
                self.options.as_mut()?.missing = Some(word.parse().ok()?)
            }
            _ => return None,
        }
        Some(())
    }
}
