//! Errors as Python exceptions, whose messages name keywords.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use regretless::Error;
use regretless::error::{Advice, Edit, Message, Problem, Setting, Value, printable, setting};
use serde_json::{Map, json};

pyo3::create_exception!(
    regretless,
    InputError,
    PyValueError,
    "The data or an option cannot be used. The message names the place, the cause and the mend."
);

/// The keywords of a call, as the user gave them.
pub type Keywords = Map<String, serde_json::Value>;

/// An objection to the data or to an option.
pub fn refused(problem: impl Display) -> Error {
    Error::at("", problem)
}

/// The exception for `error`, in a call that has no keywords to mend.
pub fn raised(error: Error) -> PyErr {
    raised_with(&error, &Keywords::new())
}

/// The exception for `error`. It ends with the keywords that mend it, in place of those `given`.
pub fn raised_with(error: &Error, given: &Keywords) -> PyErr {
    match error {
        Error::Invalid(problems) => {
            let lines = problems.iter().map(line).chain(advice(error, given));
            InputError::new_err(lines.collect::<Vec<_>>().join("\n"))
        }
        Error::Io { cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Cancelled => InputError::new_err(error.to_string()),
    }
}

/// `message` in Python's terms.
pub fn worded(message: impl Into<Message>) -> String {
    let text = message.into().spelt(keyword);
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// A keyword that is itself the place reads better without its equals sign.
fn line(problem: &Problem) -> String {
    let place = worded(&problem.place).trim_end_matches('=').into();
    worded(Problem { place, ..problem.clone() }.message())
}

fn advice(error: &Error, given: &Keywords) -> Option<String> {
    let applied = |edit: &Edit| {
        let name = edit.setting().name;
        let names = given.get(name).and_then(|names| names.as_array()).into_iter().flatten();
        let whole = edit.applied_to(names.filter_map(|name| name.as_str()));
        whole.map_or_else(|| format!("{}None", keyword(&setting(name))), |whole| keyword(&whole))
    };
    let offer = |advice: &Advice| {
        let keywords: Vec<_> = advice.edits.iter().map(applied).collect();
        format!("{}, pass\n  {}", advice.lead_in, keywords.join(", "))
    };
    let offers: Vec<_> = error.advice().iter().map(offer).collect();
    (!offers.is_empty()).then(|| offers.join("\n"))
}

/// As typed in a call: `ignore=["a", "b"]`. A string in JSON is one in Python too.
pub fn keyword(setting: &Setting) -> String {
    let name = match setting.name {
        "threads" => "n_jobs",
        "lambda" => "lambda_",
        "no_cv" => return "cv=False".into(),
        "no_intercept" => return "intercept=False".into(),
        "no_refit" => return "refit=False".into(),
        "no_standardize" => return "standardize=False".into(),
        same => same,
    };
    match &setting.value {
        None => format!("{name}="),
        Some(Value::On) => format!("{name}=True"),
        Some(Value::Number(number)) => format!("{name}={number}"),
        Some(Value::Text(text)) => format!("{name}={}", json!(text)),
        Some(Value::List(names)) => {
            let names: Vec<_> = names.iter().map(|name| json!(name).to_string()).collect();
            format!("{name}=[{}]", names.join(", "))
        }
    }
}
