//! Numbers as programs write them.

mod eight;
mod short;

use self::eight::Eight;
pub(crate) use self::eight::eight_bytes;
pub(crate) use self::short::{NOT_SHORT, short_cells};

/// Added to the width of a number that was written with a decimal comma.
pub(crate) const COMMA: u8 = 1 << 6;
/// A decimal of up to this many characters survives the trip through a double.
pub(crate) const EXACT_WIDTH: usize = 15;
/// So many digits fit in 64 bits.
const MOST_DIGITS: usize = 19;

const POWERS_OF_TEN: [u64; MOST_DIGITS + 1] = {
    let (mut powers, mut at) = ([1; MOST_DIGITS + 1], 0);
    while at < MOST_DIGITS {
        at += 1;
        powers[at] = powers[at - 1] * 10;
    }
    powers
};

/// For each power of ten, the first 64 bits of its reciprocal, rounded down.
const RECIPROCALS: [u64; MOST_DIGITS + 1] = {
    let (mut reciprocals, mut at) = ([0; MOST_DIGITS + 1], 0);
    while at <= MOST_DIGITS {
        let power = POWERS_OF_TEN[at];
        reciprocals[at] = (i128::MAX / (power << power.leading_zeros()) as i128) as u64;
        at += 1;
    }
    reciprocals
};

/// A number whose text need not be kept, since [`spell`] gives it back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain {
    pub value: f64,
    /// The length of its text, or 0 for a measurement that is too long to be anyone's identifier,
    /// plus perhaps [`COMMA`].
    pub width: u8,
    /// How many bytes it took.
    pub length: usize,
}

/// The plain number at the start of `bytes`, correctly rounded. `007`, `12e3` and 20-digit integers are not
/// plain. If `allows_comma`, `1,5` is, but not `1,234`, which reads both ways.
#[inline(always)]
pub(crate) fn plain_prefix(bytes: &[u8], allows_comma: bool) -> Option<Plain> {
    let is_negative = *bytes.first()? == b'-';
    let start = usize::from(is_negative);
    let is_mark =
        |at: usize| bytes.get(at).is_some_and(|&c| c == b'.' || (c == b',' && allows_comma));
    let (eight, mut digits) = (Eight::at(bytes, 0).without_sign(is_negative), 0);
    let (whole_end, end) = match eight.run() {
        run if run == start || (run > start + 1 && bytes[start] == b'0') => return None,
        run @ ..8 if is_mark(run) => (run, take_digits(bytes, 0, eight.without(run), &mut digits)),
        _ => match take_digits(bytes, 0, eight, &mut digits) {
            run if is_mark(run) => {
                (run, take_digits(bytes, run + 1, Eight::at(bytes, run + 1), &mut digits))
            }
            run => (run, run),
        },
    };
    let (places, is_short) = ((end - whole_end).saturating_sub(1), end <= EXACT_WIDTH);
    let has_comma = end > whole_end && bytes[whole_end] == b',';
    if has_comma && (places == 0 || (places == 3 && whole_end - start <= 3 && bytes[start] != b'0'))
    {
        return None;
    }
    let magnitude = if end == whole_end {
        Some(is_short.then_some(digits as i64 as f64)?)
    } else if end - start > MOST_DIGITS + 1 || matches!(bytes.get(end), Some(b'e' | b'E')) {
        None
    } else if is_short {
        // Both numbers are exact as doubles, so their quotient is correctly rounded (Clinger 1990).
        Some(digits as i64 as f64 / POWERS_OF_TEN[places] as i64 as f64)
    } else {
        scaled_down(digits, places)
    };
    let Some(magnitude) = magnitude else { return any_decimal(bytes).filter(|_| !has_comma) };
    let value = f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63);
    let width = if is_short { end as u8 } else { 0 } + COMMA * u8::from(has_comma);
    Some(Plain { value, width, length: end })
}

/// Appends to `number` the run of digits at `at`, which starts with `eight`. Gives its end.
#[inline(always)]
fn take_digits(bytes: &[u8], mut at: usize, mut eight: Eight, number: &mut u64) -> usize {
    while eight.others() == 0 {
        *number = number.wrapping_mul(POWERS_OF_TEN[8]).wrapping_add(eight.value(8));
        at += 8;
        eight = Eight::at(bytes, at);
    }
    let count = eight.run();
    *number = number.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(eight.value(count));
    at + count
}

/// `digits / 10^places`, correctly rounded, unless it lies almost half way between two doubles.
#[inline(always)]
fn scaled_down(digits: u64, places: usize) -> Option<f64> {
    let (up, down) = (digits.leading_zeros() % 64, POWERS_OF_TEN[places].leading_zeros());
    // Two roundings down leave the true quotient, at this scale, between `least` and `least + 2`.
    let least = ((u128::from(digits << up) * u128::from(RECIPROCALS[places])) >> 65) as u64;
    let rounded = least as i64 as f64;
    let scale = f64::from_bits(u64::from(1023 - 62 + down - up) << 52);
    (rounded == least.wrapping_add(2) as i64 as f64).then_some(rounded * scale)
}

/// A decimal with very many places, or an exponent.
#[inline(always)]
fn any_decimal(bytes: &[u8]) -> Option<Plain> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    value.is_finite().then_some(Plain { value, width: 0, length })
}

/// The text of a [`Plain`] number.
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
