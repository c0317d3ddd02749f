//! Tables of numbers, read by column name from CSV as people and spreadsheets save it.

mod numbers;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::Path;

use csv::StringRecord;
use miette::{Report, Result, ensure, miette};

use crate::input_file;
use numbers::Numbers;

/// Some five million rows.
const MAX_BYTES: u64 = 256 << 20;
/// The header is looked for among this many rows, which leaves room for any title.
const HEADER_WITHIN: usize = 100;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// The numbers of one row, in the order that their columns were asked for.
#[derive(Debug, PartialEq)]
pub struct Row<const N: usize> {
    /// The line of the file, from 1.
    pub line: usize,
    pub values: [f32; N],
}

/// Reads the named columns, all of them finite numbers. Other columns are ignored.
pub fn read<const N: usize>(path: &Path, columns: [&str; N]) -> Result<Vec<Row<N>>> {
    let bytes = input_file::read(path, MAX_BYTES)?;
    parse(path, &String::from_utf8_lossy(&bytes), columns)
}

/// An error about a line of a table, such as a number that is out of range.
pub fn error_at(path: &Path, line: usize, cause: impl Display) -> Report {
    miette!("{}:{line}: {cause}", path.display())
}

fn parse<const N: usize>(path: &Path, text: &str, columns: [&str; N]) -> Result<Vec<Row<N>>> {
    ensure!(
        !text.contains('\0'),
        "{}: this is not UTF-8 text; save it as CSV in UTF-8",
        path.display()
    );
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let header = Header::find(path, &text, &columns)?;
    let places = header.places(path, columns)?;
    let mut numbers = Numbers::new(header.separator);
    let mut rows = Vec::new();
    for (line, record) in records(&text, header.separator).filter(|(line, _)| *line > header.line) {
        // Tables that were joined end to end repeat their header.
        if record == header.record {
            continue;
        }
        header
            .check_width(&record)
            .map_err(|cause| error_at(path, line, cause))?;
        let mut values = [0.0; N];
        for ((value, place), name) in values.iter_mut().zip(places).zip(columns) {
            *value = numbers
                .parse(record.get(place).unwrap_or(""), line)
                .map_err(|cause| {
                    error_at(
                        path,
                        line,
                        format!("column {} (`{name}`): {cause}", place + 1),
                    )
                })?;
        }
        rows.push(Row { line, values });
    }
    numbers
        .finish()
        .map_err(|(line, cause)| error_at(path, line, cause))?;
    Ok(rows)
}

/// The rows that are neither blank nor comments, each with its line.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // Text in memory, in rows of any width, cannot fail to be read.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records
        .filter(|record| width(record) > 0 && !is_comment(record))
        .filter_map(|record| {
            let start = record.position()?;
            // The position is that of the empty lines before the row.
            let skipped = text[start.byte() as usize..]
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count();
            Some((start.line() as usize + skipped, record))
        })
}

/// A remark after `#`, unlike a spreadsheet's `#N/A` or a first column named `#`.
fn is_comment(record: &StringRecord) -> bool {
    record[0].starts_with("# ") || (record[0].starts_with('#') && width(record) == 1)
}

/// The number of cells, without the empty ones at the end.
fn width(record: &StringRecord) -> usize {
    record.len()
        - record
            .iter()
            .rev()
            .take_while(|cell| cell.is_empty())
            .count()
}

/// `Goal X`, `goal-x` and `goal_x` are one name.
fn same_name(cell: &str, name: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "")
    };
    letters(cell) == letters(name)
}

struct Header {
    separator: u8,
    line: usize,
    record: StringRecord,
}

impl Header {
    /// The first row that, with some separator, has the most of the wanted names.
    fn find(path: &Path, text: &str, columns: &[&str]) -> Result<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(text, separator)
                .take(HEADER_WITHIN)
                .map(move |(line, record)| Self {
                    separator,
                    line,
                    record,
                })
        });
        let missing = |header: &Self| {
            columns
                .iter()
                .filter(|name| header.places_of(name).next().is_none())
                .count()
        };
        let best = candidates.min_by_key(|header| (missing(header), header.line));
        best.filter(|header| missing(header) < columns.len())
            .ok_or_else(|| {
                miette!(
                    "{}: found no header row; it must name the columns {}",
                    path.display(),
                    columns.join(",")
                )
            })
    }

    /// A row with too many cells has its numbers under the wrong names.
    fn check_width(&self, row: &StringRecord) -> Result<(), String> {
        let (cells, names) = (width(row), width(&self.record));
        if cells <= self.record.len() {
            return Ok(());
        }
        let hint = if self.separator == b',' {
            "; decimal commas need semicolons between the cells"
        } else {
            ""
        };
        Err(format!(
            "the row has {cells} cells, but the header has {names}{hint}"
        ))
    }

    fn places_of(&self, name: &str) -> impl Iterator<Item = usize> {
        self.record
            .iter()
            .enumerate()
            .filter(move |(_, cell)| same_name(cell, name))
            .map(|(place, _)| place)
    }

    fn places<const N: usize>(&self, path: &Path, columns: [&str; N]) -> Result<[usize; N]> {
        let mut places = [0; N];
        for (place, name) in places.iter_mut().zip(columns) {
            let cause = match self.places_of(name).collect::<Vec<_>>()[..] {
                [only] => {
                    *place = only;
                    continue;
                }
                [] => format!(
                    "the header has no column `{name}`; it needs {}",
                    columns.join(",")
                ),
                _ => format!("the header has more than one column `{name}`"),
            };
            return Err(error_at(path, self.line, cause));
        }
        Ok(places)
    }
}
