//! Numbers as programs write them. Most of the time of reading a file is spent here.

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

/// A number whose text need not be kept, since [`spell`] gives it back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain {
    pub value: f64,
    /// The length of its text, or 0 for a measurement that is too long to be anyone's identifier.
    pub width: u8,
    /// How many bytes it took.
    pub length: usize,
}

/// The plain number at the start of `bytes`, correctly rounded. `007`, `12e3` and 20-digit integers are not plain.
#[inline(always)]
pub(crate) fn plain_prefix(bytes: &[u8]) -> Option<Plain> {
    let is_negative = *bytes.first()? == b'-';
    let start = usize::from(is_negative);
    let (mut end, mut digits) = (start, 0);
    take_digits(bytes, &mut end, &mut digits);
    let whole = end - start;
    if whole == 0 || (whole > 1 && bytes[start] == b'0') {
        return None;
    }
    let magnitude = if bytes.get(end) == Some(&b'.') {
        end += 1;
        take_digits(bytes, &mut end, &mut digits);
        let places = end - start - whole - 1;
        if whole + places > MOST_DIGITS || matches!(bytes.get(end), Some(b'e' | b'E')) {
            return any_decimal(bytes);
        }
        if end <= EXACT_WIDTH {
            // Both numbers are exact as doubles, so their quotient is correctly rounded (Clinger 1990).
            digits as i64 as f64 / POWERS_OF_TEN[places] as i64 as f64
        } else {
            quotient(digits, POWERS_OF_TEN[places])
        }
    } else if end <= EXACT_WIDTH {
        digits as i64 as f64
    } else {
        return None;
    };
    let value = f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63);
    Some(Plain { value, width: if end <= EXACT_WIDTH { end as u8 } else { 0 }, length: end })
}

/// Appends the run of digits at `at` to `number`, eight at a time and with no branch on their count.
#[inline(always)]
fn take_digits(bytes: &[u8], at: &mut usize, number: &mut u64) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    loop {
        let rest = &bytes[*at..];
        let digits =
            rest.first_chunk().map_or_else(|| padded(rest), |&eight| u64::from_le_bytes(eight))
                ^ (EACH * 0x30);
        // A byte's top bit is set here if it is above 9.
        let others = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
        let count = others.trailing_zeros() / 8;
        let ones = digits.unbounded_shl(64 - 8 * count);
        let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let thousands = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        let value = thousands.wrapping_mul(10_000 << 32 | 1) >> 32;
        *number = number.wrapping_mul(POWERS_OF_TEN[count as usize]).wrapping_add(value);
        *at += count as usize;
        if others != 0 {
            return;
        }
    }
}

fn padded(few: &[u8]) -> u64 {
    few.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// `numerator / denominator`, correctly rounded: 62 bits of it, with the last one set if more follow.
#[inline(always)]
fn quotient(numerator: u64, denominator: u64) -> f64 {
    let (up, down) = (numerator.leading_zeros() % 64, denominator.leading_zeros());
    let (numerator, denominator) =
        (u128::from(numerator << up) << 62, u128::from(denominator << down));
    let bits = (numerator / denominator) as u64;
    let is_inexact = u128::from(bits) * denominator != numerator;
    (bits | u64::from(is_inexact)) as i64 as f64
        * f64::from_bits(u64::from(1023 - 62 + down - up) << 52)
}

/// A decimal with very many places, or an exponent.
fn any_decimal(bytes: &[u8]) -> Option<Plain> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    value.is_finite().then_some(Plain { value, width: 0, length })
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
