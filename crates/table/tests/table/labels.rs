//! Target columns as outcomes.

use regretless_table::{Column, Error};

use crate::{assert_refused, read, strings};

/// Each outcome as `name:10_`.
fn outcomes(cells: &str, positive: &[&str]) -> Result<String, Error> {
    let outcomes =
        Column::from_text("y", cells.split(',').map(Some)).outcomes(&strings(positive))?;
    let mark = |label: &Option<bool>| label.map_or('_', |label| if label { '1' } else { '0' });
    let shown = outcomes.iter().map(|outcome| {
        format!("{}:{}", outcome.name, outcome.labels.iter().map(mark).collect::<String>())
    });
    Ok(shown.collect::<Vec<_>>().join(" "))
}

#[test]
fn the_usual_pairs_need_no_flag() {
    for cells in [
        "1,0,",
        "1.0,0.0,NA",
        "1,0,-",
        "TRUE,false,?",
        " Yes,NO,",
        "+,-,",
        "Positive,negative,",
        "yes,0,",
    ] {
        assert_eq!(outcomes(cells, &[]).unwrap(), "y:10_", "{cells}");
    }
}

#[test]
fn other_pairs_need_positive() {
    assert_refused(outcomes("1,2", &[]), &["\"1\", \"2\"", "--positive"]);
    assert_refused(outcomes("dead,alive", &["CL2"]), &["--positive"]);
    assert_eq!(outcomes("Dead,alive", &["dead"]).unwrap(), "y:10");
    assert_eq!(outcomes("1,0", &["0"]).unwrap(), "y:01");
    assert_eq!(outcomes("1,0", &["dead"]).unwrap(), "y:10");
}

#[test]
fn several_classes_become_an_outcome_each() {
    assert_eq!(outcomes("10,2,1.0,", &[]).unwrap(), "y=1:001_ y=2:010_ y=10:100_");
    assert_eq!(outcomes("CL0,CL2,CL3", &["CL2", "CL3", "CL6"]).unwrap(), "y:011");
}

#[test]
fn what_is_no_label_is_refused() {
    assert_refused(outcomes("1,0,pending,1", &[]), &["row 2", "pending"]);
    assert_refused(outcomes("1,0,pending,1", &["1"]), &["row 2", "pending"]);
    assert_refused(outcomes(",NA", &[]), &["missing"]);
    let measurements: Vec<_> = (0..60).map(|value| format!("{value}.5")).collect();
    assert_refused(outcomes(&measurements.join(","), &[]), &["60 different values"]);
    assert_refused(
        read("y,x\nalive,1\ndead,2\n").outcomes(&[0], &strings(&["daed"])),
        &["Did you mean \"dead\""],
    );
}
