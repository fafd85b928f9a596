//! One row of a table, and the values in its cells.

use std::path::Path;

use super::split::{Cell, is_line_end};
use super::{Column, Header};
use crate::diagnostics::Diagnostic;

/// A row that has at least one cell with something in it. An empty or absent cell reads as `None`.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) file: &'a Path,
    pub(super) header: &'a Header,
    pub(super) bytes: &'a [u8],
    pub(super) cells: &'a [Cell],
    pub(super) line: u64,
}

impl<'a> Row<'a> {
    /// The line of the file on which the row starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The cell's bytes, without the spaces and quotes round them.
    #[inline]
    pub fn bytes(&self, column: Column) -> Option<&'a [u8]> {
        let cell = self.cells.get(column.0).filter(|cell| cell.start < cell.end)?;
        Some(&self.bytes[cell.start..cell.end])
    }

    /// The cell's text, which must be UTF-8.
    #[inline]
    pub fn text(&self, column: Column) -> Result<Option<&'a str>, Diagnostic> {
        let text = self.bytes(column).map(str::from_utf8).transpose();
        text.map_err(|_| self.invalid(column, "UTF-8 text").help("save the file as UTF-8"))
    }

    /// The cell's number, which may be NaN or infinite.
    #[inline]
    pub fn number(&self, column: Column) -> Result<Option<f64>, Diagnostic> {
        let Some(bytes) = self.bytes(column) else { return Ok(None) };
        let point = if self.header.separator == b';' { b',' } else { b'.' };
        if let Some(number) = short_decimal(bytes, point) {
            return Ok(Some(number));
        }
        match any_number(bytes, point) {
            Some(_) if point == b',' && may_group_thousands(bytes) && self.has_decimal_comma() => {
                let error = self.invalid(column, "a number that can be read in only one way");
                Err(error.help("this row has decimal commas, so the point may mark thousands; save it without them"))
            }
            Some(number) => Ok(Some(number)),
            None => Err(self.not_a_number(column, bytes)),
        }
    }

    /// The cell's whole number, which may be written as `17.0`. One past the range of `i64` saturates, and NaN,
    /// which is how an array of floats leaves a value out, is `None`.
    #[inline]
    pub fn whole(&self, column: Column) -> Result<Option<i64>, Diagnostic> {
        match self.number(column)?.filter(|number| !number.is_nan()) {
            Some(number) if number as i64 as f64 != number && number.fract() != 0.0 => {
                Err(self.invalid(column, "a whole number"))
            }
            number => Ok(number.map(|number| number as i64)),
        }
    }

    /// An error that shows the row with the cell marked.
    #[cold]
    pub fn error(&self, column: Column, message: impl Into<String>) -> Diagnostic {
        let marked = self.cells.get(column.0).map_or([self.bytes.len(); 2], |cell| [cell.start, cell.end]);
        mark(Diagnostic::error(message), self.file, self.line, self.bytes, marked)
    }

    /// The error for a cell that names an unknown `kind` of thing, with the near miss among the `known` names.
    #[cold]
    pub fn unknown<'n>(&self, column: Column, kind: &str, known: impl IntoIterator<Item = &'n str>) -> Diagnostic {
        let name = String::from_utf8_lossy(self.bytes(column).unwrap_or_default());
        self.error(column, format!("unknown {kind} `{name}`")).suggest(&name, known)
    }

    /// The error for a cell that is not what it must be, which `wanted` says: "a number".
    #[cold]
    pub fn invalid(&self, column: Column, wanted: &str) -> Diagnostic {
        const SHOWN: usize = 80;
        let found = match self.bytes(column) {
            Some(bytes) => format!("`{}`", String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)])),
            None => "empty".into(),
        };
        self.error(column, format!("`{}` must be {wanted}, not {found}", self.header.names[column.0]))
    }

    fn has_decimal_comma(&self) -> bool {
        let mut cells = self.cells.iter().map(|cell| &self.bytes[cell.start..cell.end]);
        cells.any(|bytes| bytes.contains(&b',') && any_number(bytes, b',').is_some())
    }

    #[cold]
    fn not_a_number(&self, column: Column, bytes: &[u8]) -> Diagnostic {
        let error = self.invalid(column, "a number");
        if any_number(bytes, b',').is_some() { error.help(DECIMAL_COMMA_HELP) } else { error }
    }
}

pub(super) const DECIMAL_COMMA_HELP: &str = "decimal commas need semicolons between the cells";

/// Points `error` at a range of `bytes`, which start on `line`, and shows the line that the range starts on.
pub(super) fn mark(error: Diagnostic, file: &Path, line: u64, bytes: &[u8], [start, end]: [usize; 2]) -> Diagnostic {
    let start = start.min(bytes.iter().rposition(|&byte| !is_line_end(byte)).map_or(0, |last| last + 1));
    let first = bytes[..start].iter().rposition(|&byte| is_line_end(byte)).map_or(0, |at| at + 1);
    let last = start + bytes[start..].iter().take_while(|&&byte| !is_line_end(byte)).count();
    let line = line + bytes[..first].iter().filter(|&&byte| byte == b'\n').count() as u64;
    let end = end.clamp(start, last);
    let parts = [first..start, start..end, end..last].map(|part| String::from_utf8_lossy(&bytes[part]));
    error.on_line(file, line, &parts.concat(), parts[0].len()..parts[0].len() + parts[1].len())
}

/// A plain decimal of at most 15 digits. Its digits and its power of ten are both exact in an `f64`, so one division
/// rounds correctly (Clinger, "How to read floating point numbers accurately").
#[inline]
fn short_decimal(bytes: &[u8], point: u8) -> Option<f64> {
    const POWERS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let negative = bytes.first() == Some(&b'-');
    let digits = &bytes[usize::from(negative)..];
    if digits.len() > POWERS.len() || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut value, mut decimals) = (0_i64, None);
    for (at, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            value = value * 10 + i64::from(byte - b'0');
        } else if byte == point && decimals.is_none() {
            decimals = Some(digits.len() - at - 1);
        } else {
            return None;
        }
    }
    let size = value as f64 / POWERS[decimals.unwrap_or(0)];
    Some(f64::from_bits(size.to_bits() | u64::from(negative) << 63))
}

/// Whether it is like `1.200`, which a spreadsheet with decimal commas writes for 1200.
fn may_group_thousands(bytes: &[u8]) -> bool {
    match bytes.strip_prefix(b"-").unwrap_or(bytes) {
        [b'1'..=b'9', more @ .., b'.', a, b, c] => {
            more.len() < 3 && more.iter().chain([a, b, c]).all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

fn any_number(bytes: &[u8], point: u8) -> Option<f64> {
    let mut copy = [0; 128];
    let bytes = match bytes.iter().position(|&byte| byte == b',' && byte == point) {
        Some(comma) => {
            let copy = copy.get_mut(..bytes.len())?;
            copy.copy_from_slice(bytes);
            copy[comma] = b'.';
            copy
        }
        None => bytes,
    };
    let text = str::from_utf8(bytes).ok()?.trim();
    // .NET writes U+2212 for the minus in Swedish, Norwegian and Finnish.
    match text.strip_prefix('\u{2212}') {
        Some(size) if !size.starts_with(['-', '+']) => size.parse().ok().map(|size: f64| -size),
        _ => text.parse().ok(),
    }
}
