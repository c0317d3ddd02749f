//! Tables of numbers, read by column name from CSV as people and spreadsheets save it.

mod numbers;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::Path;

use miette::{Report, Result, ensure, miette};
use skirmish::gas_lite::spreadsheet::{Row as Record, Sheet};

use crate::input_file;
use numbers::Numbers;

/// About five million rows.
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
    let sheet = Sheet::new(text);
    let header = Header::find(path, &sheet, &columns)?;
    let indices = header.indices(path, columns)?;
    let mut numbers = Numbers::new(header.separator);
    let mut rows = Vec::new();
    for record in records(&sheet, header.separator).filter(|row| row.line > header.record.line) {
        let line = record.line;
        // Tables that were joined end to end repeat their header.
        if record.cells().eq(header.record.cells()) {
            continue;
        }
        header
            .check_width(&record)
            .map_err(|cause| error_at(path, line, cause))?;
        let mut values = [0.0; N];
        for ((value, index), name) in values.iter_mut().zip(indices).zip(columns) {
            *value = numbers.parse(record.cell(index), line).map_err(|cause| {
                error_at(
                    path,
                    line,
                    format!("column {} (`{name}`): {cause}", index + 1),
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

/// The rows that are neither blank nor comments.
fn records(sheet: &Sheet, separator: u8) -> impl Iterator<Item = Record> {
    sheet.rows(separator).filter(|record| !is_comment(record))
}

/// Whether a row is a `#` comment, and not a spreadsheet's `#N/A` or a first column named `#`.
fn is_comment(record: &Record) -> bool {
    record.cell(0).starts_with("# ") || (record.cell(0).starts_with('#') && record.width() == 1)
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
    record: Record,
}

impl Header {
    /// Tries each separator, and picks the first row that has the most of the wanted names.
    fn find(path: &Path, sheet: &Sheet, columns: &[&str]) -> Result<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(sheet, separator)
                .take(HEADER_WITHIN)
                .map(move |record| Self { separator, record })
        });
        let missing = |header: &Self| {
            columns
                .iter()
                .filter(|name| header.indices_of(name).next().is_none())
                .count()
        };
        let best = candidates.min_by_key(|header| (missing(header), header.record.line));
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
    fn check_width(&self, row: &Record) -> Result<(), String> {
        let (cells, names) = (row.width(), self.record.width());
        if cells <= self.record.cells().count() {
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

    fn indices_of(&self, name: &str) -> impl Iterator<Item = usize> {
        self.record
            .cells()
            .enumerate()
            .filter(move |(_, cell)| same_name(cell, name))
            .map(|(index, _)| index)
    }

    fn indices<const N: usize>(&self, path: &Path, columns: [&str; N]) -> Result<[usize; N]> {
        let mut indices = [0; N];
        for (index, name) in indices.iter_mut().zip(columns) {
            let cause = match self.indices_of(name).collect::<Vec<_>>()[..] {
                [only] => {
                    *index = only;
                    continue;
                }
                [] => format!(
                    "the header has no column `{name}`; it needs {}",
                    columns.join(",")
                ),
                _ => format!("the header has more than one column `{name}`"),
            };
            return Err(error_at(path, self.record.line, cause));
        }
        Ok(indices)
    }
}
