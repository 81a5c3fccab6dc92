//! Numbers for people. Nothing that is not zero is shown as zero, and a bound is rounded outward.

pub use crate::{count, counted};

/// Which way the last digit goes.
#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Nearest,
    Up,
    Down,
}

/// The relative error of a difference of doubles that is no reason to round outward: `.925 − .918`
/// is `.007`, not `.0071`.
const SLACK: f64 = 1e-9;

/// A measured value for a table: four decimals up to 1 and four significant digits above, with
/// more decimals where fewer than two significant digits would be left.
pub fn figure(value: f64) -> String {
    rounded(value, decimals_for(value), Rounding::Nearest)
}

/// An upper bound: as [`figure`], but never less than the value.
pub fn upper(value: f64) -> String {
    rounded(value, decimals_for(value), Rounding::Up)
}

/// A lower bound: as [`figure`], but never more than the value.
pub fn lower(value: f64) -> String {
    rounded(value, decimals_for(value), Rounding::Down)
}

/// A value with the decimals of `reference`, for a crowded table in which smaller digits mean nothing.
pub fn beside(value: f64, reference: f64) -> String {
    let decimals = decimals_for(reference);
    let last_digit = 10f64.powi(-decimals);
    if !(1e-4..1e9).contains(&reference.abs()) {
        figure(value)
    } else if value != 0.0 && value.abs() < last_digit / 2.0 {
        let limit = rounded(last_digit, decimals, Rounding::Nearest);
        if value > 0.0 { format!("<{limit}") } else { format!(">-{limit}") }
    } else {
        rounded(value, decimals, Rounding::Nearest)
    }
}

/// A formatted number without the zeros that only line up a column, for use in a sentence.
pub fn trimmed(number: &str) -> String {
    if number.contains('.') && !number.contains('e') {
        number.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        number.to_owned()
    }
}

/// A measured value for a sentence.
pub fn plain(value: f64) -> String {
    trimmed(&figure(value))
}

/// A share as a whole percentage, which is 0% or 100% only when the share is exactly that.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        points if points > 0.0 && points < 0.5 => "<1%".to_owned(),
        points if points >= 99.5 && share < 1.0 - SLACK => ">99%".to_owned(),
        points => format!("{points:.0}%"),
    }
}

/// A share as a percentage with one decimal, or two significant digits if that takes more.
pub fn fine_percent(share: f64) -> String {
    let points = 100.0 * share;
    let decimals = if points == 0.0 { 1 } else { (1 - exponent_of(points)).max(1) };
    format!("{}%", rounded(points, decimals, Rounding::Nearest))
}

/// A setting such as a confidence level as a percentage, with the decimals that it needs.
pub fn exact_percent(share: f64) -> String {
    format!("{}%", trimmed(&format!("{:.8}", share * 100.0)))
}

/// A p-value as journals want it.
pub fn p_value(probability: f64) -> String {
    if probability < 0.001 { "<0.001".to_owned() } else { rounded(probability, 3, Rounding::Up) }
}

/// The power of ten of the leading digit.
fn exponent_of(value: f64) -> i32 {
    if value == 0.0 || !value.is_finite() {
        return -1;
    }
    (value.abs().log10() + SLACK).floor() as i32
}

fn decimals_for(value: f64) -> i32 {
    let exponent = exponent_of(value);
    if value.abs() <= 1.0 { (1 - exponent).max(4) } else { (3 - exponent).max(0) }
}

fn rounded(value: f64, decimals: i32, rounding: Rounding) -> String {
    if !value.is_finite() {
        return value.to_string();
    }
    let exponent = exponent_of(value);
    if !(-6..9).contains(&exponent) {
        // Powers of ten overflow at the ends of the range, so let the formatter find the mantissa.
        let scientific = format!("{value:.12e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let mantissa = rounded(mantissa.parse().unwrap_or_default(), 2, rounding);
        return format!("{}e{exponent}", trimmed(&mantissa));
    }
    let unit = 10f64.powi(decimals);
    let scaled = value * unit;
    let slack = SLACK * scaled.abs().min(1e4);
    let steps = match rounding {
        Rounding::Nearest => scaled.round(),
        Rounding::Up => (scaled - slack).ceil(),
        Rounding::Down => (scaled + slack).floor(),
    };
    // Adding zero turns −0 into 0.
    format!("{:.*}", decimals as usize, steps / unit + 0.0)
}
