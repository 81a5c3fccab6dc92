//! Where one table keeps its methods, tasks, repeats and scores.

mod grid_search;
mod long;
mod roles;
mod wide;

use regretless_table::{Column, Error, Levels, Table, listed, quoted};

use self::roles::{Roles, joined};
use crate::extras::{is_pooled, is_side_column};
use crate::files::FileName;
use crate::metric::Metric;
use crate::words::{Numbered, numbered};
use crate::{Layout, Rows};

/// A value for each of the four things that tell two scores apart.
#[derive(Debug, Clone, Default)]
pub(crate) struct Keys<T> {
    pub method: T,
    pub task: T,
    pub run: T,
    pub fold: T,
}

/// One column of scores.
pub(crate) struct Series<'a> {
    pub scores: &'a Column,
    pub errors: Option<&'a Column>,
    /// What its header or its file's name says of every score in it.
    pub keys: Keys<Option<String>>,
    /// What its own name says of the metric.
    pub metric: Option<Metric>,
}

pub(crate) struct Plan<'a> {
    pub table: &'a Table,
    /// What each row says of its scores.
    pub keys: Keys<Option<Levels>>,
    pub series: Vec<Series<'a>>,
    pub roles: Roles<'a>,
    /// The metric, if a flag or the file's name states it.
    pub stated: Option<Metric>,
    /// Whether averages and sizes may stand among the rows, as in tables made for the eye.
    pub is_wide: bool,
    pub notes: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(table: &'a Table, file: Option<&FileName>, layout: &Layout) -> Result<Self, Error> {
        let stated = layout.metric.as_deref().map(Metric::stated).or_else(|| file?.metric.clone());
        let roles = Roles::find(table, layout)?;
        let mut plan = Self {
            table,
            keys: Keys::default(),
            series: Vec::new(),
            roles,
            stated,
            is_wide: false,
            notes: Vec::new(),
        };
        // A file's name stands for the run if it says so, and otherwise for whatever its table lacks.
        let label = file.filter(|file| file.repeat.is_none()).map(|file| file.label.as_str());
        if grid_search::is_one(table) {
            plan.read_grid_search(label, layout)?;
        } else {
            plan.arrange(label, layout)?;
        }
        if let Some(FileName { label, repeat: Some(kind), .. }) = file {
            for Series { keys, .. } in &mut plan.series {
                let key = if *kind == Numbered::Fold { &mut keys.fold } else { &mut keys.run };
                *key = Some(key.take().map_or(label.clone(), |own| format!("{label} / {own}")));
            }
        }
        plan.roles.drop_needless_runs();
        let Roles { method, task, runs, fold, .. } = &plan.roles;
        let task = plan
            .keys
            .task
            .take()
            .map_or_else(|| joined(task, "task"), |numbered| Ok(Some(numbered)))?;
        plan.keys = Keys {
            method: joined(method, "method")?,
            task,
            run: joined(runs, "run")?,
            fold: joined(fold.as_slice(), "fold")?,
        };
        Ok(plan)
    }

    fn arrange(&mut self, file: Option<&str>, layout: &Layout) -> Result<(), Error> {
        let has_both = !self.roles.method.is_empty() && !self.roles.task.is_empty();
        let (summaries, figures): (Vec<_>, Vec<_>) = self
            .roles
            .figures()
            .into_iter()
            .partition(|column| is_pooled(column.name()) || is_side_column(column));
        let are_repeats =
            figures.len() > 1 && figures.iter().all(|column| numbered(column.name()).is_some());
        let are_named_repeats = are_repeats && numbered(figures[0].name()) != Some(Numbered::Bare);
        if !has_both {
            self.choose_rows(layout, file.is_some() && are_repeats)?;
        }
        let holds_one_score = layout.score_column.is_some()
            || self.roles.names_column(layout)
            || (self.roles.metric.is_some() && self.roles.has_score_header());
        let is_one_of_a_kind = file.is_some() && (are_repeats || self.roles.has_score_header());
        if !(has_both
            || holds_one_score
            || is_one_of_a_kind
            || (are_named_repeats && !self.roles.method.is_empty()))
        {
            return self.read_wide(layout);
        }
        if are_repeats && layout.score_column.is_none() {
            self.read_repeats(&figures, &summaries);
        } else {
            self.read_long(layout)?;
        }
        self.name_what_is_lacking(file)
    }

    /// Settles what the rows are, in a table that does not name both methods and tasks.
    fn choose_rows(&mut self, layout: &Layout, is_file_of_runs: bool) -> Result<(), Error> {
        let by_header = match (self.roles.method.is_empty(), self.roles.task.is_empty()) {
            (false, _) => Some(Rows::Methods),
            (_, false) => Some(Rows::Tasks),
            _ => self.roles.metric.filter(|_| !self.roles.has_score_header()).map(|_| Rows::Tasks),
        };
        let rows = layout
            .rows
            .or(by_header)
            .or(is_file_of_runs.then_some(Rows::Tasks))
            .ok_or_else(|| self.open_layout(layout))?;
        let mut labels =
            [std::mem::take(&mut self.roles.method), std::mem::take(&mut self.roles.task)].concat();
        if labels.is_empty() {
            labels = self
                .roles
                .metric
                .map_or_else(|| self.roles.take_row_labels(), |metric| vec![metric]);
        }
        match rows {
            Rows::Methods if labels.is_empty() => {
                return Err(Error::invalid(
                    self.table.source(),
                    "no column names the methods. Add one, or pass --method-column",
                ));
            }
            Rows::Methods => self.roles.method = labels,
            Rows::Tasks if labels.is_empty() => {
                let names = (1..=self.table.rows()).map(|number| format!("row {number}")).collect();
                self.keys.task =
                    Some(Levels { names, codes: (0..self.table.rows() as u32).collect() });
            }
            Rows::Tasks => self.roles.task = labels,
        }
        Ok(())
    }

    fn open_layout(&self, layout: &Layout) -> Error {
        let labels =
            self.roles.rest.iter().filter(|column| column.is_text()).map(|column| column.name());
        let is_long = labels.clone().count() > 1
            && (self.roles.figures().len() == 1 || self.roles.has_score_header());
        let mut problem = if is_long {
            format!(
                "no header says which of {} names the method and which the task. Pass --method-column and --task-column",
                listed(labels)
            )
        } else if self.table.columns().len() == 1 && self.table.index().is_none() {
            return Error::invalid(
                self.table.source(),
                "it has only one column. If it should have more, pass its --delimiter",
            );
        } else {
            let first = self
                .roles
                .rest
                .first()
                .map(|column| format!(", such as {},", quoted(&column.cell(0))))
                .unwrap_or_default();
            format!(
                "no header says whether the rows{first} are methods or tasks. Pass --rows methods or --rows tasks"
            )
        };
        let is_named = |column: &&Column| Metric::named(column.name()).is_some();
        if layout.better == Default::default()
            && self.stated.is_none()
            && !self.roles.rest.iter().any(is_named)
        {
            problem += ", and also --better higher or --better lower";
        }
        Error::invalid(self.table.source(), problem)
    }

    /// Columns such as `0`, `1`, `2` or `fold1`, `fold2`.
    fn read_repeats(&mut self, columns: &[&'a Column], summaries: &[&Column]) {
        self.is_wide = true;
        if !summaries.is_empty() {
            self.notes.push(format!(
                "left out, as they are no repeats: {}",
                listed(summaries.iter().map(|column| column.name()))
            ));
        }
        for &scores in columns {
            let name = Some(scores.name().to_owned());
            let is_fold = numbered(scores.name()) == Some(Numbered::Fold);
            let keys = if is_fold {
                Keys { fold: name, ..Keys::default() }
            } else {
                Keys { run: name, ..Keys::default() }
            };
            self.series.push(Series { scores, errors: None, keys, metric: None });
        }
    }

    /// Takes the method or the task from the file's name, if the rows do not give it.
    fn name_what_is_lacking(&mut self, file: Option<&str>) -> Result<(), Error> {
        if self.roles.method.is_empty() {
            let file = file.ok_or_else(|| self.no_methods())?;
            self.series.iter_mut().for_each(|series| series.keys.method = Some(file.into()));
        } else if self.roles.task.is_empty() {
            match (file, self.roles.metric) {
                (None, Some(metric)) => self.roles.task = vec![metric],
                _ => {
                    let name = file.unwrap_or(if self.series.len() == 1 {
                        self.series[0].scores.name()
                    } else {
                        "score"
                    });
                    self.series.iter_mut().for_each(|series| series.keys.task = Some(name.into()));
                }
            }
        }
        Ok(())
    }

    fn no_methods(&self) -> Error {
        let problem = "no header says which column names the method. Pass --method-column, or give a file for each method";
        Error::invalid(self.table.source(), problem)
    }
}
