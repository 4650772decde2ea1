//! Times as the commands take and print them. Records count milliseconds since 1970.

use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::Context;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);

/// The moment that `--since AGE` means.
pub(crate) fn ago(age: Span) -> anyhow::Result<SystemTime> {
    let then = ZonedDateTime::now().checked_sub(age).context("--since is too far back")?;
    Ok(SystemTime::try_from(then.timestamp())?)
}

/// `at` in the local time zone, in the `strftime` notation.
pub(crate) fn local(at: u64, format: &str) -> String {
    timestamp(at).to_zoned_datetime(ZONE.clone()).strftime(format).to_string()
}

/// The local time as `14:05:09`, or with its date as `03-02 14:05`. A timeline has thousands, for
/// which [`local`] is too slow.
pub(crate) fn clock(at: u64, with_date: bool) -> String {
    let time = ZONE.to_datetime(timestamp(at));
    let parts: &[_] = match with_date {
        true => &[(time.month(), '-'), (time.day(), ' '), (time.hour(), ':'), (time.minute(), ' ')],
        false => &[(time.hour(), ':'), (time.minute(), ':'), (time.second(), ' ')],
    };
    let mut text = String::with_capacity(12);
    for &(number, separator) in parts {
        text.push(char::from(b'0' + number as u8 / 10));
        text.push(char::from(b'0' + number as u8 % 10));
        text.push(separator);
    }
    text.pop();
    text
}

/// Writes a time to JSON as RFC 3339.
pub(crate) fn serialize<S: serde::Serializer>(at: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&timestamp(*at))
}

/// A length of time, as exact as a reader cares for.
pub(crate) fn duration(millis: u64) -> String {
    match millis.div_ceil(1000) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

fn timestamp(at: u64) -> Timestamp {
    Timestamp::from_millisecond(at as i64).unwrap_or_default()
}
