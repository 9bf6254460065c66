//! Somebody's CSV file, in which some cells can be changed while every other byte stays as it is.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MOST_MEBIBYTES: u64 = 32;
const DELIMITERS: [u8; 3] = *b"\t;,";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Cells {
    bytes: Vec<u8>,
    delimiter: u8,
    /// Where each cell is, with its quotes. The headings come first, and blank rows are left out.
    rows: Vec<Vec<Range<usize>>>,
}

impl Cells {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display(), Vec::new());
        let read =
            File::open(path).and_then(|file| file.take((MOST_MEBIBYTES << 20) + 1).read_to_end(&mut bytes));
        let size = read.with_context(|| format!("cannot read {name}"))?;
        ensure!(size as u64 <= MOST_MEBIBYTES << 20, "{name} is over the limit of {MOST_MEBIBYTES} MiB");
        ensure!(!bytes.contains(&0), "{name} is a workbook or UTF-16 text; save it as CSV UTF-8");
        let readings = DELIMITERS.map(|delimiter| (delimiter, split(&bytes, delimiter)));
        // The right one parts both the headings and the row below them.
        let width = |rows: &Option<Vec<Vec<_>>>| {
            rows.as_ref().map(|rows| rows.iter().take(2).map(Vec::len).sum::<usize>())
        };
        let (delimiter, rows) =
            readings.into_iter().max_by_key(|(_, rows)| width(rows)).expect("there are three");
        let rows = rows.with_context(|| format!("{name} has a quote that is not closed"))?;
        ensure!(rows.len() > 1, "{name} has no rows below its headings");
        Ok(Self { bytes, delimiter, rows })
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub fn columns(&self) -> usize {
        self.rows[0].len()
    }

    /// Its text, without quotes or padding. A cell that isn't there is empty.
    pub fn get(&self, row: usize, column: usize) -> String {
        let text =
            String::from_utf8_lossy(self.rows[row].get(column).map_or(&[], |cell| &self.bytes[cell.clone()]));
        let quoted = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        quoted.map_or(text.to_string(), |inner| inner.replace("\"\"", "\"")).trim().to_owned()
    }

    /// The file with these numbers in a column, by rising row.
    pub fn with(&self, column: usize, numbers: Vec<(usize, String)>) -> Vec<u8> {
        let (mut file, mut copied) = (Vec::new(), 0);
        for (row, number) in numbers {
            let cells = &self.rows[row];
            let end = cells[cells.len() - 1].end;
            let cell = cells.get(column).cloned().unwrap_or(end..end);
            file.extend(&self.bytes[copied..cell.start]);
            file.extend((cells.len()..=column).map(|_| self.delimiter));
            let needs_quotes =
                number.as_bytes().contains(&self.delimiter) || self.bytes[cell.clone()].starts_with(b"\"");
            file.extend(if needs_quotes { format!("\"{number}\"") } else { number }.bytes());
            copied = cell.end;
        }
        [&file, &self.bytes[copied..]].concat()
    }
}

/// `None` if it ends within quotes.
fn split(bytes: &[u8], delimiter: u8) -> Option<Vec<Vec<Range<usize>>>> {
    let first = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let (mut rows, mut row, mut start, mut is_quoted) = (Vec::new(), Vec::new(), first, false);
    for (at, &byte) in bytes.iter().chain(b"\n").enumerate().skip(first) {
        if byte == b'"' && bytes[start..].trim_ascii_start().starts_with(b"\"") {
            is_quoted = !is_quoted;
        } else if !is_quoted && (byte == delimiter || b"\r\n".contains(&byte)) {
            row.push(std::mem::replace(&mut start, at + 1)..at);
            rows.extend((byte != delimiter).then(|| std::mem::take(&mut row)));
        }
    }
    // Excel's hint at the delimiter is no row.
    let has_text = |cell: &Range<usize>| !bytes[cell.clone()].trim_ascii().is_empty();
    rows.retain(|row| row.iter().any(has_text) && !bytes[row[0].clone()].starts_with(b"sep="));
    (!is_quoted).then_some(rows)
}
