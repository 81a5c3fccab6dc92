//! Keyword arguments, which arrive as JSON, read into the crates' own structs of options.

use pyo3::PyResult;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::refused;

/// Reads a struct whose fields all have defaults. An error names the keyword at fault.
pub fn parse<T: DeserializeOwned>(keywords: &str) -> PyResult<T> {
    let keywords: Map<String, Value> = serde_json::from_str(keywords).map_err(refused)?;
    T::deserialize(&keywords).map_err(|error| {
        let fails_alone =
            |(key, value): &(&String, &Value)| T::deserialize(json!({ *key: value })).is_err();
        match keywords.iter().find(fails_alone) {
            Some((key, _)) => refused(format_args!("{key}: {error}")),
            None => refused(error),
        }
    })
}
