//! The guards against ids, repeated patients and repeated rows.

use regretless_study::Note;
use serde_json::json;

use crate::cohorts::*;
use crate::guards::*;

/// A patient's number that follows no order.
fn scrambled(patient: usize) -> usize {
    100_000 + (patient + 1).pow(3) * 7919 % 900_001
}

#[test]
fn measurements_and_small_codes_are_no_ids() {
    let noise = normals(450, 5);
    let sheet = clean()
        .with("lipid", |row| (200.0 + 40.0 * noise[row]).round())
        .with("platelets", |row| (250_000.0 + 60_000.0 * noise[449 - row]).round())
        .with("admission_type_id", |row| row % 7);
    assert_eq!(sheet.plan(json!({})).cohort().input().features, 9);
}

#[test]
fn repeated_patients_stop_the_run_until_they_are_grouped() {
    let patients = Sheet::signal(300, 2);
    let visits = patients.repeated(3, 0.02).with("patient_id", |row| 5000 + 7 * (row / 3));
    visits.refuses(json!({}), &["patient_id", "repeats", "--group"]);
    visits.refuses(json!({"ignore": ["patient_id"]}), &["patient_id", "--group"]);

    let grouped = visits.run(json!({"group": "patient_id"}));
    assert_near(best(&grouped), best(&patients.run(json!({}))), 0.015);
    assert_eq!((grouped.evaluation.input.groups, notes(&grouped)), (Some(300), &[][..]));

    let unnamed = visits.run(json!({"ignore": ["patient_id"], "trust": ["patient_id"]}));
    assert_near(best(&unnamed), best(&grouped), 0.015);
    assert!(matches!(notes(&unnamed), [Note::NearDuplicatesJoined { rows: 850.. }]));
    let wrongly_grouped = visits.with("patient_id", |row| row).run(json!({"group": "patient_id"}));
    assert!(best(&wrongly_grouped) > 0.98);
    assert!(matches!(
        notes(&wrongly_grouped),
        [Note::NearDuplicates { rows: 550.., checked: 600 }, ..]
    ));
    visits
        .edit("patient_id", |row| (row == 4).then_some(""))
        .refuses(json!({"group": "patient_id"}), &["row 4", "missing"]);
}

#[test]
fn duplicated_rows_stay_in_one_fold() {
    let once = Sheet::signal(300, 2);
    let results = once.repeated(2, 0.0).run(json!({}));
    assert_eq!(notes(&results), [Note::Duplicates { rows: 300 }]);
    assert_near(best(&results), best(&once.run(json!({}))), 0.015);

    let parted =
        once.repeated(2, 0.0).with("fold", |row| row % 5).run(json!({"fold_column": "fold"}));
    assert!(best(&parted) > 0.98);
    assert_eq!(notes(&parted)[0], Note::DuplicatesSplit { rows: 600 });
}

#[test]
fn equal_rows_of_a_few_coarse_features_are_a_coincidence() {
    let fine = clean();
    let coarse = (0..6)
        .map(|at| format!("x{at}"))
        .fold(fine.clone(), |sheet, name| sheet.with(&name, |row| fine.number(&name, row) > 0.0));
    assert_eq!(past_labels(coarse.plan(json!({})).cohort().notes()), []);
}

/// Too few for the guard against repeats, and as integers too many for a small tree.
#[test]
fn a_few_patients_with_one_outcome_each_are_sent_to_group() {
    let sheet = Sheet::noise(400, 4, 5).with("y", |row| row % 20 % 2);
    for prefix in ["", "S"] {
        let speakers = sheet.with("speaker", |row| format!("{prefix}{}", row % 20));
        speakers.refuses(json!({}), &["--group speaker"]);
    }
}

#[test]
fn huge_measurements_are_no_ids() {
    let sheet = clean();
    let huge = sheet.with("x0", |row| format!("{:e}", sheet.number("x0", row) * 1e300));
    assert_eq!(notes(&huge.run(json!({}))), []);
}

#[test]
fn names_that_say_id_are_told_from_names_that_only_end_in_it() {
    let is_kept = |name: &str| {
        let sheet = Sheet::signal(60, 1).with(name, |row| row * 7919 % 1009);
        sheet.plan(json!({})).cohort().input().features == 7
    };
    for name in [
        "patient_id",
        "PatientID",
        "patientid",
        "MRN",
        "SUBJID",
        "USUBJID",
        "ID",
        "patient_nbr",
        "Case No.",
        "encounterId",
    ] {
        assert!(!is_kept(name), "{name}");
    }
    for name in [
        "lipid",
        "LIPID",
        "uric_acid",
        "Myeloid",
        "patient_age",
        "PT",
        "case",
        "visit_number",
        "width",
        "pid_score",
    ] {
        assert!(is_kept(name), "{name}");
    }
}

#[test]
fn repeated_patients_are_found_under_any_name() {
    let sheet = Sheet::noise(100, 6, 2).repeated(4, 0.3).with("hosp", |row| scrambled(row / 4));
    sheet.refuses(json!({}), &["\"hosp\"", "--group"]);
    sheet.refuses(json!({"ignore": ["hosp"]}), &["\"hosp\"", "--group"]);
    assert!(best(&sheet.with_index("hosp").run(json!({}))) < 0.65);
    assert!(best(&sheet.run(json!({"trust": ["hosp"]}))) > 0.8);
    assert!(best(&sheet.run(json!({"group": "hosp"}))) < 0.65);
}

#[test]
fn repeated_patients_are_found_though_their_labels_vary() {
    let luck = normals(600, 77);
    let visits = |sheet: Sheet, each: usize| {
        let changed = sheet.edit("y", |row| (luck[row] > 0.0).then_some(u8::from(luck[row] > 1.0)));
        changed.with("hosp", |row| scrambled(row / each))
    };
    let fixed = normals(600, 78);
    let two_fixed_features = Sheet::noise(600, 40, 4)
        .with("x0", |row| fixed[row / 3])
        .with("x1", |row| fixed[300 + row / 3]);
    for sheet in [
        visits(Sheet::noise(150, 12, 2).repeated(4, 0.8), 4),
        visits(Sheet::noise(300, 6, 2).repeated(2, 0.5), 2),
        visits(Sheet::noise(40, 20, 2).repeated(15, 0.5), 15),
        visits(two_fixed_features, 3),
    ] {
        sheet.refuses(json!({}), &["\"hosp\"", "other features", "--group"]);
        assert_eq!(past_labels(sheet.plan(json!({"group": "hosp"})).cohort().notes()), []);
    }
}

#[test]
fn a_code_or_a_whole_number_that_other_features_follow_is_no_patient() {
    let sheet = Sheet::signal(900, 1);
    let age = |row| (80.0 + 15.0 * sheet.number("x5", row)).round();
    let sheet = sheet
        .with("age", age)
        .with("born", |row| 2020.0 - age(row))
        .with("town", |row| format!("T{}", scrambled(row) % 90))
        .with("region", |row| format!("R{}", scrambled(row) % 90 % 7));
    assert_eq!(past_labels(sheet.plan(json!({})).cohort().notes()), []);

    // People of one sex and race share a survey's weight.
    let weight = |row: usize| scrambled(row / 3);
    let sheet = Sheet::signal(3000, 1).with("y", |row| u8::from(scrambled(row).is_multiple_of(3)));
    let sheet = sheet.with("weight", weight).with("sex", |row| weight(row) % 2);
    let sheet = sheet.with("race", |row| weight(row) % 5);
    assert_eq!(sheet.plan(json!({})).cohort().input().features, 9);
}

#[test]
fn separate_series_of_numbers_stop_the_run_if_they_tell_of_the_outcome() {
    // Half the cases come from a registry with numbers of its own.
    let number =
        |row: usize| (row + 1) * 7919 % 100_003 + 200_000 * usize::from(row.is_multiple_of(6));
    let sheet = clean().with("ref", number);
    for sheet in [&sheet, &sheet.edit("ref", |row| (row == 1).then_some(""))] {
        sheet.refuses(json!({}), &["\"ref\"", "like an id", "--ignore", "--trust"]);
    }
    assert!(best(&sheet.run(json!({"trust": ["ref"]}))) > best(&clean().run(json!({}))) + 0.03);
    let counts =
        (1..4).fold(sheet, |sheet, at| sheet.with(&format!("g{at}"), |row| number(row) + at));
    assert_eq!(counts.plan(json!({})).cohort().input().features, 10);
}

#[test]
fn a_strong_whole_number_is_no_patient_even_in_a_sorted_file() {
    let sorted = clean().select((0..450).step_by(3).chain((0..450).filter(|row| row % 3 != 0)));
    let luck = normals(450, 31);
    let age = |row: usize| (15.0 * (luck[row] + 2.0 * sorted.number("y", row))).round();
    assert_eq!(notes(&sorted.with("age", age).run(json!({}))), []);
}

#[test]
fn near_duplicates_among_few_features_must_be_more_than_chance_gives() {
    let noise = normals(1200, 9);
    let has_twins = |patients: usize| {
        let sheet = Sheet::noise(1200, 0, 3).with("grade", |row| row % patients / 3 % 5);
        let sheet = sheet.with("lactate", |row| noise[row % patients] + 1e-8 * row as f64);
        let results = sheet.run(json!({"methods": ["NaiveBayes"], "repeats": 1}));
        notes(&results).iter().any(|note| matches!(note, Note::NearDuplicatesJoined { .. }))
    };
    assert!(!has_twins(1200) && has_twins(900));
}

#[test]
fn rare_levels_make_no_near_duplicates() {
    let sheet = clean().with("diagnosis", |row| format!("D{}", row * 7 % 61));
    assert_eq!(notes(&sheet.run(json!({}))), []);
}

#[test]
fn an_id_is_known_despite_a_few_repeats_whose_rows_stay_together() {
    let sorted = Sheet::noise(300, 4, 6).with("y", |row| u8::from(row >= 200));
    let ids: [fn(usize) -> String; 3] = [
        |row| row.to_string(),
        |row| format!("B{row}"),
        |row| (row * 7919 % 300 * 2963 + row % 17).to_string(),
    ];
    for id in ids {
        let sheet = sorted.with("ref", |row| id(if row % 60 == 1 { row - 1 } else { row }));
        let expected = [
            Note::IdColumns { columns: vec!["ref".into()] },
            Note::JoinedById { column: "ref".into(), rows: 10 },
        ];
        assert_eq!(past_labels(sheet.plan(json!({})).cohort().notes()), expected);
    }
}

#[test]
fn ids_that_differ_only_by_the_visit_stay_in_one_fold() {
    let visits = Sheet::noise(80, 8, 7).repeated(3, 0.7);
    let ids: [fn(usize, usize) -> String; 6] = [
        |patient, visit| format!("S-{patient}{}", ["", "-m6", "-m12"][visit]),
        |patient, visit| format!("P{patient}{}", ["a", "b", "c"][visit]),
        |patient, visit| format!("TCGA-AB-{patient}-0{visit}A"),
        |patient, visit| format!("P{patient}_day{}", visit * 200 + patient % 190),
        |patient, visit| format!("{patient}.{}", visit + 1),
        |patient, visit| format!("{patient}0{}", visit + 1),
    ];
    let grouped = tables(&visits.with("who", |row| row / 3).run(json!({"group": "who"})));
    for id in ids {
        assert!(
            tables(&visits.with("tube", |row| id(scrambled(row / 3), row % 3)).run(json!({})))
                == grouped,
            "{}",
            id(1, 1)
        );
    }
    let by_site = clean().with("tube", |row| format!("S{}-{:03}", row % 12, row / 12));
    assert_eq!(
        past_labels(by_site.plan(json!({})).cohort().notes()),
        [Note::IdColumns { columns: vec!["tube".into()] }]
    );
}

#[test]
fn a_second_id_never_asks_for_another_group() {
    let sheet =
        Sheet::signal(400, 3).with("case_id", |row| row / 2).with("patient_id", |row| row / 4);
    sheet.refuses(json!({}), &["--group patient_id"]);
    let quick = |group| tables(&sheet.run(json!({"group": group, "methods": ["NaiveBayes"]})));
    assert_eq!(quick("case_id"), quick("patient_id"));
    let chained = sheet.with("patient_id", |row| row.div_ceil(2)).plan(json!({"group": "case_id"}));
    assert!(
        chained.cohort().notes().contains(&Note::IdAcrossGroups { column: "patient_id".into() })
    );
}

#[test]
fn visits_with_no_id_are_warned_of() {
    let shuffled =
        Sheet::noise(250, 12, 8).repeated(3, 0.6).select((0..750).map(|row| row * 337 % 750));
    // Too few features to know a patient by, but the visits follow one another.
    let in_order = Sheet::noise(250, 3, 8).repeated(3, 0.5);
    for sheet in [shuffled, in_order] {
        let plan = sheet.plan(json!({}));
        assert_eq!(past_labels(plan.cohort().notes()), [Note::AlikeRows { target: "y".into() }]);
    }
}

#[test]
fn measurements_that_look_like_ids_or_restate_each_other_pass() {
    let (sheet, area) = (clean(), normals(120, 12));
    let days = |row| (22_000.0 + 4_000.0 * sheet.number("x0", row)).round();
    let honest = [
        sheet.with("cells", |row| (4e6 + 7e5 * sheet.number("x1", row)).round()),
        sheet
            .with("income", |row| 100.0 * (500.0 + 90.0 * area[row * 7 % 40]).round())
            .with("smog", |row| area[40 + row * 7 % 40])
            .with("noise", |row| area[80 + row * 7 % 40]),
        Sheet::noise(450, 0, 0)
            .with("days", days)
            .with("to_birth", |row| -days(row))
            .with("born", |row| (2020.0 - days(row) / 365.0).round())
            .with("stage", |row| ["i", "ii", "iii", "iv"][row % 4]),
    ];
    for (sheet, features) in honest.iter().zip([7, 9, 4]) {
        let plan = sheet.plan(json!({}));
        assert!(!plan.cohort().notes().iter().any(Note::is_warning));
        assert_eq!(plan.cohort().input().features, features);
    }
}
