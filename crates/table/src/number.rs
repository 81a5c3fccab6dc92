//! Numbers as programs and people write them.

use std::borrow::Cow;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A decimal of up to this many characters survives the trip through a double.
pub(crate) const EXACT_WIDTH: usize = 15;

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("the decimal mark is `point` or `comma`".into()),
        }
    }
}

/// A number whose text need not be kept, since [`spell`] gives it back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain {
    pub value: f64,
    /// The length of its text, or 0 for a measurement that is too long to be anyone's identifier.
    pub width: u8,
    /// How many bytes it took.
    pub length: usize,
}

/// The plain number at the start of `bytes`. `007`, `12e3` and 20-digit integers are not plain.
///
/// Nearly all the time of reading a numeric file is spent here. Short decimals are an integer divided by
/// a power of ten, both exact, so the quotient is correctly rounded (Clinger 1990).
#[inline(always)]
pub(crate) fn plain_prefix(bytes: &[u8]) -> Option<Plain> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let negative = *bytes.first()? == b'-';
    let start = usize::from(negative);
    let (mut end, mut digits) = (start, 0);
    take_digits(bytes, &mut end, &mut digits);
    if end == start || (end - start > 1 && bytes[start] == b'0') {
        return None;
    }
    let mut places = 0;
    if bytes.get(end) == Some(&b'.') {
        end += 1;
        let point = end;
        if bytes
            .get(end..end + 8)
            .is_some_and(|next| next.iter().fold(true, |all, c| all & c.is_ascii_digit()))
        {
            return long_prefix(bytes);
        }
        take_digits(bytes, &mut end, &mut digits);
        places = end - point;
        if end > EXACT_WIDTH || matches!(bytes.get(end), Some(b'e' | b'E')) {
            return long_prefix(bytes);
        }
    } else if end > EXACT_WIDTH {
        return None;
    }
    let magnitude = digits as i64 as f64 / TENS[places & 15];
    let value = f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63);
    Some(Plain { value, width: end as u8, length: end })
}

#[inline(always)]
fn take_digits(bytes: &[u8], at: &mut usize, digits: &mut u64) {
    while let Some(digit) = bytes.get(*at).map(|c| c.wrapping_sub(b'0')).filter(|&digit| digit < 10)
    {
        *digits = digits.wrapping_mul(10).wrapping_add(digit.into());
        *at += 1;
    }
}

/// A decimal with many places or an exponent.
fn long_prefix(bytes: &[u8]) -> Option<Plain> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    let is_short = length <= EXACT_WIDTH && !bytes[..length].iter().any(u8::is_ascii_alphabetic);
    value.is_finite().then_some(Plain {
        value,
        width: if is_short { length as u8 } else { 0 },
        length,
    })
}

/// The text of a [`Plain`] number.
pub(crate) fn spell(value: f64, width: u8) -> String {
    if width == 0 && value != 0.0 && !(1e-5..1e16).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let mut text = value.to_string();
    if text.len() < width.into() && !text.contains('.') {
        text.push('.');
    }
    text.extend(std::iter::repeat_n('0', usize::from(width).saturating_sub(text.len())));
    text
}

/// A number with whatever was written beside it: `91.8%`, `71.4 ± 0.3`, `12 kg`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Written<'a> {
    pub value: f64,
    pub spread: Option<f64>,
    pub unit: &'a str,
    /// The decimal mark, if the digits leave no doubt of it.
    pub proves: Option<Decimal>,
}

/// Why a cell is no number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NotANumber {
    Word,
    /// `1,234`, where nothing says what the comma is.
    Ambiguous,
}

/// Reads a cell. `decimal` settles `1,234` and `1.234`, and nothing else.
pub(crate) fn parse_written(
    text: &str,
    decimal: Option<Decimal>,
) -> Result<Written<'_>, NotANumber> {
    // Results tables put the best score in bold.
    let text = text.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(text);
    if !text.starts_with(|c: char| c.is_numeric() || matches!(c, '-' | '+' | '.' | ',' | '−')) {
        return Err(NotANumber::Word);
    }
    let (number, spread) = split_spread(text);
    let (digits, unit) = split_unit(number);
    let (value, proves) = parse_digits(digits, decimal)?;
    let Some((spread, spread_unit)) = spread.map(split_unit) else {
        return Ok(Written { value, spread: None, unit, proves });
    };
    let (spread, _) = parse_digits(spread, proves.or(decimal))?;
    // `45 (12%)` is a count with its share.
    if spread < 0.0 || (unit != spread_unit && !spread_unit.is_empty() && text.ends_with(')')) {
        return Err(NotANumber::Word);
    }
    Ok(Written {
        value,
        spread: Some(spread),
        unit: if unit.is_empty() { spread_unit } else { unit },
        proves,
    })
}

fn split_spread(text: &str) -> (&str, Option<&str>) {
    if !text.contains(['±', '+', '\\', '(']) {
        return (text, None);
    }
    let after_sign =
        ["±", "+/-", "+-", "$\\pm$", "\\pm"].into_iter().find_map(|sign| text.split_once(sign));
    match after_sign.or_else(|| text.strip_suffix(')')?.split_once('(')) {
        Some((number, spread)) => (number.trim(), Some(spread.trim())),
        None => (text, None),
    }
}

fn split_unit(text: &str) -> (&str, &str) {
    if let Some(digits) = text.strip_suffix('%') {
        return (digits.trim_end(), "%");
    }
    match text.rsplit_once(char::is_whitespace) {
        Some((digits, unit)) if unit.starts_with(char::is_alphabetic) => (digits.trim_end(), unit),
        _ => (text, ""),
    }
}

/// The value of a signed numeral, perhaps with its thousands grouped, and the decimal mark that it proves.
fn parse_digits(
    text: &str,
    decimal: Option<Decimal>,
) -> Result<(f64, Option<Decimal>), NotANumber> {
    let text: Cow<str> = if text.is_ascii() { text.into() } else { to_ascii(text).into() };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let proves = proven_mark(unsigned);
    let (mark, other) = match proves.or(decimal) {
        Some(Decimal::Comma) => (',', '.'),
        None if unsigned.contains(',') && is_grouped(unsigned, &[',']) => {
            return Err(NotANumber::Ambiguous);
        }
        _ => ('.', ','),
    };
    let separators = [other, ' ', '\''];
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let value = if whole.contains(separators) {
        if !is_grouped(whole, &separators) || fraction.contains(separators) {
            return Err(NotANumber::Word);
        }
        fast_float2::parse(text.replace(separators, "").replace(mark, "."))
    } else if mark == ',' {
        fast_float2::parse(text.replace(mark, "."))
    } else {
        fast_float2::parse(text.as_bytes())
    };
    value
        .ok()
        .filter(|value: &f64| value.is_finite())
        .map(|value| (value, proves))
        .ok_or(NotANumber::Word)
}

/// Full-width digits, no-break spaces and the typographic minus as ASCII. `10²` must not become `102`.
fn to_ascii(text: &str) -> String {
    let plain = |c: char| match c {
        '−' => '-',
        '’' => '\'',
        '\u{a0}' | '\u{2009}' | '\u{202f}' | '\u{ff01}'..='\u{ff5e}' => {
            c.nfkc().next().unwrap_or(c)
        }
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// The decimal mark, unless the numeral has none or reads both ways.
fn proven_mark(unsigned: &str) -> Option<Decimal> {
    let last = unsigned.rfind(['.', ','])?;
    let (mark, decimal) = if unsigned.as_bytes()[last] == b'.' {
        ('.', Decimal::Point)
    } else {
        (',', Decimal::Comma)
    };
    if !is_grouped(unsigned, &[mark]) {
        return Some(decimal);
    }
    // `1,234,567` is a number in any file. `1.234.567` may be a version, so it proves nothing.
    (mark == ',' && unsigned[..last].contains(mark)).then_some(Decimal::Point)
}

/// Whether `whole` is one to three digits and then groups of three.
fn is_grouped(whole: &str, separators: &[char]) -> bool {
    let has_digits = |group: &str, least: usize| {
        (least..=3).contains(&group.len()) && group.bytes().all(|c| c.is_ascii_digit())
    };
    let mut groups = whole.split(separators);
    groups.next().is_some_and(|first| has_digits(first, 1) && !first.starts_with('0'))
        && groups.all(|group| has_digits(group, 3))
}
