//! Splits CSV into rows, as people and spreadsheets save it.
//!
//! Curve tables and the `skirmish` command's tables are both read with this. It is public only for
//! the command, and may change in any release.

use csv::StringRecord;

/// The text of a CSV file.
#[derive(Debug)]
pub struct Sheet(String);

/// A row that is not blank.
#[derive(Debug)]
pub struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    record: StringRecord,
}

impl Sheet {
    /// Takes text with any line ends, and with or without a byte order mark.
    pub fn new(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self(text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// The rows that are not blank, with this separator between their cells.
    pub fn rows(&self, separator: u8) -> impl Iterator<Item = Row> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(self.0.as_bytes());
        // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
        let rows = reader.into_records().flatten().filter_map(|record| {
            // A record's position is before the empty lines that the reader skipped to reach it.
            let start = record.position()?;
            let rest = self.0.as_bytes()[start.byte() as usize..].iter();
            let line = start.line() as usize + rest.take_while(|&&byte| byte == b'\n').count();
            Some(Row { line, record })
        });
        rows.filter(|row| row.width() > 0)
    }
}

impl Row {
    /// Its cells, without the spaces and quotes around them.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(|cell| cell.trim().trim_matches('"'))
    }

    /// One cell, which is empty if the row is too short.
    pub fn cell(&self, index: usize) -> &str {
        self.cells().nth(index).unwrap_or("")
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        self.record.len()
            - self
                .cells()
                .rev()
                .take_while(|cell| cell.is_empty())
                .count()
    }
}

/// Whether `mark` in this cell could be a thousands separator, as in `1,500`.
pub fn could_group(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+', '\u{2212}'])
        .split_once(mark)
        .is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
}
