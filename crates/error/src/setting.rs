//! A setting by name, apart from how any front end spells it.

use std::borrow::Cow;

/// A setting, and perhaps a value for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its name, with underscores between the words: `fold_column`.
    pub name: &'static str,
    /// `None` where only the setting itself is meant.
    pub value: Option<Value>,
}

/// What a setting is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A switch is turned on.
    On,
    /// A number.
    Number(f64),
    /// One word or name.
    Text(String),
    /// Several names.
    List(Vec<String>),
}

/// How a front end writes a setting, such as [`Setting::flag`].
pub type Spelling = fn(&Setting) -> String;

/// The setting called `name`, with no value yet.
pub const fn setting(name: &'static str) -> Setting {
    Setting { name, value: None }
}

impl Setting {
    /// This switch, turned on.
    pub fn on(self) -> Self {
        Self { value: Some(Value::On), ..self }
    }

    /// This setting with a number.
    pub fn number(self, number: f64) -> Self {
        Self { value: Some(Value::Number(number)), ..self }
    }

    /// This setting with one word or name, as it is and without quotes.
    pub fn is(self, text: impl ToString) -> Self {
        Self { value: Some(Value::Text(text.to_string())), ..self }
    }

    /// This setting with a list of names, as they are and without quotes.
    pub fn with(self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        let names = names.into_iter().map(|name| name.to_string()).collect();
        Self { value: Some(Value::List(names)), ..self }
    }

    /// The command line's arguments for it, before any quoting.
    pub fn arguments(&self) -> Vec<String> {
        let flag = format!("--{}", self.name.replace('_', "-"));
        let value = match &self.value {
            None | Some(Value::On) => return vec![flag],
            Some(Value::Number(number)) => number.to_string(),
            Some(Value::Text(text)) => text.clone(),
            Some(Value::List(names)) => names.join(","),
        };
        // On its own, a value such as -999 would be taken for another flag.
        if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag, value] }
    }

    /// As typed in a shell: `--ignore 'visit date,id'`. Reports and run folders spell it so too.
    pub fn flag(&self) -> String {
        self.arguments().iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}

/// `word`, quoted if a POSIX shell would otherwise split or expand it.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=@%:,./".contains(c);
    if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('=') {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// A change to the user's settings that mends a problem.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Add these names to those that the setting already has.
    Add(Setting),
    /// Give the setting this value, in place of any other.
    Set(Setting),
    /// Leave the setting out.
    Drop(Setting),
}

impl Edit {
    /// The setting that it changes.
    pub fn setting(&self) -> &Setting {
        let (Self::Add(setting) | Self::Set(setting) | Self::Drop(setting)) = self;
        setting
    }

    /// What the setting becomes if the user had `given` it these names. `None` leaves it out.
    pub fn applied_to(&self, given: impl IntoIterator<Item = impl ToString>) -> Option<Setting> {
        match self {
            Self::Add(more) => {
                let mut whole = Self::Add(setting(more.name).with(given));
                Some(if whole.absorb(self) { whole.setting() } else { more }.clone())
            }
            Self::Set(setting) => Some(setting.clone()),
            Self::Drop(_) => None,
        }
    }

    /// Takes in another edit of the same setting. It fails if the two contradict each other.
    pub(crate) fn absorb(&mut self, other: &Self) -> bool {
        use Value::List;
        match (self, other) {
            (
                Self::Add(Setting { value: Some(List(names)), .. }),
                Self::Add(Setting { value: Some(List(more)), .. }),
            ) => {
                for name in more {
                    if !names.contains(name) {
                        names.push(name.clone());
                    }
                }
                true
            }
            (own, other) => own == other,
        }
    }
}
