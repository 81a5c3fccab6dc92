use regretless_deploy::{FitOptions, Model, PredictOptions, Predicted, Predictions};
use regretless_error::Message;
use regretless_study::Settings;
use regretless_table::Table;

use crate::ward::*;

const FEATURES: &str = "age,marker,noise,unit";

fn csv(
    model: &Model,
    batches: Vec<Table>,
    id: &[&str],
) -> Result<String, regretless_deploy::Error> {
    let options =
        PredictOptions { id: id.iter().map(|&name| name.into()).collect(), ..Default::default() };
    let mut out = Vec::new();
    model.predict_to_csv(batches.into_iter().map(Ok), &options, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

fn trusting(columns: &str) -> PredictOptions {
    PredictOptions { trust: vec![columns.into()], ..Default::default() }
}

fn warnings(model: &Model, rows: &Table) -> Vec<Message> {
    model.predict(rows, &trusting("*")).unwrap().1
}

#[test]
fn columns_are_found_by_name() {
    let model = model(150, &method("TrimmedMean"));
    let plain = risks(&model, &table(FEATURES, &["71,0.5,-1,west"]));
    assert_eq!(risks(&model, &table("Unit,extra,NOISE,Marker,age", &["WEST,x,-1,0.5,71"])), plain);
    assert_ne!(risks(&model, &table(FEATURES, &["71,0.5,-1,east"])), plain);
}

#[test]
fn a_rows_answer_does_not_depend_on_its_batch() {
    let model = model(150, &FitOptions { sensitivity: Some(0.8), ..method("SimpleAverage") });
    let lines = lines(700, 5);
    let in_batches = |size| {
        csv(&model, lines.chunks(size).map(|rows| table(HEADER, rows)).collect(), &["id"]).unwrap()
    };
    let whole = in_batches(700);
    assert!(whole.starts_with("id,death,death_call\nP0,0."));
    assert_eq!(whole.lines().count(), 701);
    assert_eq!(in_batches(1), whole);
    assert_eq!(in_batches(37), whole);
}

/// Among numbers alone, `none` would be read as a missing number.
#[test]
fn a_level_is_known_whatever_stands_beside_it() {
    let recode = |line: String| {
        line.replace("east", "none").replace("west", "1").replace("north", "several")
    };
    let lines: Vec<_> = lines(150, 1).into_iter().map(recode).collect();
    let model = fitted(&table(HEADER, &lines), &settings(&["relapse"]), &method("LogReg"))
        .classifier
        .into();
    let beside = |unit: &str| {
        risks(&model, &table(FEATURES, &["71,0,0,none".into(), format!("71,0,0,{unit}")]))[0]
    };
    assert_eq!(beside("1"), beside("several"));
}

#[test]
fn an_unseen_level_counts_as_missing_and_is_pointed_out() {
    let (model, rows) = (
        model(150, &method("LogReg")),
        table(FEATURES, &["71,0,0,south", "71,0,0,", "71,0,0,east"]),
    );
    let risks = risks(&model, &rows);
    assert_eq!(risks[0], risks[1]);
    assert!(mentions(&warnings(&model, &rows), r#""unit" (1 of 3 rows, such as "south")"#));
}

#[test]
fn other_units_and_empty_columns_are_pointed_out() {
    let model = model(300, &method("LogReg"));
    assert!(
        (0..20)
            .all(|seed| warnings(&model, &cohort(10 + 20 * seed as usize, 50 + seed)).is_empty())
    );
    let in_months: Vec<_> = (0..20).map(|row| format!("{},,0,east", 12 * (50 + row))).collect();
    let warnings = warnings(&model, &table(FEATURES, &in_months));
    assert!(mentions(&warnings, r#""age" (mean 714, was "#), "{warnings:?}");
    assert!(mentions(&warnings, r#"No row has a value in "marker""#));
}

/// Each row's note, and whether it has a prediction.
fn notes(model: &Model, rows: &Table) -> Vec<(String, bool)> {
    let options = PredictOptions { notes: true, ..Default::default() };
    let Predictions { names, columns } = model.predict(rows, &options).unwrap().0;
    let Some(Predicted::Labels(notes)) = columns.last() else { panic!("the notes come last") };
    assert_eq!(names.last().unwrap(), "notes");
    let is_scored = |row: usize| match &columns[0] {
        Predicted::Numbers(numbers) => !numbers[row].is_nan(),
        Predicted::Labels(labels) => !labels[row].is_empty(),
    };
    notes.iter().enumerate().map(|(row, note)| (note.clone(), is_scored(row))).collect()
}

#[test]
fn a_bad_cell_costs_only_its_own_row() {
    let cases = [
        ("852,0,0,east", "age: 852 is impossible", false),
        ("-1,0,0,east", "age: -1 is impossible", false),
        ("71,-999,0,east", "marker: -999 is likely a code for missing", false),
        ("71,high,0,east", "marker: \"high\" is not a number", false),
        (",,,", "every feature is missing", false),
        ("71,-8.5,0,east", "marker: -8.5 is far outside", true),
        ("71,0,0,south", "unit: \"south\" is unknown", true),
    ];
    for model in [model(300, &method("LogReg")), minimax(300)] {
        for (line, reason, is_scored) in cases {
            let rows = table(&format!("id,{FEATURES}"), &["a,105,-4,4,east", &format!("b,{line}")]);
            let notes = notes(&model, &rows);
            assert_eq!(notes[0], (String::new(), true));
            assert!(notes[1].0.starts_with(reason) && notes[1].1 == is_scored, "{notes:?}");
            let warnings = model.predict(&rows, &Default::default()).unwrap().1;
            assert_eq!(mentions(&warnings, "line 3 has no prediction"), !is_scored, "{line}");
        }
    }
}

/// Most readers skip a blank line, which would give every later risk to the wrong patient.
#[test]
fn an_empty_prediction_is_no_blank_line() {
    let rows = table(FEATURES, &["852,0,0,east", "71,0,0,east"]);
    let output = csv(&model(300, &method("LogReg")), vec![rows], &[]).unwrap();
    assert!(output.starts_with("death\n\"\"\n0."), "{output}");
}

#[test]
fn a_trusted_column_is_scored_whatever_it_holds() {
    let (model, rows) = (model(300, &method("LogReg")), table(FEATURES, &["852,0,0,east"; 3]));
    assert_refused(model.predict(&rows, &trusting("noise")), &["\"age\"", "line 2", "--trust age"]);
    assert!(mentions(&model.predict(&rows, &trusting("age")).unwrap().1, "far outside"));
}

#[test]
fn a_column_is_judged_over_all_the_batches() {
    let model = model(300, &method("LogReg"));
    let batches =
        |ages: [u32; 4]| ages.map(|age| table(FEATURES, &[format!("{age},0,0,east")])).into();
    assert!(csv(&model, batches([852, 720, 71, 60]), &[]).is_ok());
    assert_refused(csv(&model, batches([852, 720, 600, 900]), &[]), &["4 of its 4 values"]);
}

/// A model of `death` that also reads `extra`, whose cell in each row is given.
fn with_column(cell: impl Fn(usize, bool) -> String) -> Model {
    let extend = |(row, line): (usize, String)| {
        format!("{line},{}", cell(row, (line.split(',').nth(5) == Some("1")) != (row % 3 == 0)))
    };
    let lines: Vec<_> = lines(300, 1).into_iter().enumerate().map(extend).collect();
    let cohort = table(&format!("{HEADER},extra"), &lines);
    let model: Model = fitted(&cohort, &settings(&["death"]), &method("LogReg")).classifier.into();
    Model::from_bytes("model", &model.to_bytes().unwrap()).unwrap()
}

fn extra(cells: &[&str]) -> Table {
    table(
        &format!("{FEATURES},extra"),
        &Vec::from_iter(cells.iter().map(|cell| format!("71,0,0,east,{cell}"))),
    )
}

#[test]
fn true_and_1_are_the_same_value() {
    let spellings = [["0", "1"], ["False", "True"], ["no", "yes"], ["0.0", "1.0"], ["FALSE", "1"]];
    for fitted_to in [spellings[0], spellings[1], spellings[2], ["", "1"]] {
        let model = with_column(|_, is| fitted_to[usize::from(is)].into());
        let expected = risks(&model, &extra(&fitted_to));
        assert_ne!(expected[0], expected[1]);
        for spelling in spellings {
            assert_eq!(risks(&model, &extra(&spelling)), expected, "{fitted_to:?} {spelling:?}");
            assert_eq!(warnings(&model, &extra(&spelling)), []);
        }
    }
}

#[test]
fn a_column_in_another_coding_is_refused() {
    let attempt = |fitted_to: [&str; 2], cells| {
        with_column(|_, is| fitted_to[usize::from(is)].into())
            .predict(&extra(cells), &Default::default())
    };
    assert_refused(
        attempt(["0", "1"], &["1", "2", "1", "1", "2", "1", "2"]),
        &["\"extra\"", "coding"],
    );
    assert_refused(attempt(["0", "1"], &["M", "F", "M"]), &["\"extra\"", "not numbers"]);
    assert_refused(
        attempt(["left", "right"], &["L", "R"]),
        &["\"L\", \"R\"", "\"left\", \"right\""],
    );
    assert!(attempt(["left", "right"], &["both", "both"]).is_ok());
}

#[test]
fn a_code_for_missing_is_a_gap_as_it_was_in_training() {
    let model = with_column(|row, is| {
        if row % 20 == 0 { -999 } else { 100 + row as i32 % 37 + 10 * i32::from(is) }.to_string()
    });
    let (coded, blank) = (extra(&["-999", "-999.0", "120"]), extra(&["", "", "120"]));
    assert_eq!(risks(&model, &coded), risks(&model, &blank));
    assert_eq!(
        notes(&model, &coded)[0],
        ("extra: -999 means missing, as in training".into(), true)
    );
    assert!(!notes(&model, &extra(&["-50", "120"]))[0].1);
}

#[test]
fn a_rows_classes_sum_to_1() {
    let settings = Settings { targets: vec!["unit".into()], ..settings(&[]) };
    for calibrate in [None, Some(true)] {
        let options = FitOptions { calibrate, ..method("KNN_5") };
        let classifier = fitted(&cohort(200, 1), &settings, &options).classifier;
        let classes = classifier.predictions(&cohort(50, 2)).unwrap();
        let sum = |row| classes.iter().map(|class| class[(row, 0)]).sum::<f64>();
        assert!(classes.len() == 3 && (0..50).all(|row| (sum(row) - 1.0).abs() < 1e-12));
    }
}

#[test]
fn another_written_unit_is_refused() {
    let model = with_column(|row, _| format!("{} mg/L", 300.0 / (1 + row % 75) as f64));
    for same in ["60 mg/l", "60"] {
        assert_eq!(risks(&model, &extra(&[same])), risks(&model, &extra(&["60 mg/L"])));
    }
    let attempt = model.predict(&extra(&["6 mg/dL"]), &Default::default());
    assert_refused(attempt, &["\"extra\"", "\"mg/dL\"", "\"mg/L\""]);
}

#[test]
fn a_rare_flag_is_not_far_out() {
    let flagged = |(row, line): (usize, String)| format!("{line},{}", u8::from(row == 7));
    let lines: Vec<_> = lines(400, 1).into_iter().enumerate().map(flagged).collect();
    let header = format!("{HEADER},flag");
    let model =
        fitted(&table(&header, &lines), &settings(&["death"]), &method("LogReg")).classifier.into();
    assert_eq!(warnings(&model, &table(&header, &lines[7..8])), []);
}

#[test]
fn new_gaps_are_pointed_out() {
    let line = |row| if row % 10 == 0 { "60,0,0,east" } else { ",0,0," };
    let rows = table(FEATURES, &(0..100).map(line).collect::<Vec<_>>());
    let warnings = warnings(&model(300, &method("LogReg")), &rows);
    assert!(mentions(&warnings, r#""age" (90%, was 0%), "unit" (90%, was 0%)"#), "{warnings:?}");
}

#[test]
fn extreme_values_give_probabilities() {
    let rows = table(FEATURES, &["1e308,-1e308,1e-308,east", "-1e308,1e308,0,", ",,,west"]);
    let model = model(150, &FitOptions { calibrate: Some(true), ..method("MetaStack_Ridge") });
    let Model::Classifier(classifier) = model else { panic!("fit makes a classifier") };
    let risks = classifier.predictions(&rows).unwrap()[0].as_slice().to_vec();
    assert!(risks.len() == 3 && risks.iter().all(|risk| (0.0..=1.0).contains(risk)));
}

#[test]
fn identifiers_are_copied_as_typed() {
    let rows = table(
        &format!(",mrn,{FEATURES}"),
        &["a,007,71,0,0,east", "b,=1+1,71,0,0,east", "c,,71,0,0,east"],
    );
    let output = csv(&model(100, &method("LogReg")), vec![rows], &["index", "mrn"]).unwrap();
    let starts: Vec<_> = output.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!(starts, ["index,mrn", "a,007", "b,'=1+1", "c,"]);
}

#[test]
fn bad_rows_are_refused_by_name() {
    let model = model(100, &method("LogReg"));
    let attempt = |header, line, id| csv(&model, vec![table(header, &[line])], id);
    assert_refused(
        attempt("age,markr,unit", "71,0,east", &[]),
        &["2 of the 4", r#""marker", "noise""#, "markr"],
    );
    assert_refused(attempt(HEADER, "P1,71,0,0,east,1,,0", &["death"]), &["--id", "death"]);
    let randomised = PredictOptions { randomised: true, ..Default::default() };
    assert_refused(model.predict(&cohort(5, 1), &randomised), &["minimax"]);
}
