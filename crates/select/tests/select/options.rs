//! Parsing and checking the options.

use regretless_select::{Options, Scale, TaskValues, Weights};

use crate::tables::{from_json, table};

#[test]
fn task_names_may_hold_commas_and_equals_signs() {
    let values: TaskValues = "a, b=2, SEX=1=0.5,".parse().unwrap();
    assert_eq!(values.0, [("a, b".to_owned(), 2.0), ("SEX=1".to_owned(), 0.5)]);
    for text in ["a=1,b", "a", "a=x", ""] {
        assert!(text.parse::<TaskValues>().is_err(), "{text}");
    }
    assert_eq!(" Range".parse(), Ok(Scale::Range));
    assert_eq!("inverse-prevalence".parse(), Ok(Weights::InversePrevalence));
}

#[test]
fn options_read_back_as_written() {
    for json in [
        r#"{"weights": "prevalence"}"#,
        r#"{"weights": {"b": 1, "a": 2}}"#,
        r#"{"prior": "a=1", "missing": "drop-tasks"}"#,
    ] {
        let options = from_json(json);
        assert_eq!(from_json(&serde_json::to_string(&options).unwrap()), options);
    }
    assert!(serde_json::from_str::<Options>(r#"{"prior": "prevalence"}"#).is_err());
}

#[test]
fn each_bad_option_names_its_mend() {
    let tasks = table(&[[0.5, 0.6]]).tasks;
    for (json, message) in [
        (r#"{"alpha": 0.95}"#, "0.05 for 95%"),
        (r#"{"tail": 0}"#, "--tail is 0"),
        (r#"{"portfolio": 0}"#, "1 or more"),
        (r#"{"radius": 0.3}"#, "add --prior"),
        (r#"{"prior": "t0=1", "radius": 1.5}"#, "from 0 (the mean) to 1"),
        (r#"{"prior": "t0=1", "tail": 0.5}"#, "--tail and --prior"),
        (r#"{"counts": "t0=1", "divergence": "kl"}"#, "add --radius"),
        (r#"{"prior": "t11=1"}"#, r#"did you mean "t1""#),
        (r#"{"prior": "t0=1,T0=2"}"#, "twice"),
        (r#"{"prior": "t0=0"}"#, "make one positive"),
        (r#"{"counts": "t0=nan"}"#, "finite number"),
        (r#"{"weights": "t0=-1,t1=1"}"#, "0 or more"),
        (r#"{"weights": "t0=1"}"#, r#""t1" has no weight"#),
        (r#"{"weights": "prevalence"}"#, "no count of positives"),
    ] {
        let error = from_json(json).check(&tasks).unwrap_err().to_string();
        assert!(error.contains(message), "{json}: {error}");
    }
}
