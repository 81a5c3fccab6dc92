//! Settings by name, as users type them. The names are scikit-learn's.

use regretless_error::nearest;
use serde_json::{Map, Value, json};

use crate::catalogue::Learner;
use crate::error::SettingError;

impl Learner {
    /// Every setting with its value; `null` stands for the automatic choice.
    pub fn settings(&self) -> Map<String, Value> {
        json!(self)["settings"].as_object().cloned().unwrap_or_default()
    }

    /// Changes one setting, as in `set("n_estimators", "500")`. `auto` restores an automatic choice.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        let known: Vec<String> = self.settings().into_iter().map(|(name, _)| name).collect();
        let Some(name) = known.iter().find(|name| name.eq_ignore_ascii_case(key.trim())) else {
            let nearest = nearest(key, known.iter().map(String::as_str));
            let guess = nearest.map(|name| format!("; did you mean {name}?")).unwrap_or(".".into());
            let message = format!("no setting {key:?}{guess} The settings: {}", known.join(", "));
            return Err(SettingError(message));
        };
        let mut whole = json!(self);
        whole["settings"][name] = parse(value.trim());
        let changed: Self = serde_json::from_value(whole).map_err(|error| {
            let wanted = match error.to_string() {
                text if text.ends_with("f64") => "a number".into(),
                text if text.ends_with("usize") => "a positive whole number".into(),
                text => format!("another value ({text})"),
            };
            SettingError(format!("{name} cannot be {value:?}; give {wanted}"))
        })?;
        changed.check()?;
        *self = changed;
        Ok(())
    }
}

fn parse(text: &str) -> Value {
    match (text.parse::<u64>(), text.parse::<f64>(), text.parse::<bool>()) {
        (Ok(whole), ..) => whole.into(),
        (_, Ok(number), _) if number.is_finite() => number.into(),
        (.., Ok(flag)) => flag.into(),
        _ if text.eq_ignore_ascii_case("auto") => Value::Null,
        _ => text.into(),
    }
}
