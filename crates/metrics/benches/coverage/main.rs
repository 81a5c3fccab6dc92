//! How often the 95% bounds and the plausible set hold, on synthetic scores with known truth.
//!
//!     cargo bench -p regretless-metrics --bench coverage -- [MOST_TRIALS [WORD...]]
//!
//! Runs the cases whose names hold all the words (`a/b` is either), each until its coverages are
//! clearly above 94% or its trials run out. Every case goes to standard error, and a Markdown table
//! of each source's least coverages to standard output. Fails if a coverage is clearly below 94%.

mod cohort;
mod reference;
mod source;
mod truth;

use std::process::ExitCode;

use rayon::prelude::*;
use regretless_kernels::{Matrix, Seed};
use regretless_select::{Options, Scale, Selection, select};
use source::Source;
use truth::{METHODS, Spacing, worst_regrets};

const SCALES: [Scale; 3] = [Scale::Absolute, Scale::Relative, Scale::Range];
const REQUIRED: f64 = 0.94;
const BATCH: usize = 100;

/// One trial's results, or their means.
#[derive(Clone, Copy, Default)]
struct Outcome {
    /// On each scale: whether all the bounds held, and whether the set held the true pick.
    held: [[f64; 2]; 3],
    /// For absolute regret: the mean distance from observed worst regret to bound, and the set's size.
    size: [f64; 2],
    /// The same for the Bonferroni construction, where there are repeats.
    reference: [f64; 2],
}

impl Outcome {
    fn mean(outcomes: &[Self]) -> Self {
        let mean = |figure: &dyn Fn(&Self) -> f64| {
            outcomes.iter().map(figure).sum::<f64>() / outcomes.len() as f64
        };
        Self {
            held: [0, 1, 2]
                .map(|scale| [0, 1].map(|kind| mean(&|outcome| outcome.held[scale][kind]))),
            size: [0, 1].map(|kind| mean(&|outcome| outcome.size[kind])),
            reference: [0, 1].map(|kind| mean(&|outcome| outcome.reference[kind])),
        }
    }

    /// How far the least coverage is above the required one, in units of what chance explains in 99%.
    fn surplus(&self, trials: usize) -> f64 {
        let least = self.held.into_iter().flatten().fold(1.0, f64::min);
        (least - REQUIRED) / (2.33 * (REQUIRED * (1.0 - REQUIRED) / trials as f64).sqrt())
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let most_trials =
        arguments.next().map_or(2000, |count| count.parse().expect("a number of trials"));
    let words: Vec<String> = arguments.collect();
    let wanted =
        |name: &str| words.iter().all(|word| word.split('/').any(|choice| name.contains(choice)));
    println!("| source | absolute | relative | range | width | set | Bonferroni's set |");
    println!("|---|---|---|---|---|---|---|");
    let mut status = ExitCode::SUCCESS;
    for source in Source::ALL {
        let mut summary = None;
        for &spacing in source.spacings() {
            let name = format!("{}, {}", source.name(), spacing.name());
            if !wanted(&name) {
                continue;
            }
            let (mean, trials) =
                simulate(source, spacing, most_trials, Seed::default().named(&name));
            eprintln!("{name}, {trials} trials: {}", columns(&mean));
            if mean.surplus(trials) < -1.0 {
                status = ExitCode::FAILURE;
            }
            summary = Some(merged(summary.unwrap_or(mean), mean, spacing));
        }
        if let Some(summary) = summary {
            println!("| {} | {} |", source.name(), columns(&summary));
        }
    }
    status
}

/// The least coverages so far, with the width and the sizes for distant methods, where sets differ.
fn merged(so_far: Outcome, next: Outcome, spacing: Spacing) -> Outcome {
    let held = [0, 1, 2]
        .map(|scale| [0, 1].map(|kind| so_far.held[scale][kind].min(next.held[scale][kind])));
    Outcome { held, ..if matches!(spacing, Spacing::Distant) { next } else { so_far } }
}

fn columns(mean: &Outcome) -> String {
    let held = mean
        .held
        .map(|[bounds, set]| format!("{:.1} / {:.1}", 100.0 * bounds, 100.0 * set))
        .join(" | ");
    let ([width, size], [reference_width, reference_size]) = (mean.size, mean.reference);
    if reference_size > 0.0 {
        format!("{held} | {:.2} | {size:.1} | {reference_size:.1}", width / reference_width)
    } else {
        format!("{held} | | {size:.1} |")
    }
}

/// The mean outcome, and the number of trials that it took.
fn simulate(source: Source, spacing: Spacing, most_trials: usize, seed: Seed) -> (Outcome, usize) {
    let design = spacing.scores(source.standard_error());
    let truth = source.truth(&design);
    let mut outcomes = Vec::new();
    loop {
        let batch = (outcomes.len()..outcomes.len() + BATCH).into_par_iter();
        outcomes.par_extend(
            batch.map(|index| trial(source, &design, &truth, seed.child(index as u64))),
        );
        let (mean, trials) = (Outcome::mean(&outcomes), outcomes.len());
        if trials >= most_trials || mean.surplus(trials) > 1.0 {
            return (mean, trials);
        }
    }
}

fn trial(source: Source, design: &Matrix, truth: &Matrix, seed: Seed) -> Outcome {
    let scores = source.sample(design, seed);
    let selections = SCALES.map(|scale| {
        select(&scores, &Options { regret: Some(scale), ..Options::default() })
            .expect("a valid table")
    });
    let ranking = &selections[0].ranking;
    let width =
        ranking.iter().filter_map(|line| Some(line.upper_bound? - line.max_regret)).sum::<f64>()
            / METHODS as f64;
    let size = ranking.iter().filter(|line| line.plausible == Some(true)).count() as f64;
    Outcome {
        held: selections.each_ref().map(|selection| held(selection, truth)),
        size: [width, size],
        reference: reference::width_and_size(&scores).unwrap_or_default(),
    }
}

/// Where several methods are true picks, the set must hold the first: no easier than any other.
fn held(selection: &Selection, truth: &Matrix) -> [f64; 2] {
    let worst = worst_regrets(truth, selection.scale);
    let least = worst.iter().copied().fold(f64::INFINITY, f64::min);
    let pick = worst.iter().position(|&regret| regret <= least + 1e-12);
    let bounds =
        selection.ranking.iter().all(|line| line.upper_bound >= Some(worst[line.index] - 1e-12));
    let set = selection
        .ranking
        .iter()
        .any(|line| Some(line.index) == pick && line.plausible == Some(true));
    [bounds, set].map(f64::from)
}
