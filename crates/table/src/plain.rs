//! Numbers as programs write them, whose text need not be kept because it can be spelt again.

/// Added to the width of a number that was written with a decimal comma.
pub(crate) const COMMA: u8 = 1 << 6;
/// A decimal of up to this many characters survives the trip through a double.
pub(crate) const EXACT_WIDTH: usize = 15;

/// The value of a plain number, and the width from which [`spell`] gives its text back. The width is 0
/// for a measurement that is too long to be anyone's identifier.
///
/// `007`, `12e3` and 20-digit integers are not plain. `1,5` is, but not `1,234`, which reads both ways.
#[inline]
pub(crate) fn parse_plain(text: &str) -> Option<(f64, u8)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let (whole, rest) =
        unsigned.split_at(unsigned.iter().take_while(|c| c.is_ascii_digit()).count());
    let is_short = text.len() <= EXACT_WIDTH;
    let are_digits = |fraction: &[u8]| fraction.iter().all(u8::is_ascii_digit);
    let width = match (whole, rest) {
        ([] | [b'0', _, ..], _) => return None,
        (_, []) if is_short => text.len() as u8,
        (_, [b'.', fraction @ ..]) if is_short && are_digits(fraction) => text.len() as u8,
        (_, [b'.', ..]) => 0,
        ([b'1'..=b'9', ..], [b',', _, _, _]) if whole.len() <= 3 => return None,
        (_, [b',', fraction @ ..]) if !fraction.is_empty() && are_digits(fraction) => {
            return parse_plain(&text.replace(',', "."))
                .map(|(value, width)| (value, width + COMMA));
        }
        _ => return None,
    };
    fast_float2::parse(text)
        .ok()
        .filter(|value: &f64| value.is_finite())
        .map(|value| (value, width))
}

/// The text of a plain number.
pub(crate) fn spell(value: f64, width: u8) -> String {
    if width >= COMMA {
        return spell(value, width - COMMA).replace('.', ",");
    }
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
