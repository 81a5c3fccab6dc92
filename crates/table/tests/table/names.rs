//! Finding columns.

use regretless_table::{Names, quoted};

use crate::strings;

fn names() -> Names {
    Names::new(["b", "B", "metric_error", "lab_na", "lab_k", "CD4-", "Size, in mm", "t:0"])
}

#[test]
fn case_and_spacing_matter_only_between_two_names() {
    let found =
        ["b", "B", " Metric Error ", "metric-error", "CD4", "cd4-"].map(|name| names().find(name));
    assert_eq!(found, [Some(0), Some(1), Some(2), Some(2), None, Some(5)]);
    assert_eq!(Names::new(["a_b", "A B"]).find("ab"), None);
}

#[test]
fn ranges_and_patterns_expand_in_order() {
    let resolve = |choices: &[&str]| names().resolve("column", &strings(choices));
    assert_eq!(resolve(&["lab_k", "B:lab_k"]), Ok(vec![4, 1, 2, 3]));
    assert_eq!(resolve(&["b..B", "LAB*", "*r?or"]), Ok(vec![0, 1, 3, 4, 2]));
    assert_eq!(resolve(&["Size", " in mm", "t:0"]), Ok(vec![6, 7]));
    assert!(resolve(&["x*"]).unwrap_err().starts_with("no column matches \"x*\""));
    assert_eq!(
        resolve(&["b:metric_eror"]).unwrap_err(),
        "there is no column \"metric_eror\". Did you mean \"metric_error\"?"
    );
}

#[test]
fn quoted_text_cannot_steer_a_terminal() {
    assert_eq!(quoted("\x1b[2Ja\nb"), "\"\\u{1b}[2Ja\\nb\"");
    assert_eq!(quoted(&"é".repeat(100)).chars().count(), 63);
}
