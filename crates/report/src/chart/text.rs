//! Text in charts, and how much room it takes.

use super::{Point, paint, pixel};
use crate::escape::{printable, shortened};

const FONT_SIZE: f64 = 12.0;

/// A line of text, centred vertically on its position.
pub(crate) struct Text {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) content: String,
    /// The whole of a name that had to be cut.
    pub(super) tip: Option<String>,
    pub(super) anchor: Option<&'static str>,
    pub(super) colour: Option<&'static str>,
    pub(super) size: Option<f64>,
    pub(super) angle: Option<f64>,
    pub(super) bold: bool,
}

impl Text {
    pub(crate) fn new((x, y): Point, content: &str) -> Self {
        Self {
            x: pixel(x),
            y: pixel(y),
            content: printable(content).into_owned(),
            tip: None,
            anchor: None,
            colour: None,
            size: None,
            angle: None,
            bold: false,
        }
    }

    /// A user's name, cut to `room` pixels if it must be.
    pub(crate) fn name(at: Point, name: &str, room: f64) -> Self {
        let (shown, whole) = (fitted(name, room), printable(name));
        Self { tip: (shown != whole).then(|| whole.into_owned()), ..Self::new(at, &shown) }
    }

    pub(crate) fn centred(self) -> Self {
        Self { anchor: Some("middle"), ..self }
    }

    pub(crate) fn flush_right(self) -> Self {
        Self { anchor: Some("end"), ..self }
    }

    pub(crate) fn coloured(self, colour: &'static str) -> Self {
        Self { colour: Some(colour), ..self }
    }

    pub(crate) fn muted(self) -> Self {
        self.coloured(paint::MUTED)
    }

    pub(crate) fn small(self) -> Self {
        Self { size: Some(11.0), ..self }
    }

    pub(crate) fn turned(self, angle: f64) -> Self {
        Self { angle: Some(angle), ..self }
    }

    /// Sets the pick's name apart, by weight as well as by colour.
    pub(crate) fn picked(self, is_pick: bool) -> Self {
        if is_pick { Self { bold: true, ..self.coloured(paint::PICK) } } else { self }
    }
}

/// A generous estimate of the width of text in Helvetica, which leaves room for bold.
pub(crate) fn text_width(text: &str) -> f64 {
    let ems = text.chars().map(|character| match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ' ' | '\'' | '|' | '/' => 0.29,
        'f' | 'r' | 't' | '-' | '(' | ')' | ':' => 0.37,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.9,
        'A'..='Z' | '&' => 0.72,
        '\0'..='\u{24f}' => 0.58,
        '\u{250}'..='\u{fff}' => 0.7,
        _ => 1.0,
    });
    FONT_SIZE * ems.sum::<f64>()
}

/// The room that the widest of these names needs, up to `limit`.
pub(crate) fn widest<'a>(names: impl IntoIterator<Item = &'a str>, limit: f64) -> f64 {
    names.into_iter().map(|name| text_width(&printable(name))).fold(0.0, f64::max).min(limit).ceil()
}

fn fitted(name: &str, room: f64) -> String {
    let name = &printable(name);
    let longest = name.chars().count().min((room / (0.29 * FONT_SIZE)) as usize + 1);
    let mut cuts = (1..=longest).rev().map(|limit| shortened(name, limit));
    cuts.find(|cut| text_width(cut) <= room).unwrap_or_default()
}
