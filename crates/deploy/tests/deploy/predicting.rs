use regretless_deploy::{FitOptions, Model, PredictOptions};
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

fn warnings(model: &Model, rows: &Table) -> Vec<String> {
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

#[test]
fn one_row_in_other_units_or_with_a_code_for_missing_is_pointed_out() {
    for model in [model(300, &method("LogReg")), minimax(300)] {
        for (line, finding) in [
            ("852,0,0,east", r#""age" (852 at ward.csv, line 2;"#),
            ("0.71,0,0,east", r#""age" (0.71 at"#),
            ("71,-999,0,east", r#""marker" (-999 at"#),
        ] {
            assert!(mentions(&warnings(&model, &table(FEATURES, &[line])), finding), "{line}");
        }
        assert_eq!(warnings(&model, &table(FEATURES, &["105,-5,5,east"])), [""; 0]);
    }
}

#[test]
fn a_wild_value_gets_no_answer_unless_its_column_is_trusted() {
    for model in [model(300, &method("LogReg")), minimax(300)] {
        let attempt = |line, trusted| {
            model.predict(&table(FEATURES, &["71,0,0,east", line]), &trusting(trusted))
        };
        for line in ["852,0,0,east", "999,0,0,east", "-1,0,0,east"] {
            assert_refused(attempt(line, "noise"), &["line 3", "\"age\"", "--trust"]);
            assert!(attempt(line, "age").is_ok());
        }
        assert_refused(attempt("71,-99,0,east", "age"), &["\"marker\"", "-99"]);
        assert!(mentions(&attempt("71,-12,0,east", "age").unwrap().1, "far outside"));
    }
}

/// A model of `death` that also reads `crp`, a skewed laboratory value written in mg/L.
fn with_crp() -> Model {
    let crp =
        |(row, line): (usize, String)| format!("{line},{} mg/L", 300.0 / (1 + row % 75) as f64);
    let lines: Vec<_> = lines(300, 1).into_iter().enumerate().map(crp).collect();
    let cohort = table(&format!("{HEADER},crp"), &lines);
    let model: Model = fitted(&cohort, &settings(&["death"]), &method("LogReg")).classifier.into();
    Model::from_bytes("model", &model.to_bytes().unwrap()).unwrap()
}

#[test]
fn another_written_unit_or_a_negative_concentration_is_refused() {
    let model = with_crp();
    let row = |crp: &str| table(&format!("{FEATURES},crp"), &[format!("71,0,0,east,{crp}")]);
    for same in ["60 mg/l", "60"] {
        assert_eq!(risks(&model, &row(same)), risks(&model, &row("60 mg/L")));
    }
    let attempt = |crp| model.predict(&row(crp), &Default::default());
    assert_refused(attempt("6 mg/dL"), &["\"crp\"", "\"mg/dL\"", "\"mg/L\""]);
    assert_refused(attempt("-1"), &["\"crp\"", "code for missing"]);
    assert!(attempt("0").is_ok());
}

#[test]
fn a_rare_flag_is_not_far_out() {
    let flagged = |(row, line): (usize, String)| format!("{line},{}", u8::from(row == 7));
    let lines: Vec<_> = lines(400, 1).into_iter().enumerate().map(flagged).collect();
    let header = format!("{HEADER},flag");
    let model =
        fitted(&table(&header, &lines), &settings(&["death"]), &method("LogReg")).classifier.into();
    assert_eq!(warnings(&model, &table(&header, &lines[7..8])), [""; 0]);
}

#[test]
fn new_gaps_are_pointed_out() {
    let line = |row| if row % 10 == 0 { "60,0,0,east" } else { ",0,0," };
    let rows = table(FEATURES, &(0..100).map(line).collect::<Vec<_>>());
    let warnings = warnings(&model(300, &method("LogReg")), &rows);
    assert!(mentions(&warnings, r#""age" (90%, was 0%), "unit" (90%, was 0%)"#), "{warnings:?}");
}

#[test]
fn a_row_without_any_value_is_pointed_out() {
    let rows = table("id,age,marker,noise,unit", &["units,-,-,-,", "a,71,0,0,east", "b,,,,west"]);
    assert!(mentions(&warnings(&model(100, &method("LogReg")), &rows), "missing in 1 row,"));
}

#[test]
fn extreme_values_give_probabilities() {
    let rows = table(FEATURES, &["1e308,-1e308,1e-308,east", "-1e308,1e308,0,", ",,,west"]);
    let model = model(150, &FitOptions { calibrate: true, ..method("MetaStack_Ridge") });
    let Model::Classifier(classifier) = model else { panic!("fit makes a classifier") };
    let risks = classifier.probabilities(&rows).unwrap().concat();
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
    assert_refused(attempt(FEATURES, "71,pending,0,east", &[]), &["line 2", "marker", "pending"]);
    assert_refused(attempt(HEADER, "P1,71,0,0,east,1,,0", &["death"]), &["--id", "death"]);
    let randomised = PredictOptions { randomised: true, ..Default::default() };
    assert_refused(model.predict(&cohort(5, 1), &randomised), &["minimax"]);
}
