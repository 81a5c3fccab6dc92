//! Dates as ISO text and durations as days, in whatever unit a file stores them.

pub(crate) const DAY_SECONDS: i64 = 86_400;

/// The ISO date, and the time unless it is midnight, of seconds since 1970 (Hinnant's `civil_from_days`).
#[cfg(any(feature = "parquet", feature = "statistical"))]
pub(crate) fn moment(seconds: i128) -> String {
    let (days, time) = (seconds.div_euclid(86_400) + 719_468, seconds.rem_euclid(86_400));
    let (era, day_of_era) = (days.div_euclid(146_097), days.rem_euclid(146_097));
    let year_of_era =
        (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_from_march = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let month_from_march = (5 * day_from_march + 2) / 153;
    let (month, day) =
        ((month_from_march + 2) % 12 + 1, day_from_march - (153 * month_from_march + 2) / 5 + 1);
    let date =
        format!("{:04}-{month:02}-{day:02}", era * 400 + year_of_era + i128::from(month <= 2));
    if time == 0 { date } else { format!("{date} {}", time_of_day(time)) }
}

/// The ISO date on which a month starts, counted from January 1970.
#[cfg(any(feature = "parquet", feature = "statistical"))]
pub(crate) fn month_start(months: i128) -> String {
    format!("{:04}-{:02}-01", 1970 + months.div_euclid(12), months.rem_euclid(12) + 1)
}

#[cfg(any(feature = "parquet", feature = "statistical"))]
pub(crate) fn time_of_day(seconds: i128) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// The days in a duration as pandas writes it (`3 days 04:00:00`, `P3DT4H0M0S`), or Python (`3 days, 4:00:00`).
pub(crate) fn parse_duration(text: &str) -> Option<f64> {
    let (days, time) = match text.strip_prefix('P') {
        Some(iso) => iso.strip_suffix('S')?.split_once("DT")?,
        None if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
            text.split_once(" day")?
        }
        None => return None,
    };
    let mut parts = time.trim_start_matches(['s', ',', ' ', '+']).splitn(3, [':', 'H', 'M']);
    let mut next = || parts.next()?.parse::<f64>().ok();
    let seconds = next()? * 3600.0 + next()? * 60.0 + next()?;
    let day = DAY_SECONDS as f64;
    Some((days.parse::<f64>().ok()? * day + seconds) / day).filter(|days| days.is_finite())
}
