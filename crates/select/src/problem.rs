//! From the cells to regrets: which tasks count, which methods compete, and on what scale.

use regretless_error::{message, quoted, setting};
use regretless_kernels::Matrix;

use crate::cells::{Cells, by_name};
use crate::metric_names::{MetricName, Values};
use crate::numeric::{self, REGRET_TIE, SCORE_TIE};
use crate::regret::{Span, default_scale, share_a_scale};
use crate::{Error, Method, Missing, Named, Options, Scale, Scores, Task};

/// The table in the order that every analysis uses: tasks by name; methods that can be picked by
/// name, then the others by name.
pub struct Problem<'a> {
    pub input: &'a Scores,
    pub cells: Cells<'a>,
    /// Each method's position in the input.
    pub methods: Vec<usize>,
    /// How many of the methods can be picked.
    pub candidates: usize,
    /// Each task's position in the input.
    pub tasks: Vec<usize>,
    /// The tasks, listed in the input's order.
    pub listed_tasks: Vec<usize>,
    pub scale: Scale,
    /// Whether scores can be compared across tasks.
    pub shared_scale: bool,
    /// Mean scores as given, a row per task; NaN if missing.
    pub means: Matrix,
    /// The same with higher better, exact ties, and a candidate's gaps filled with the worst score.
    pub utility: Matrix,
    pub spans: Vec<Span>,
    /// A row per method.
    pub regret: Matrix,
}

impl<'a> Problem<'a> {
    pub fn new(input: &'a Scores, options: &Options) -> Result<Self, Error> {
        let cells = Cells::new(input)?;
        let mut methods =
            by_name(input.methods.iter().map(|method| method.name.as_str()), "method")?;
        let tasks = usable_tasks(input, &cells, options.missing)?;
        let gaps =
            |method: usize| tasks.iter().filter(|&&task| cells.of(method, task).len() == 0).count();
        let competes = |method: usize| options.missing == Some(Missing::Worst) || gaps(method) == 0;
        methods.sort_by_cached_key(|&method| !competes(method));
        let candidates = methods.partition_point(|&method| competes(method));
        if candidates == 0
            && let Some(&method) = methods.iter().min_by_key(|&&method| gaps(method))
            && let Some(&task) = tasks.iter().find(|&&task| cells.of(method, task).len() == 0)
        {
            let [drop, worst] =
                [Missing::DropTasks, Missing::Worst].map(|way| setting("missing").is(way));
            return Err(Error::at(
                "",
                message!(
                    "no method has a score on every task ({}, the most complete, lacks {}), so no worst case is \
                 known. Pass {} to use only the tasks that all methods have, or {} to count a gap as that \
                 task's worst score",
                    quoted(&input.methods[method].name),
                    quoted(&input.tasks[task].name),
                    drop,
                    worst
                ),
            ));
        }

        let means =
            Matrix::from_fn(methods.len(), tasks.len(), |m, t| cells.mean(methods[m], tasks[t]))
                .transposed();
        let described: Vec<&Task> = tasks.iter().map(|&task| &input.tasks[task]).collect();
        let ranges = means
            .iter_rows()
            .map(|row| (numeric::min(row.iter().copied()), numeric::max(row.iter().copied())));
        let ranges: Vec<_> = described.iter().copied().zip(ranges).collect();
        let scale = options.regret.map_or_else(|| default_scale(&ranges), Ok)?;
        let shared_scale = share_a_scale(&ranges, scale);
        let (utility, spans) = utilities(&described, &means, candidates);
        let mut regret = Matrix::from_fn(tasks.len(), methods.len(), |t, m| {
            spans[t].regret(scale, utility.row(t)[m])
        })
        .transposed();
        numeric::merge_ties(regret.as_mut_slice(), REGRET_TIE);

        let mut listed_tasks: Vec<usize> = (0..tasks.len()).collect();
        listed_tasks.sort_unstable_by_key(|&t| tasks[t]);
        Ok(Self {
            input,
            cells,
            methods,
            candidates,
            tasks,
            listed_tasks,
            scale,
            shared_scale,
            means,
            utility,
            spans,
            regret,
        })
    }

    pub fn method(&self, m: usize) -> &'a Method {
        &self.input.methods[self.methods[m]]
    }

    pub fn task(&self, t: usize) -> &'a Task {
        &self.input.tasks[self.tasks[t]]
    }

    pub fn method_name(&self, m: usize) -> String {
        self.method(m).name.clone()
    }

    pub fn task_name(&self, t: usize) -> String {
        self.task(t).name.clone()
    }

    /// The number of scores behind a cell.
    pub fn repeats(&self, m: usize, t: usize) -> usize {
        self.cells.of(self.methods[m], self.tasks[t]).len()
    }

    /// The methods, listed in the input's order.
    pub fn listed_methods(&self) -> Vec<usize> {
        let mut listed: Vec<usize> = (0..self.methods.len()).collect();
        listed.sort_unstable_by_key(|&m| self.methods[m]);
        listed
    }

    /// The names of the tasks that pass a test, in the input's order.
    pub fn tasks_where(&self, test: impl Fn(usize) -> bool) -> Vec<String> {
        self.listed_tasks.iter().filter(|&&t| test(t)).map(|&t| self.task_name(t)).collect()
    }

    /// A value for each task, in the input's order.
    pub fn by_task<T>(&self, value: impl Fn(usize) -> T) -> Named<T> {
        self.listed_tasks.iter().map(|&t| (self.task_name(t), value(t))).collect()
    }

    /// The least and the greatest score that a task's metric allows, as far as that is known.
    pub fn limits(&self, t: usize) -> [f64; 2] {
        let Span { best: most, worst: least } = Span::of(self.means.row(t).iter().copied());
        let name = self.task(t).metric.as_deref().and_then(MetricName::find);
        match [1.0, 100.0].into_iter().find(|&top| most <= top) {
            Some(top) if name.is_some_and(|name| name.values == Values::AtMostOne) => {
                [f64::NEG_INFINITY, top]
            }
            Some(top) if self.task(t).bounded && least >= 0.0 => [0.0, top],
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// The first method that really has this utility on a task.
    pub fn method_with(&self, t: usize, utility: f64) -> usize {
        let holds =
            |&m: &usize| self.utility.row(t)[m] == utility && !self.means.row(t)[m].is_nan();
        (0..self.methods.len())
            .find(holds)
            .expect("a task's best and worst are some method's scores")
    }
}

/// The input's tasks that count, by name.
fn usable_tasks(
    input: &Scores,
    cells: &Cells,
    missing: Option<Missing>,
) -> Result<Vec<usize>, Error> {
    let mut tasks = by_name(input.tasks.iter().map(|task| task.name.as_str()), "task")?;
    let scored = |task: usize| {
        (0..input.methods.len()).filter(|&method| cells.of(method, task).len() > 0).count()
    };
    tasks.retain(|&task| scored(task) > 0 && input.tasks[task].left_out.is_none());
    if tasks.is_empty() {
        return Err(Error::at(
            "",
            "there are no scores. Give at least one method's score on one task",
        ));
    }
    if missing == Some(Missing::DropTasks) {
        tasks.retain(|&task| scored(task) == input.methods.len());
    }
    if tasks.is_empty() {
        return Err(Error::at(
            "",
            message!(
                "no task has a score from every method, so {} leaves none. Remove the methods with the most gaps, or pass {}",
                setting("missing").is(Missing::DropTasks),
                setting("missing").is(Missing::Worst)
            ),
        ));
    }
    Ok(tasks)
}

fn utilities(tasks: &[&Task], means: &Matrix, candidates: usize) -> (Matrix, Vec<Span>) {
    let mut utility =
        Matrix::from_fn(means.rows(), means.cols(), |t, m| tasks[t].better.orient(means.row(t)[m]));
    let spans = (0..tasks.len()).map(|t| {
        let row = utility.row_mut(t);
        numeric::merge_ties(row, SCORE_TIE);
        let span = Span::of(row.iter().copied());
        row[..candidates]
            .iter_mut()
            .filter(|score| score.is_nan())
            .for_each(|gap| *gap = span.worst);
        span
    });
    let spans = spans.collect();
    (utility, spans)
}
