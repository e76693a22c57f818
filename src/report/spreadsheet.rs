//! What spreadsheets do to the cells of a CSV, and how to prevent or undo it.

use std::borrow::Cow;
use std::time::Duration;

/// The error completes a sentence about the cell.
pub type Reading<T> = Result<T, &'static str>;

/// Puts `'` before text that a spreadsheet would run as a formula. In many countries a spreadsheet
/// splits a line at `;` whatever the quotes say, so what follows one is guarded too.
pub fn guard(text: &str) -> Cow<'_, str> {
    if !text.contains(';') && !needs_guard(text) {
        return text.into();
    }
    let guarded = |part: &str| if needs_guard(part) { format!("'{part}") } else { part.to_owned() };
    text.split(';').map(guarded).collect::<Vec<_>>().join(";").into()
}

/// Like `guard`, and keeps a spreadsheet from turning a name such as `007` or `3-4` into something else.
pub fn as_text(name: &str) -> String {
    let survives =
        name.len() <= 11 && name.parse::<u64>().is_ok_and(|number| number.to_string() == name);
    let is_figures = name.contains(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_digit() || " .,-/:%eE".contains(c));
    if is_figures && !survives { format!("=\"{name}\"") } else { guard(name).into_owned() }
}

pub fn unguard(cell: &str) -> String {
    cell.split(';').map(unguard_start).collect::<Vec<_>>().join(";")
}

/// The first format guarded only the start of a cell.
pub fn unguard_start(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Text that only looks guarded is guarded too, so that `unguard` gives back exactly what it was.
fn needs_guard(text: &str) -> bool {
    if text.bytes().next().is_none_or(|first| first.is_ascii_alphanumeric()) {
        return false;
    }
    let bare = text.trim_start_matches(|c: char| matches!(c, '\'' | '"') || c.is_whitespace());
    let is_plain_number = || bare.parse::<f64>().is_ok_and(f64::is_finite);
    bare.starts_with(['=', '@', '＝', '＠', '＋', '－'])
        || (bare.starts_with(['+', '-']) && !is_plain_number())
}

/// Reads milliseconds in any locale's spelling. `decimal_mark` is what the file shows it to be.
pub fn milliseconds(cell: &str, decimal_mark: Option<char>) -> Reading<Duration> {
    let decimal_mark = evident_decimal_mark(cell).or(decimal_mark);
    if decimal_mark.is_none() && cell.contains(',') {
        return Err("is ambiguous: its comma could mark decimals or thousands");
    }
    let number = without_grouping(cell, decimal_mark.unwrap_or('.'));
    match number.and_then(|number| number.parse::<f64>().ok()) {
        Some(number @ 0.0..1e15) => Ok(Duration::from_micros((number * 1e3).round() as u64)),
        _ => Err("is not a number of milliseconds"),
    }
}

/// Reads a whole number, in which a mark before three digits can only group thousands.
pub fn whole_number(cell: &str) -> Reading<u64> {
    let other_mark = if cell.contains('.') { ',' } else { '.' };
    let number = without_grouping(cell, evident_decimal_mark(cell).unwrap_or(other_mark));
    match number.and_then(|number| number.parse::<f64>().ok()) {
        Some(number @ 0.0..1e15) if number.fract() == 0.0 => Ok(number as u64),
        _ => Err("is not a whole number"),
    }
}

/// The decimal mark of a number, unless it has none or it reads both ways, as `1,234` does.
pub fn evident_decimal_mark(cell: &str) -> Option<char> {
    let at = cell.rfind(['.', ','])?;
    let before = &cell[..at];
    let after = &cell[at + 1..];
    let (mark, other) = if cell[at..].starts_with('.') { ('.', ',') } else { (',', '.') };
    if before.contains(mark) {
        return Some(other);
    }
    let could_group =
        after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    (!could_group).then_some(mark)
}

/// The number with `.` for its decimal mark, if its other marks stand between groups of three.
fn without_grouping(cell: &str, decimal_mark: char) -> Option<String> {
    let (whole, fraction) =
        cell.split_once(decimal_mark).map_or((cell, None), |(a, b)| (a, Some(b)));
    let mut groups =
        whole.split(|c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace());
    let mut number = groups.next()?.to_owned();
    for group in groups {
        number += Some(group).filter(|group| group.len() == 3)?;
    }
    number.extend(fraction.into_iter().flat_map(|fraction| [".", fraction]));
    Some(number)
}
