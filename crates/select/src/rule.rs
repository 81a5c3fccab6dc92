//! From the options to the rule that picks.

use regretless_error::{Message, Setting, listed, message, nearest, quoted, setting};

use crate::numeric::{self, LARGEST};
use crate::robust::{Ball, top_mass};
use crate::{Criterion, Divergence, Error, Options, Task, TaskValues, Weights};

const DEFAULT_RADIUS: f64 = 0.2;

/// The options, checked, with a number for each task where names were given.
pub struct Rule {
    pub measure: RiskMeasure,
    pub weights: Option<Vec<f64>>,
    /// The task mix: the prior, or else equal shares.
    pub mix: Vec<f64>,
    /// The number of cases, if the radius comes from counts.
    pub cases: Option<f64>,
    /// The tasks that a prior or counts left out.
    pub unlisted: Vec<bool>,
}

/// How a method's regrets become one number.
#[derive(Clone, Copy, PartialEq)]
pub enum RiskMeasure {
    Worst,
    Tail(f64),
    Robust(Ball),
}

impl RiskMeasure {
    /// The value of `(task, regret)` pairs, given worst first, under a task mix.
    pub fn of(
        self,
        mut worst_first: impl Iterator<Item = (usize, f64)> + Clone,
        mix: &[f64],
    ) -> f64 {
        match self {
            Self::Worst => worst_first.next().map_or(0.0, |(_, regret)| regret),
            Self::Tail(fraction) => top_mass(worst_first, mix, fraction) / fraction,
            Self::Robust(ball) => ball.worst(worst_first, mix),
        }
    }

    /// The value of regrets in task order.
    pub fn of_row(self, regrets: &[f64], mix: &[f64]) -> f64 {
        match self {
            Self::Worst => numeric::max(regrets.iter().copied()),
            _ => {
                self.of(numeric::sorted(regrets).iter().rev().map(|&(regret, t)| (t, regret)), mix)
            }
        }
    }
}

impl Options {
    /// Checks the options against the tasks, so that a long run can fail before it starts.
    pub fn check(&self, tasks: &[Task]) -> Result<(), Error> {
        Rule::new(self, tasks, &(0..tasks.len()).collect::<Vec<_>>()).map(drop)
    }
}

impl Rule {
    /// `used` lists the positions in `tasks` of those that count. Options may name the others too.
    pub fn new(options: &Options, tasks: &[Task], used: &[usize]) -> Result<Self, Error> {
        check_numbers(options)?;
        check_combination(options)?;
        let mut rule = Self {
            measure: options.tail.map_or(RiskMeasure::Worst, RiskMeasure::Tail),
            weights: options
                .weights
                .as_ref()
                .map(|given| weights(given, tasks, used))
                .transpose()?,
            mix: numeric::uniform(used.len()),
            cases: None,
            unlisted: vec![false; used.len()],
        };
        let (option, values) = match (&options.prior, &options.counts) {
            (Some(prior), _) => ("prior", prior),
            (_, Some(counts)) => ("counts", counts),
            _ => return Ok(rule),
        };
        let values = look_up(option, values, tasks, used)?;
        rule.unlisted = values.iter().map(Option::is_none).collect();
        rule.mix = shares(option, values.iter().map(|value| value.unwrap_or(0.0)))?;
        if options.counts.is_some() && options.radius.is_none() {
            rule.cases = Some(values.iter().flatten().sum());
        }
        let from_counts = rule.cases.map(|cases| radius_for(cases, used.len(), options.alpha));
        let radius = options.radius.or(from_counts).unwrap_or(DEFAULT_RADIUS);
        rule.measure = RiskMeasure::Robust(Ball { divergence: options.divergence, radius });
        Ok(rule)
    }

    pub fn criterion(&self) -> Criterion {
        match self.measure {
            RiskMeasure::Worst if self.weights.is_some() => Criterion::WeightedMinimaxRegret,
            RiskMeasure::Worst => Criterion::MinimaxRegret,
            RiskMeasure::Tail(_) => Criterion::TailRegret,
            RiskMeasure::Robust(_) => Criterion::Robust,
        }
    }

    /// A task's weight; 1 if there are none.
    pub fn weight(&self, t: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[t])
    }
}

/// `sqrt(ln((2^T − 2) / α) / 2N)`, the total variation within which the true mix lies with
/// probability `1 − α` (Weissman and others, 2003).
fn radius_for(cases: f64, tasks: usize, alpha: f64) -> f64 {
    let subsets = tasks as f64 * std::f64::consts::LN_2 + (-(1.0 - tasks as f64).exp2()).ln_1p();
    ((subsets - alpha.ln()).max(0.0) / (2.0 * cases)).sqrt().min(1.0)
}

fn check_numbers(options: &Options) -> Result<(), Error> {
    let refuse = |option: &'static str, value: f64, remedy: &str| {
        Err(Error::at("", message!("{} is {value}; give {remedy}", setting(option))))
    };
    let alpha = options.alpha;
    match (options.tail, options.radius, options.divergence) {
        _ if !(1e-6..=0.5).contains(&alpha) => {
            refuse("alpha", alpha, "the chance of error, from 0.000001 to 0.5: 0.05 for 95% bounds")
        }
        _ if options.portfolio == Some(0) => {
            refuse("portfolio", 0.0, "a number of methods, 1 or more")
        }
        (Some(tail), ..) if !(1e-9..=1.0).contains(&tail) => {
            refuse("tail", tail, "a fraction of the tasks, above 0 and at most 1, such as 0.1")
        }
        (_, Some(radius), Divergence::Tv) if !(0.0..=1.0).contains(&radius) => {
            refuse("radius", radius, "a total variation from 0 (the mean) to 1 (minimax)")
        }
        (_, Some(radius), Divergence::Kl) if !(0.0..=LARGEST).contains(&radius) => {
            refuse("radius", radius, "a finite divergence, 0 or more")
        }
        _ => Ok(()),
    }
}

fn check_combination(options: &Options) -> Result<(), Error> {
    let criteria = [
        ("weights", options.weights.is_some()),
        ("tail", options.tail.is_some()),
        ("prior", options.prior.is_some()),
        ("counts", options.counts.is_some()),
    ];
    let given: Vec<Setting> =
        criteria.iter().filter(|(_, given)| *given).map(|(name, _)| setting(name)).collect();
    let [prior, counts, radius] = ["prior", "counts", "radius"].map(setting);
    let problem = if given.len() > 1 {
        message!("{} each choose by a different criterion; keep one", Message::join(given, " and "))
    } else if options.radius.is_some() && options.prior.is_none() && options.counts.is_none() {
        message!("{} is a distance from a task mix; add {} or {}", radius, prior, counts)
    } else if options.counts.is_some()
        && options.radius.is_none()
        && options.divergence == Divergence::Kl
    {
        let divergence = setting("divergence").is(Divergence::Kl);
        message!(
            "{} gives a radius only for total variation; drop {}, or add {}",
            counts,
            divergence,
            radius
        )
    } else {
        return Ok(());
    };
    Err(Error::at("", problem))
}

fn weights(weights: &Weights, tasks: &[Task], used: &[usize]) -> Result<Vec<f64>, Error> {
    let positives = |power| {
        used.iter()
            .map(move |&t| tasks[t].positives.filter(|&n| n > 0).map(|n| (n as f64).powi(power)))
    };
    let unknown = "has no count of positives to weigh by; give the weights as TASK=W,...";
    let (values, lack): (Vec<_>, _) = match weights {
        Weights::Prevalence => (positives(1).collect(), unknown),
        Weights::InversePrevalence => (positives(-1).collect(), unknown),
        Weights::Given(values) => {
            (look_up("weights", values, tasks, used)?, "has no weight; give one for every task")
        }
    };
    match values.iter().position(Option::is_none) {
        Some(t) => Err(Error::at(
            setting("weights"),
            format!("the task {} {lack}", quoted(&tasks[used[t]].name)),
        )),
        None => shares("weights", values.into_iter().flatten()),
    }
}

fn shares(option: &'static str, values: impl Iterator<Item = f64>) -> Result<Vec<f64>, Error> {
    numeric::shares(values).ok_or_else(|| {
        Error::at(setting(option), "it is 0 for every task that counts; make one positive")
    })
}

/// The number given for each used task.
fn look_up(
    option: &'static str,
    values: &TaskValues,
    tasks: &[Task],
    used: &[usize],
) -> Result<Vec<Option<f64>>, Error> {
    let mut found = vec![None; tasks.len()];
    for (name, value) in &values.0 {
        let task = find_task(name, tasks).map_err(|problem| Error::at(setting(option), problem))?;
        if !(0.0..=LARGEST).contains(value) {
            return Err(Error::at(
                setting(option),
                format!("{name:?} has {value}; give a finite number, 0 or more"),
            ));
        }
        if found[task].replace(value.abs()).is_some() {
            return Err(Error::at(setting(option), format!("it names {name:?} twice; keep one")));
        }
    }
    Ok(used.iter().map(|&task| found[task]).collect())
}

/// A task by its exact name, or else by its name in another letter case.
fn find_task(name: &str, tasks: &[Task]) -> Result<usize, String> {
    if let Some(exact) = tasks.iter().position(|task| task.name == name) {
        return Ok(exact);
    }
    let lower = name.to_lowercase();
    let alike: Vec<_> =
        (0..tasks.len()).filter(|&t| tasks[t].name.to_lowercase() == lower).collect();
    if let [only] = alike[..] {
        return Ok(only);
    }
    let names = tasks.iter().map(|task| task.name.as_str());
    let hint = match nearest(name, names.clone()) {
        Some(near) => format!("; did you mean {}?", quoted(near)),
        None => format!("; the tasks are {}", listed(names)),
    };
    Err(format!("there is no task {name:?}{hint}"))
}
