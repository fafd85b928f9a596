//! Streams tables of positions, such as hits and tree placements, from CSV as spreadsheets and scripts save it.
//!
//! The header is the first row that names `x`, `y` and `z`, and it settles the separator. Memory does not grow with
//! the number of rows, and reading one allocates nothing.

mod placements;
mod row;
mod split;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::diagnostics::Diagnostic;
use crate::files::{self, Cause, FileError};
pub use placements::Placement;
pub(crate) use placements::read_placements;
pub use row::Row;
use row::{DECIMAL_COMMA_HELP, mark};
use split::{Cell, Extent, Unfinished, is_line_end, split, unescape};

/// The size of the buffer, and so of the longest row.
const MAX_ROW: usize = 1 << 20;

/// How far a row is followed before it is taken for a title. It bounds the work that a title's stray quote causes.
const MAX_HEADER: usize = 1 << 16;

const SEPARATORS: [u8; 3] = [b',', b'\t', b';'];
const POSITION: [&str; 3] = ["x", "y", "z"];

/// A column that the header names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(usize);

#[derive(Default)]
struct Header {
    separator: u8,
    names: Vec<String>,
    line: u64,
    bytes: Vec<u8>,
    cells: Vec<Cell>,
}

/// A table whose header has been read.
pub struct Table<R> {
    file: PathBuf,
    input: R,
    ended: bool,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that are read but not yet used, and the line on which they start.
    start: usize,
    end: usize,
    line: u64,
    cells: Vec<Cell>,
    header: Header,
    position: [Column; 3],
}

/// Opens a file or a named pipe for [`Table::new`]. The error gives the near miss of a wrong name.
pub fn open(path: &Path) -> Result<File, Diagnostic> {
    let file = files::open(path).or_else(|error| match error.cause {
        Cause::Stream => File::open(path).map_err(|io| FileError { cause: Cause::Io(io), ..error }),
        _ => Err(error),
    });
    Ok(file?)
}

impl<R: Read> Table<R> {
    /// Reads up to the end of the header. `file` is only for messages, and `input` needs no buffer of its own.
    pub fn new(input: R, file: impl Into<PathBuf>) -> Result<Self, Diagnostic> {
        let mut table = Self {
            file: file.into(),
            input,
            ended: false,
            buffer: vec![0; MAX_ROW],
            start: 0,
            end: 0,
            line: 1,
            cells: Vec::new(),
            header: Header::default(),
            position: [Column(0); 3],
        };
        while table.end < 3 && !table.ended {
            table.fill()?;
        }
        if files::is_utf16(table.unread()) {
            return Err(table.about_file("is UTF-16 text").help("save it as CSV in UTF-8"));
        }
        if table.unread().starts_with("\u{feff}".as_bytes()) {
            table.start = 3;
        }
        table.read_header()?;
        for (axis, name) in POSITION.into_iter().enumerate() {
            table.position[axis] = table.column(name)?.expect("the header names x, y and z");
        }
        Ok(table)
    }

    /// The columns `x`, `y` and `z`.
    pub fn position(&self) -> [Column; 3] {
        self.position
    }

    /// The column of this name, in any letter case. It is an error if there are two.
    pub fn column(&self, name: &str) -> Result<Option<Column>, Diagnostic> {
        let header @ Header { names, line, bytes, cells, .. } = &self.header;
        let mut found = (0..names.len()).filter(|&at| names[at].eq_ignore_ascii_case(name)).map(Column);
        let first = found.next();
        let Some(second) = found.next() else { return Ok(first) };
        let row = Row { file: &self.file, header, bytes, cells, line: *line };
        Err(row.error(second, format!("two columns are named `{name}`")))
    }

    /// The next row that is not blank.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Diagnostic> {
        loop {
            if self.ended && self.start == self.end {
                return Ok(None);
            }
            let unread = &self.buffer[self.start..self.end];
            let extent = match split(unread, self.header.separator, self.ended, &mut self.cells) {
                Ok(extent) => extent,
                Err(Unfinished::NeedsMore) => {
                    self.fill()?;
                    continue;
                }
                Err(Unfinished::OpenQuote(at)) => {
                    let error = Diagnostic::error("this quote is not closed at the end of a cell");
                    return Err(mark(error, &self.file, self.line, unread, [at, at + 1]));
                }
            };
            let (bytes, line) = (self.start..self.start + extent.length, self.line);
            self.advance(extent);
            let Some(last) = self.cells.iter().rposition(|cell| cell.start < cell.end) else { continue };
            let bytes = &mut self.buffer[bytes];
            self.cells.iter_mut().filter(|cell| cell.escaped).for_each(|cell| unescape(bytes, cell));
            let row = Row { file: &self.file, header: &self.header, bytes, cells: &self.cells, line };
            return if last < self.header.names.len() { Ok(Some(row)) } else { Err(too_many_cells(&row, last)) };
        }
    }

    /// Whether the next row needs another read, which on a pipe may wait.
    #[inline]
    pub fn is_drained(&self) -> bool {
        self.start == self.end
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    fn advance(&mut self, extent: Extent) {
        self.start += extent.length;
        self.line += extent.breaks + 1;
    }

    fn about_file(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` {cause}", self.file.display())).in_file(&self.file)
    }

    /// Reads once, so that rows from a pipe are passed on as they come.
    fn fill(&mut self) -> Result<(), Diagnostic> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == MAX_ROW {
            let error = Diagnostic::error(format!("this row is longer than the limit of {} MiB", MAX_ROW >> 20));
            let error = mark(error, &self.file, self.line, &self.buffer[..80], [0, 1]);
            return Err(error.help("look for a quote that is not closed, and check that the file is CSV"));
        }
        match self.input.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(FileError { path: self.file.clone(), cause: Cause::Io(error) }.into()),
        }
        Ok(())
    }

    fn read_header(&mut self) -> Result<(), Diagnostic> {
        // The error for the first row that names the most of x, y and z.
        let mut closest = (0, self.about_file("has no header: no row names the columns x, y and z"));
        while !(self.ended && self.start == self.end) {
            let length = self.line_length()?;
            // A pipe has not been through `files::open`.
            if self.line == 1 && self.unread().starts_with(files::LFS_POINTER) {
                return Err(FileError { path: self.file.clone(), cause: Cause::LfsPointer }.into());
            }
            for separator in SEPARATORS {
                let Some(extent) = self.split_title(separator)? else { continue };
                let bytes = &self.buffer[self.start..][..extent.length];
                let text = |cell: &Cell| {
                    let name = &bytes[cell.start..cell.end];
                    // NumPy writes its header as a comment.
                    name.strip_prefix(b"# ").filter(|_| cell.start == 0).unwrap_or(name).trim_ascii()
                };
                let named =
                    POSITION.map(|name| self.cells.iter().any(|c| text(c).eq_ignore_ascii_case(name.as_bytes())));
                let Some(missing) = named.iter().position(|named| !named) else {
                    let names = self.cells.iter().map(|cell| String::from_utf8_lossy(text(cell)).into()).collect();
                    self.header =
                        Header { separator, names, line: self.line, bytes: bytes.into(), cells: self.cells.clone() };
                    self.advance(extent);
                    return Ok(());
                };
                let count = named.iter().filter(|&&named| named).count();
                if count > closest.0 {
                    let error = Diagnostic::error(format!("the header has no column `{}`", POSITION[missing]));
                    closest = (count, mark(error, &self.file, self.line, bytes, [0, bytes.len()]));
                }
            }
            self.advance(Extent { length, breaks: 0 });
        }
        Err(closest.1.help("a header names x, y and z, with commas, tabs or semicolons between its cells"))
    }

    /// Reads to the end of the current line, and returns its length with its line end.
    fn line_length(&mut self) -> Result<usize, Diagnostic> {
        loop {
            let text = self.unread().iter().take_while(|&&byte| !is_line_end(byte)).count();
            match &self.unread()[text..] {
                [] | [b'\r'] if !self.ended => self.fill()?,
                [] => return Ok(text),
                [b'\r', b'\n', ..] => return Ok(text + 2),
                _ => return Ok(text + 1),
            }
        }
    }

    /// Splits the row at the current line without using it up. `None` if it is malformed with this separator.
    fn split_title(&mut self, separator: u8) -> Result<Option<Extent>, Diagnostic> {
        /// A header's names may hold line breaks, but not many.
        const MAX_LINE_ENDS: usize = 64;
        loop {
            let unread = &self.buffer[self.start..self.end.min(self.start + MAX_HEADER)];
            let mut ends = (0..unread.len()).filter(|&at| is_line_end(unread[at]));
            let cut = ends.nth(MAX_LINE_ENDS).or((unread.len() == MAX_HEADER).then_some(MAX_HEADER));
            let last = self.ended && cut.is_none();
            match split(&unread[..cut.unwrap_or(unread.len())], separator, last, &mut self.cells) {
                Err(Unfinished::NeedsMore) if cut.is_none() => self.fill()?,
                outcome => return Ok(outcome.ok()),
            }
        }
    }
}

/// Some cell has been cut in two, so each one after it would be read as the wrong column.
#[cold]
fn too_many_cells(row: &Row<'_>, last: usize) -> Diagnostic {
    let message = format!("this row has {} cells, but the header has {}", last + 1, row.header.names.len());
    let error = row.error(Column(last), message).help("a cell that holds the separator needs double quotes round it");
    if row.header.separator == b',' { error.help(DECIMAL_COMMA_HELP) } else { error }
}
