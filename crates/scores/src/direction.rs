//! Each task's metric, direction and scale.

use regretless_select::{Better, Task};
use regretless_table::{Error, Names, listed, quoted};

use crate::collect::{Collected, Entry};
use crate::metric::Metric;

/// The entries with the least and the greatest score of one task or method.
#[derive(Clone, Copy)]
pub(crate) struct Extremes<'a> {
    pub least: &'a Entry,
    pub greatest: &'a Entry,
}

impl Collected<'_> {
    pub fn metric_of_each_task(&self) -> Result<Vec<&Metric>, Error> {
        let mut firsts = vec![None; self.names.task.names.len()];
        for entry in self.entries.iter().filter(|entry| !entry.score.is_nan()) {
            let first: &Entry = firsts[entry.keys.task as usize].get_or_insert(entry);
            if first.metric != entry.metric {
                let label = |entry: &Entry| {
                    self.metrics[entry.metric as usize]
                        .label
                        .as_deref()
                        .map_or("an unnamed metric".into(), quoted)
                };
                let mend = match self.plan_of(entry).roles.metric {
                    Some(column) => format!(
                        "Choose one with --metric, or make each a task by adding {} to --task-column",
                        quoted(column.name())
                    ),
                    None => {
                        "Give all files the same metric, or name its column with --score-column"
                            .into()
                    }
                };
                return Err(self.error(
                    entry,
                    format!(
                        "{} is scored by both {} and {}. {mend}",
                        self.task_name(entry),
                        label(first),
                        label(entry)
                    ),
                ));
            }
        }
        Ok(firsts.into_iter().flatten().map(|first| &self.metrics[first.metric as usize]).collect())
    }

    pub fn tasks(&self, metrics: &[&Metric], notes: &mut Vec<String>) -> Result<Vec<Task>, Error> {
        let names = &self.names.task.names;
        let extremes = self.extremes(names.len(), |entry| entry.keys.task);
        let given = self.given_directions()?;
        let open: Vec<_> = (0..names.len())
            .filter(|&task| given[task].or(metrics[task].better).is_none())
            .collect();
        if let Some(&first) = open.first() {
            let (what, mend) = match &metrics[first].label {
                _ if open.len() < names.len() => (
                    format!(" on {}", listed(open.iter().map(|&task| &names[task]))),
                    "--better TASK=higher or --better TASK=lower, with commas between tasks",
                ),
                Some(label) => {
                    (format!(" for {}", quoted(label)), "--better higher or --better lower")
                }
                None => (
                    String::new(),
                    "--better higher or --better lower, or name the metric with --metric",
                ),
            };
            return Err(Error::invalid(
                self.source,
                format!(
                    "nothing says whether higher or lower scores are better{what}. Pass {mend}"
                ),
            ));
        }
        self.refuse_impossible_scores(metrics, &given, &extremes)?;
        let is_bounded = self.bounded_tasks(metrics, &extremes)?;
        self.refuse_strays_among_fractions(metrics, &extremes)?;
        self.refuse_lone_zeros(metrics)?;
        let mut tasks = Vec::with_capacity(names.len());
        for (at, name) in names.iter().enumerate() {
            let better =
                given[at].map_or_else(|| self.direction_by_name(metrics[at], extremes[at]), Ok)?;
            tasks.push(Task {
                metric: metrics[at].label.clone(),
                bounded: is_bounded[at],
                ..Task::new(name, better)
            });
        }
        let is_overruled = |at: &usize| {
            let by_name = metrics[*at].better.or_else(|| {
                Metric::ending(&names[*at]).filter(|_| metrics[*at].label.is_none())?.better
            });
            let is_negated = metrics[*at].is_loss && extremes[*at].least.score < 0.0;
            by_name.is_some_and(|better| better != tasks[*at].better) && !is_negated
        };
        let overruled: Vec<_> =
            (0..names.len()).filter(is_overruled).map(|at| &names[at]).collect();
        if !overruled.is_empty() {
            notes.push(format!(
                "--better is followed, although the metric's name says the opposite on {}",
                listed(overruled)
            ));
        }
        if self.layout.better.tasks.is_empty()
            && metrics.iter().all(|metric| metric.better.is_none())
            && self.has_opposed_camps(&extremes)
        {
            let problem = "the methods come in reverse order on the tasks whose scores leave [0, 1], \
                as if those were of another metric. Give them their own direction, as in --better \
                higher,TASK=lower; or confirm one for all, as in --better '*=higher'";
            return Err(Error::invalid(self.source, problem));
        }
        Ok(tasks)
    }

    fn given_directions(&self) -> Result<Vec<Option<Better>>, Error> {
        let mut given = vec![self.layout.better.all; self.names.task.names.len()];
        let names = Names::new(&self.names.task.names);
        for (choice, better) in &self.layout.better.tasks {
            let tasks = names.resolve("task", std::slice::from_ref(choice));
            let tasks = tasks.map_err(|problem| {
                Error::invalid(self.source, format!("in --better, {problem}"))
            })?;
            tasks.into_iter().for_each(|task| given[task] = Some(*better));
        }
        Ok(given)
    }

    /// The direction that a metric's name gives, unless the sign of the scores belies it.
    fn direction_by_name(&self, metric: &Metric, scores: Extremes) -> Result<Better, Error> {
        let label = || quoted(metric.label.as_deref().unwrap_or("the loss"));
        match metric.better {
            Some(Better::Lower) if metric.is_loss && scores.least.score < 0.0 => {
                let problem = format!(
                    "{} is negative here, so it may have been negated. Pass --better higher if so, or else --better lower",
                    label()
                );
                Err(self.error(scores.least, problem))
            }
            Some(Better::Higher) if metric.is_loss && scores.greatest.score > 0.0 => {
                let problem = format!(
                    "{} should be a negated loss, but is positive here. Pass --better lower if it is the loss itself, or else --better higher",
                    label()
                );
                Err(self.error(scores.greatest, problem))
            }
            Some(Better::Higher) if metric.is_bounded && scores.greatest.score < -0.3 => {
                let problem = format!(
                    "every {} on this task is negative, so it may have been negated. Pass --better lower if so, or else --better higher",
                    label()
                );
                Err(self.error(scores.greatest, problem))
            }
            better => Ok(better.unwrap_or(Better::Higher)),
        }
    }

    /// Which tasks have a bounded scale. One method in fractions beside another in percentages is an error.
    fn bounded_tasks(
        &self,
        metrics: &[&Metric],
        extremes: &[Extremes],
    ) -> Result<Vec<bool>, Error> {
        let is_percent = |entry: &Entry| self.sources[entry.source as usize].1.is_percent();
        let is_bounded = |(metric, scores): (&&Metric, &Extremes)| {
            (metric.is_bounded || is_percent(scores.greatest))
                && scores.least.score >= -100.0
                && scores.greatest.score <= 100.0
        };
        let bounded: Vec<bool> = metrics.iter().zip(extremes).map(is_bounded).collect();
        let is_fraction =
            |scores: &&Extremes| scores.greatest.score <= 1.0 && !is_percent(scores.greatest);
        if bounded.iter().all(|&is_bounded| is_bounded) {
            let by_method = self.extremes(self.names.method.names.len(), |entry| entry.keys.method);
            let fraction =
                by_method.iter().filter(is_fraction).find(|scores| scores.greatest.score > 0.3);
            if let (Some(fraction), Some(percent)) =
                (fraction, by_method.iter().find(|scores| scores.greatest.score > 30.0))
            {
                let problem = format!(
                    "{} looks like a percentage, but the scores of {} are fractions. Write all on one scale",
                    percent.greatest.score,
                    self.method_name(fraction.greatest)
                );
                return Err(self.error(percent.greatest, problem));
            }
        }
        Ok(bounded)
    }

    /// Whether unnamed scores seem to be two metrics that point opposite ways, as AUROC and log loss do: the
    /// methods come in one order on the tasks whose scores lie in [0, 1], and in the reverse order on the others.
    fn has_opposed_camps(&self, extremes: &[Extremes]) -> bool {
        let camp = |scores: &Extremes| {
            usize::from(scores.least.score < 0.0 || scores.greatest.score > 1.0)
        };
        let outside: usize = extremes.iter().map(camp).sum();
        let methods = self.names.method.names.len();
        if methods < 4 || outside.min(extremes.len() - outside) < 3 {
            return false;
        }
        // Each method's mean place between a task's least and greatest score, in each camp.
        let mut places = vec![[(0.0, 0.0); 2]; methods];
        for entry in &self.entries {
            let scores = &extremes[entry.keys.task as usize];
            let place =
                (entry.score - scores.least.score) / (scores.greatest.score - scores.least.score);
            if place.is_finite() {
                let (sum, count) = &mut places[entry.keys.method as usize][camp(scores)];
                (*sum, *count) = (*sum + place, *count + 1.0);
            }
        }
        let mut places: Vec<_> =
            places.iter().map(|camps| camps.map(|(sum, count)| sum / count)).collect();
        places.retain(|camps| camps.iter().all(|place| place.is_finite()));
        let means = [0, 1]
            .map(|camp| places.iter().map(|camps| camps[camp]).sum::<f64>() / places.len() as f64);
        let product = |a: usize, b: usize| {
            places.iter().map(|camps| (camps[a] - means[a]) * (camps[b] - means[b])).sum::<f64>()
        };
        product(0, 1) < -0.7 * (product(0, 0) * product(1, 1)).sqrt()
    }

    /// The extremes of each of `count` groups that has a score.
    fn extremes(&self, count: usize, group: impl Fn(&Entry) -> u32) -> Vec<Extremes<'_>> {
        let mut all = vec![None; count];
        for entry in self.entries.iter().filter(|entry| !entry.score.is_nan()) {
            let extremes = all[group(entry) as usize]
                .get_or_insert(Extremes { least: entry, greatest: entry });
            if entry.score < extremes.least.score {
                extremes.least = entry;
            } else if entry.score > extremes.greatest.score {
                extremes.greatest = entry;
            }
        }
        all.into_iter().flatten().collect()
    }
}
