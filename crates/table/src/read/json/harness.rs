//! A result file of lm-evaluation-harness, as a record for each task and metric.

use serde_json::{Value, json};

use crate::listed;

/// The arguments that make another model of the same name. The rest say how it ran, and may hold keys.
const MODEL_ARGUMENTS: [&str; 9] = [
    "revision",
    "subfolder",
    "peft",
    "delta",
    "gguf_file",
    "dtype",
    "quantization",
    "load_in_4bit",
    "load_in_8bit",
];

pub(super) fn is_one(document: &Value) -> bool {
    let results = document["results"].as_object();
    results.is_some_and(|tasks| tasks.values().all(Value::is_object))
        && ["config", "versions"].iter().any(|key| document.get(key).is_some())
}

/// The records, and a note on the groups of tasks, which are left out.
pub(super) fn records(document: &Value) -> (Vec<Value>, Option<String>) {
    let is_group = |task: &str| {
        let parts = document["group_subtasks"][task].as_array();
        parts.is_some_and(|parts| !parts.is_empty()) || document["groups"].get(task).is_some()
    };
    let results = document["results"].as_object().into_iter().flatten();
    let (groups, tasks): (Vec<_>, Vec<_>) = results.partition(|(task, _)| is_group(task));
    let records = tasks.into_iter().flat_map(|(task, results)| of_task(document, task, results));
    let note = || {
        format!(
            "left out, as averages of other tasks: {}",
            listed(groups.iter().map(|(task, _)| task))
        )
    };
    (records.collect(), (!groups.is_empty()).then(note))
}

fn of_task(document: &Value, task: &str, results: &Value) -> Vec<Value> {
    let (config, own_config) = (&document["config"], &document["configs"][task]);
    let all = results.as_object().into_iter().flatten();
    // Newer files write each score as `metric,filter`, beside facts such as `sample_len`.
    let has_filters = all.clone().any(|(key, _)| key.contains(','));
    let scores: Vec<_> = all
        .filter(|(key, _)| {
            key.contains(',') == has_filters && !key.contains("_stderr") && *key != "alias"
        })
        .map(|(key, score)| (key, key.split_at(key.find(',').unwrap_or(key.len())), score))
        .collect();
    // The harness lists a task's main metric first, and its main filter.
    let listed_first = own_config["metric_list"][0]["metric"].as_str();
    let main =
        scores.iter().position(|(_, (metric, _), _)| listed_first == Some(metric)).unwrap_or(0);
    let shots = [&document["n-shot"][task], &own_config["num_fewshot"], &config["num_fewshot"]]
        .into_iter()
        .find(|shots| shots.is_number());
    let record = |(at, &(key, (metric, filter), score)): (
        usize,
        &(&String, (&str, &str), &Value),
    )| {
        let mut record = json!({
            "model": document["model_name"].as_str().filter(|name| !name.is_empty()),
            "revision": variant(&config["model_args"]),
            "task": task,
            "metric": key.trim_end_matches(",none"),
            "value": score,
            "stderr": results[format!("{metric}_stderr{filter}")].as_f64(),
            "is_main_metric": has_filters.then_some(at == main),
            "higher_is_better": document["higher_is_better"][task][metric].as_bool(),
            "shots": shots,
            "sample_limit": config.get("limit").map(|limit| if limit.is_null() { "all".into() } else { limit.clone() }),
            "date": document["date"].as_f64().map(|seconds| format!("at {seconds}")),
        });
        if let Some(fields) = record.as_object_mut() {
            fields.retain(|name, value| !value.is_null() || name == "value");
        }
        record
    };
    scores.iter().enumerate().map(record).collect()
}

/// Arguments come as `a=1,b=2`, or as an object.
fn variant(arguments: &Value) -> Option<String> {
    let value_of = |name: &str| match arguments {
        Value::String(text) => text
            .split(',')
            .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
            .map(Into::into),
        _ => arguments
            .get(name)
            .map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)),
    };
    let given: Vec<_> = MODEL_ARGUMENTS
        .iter()
        .filter_map(|name| Some(format!("{name}={}", value_of(name)?)))
        .collect();
    (!given.is_empty()).then(|| given.join(" "))
}
