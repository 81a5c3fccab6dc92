use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regretless_report::{Format, Report};
use regretless_select::{Better, Missing, Options, Scale, Scores, select};

use crate::tables::*;

#[test]
fn the_page_has_its_parts_in_order() {
    let selection = selected(&with_errors(worked_example(), 0.01));
    let page = Report::new(&selection).with_input("scores.csv", "c0ffee").html();
    let parts = [
        "<h1>",
        "<h3>Regret on each task",
        "<h3>Worst regret by method",
        "<h3>If the mix of tasks is uncertain",
        "<h3>If a task is left out",
        "<h3>If a method is left out",
        "<h3>The least favourable mix",
        "<h3>If you can keep several",
        "<h3>If some tasks matter more",
        "<h3>Mean against worst regret",
        "<h3>Critical-difference diagram",
        "<h3>Performance profiles",
        concat!("regretless ", env!("CARGO_PKG_VERSION"), " on scores.csv (BLAKE3 hash c0ffee)"),
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}

#[test]
fn the_page_stays_small_for_large_tables() {
    for (methods, tasks) in [(121, 38), (1200, 60), (5, 1200)] {
        let bytes = Report::new(&selected(&scattered(methods, tasks))).html().len();
        assert!(bytes < 2_000_000, "{methods} by {tasks}: {bytes}");
    }
}

fn awkward_rows() -> impl Strategy<Value = Vec<Vec<f64>>> {
    let score = prop_oneof![4 => Just(0.5), 4 => 0.0..1.0, 1 => Just(0.0), 1 => Just(-1.0), 1 => Just(f64::NAN)];
    (1..5usize).prop_flat_map(move |tasks| {
        prop::collection::vec(prop::collection::vec(score.clone(), tasks), 1..6)
    })
}

fn any_options() -> impl Strategy<Value = Options> {
    let scale = prop::sample::select(&[Scale::Absolute, Scale::Relative, Scale::Range][..]);
    let missing = prop::sample::select(&[None, Some(Missing::Worst), Some(Missing::DropTasks)][..]);
    (scale, missing, 0..3).prop_map(|(scale, missing, criterion)| Options {
        regret: Some(scale),
        missing,
        tail: (criterion == 1).then_some(0.5),
        prior: (criterion == 2).then(|| "t0=1".parse().unwrap()),
        ..Options::default()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn whatever_can_be_selected_can_be_shown(
        rows in awkward_rows(),
        options in any_options(),
        unit in prop::sample::select(&[1.0, 1e-30, 1e30][..]),
        error in prop::option::of(0.0..0.1f64),
    ) {
        let names = |kind: char, count| (0..count).map(|index| format!("{kind}{index}")).collect::<Vec<_>>();
        let mut scores = Scores::from_rows(&names('m', rows.len()), &names('t', rows[0].len()), Better::Higher, &rows);
        for cell in &mut scores.cells {
            (cell.score, cell.error) = (cell.score * unit, error.map(|error| error * unit));
        }
        let selection = select(&scores, &options);
        prop_assume!(selection.is_ok());
        let selection = selection.unwrap();
        let report = Report::new(&selection);
        for output in Format::ALL.map(|format| report.render(format)).into_iter().chain([report.html()]) {
            prop_assert!(output.contains(&selection.pick));
            let mut words = output.split(|character: char| !character.is_ascii_alphabetic());
            prop_assert!(!words.any(|word| word.ends_with("NaN") || word.ends_with("inf")), "{}", output);
        }
    }
}
