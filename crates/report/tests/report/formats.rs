use regretless_report::{Format, Report};
use regretless_select::{Better, Scores};
use regretless_table::{ReadOptions, read_from};
use serde_json::Value;

use crate::tables::*;

#[test]
fn every_format_gives_the_same_verdict() {
    let selection = selected(&worked_example());
    let report = Report::new(&selection);
    let claim = "On every task, its AUROC was within 0.007 of the best of 4 methods.";
    for format in [Format::Text, Format::Json, Format::Markdown, Format::Latex] {
        assert_says(&report.render(format), &format!("Use TrimmedMean. {claim}"));
    }
    assert_says(&report.html(), "<h1>Use TrimmedMean.</h1>");
    assert_says(&report.html(), claim);
}

#[test]
fn json_is_the_selection_and_its_verdict() {
    let selection = selected(&with_errors(worked_example(), 0.01));
    let mut answer: Value =
        serde_json::from_str(&Report::new(&selection).render(Format::Json)).unwrap();
    let added = ["verdict", "warnings"];
    answer.as_object_mut().unwrap().retain(|key, _| !added.contains(&key.as_str()));
    assert_eq!(answer, serde_json::to_value(&selection).unwrap());
}

#[test]
fn csv_reads_back_to_the_same_names_and_doubles() {
    let names = ["=SUM(A1)", "a,\"b\"", "lacks one"];
    let rows = [[0.9, 0.7], [0.6, 0.8], [0.5, f64::NAN]];
    let selection = selected(&Scores::from_rows(&names, &["x", "y"], Better::Higher, &rows));
    let csv = Report::new(&selection).render(Format::Csv);
    let table = read_from("ranking.csv", csv.as_bytes(), &ReadOptions::default()).unwrap();
    let column = |name| table.column(name).unwrap();
    assert_eq!([0, 1, 2].map(|row| column("method").cell(row).into_owned()), names);
    assert_eq!(column("max_regret").numbers().unwrap()[..2], [0.8 - 0.7, 0.9 - 0.6]);
    assert!(column("max_regret").numbers().unwrap()[2].is_nan());
    assert_eq!(column("missing_tasks").numbers().unwrap(), [0.0, 0.0, 1.0]);
}

#[test]
fn documents_hold_the_whole_ranking() {
    let selection = selected(&scattered(40, 3));
    let report = Report::new(&selection);
    assert_eq!(report.render(Format::Markdown).matches("| method_").count(), 40);
    assert_eq!(report.render(Format::Latex).matches("& method\\_").count(), 40);
}

#[test]
fn a_hostile_name_is_text_in_every_format() {
    let name = "</script><img src=x>\u{1b}[31m\n\\input{x}\"";
    let rows = [[0.9, 0.7], [0.6, 0.8]];
    let mut scores = Scores::from_rows(&[name, "B"], &["x", name], Better::Higher, &rows);
    for task in &mut scores.tasks {
        task.metric = Some(name.into());
    }
    let (selection, notes) = (selected(&with_errors(scores, 0.1)), [name.into()]);
    let report = Report::new(&selection).with_input(name, name).with_notes(&notes);
    let [text, markdown, latex] =
        [Format::Text, Format::Markdown, Format::Latex].map(|format| report.render(format));
    let page = report.html();
    for output in [&text, &markdown, &latex, &page] {
        assert!(!output.contains('\u{1b}') && !output.contains("\n\\input"));
    }
    assert!(!markdown.replace("\\<", "").contains('<'));
    assert!(!latex.contains("\\input"));
    assert!(!page.contains("<img"));
    assert_eq!(page.matches("<script>").count(), page.matches("</script>").count());
}
