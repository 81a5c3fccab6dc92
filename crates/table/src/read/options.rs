//! What a user can say about a file.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Decimal;

/// How to read a file. The defaults suit nearly all.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The sheet to read, in a workbook where several hold tables.
    pub sheet: Option<String>,
    /// The first row is data. The columns are then called `0`, `1`, `2`…
    pub no_header: bool,
    /// Columns whose numbers are codes of categories: names, ranges or patterns.
    pub categorical: Vec<String>,
    /// What separates the cells of a text file, if it is not to be detected.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark, for a file whose numbers all read both ways, like `1,234`.
    pub decimal: Option<Decimal>,
}

/// The character between two cells of a text file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Delimiter(pub(super) u8);

impl FromStr for Delimiter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Self(b'\t')),
            b"space" | b" " => Ok(Self(b' ')),
            &[mark] if mark.is_ascii_punctuation() && !b"\".-".contains(&mark) => Ok(Self(mark)),
            _ => Err("a delimiter is `tab`, `space`, or one mark such as `,` `;` or `|`".into()),
        }
    }
}

impl TryFrom<String> for Delimiter {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Delimiter> for String {
    fn from(delimiter: Delimiter) -> Self {
        char::from(delimiter.0).into()
    }
}
