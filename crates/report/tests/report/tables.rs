//! The score tables that the tests share.

use regretless_report::{Format, Report};
use regretless_select::{BLEND, Better, Cell, Options, Scores, Selection, select};

/// The leukaemia study's worked example.
pub fn worked_example() -> Scores {
    let mut scores = Scores::from_rows(
        &["TrimmedMean", "TrimmedMean_2", "GBM_50", "AdaptiveSelect"],
        &["Myeloid", "Mixed", "AnyBlast"],
        Better::Higher,
        &[
            [0.918, 0.808, 0.941],
            [0.912, 0.812, 0.935],
            [0.920, 0.762, 0.943],
            [0.925, 0.756, 0.948],
        ],
    );
    for task in &mut scores.tasks {
        task.metric = Some("AUROC".into());
    }
    scores
}

/// A blend that one member leads by a little, and another trails by a little more.
pub fn blend_and_members() -> Scores {
    let rows = [[0.800, 0.700], [0.804, 0.699], [0.790, 0.680]];
    let mut scores =
        Scores::from_rows(&[BLEND, "Forest", "Linear"], &["x", "y"], Better::Higher, &rows);
    scores.blend_members = vec!["Forest".into(), "Linear".into()];
    scores
}

/// The same scores, each with a standard error.
pub fn with_errors(mut scores: Scores, error: f64) -> Scores {
    scores.cells =
        scores.cells.into_iter().map(|cell| Cell { error: Some(error), ..cell }).collect();
    scores
}

/// Scores scattered between 0.6 and 0.9.
pub fn scattered(methods: usize, tasks: usize) -> Scores {
    let names =
        |kind: &str, count| (0..count).map(|index| format!("{kind}_{index}")).collect::<Vec<_>>();
    let score = |cell: usize| 0.6 + 0.3 * ((cell as f64).sin() * 43_758.545_3).rem_euclid(1.0);
    let row = |method| (0..tasks).map(|task| score(1 + method * tasks + task)).collect::<Vec<_>>();
    let rows: Vec<_> = (0..methods).map(row).collect();
    Scores::from_rows(&names("method", methods), &names("task", tasks), Better::Higher, &rows)
}

pub fn selected(scores: &Scores) -> Selection {
    select(scores, &Options::default()).unwrap()
}

/// Text with its lines joined, so that a test does not depend on where they break.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn text_of(scores: &Scores, options: Options) -> String {
    unwrapped(&Report::new(&select(scores, &options).unwrap()).render(Format::Text))
}

#[track_caller]
pub fn assert_says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
}
