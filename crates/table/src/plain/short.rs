//! Cells of a few characters, read with SIMD. Each gives what [`plain_prefix`](super::plain_prefix) would.

use regretless_kernels::vectorize;

use super::COMMA;
use super::eight::Eight;

/// The width of a cell that [`short_cells`] leaves to others.
pub(crate) const NOT_SHORT: u8 = u8::MAX;

/// Reads the commonest cells, many at once: a plain number or nothing, and then `delimiter` or a line end,
/// all within the eight bytes of each of `starts`. Any other cell gets the width [`NOT_SHORT`].
pub(crate) fn short_cells(
    starts: &[[u8; 8]],
    delimiter: u8,
    values: &mut [f64],
    widths: &mut [u8],
) {
    vectorize!(_ => {
        for ((&start, value), width) in starts.iter().zip(values).zip(widths) {
            (*value, *width) = short_cell(u64::from_le_bytes(start), delimiter);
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
    let has_comma = is_at(whole_end, b',') & (delimiter != b',');
    let end =
        if is_at(whole_end, b'.') | has_comma { lowest(others ^ whole_end) } else { whole_end };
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
    let reads_both_ways = (end >> 32 == whole_end) & (units <= first << 16) & !is_at(first, b'0');
    let is_doubtful = has_comma & ((end >> 8 == whole_end) | reads_both_ways);
    let is_short = has_ended & (has_whole_part | is_empty) & !is_doubtful;
    let width = length as u8 + COMMA * u8::from(has_comma);
    (if is_empty { f64::NAN } else { value }, if is_short { width } else { NOT_SHORT })
}
