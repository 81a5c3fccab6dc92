//! The values of `--format`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How a result is written to standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// For programs, with numbers that read back to the same double.
    Json,
    /// For spreadsheets, with numbers that read back to the same double.
    Csv,
    /// CommonMark with pipe tables.
    Markdown,
    /// A fragment for `\input`, which needs no package.
    Latex,
}

impl Format {
    /// Every format, the default first.
    pub const ALL: [Self; 5] = [Self::Text, Self::Json, Self::Csv, Self::Markdown, Self::Latex];

    /// The word that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Latex => "latex",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(word));
        found.ok_or_else(|| {
            format!("{word:?} is not a format: use one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}
