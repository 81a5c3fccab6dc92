//! Text that mentions settings.

use std::cell::RefCell;
use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Setting, Spelling};

/// Text whose settings are spelt only when it is shown. [`message!`](crate::message!) makes one, and
/// so does `.into()` on a [`Setting`] or on anything that can be displayed.
///
/// Neither it nor a setting is `Display`, so that `format!` cannot fix the spelling by accident. It is
/// serialised as its [`text`](Self::text).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    Setting(Setting),
}

/// Like `format!`, but each `{}` takes a [`Setting`], another [`Message`] or anything displayable.
///
/// ```
/// use regretless_error::{message, setting};
///
/// let column = "patient id";
/// let advice = message!("If {column} names the patient, pass {}", setting("group").is(column));
/// assert_eq!(advice.text(), "If patient id names the patient, pass --group 'patient id'");
/// ```
#[macro_export]
macro_rules! message {
    ($text:literal $(, $part:expr)* $(,)?) => {{
        let draft = $crate::Draft::default();
        draft.write(format_args!($text $(, draft.slot($part))*))
    }};
}

impl Message {
    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `more` at the end.
    pub fn push(&mut self, more: impl Into<Self>) {
        for part in more.into().0 {
            match (self.0.last_mut(), part) {
                (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
                (_, part) => self.0.push(part),
            }
        }
    }

    /// Those of `messages` that are not empty, with `separator` between them.
    pub fn join(messages: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let mut whole = Self::default();
        for message in messages.into_iter().map(Into::into).filter(|message| !message.is_empty()) {
            if !whole.is_empty() {
                whole.push(separator);
            }
            whole.push(message);
        }
        whole
    }

    /// The text, with each setting as `spelling` writes it.
    pub fn spelt(&self, spelling: Spelling) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => spelling(setting),
        };
        self.0.iter().map(spell).collect()
    }

    /// The text with the command line's flags, as reports and run folders have it.
    pub fn text(&self) -> String {
        self.spelt(Setting::flag)
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Self {
        let text = text.to_string();
        Self(if text.is_empty() { vec![] } else { vec![Part::Text(text)] })
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

impl From<&Setting> for Message {
    fn from(setting: &Setting) -> Self {
        setting.clone().into()
    }
}

impl From<&Self> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

/// Behind `message!`: the formatter writes the plain text here, and each slot adds its own parts.
#[doc(hidden)]
#[derive(Default)]
pub struct Draft(RefCell<Message>);

impl Draft {
    pub fn slot(&self, part: impl Into<Message>) -> Slot<'_> {
        Slot { draft: self, part: part.into() }
    }

    pub fn write(&self, text: fmt::Arguments) -> Message {
        let mut sink = self;
        _ = fmt::write(&mut sink, text);
        self.0.take()
    }
}

impl fmt::Write for &Draft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().push(text);
        Ok(())
    }
}

pub struct Slot<'a> {
    draft: &'a Draft,
    part: Message,
}

impl Display for Slot<'_> {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        self.draft.0.borrow_mut().push(&self.part);
        Ok(())
    }
}
