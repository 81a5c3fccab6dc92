//! Numbers as programs write them.

use fearless_simd::{Level, dispatch};

/// The length of a cell that [`short_cells`] leaves to others.
pub(crate) const NOT_SHORT: u8 = u8::MAX;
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
    let mut eight = Eight::at(bytes, 0).without_sign(is_negative);
    let (mut end, mut digits) = (eight.run(), 0);
    if end == start || (end > start + 1 && bytes[start] == b'0') {
        return None;
    }
    let mut whole_end = end;
    if end == 8 {
        whole_end = take_digits(bytes, 0, eight, &mut digits);
        end = whole_end;
        if bytes.get(end) == Some(&b'.') {
            end = take_digits(bytes, end + 1, Eight::at(bytes, end + 1), &mut digits);
        }
    } else {
        if bytes.get(end) == Some(&b'.') {
            eight = eight.without(end);
        }
        end = take_digits(bytes, 0, eight, &mut digits);
    }
    let places = (end - whole_end).saturating_sub(1);
    let is_short = end <= EXACT_WIDTH;
    let magnitude = if end == whole_end {
        is_short.then_some(digits as i64 as f64)?
    } else if end - start > MOST_DIGITS + 1 || matches!(bytes.get(end), Some(b'e' | b'E')) {
        return any_decimal(bytes);
    } else if is_short {
        // Both numbers are exact as doubles, so their quotient is correctly rounded (Clinger 1990).
        digits as i64 as f64 / POWERS_OF_TEN[places] as i64 as f64
    } else if let Some(magnitude) = scaled_down(digits, places) {
        magnitude
    } else {
        return any_decimal(bytes);
    };
    let value = f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63);
    Some(Plain { value, width: if is_short { end as u8 } else { 0 }, length: end })
}

/// Reads the commonest cells, many at once: a plain number or nothing, and then `delimiter` or a line end,
/// all within the eight bytes of each of `starts`. Any other cell gets the length [`NOT_SHORT`].
pub(crate) fn short_cells(
    starts: &[[u8; 8]],
    delimiter: u8,
    values: &mut [f64],
    lengths: &mut [u8],
) {
    dispatch!(Level::new(), _ => {
        for ((&start, value), length) in starts.iter().zip(values).zip(lengths) {
            (*value, *length) = short_cell(u64::from_le_bytes(start), delimiter);
        }
    });
}

/// It has no branch and no table, so that the compiler can vectorise a loop over it.
#[inline(always)]
fn short_cell(text: u64, delimiter: u8) -> (f64, u8) {
    let is_negative = text & 0xff == u64::from(b'-');
    let digits = Eight::of(text).without_sign(is_negative);
    // A place is the lowest bit of a byte, and `place - 1` masks the bytes before it.
    let lowest = |places: u64| places & places.wrapping_neg();
    let is_at = |place: u64, mark: u8| {
        (text ^ (Eight::EACH * u64::from(mark))) & (place << 8).wrapping_sub(place) == 0
    };
    let others = digits.others() >> 7;
    let whole_end = lowest(others);
    let end = if is_at(whole_end, b'.') { lowest(others ^ whole_end) } else { whole_end };
    let (in_whole, in_cell) = (whole_end.wrapping_sub(1), end.wrapping_sub(1));
    let (first, units) = (if is_negative { 1 << 8 } else { 1 }, whole_end >> 8);
    let has_whole_part = (units == first) | ((units > first) & !is_at(first, b'0'));
    // Spaces as delimiters come in runs, with no empty cell between them.
    let is_empty = (end == 1) & (delimiter != b' ');
    let has_ended = (end != 0) & (is_at(end, delimiter) | is_at(end, b'\n') | is_at(end, b'\r'));
    // The digits are filled up to eight with zeros, and so is a 1 in the place of the units.
    let joined = Eight(digits.0 & in_whole | (digits.0 & in_cell) >> 8 & !in_whole);
    let magnitude = f64::from(joined.value(8) as i32) / f64::from(Eight(units).value(8) as i32);
    let value = if is_negative { -magnitude } else { magnitude };
    let length = (in_cell & Eight::EACH).wrapping_mul(Eight::EACH) >> 56;
    let is_short = has_ended & (has_whole_part | is_empty);
    (if is_empty { f64::NAN } else { value }, if is_short { length as u8 } else { NOT_SHORT })
}

/// Eight bytes of text, the first one lowest, in which each digit is its value.
#[derive(Clone, Copy)]
struct Eight(u64);

impl Eight {
    const EACH: u64 = 0x0101_0101_0101_0101;

    #[inline(always)]
    fn of(text: u64) -> Self {
        Self(text ^ (Self::EACH * 0x30))
    }

    #[inline(always)]
    fn at(bytes: &[u8], at: usize) -> Self {
        Self::of(u64::from_le_bytes(eight_bytes(bytes, at)))
    }

    /// With a zero in place of the sign.
    #[inline(always)]
    fn without_sign(self, is_negative: bool) -> Self {
        Self(self.0 & !(0xff * u64::from(is_negative)))
    }

    /// The top bits of the bytes that are no digits. Past one that is not ASCII, there may be more.
    #[inline(always)]
    fn others(self) -> u64 {
        (self.0.wrapping_add(Self::EACH * 0x76) | self.0) & (Self::EACH * 0x80)
    }

    /// How many digits it starts with.
    #[inline(always)]
    fn run(self) -> usize {
        self.others().trailing_zeros() as usize / 8
    }

    /// The number that its first `count` digits make.
    #[inline(always)]
    fn value(self, count: usize) -> u64 {
        let ones = self.0.unbounded_shl(64 - 8 * count as u32);
        let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let thousands = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        thousands.wrapping_mul(10_000 << 32 | 1) >> 32
    }

    /// With the byte `at` taken out, and a zero put first.
    #[inline(always)]
    fn without(self, at: usize) -> Self {
        let before = (1 << (8 * at)) - 1;
        Self((self.0 & before) << 8 | self.0 & !before << 8)
    }
}

/// The bytes from `at` on, filled up with zeros past the end.
#[inline(always)]
pub(crate) fn eight_bytes(bytes: &[u8], at: usize) -> [u8; 8] {
    #[cold]
    fn padded(bytes: &[u8], at: usize) -> [u8; 8] {
        std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(0))
    }
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(|| padded(bytes, at))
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
