//! How often the 95% bounds and the plausible set hold, on synthetic scores with known truth.
//!
//!     cargo bench -p regretless-metrics --bench coverage -- [TRIALS [WORD...]]
//!
//! Prints a Markdown table of the rows whose names hold all the words (`a/b` is either), and fails if a coverage is
//! below 94% by more than the simulation's own error explains.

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

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let trials = arguments.next().map_or(2000, |count| count.parse().expect("a number of trials"));
    let words: Vec<String> = arguments.collect();
    println!(
        "| source | methods | absolute | relative | range | bound's width | set's size | Bonferroni's |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut least = 1.0_f64;
    for source in Source::ALL {
        for &spacing in source.spacings() {
            let name = format!("{} | {}", source.name(), spacing.name());
            if words.iter().all(|word| word.split('/').any(|choice| name.contains(choice))) {
                let mean = simulate(source, spacing, trials, Seed::default().named(&name));
                println!("| {name} | {} |", columns(&mean));
                least = mean.held.into_iter().flatten().fold(least, f64::min);
            }
        }
    }
    let slack = 2.0 * (REQUIRED * (1.0 - REQUIRED) / trials as f64).sqrt();
    println!("\nLeast coverage in {trials} trials a row: {:.1}%", 100.0 * least);
    if least >= REQUIRED - slack { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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

fn simulate(source: Source, spacing: Spacing, trials: u64, seed: Seed) -> Outcome {
    let design = spacing.scores(source.standard_error());
    let truth = source.truth(&design);
    let outcomes: Vec<Outcome> = (0..trials)
        .into_par_iter()
        .map(|index| trial(source, &design, &truth, seed.child(index)))
        .collect();
    let mean =
        |figure: &dyn Fn(&Outcome) -> f64| outcomes.iter().map(figure).sum::<f64>() / trials as f64;
    Outcome {
        held: [0, 1, 2].map(|scale| [0, 1].map(|kind| mean(&|outcome| outcome.held[scale][kind]))),
        size: [0, 1].map(|kind| mean(&|outcome| outcome.size[kind])),
        reference: [0, 1].map(|kind| mean(&|outcome| outcome.reference[kind])),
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
