//! The values of cells, spelt as pandas spells them.

use std::borrow::Cow;

use calamine::{Data, DataRef, ExcelDateTime};

/// A date is spelt as far as it differs from this, and later padded from it to the longest in its column.
pub const MIDNIGHT: &str = "0000-00-00 00:00:00.000";

const DAY_MILLISECONDS: i64 = 24 * 60 * 60 * 1000;
/// The day after the year 9999, with which the calendar ends.
const END_DAY: f64 = 2_958_466.0;

/// The text of a value, and whether it is a date.
pub fn spell(value: DataRef<'_>) -> (Cow<'_, str>, bool) {
    let text = match value {
        DataRef::SharedString(text) => return (text.into(), false),
        DataRef::String(text) => text,
        DataRef::Bool(is_true) => return (if is_true { "True" } else { "False" }.into(), false),
        DataRef::Float(number) => spell_number(number),
        DataRef::DateTime(time) => match time.as_f64() {
            days if time.is_duration() && days.abs() < END_DAY => spell_duration(days),
            0.0..1.0 => spell_clock(milliseconds(time.as_f64()) % DAY_MILLISECONDS),
            1.0..END_DAY => return (spell_date(time).into(), true),
            number => spell_number(number),
        },
        DataRef::DateTimeIso(text) => text.replace('T', " ").trim_start().into(),
        other => Data::from(other).to_string(),
    };
    (text.into(), false)
}

fn spell_number(number: f64) -> String {
    // A spreadsheet keeps 15 digits. The zeros after them would pass for moves, or for a board's code.
    if number.abs() >= 1e15 { format!("{number:e}").replace('e', "e+") } else { number.to_string() }
}

fn milliseconds(days: f64) -> i64 {
    (days * DAY_MILLISECONDS as f64).round() as i64
}

fn spell_clock(milliseconds: i64) -> String {
    let (seconds, rest) = (milliseconds / 1000, milliseconds % 1000);
    let clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if rest == 0 { clock } else { format!("{clock}.{rest:03}000") }
}

fn spell_duration(days: f64) -> String {
    let all = milliseconds(days);
    let sign = if all < 0 { "+" } else { "" };
    format!(
        "{} days {sign}{}",
        all.div_euclid(DAY_MILLISECONDS),
        spell_clock(all.rem_euclid(DAY_MILLISECONDS))
    )
}

fn spell_date(time: ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
