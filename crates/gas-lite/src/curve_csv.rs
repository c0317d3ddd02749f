//! Reads a curve table as spreadsheets save it.

use crate::spreadsheet::{Sheet, could_group};
use crate::{Curve, CurveError, CurveTable, Interpolation};
use std::collections::BTreeSet;

/// Commas come last: they also turn up inside the numbers of the other dialects.
const SEPARATORS: [u8; 4] = *b";\t|,";

struct Row {
    line: u64,
    /// Without empty cells at the end. Never empty.
    cells: Vec<String>,
}

fn error(line: u64, cause: impl Into<String>) -> CurveError {
    CurveError {
        line,
        cause: cause.into(),
    }
}

impl CurveTable {
    /// Reads CSV whose header is a free label and the levels, and whose other rows are a curve's
    /// name and its values.
    ///
    /// Commas, semicolons, tabs or bars may separate cells. A byte order mark, quotes, blank rows,
    /// empty columns at the sides and title rows above the header are ignored, and decimal commas
    /// and grouped thousands are read.
    ///
    /// # Errors
    /// Levels that do not rise, a row of another length, a repeated name, and a cell that is not
    /// a finite number or could be two different ones, such as `1,500`.
    pub fn parse(text: &str, interpolation: Interpolation) -> Result<Self, CurveError> {
        read(text, interpolation).map(|(_, table)| table)
    }
}

/// The label of the header, and the curves.
pub(crate) fn read(
    text: &str,
    interpolation: Interpolation,
) -> Result<(String, CurveTable), CurveError> {
    if text.len() > CurveTable::MAX_BYTES {
        return Err(error(
            1,
            format!("the table is over {} bytes", CurveTable::MAX_BYTES),
        ));
    }
    let sheet = Sheet::new(text);
    let (separator, rows) = SEPARATORS
        .iter()
        .map(|&separator| (separator, rows(&sheet, separator)))
        .find(|(_, rows)| rows.iter().any(has_numbers))
        .ok_or_else(|| {
            error(
                1,
                "no header was found: a label and the levels, as in `Name,1,5,10`",
            )
        })?;
    let rows = without_margins(rows)?;
    let (header, body) = (&rows[0], &rows[1..]);
    let mark = decimal_mark(&rows, separator)?;
    let levels = numbers(header, mark)?;
    // Any row of numbers looks like a header, so a table without one fails in one of these two
    // ways.
    let label = &header.cells[0];
    let bad_header = |cause: &str| {
        let advice = "is a curve, put a header above it, as in `Level,1,5,10`";
        error(header.line, format!("{cause}; if `{label}` {advice}"))
    };
    if let Some(pair) = levels.windows(2).find(|pair| pair[0] >= pair[1]) {
        let cause = format!("levels must rise, but {} follows {}", pair[1], pair[0]);
        return Err(bad_header(&cause));
    }
    if body.is_empty() {
        return Err(bad_header("no curve follows the header"));
    }
    let mut seen = BTreeSet::new();
    let mut curves = Vec::new();
    for row in body {
        let (name, count) = (&row.cells[0], row.cells.len() - 1);
        if name.is_empty() {
            return Err(error(row.line, "the curve has no name"));
        }
        if count != levels.len() {
            return Err(error(
                row.line,
                format!("`{name}` has {count} values for {} levels", levels.len()),
            ));
        }
        if !seen.insert(name) || row.cells == header.cells {
            return Err(error(row.line, format!("`{name}` appears twice")));
        }
        let keys = levels.iter().copied().zip(numbers(row, mark)?).collect();
        curves.push((
            name.clone(),
            Curve {
                keys,
                interpolation,
            },
        ));
    }
    Ok((label.clone(), CurveTable { curves }))
}

fn rows(sheet: &Sheet, separator: u8) -> Vec<Row> {
    let rows = sheet.rows(separator).map(|row| Row {
        line: row.line as u64,
        cells: row.cells().take(row.width()).map(str::to_owned).collect(),
    });
    rows.collect()
}

fn is_number(cell: &str) -> bool {
    parse(cell, '.').or(parse(cell, ',')).is_some()
}

fn has_numbers(row: &Row) -> bool {
    row.cells[1..].iter().any(|cell| is_number(cell))
}

/// Drops title rows and empty columns on the left.
fn without_margins(mut rows: Vec<Row>) -> Result<Vec<Row>, CurveError> {
    let header = rows.iter().position(has_numbers).unwrap_or(0);
    // A row as wide as the table may be its real header, such as `Name,Easy,Hard`. Skipping it
    // would read the first curve as the levels.
    let width = rows[header].cells.len();
    let filled = |row: &&Row| row.cells.len() == width && !row.cells[width - 1].is_empty();
    if let Some(row) = rows[..header].last().filter(filled) {
        return Err(error(
            row.line,
            format!("the level `{}` is not a number", row.cells[width - 1]),
        ));
    }
    rows.drain(..header);
    let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    // Where numbers come first, the empty column is the one that should hold the names.
    let unnamed = rows.iter().all(|row| is_number(&row.cells[indent(row)]));
    for row in rows.iter_mut().filter(|_| !unnamed) {
        row.cells.drain(..margin);
    }
    Ok(rows)
}

/// The table's decimal mark: a comma only if some cell proves it.
fn decimal_mark(rows: &[Row], separator: u8) -> Result<char, CurveError> {
    let cells = || {
        rows.iter()
            .flat_map(|row| row.cells[1..].iter().map(|cell| (row.line, cell)))
    };
    let proven = |mark| {
        cells().any(|(_, cell)| {
            cell.contains(mark) && !could_group(cell, mark) && parse(cell, mark).is_some()
        })
    };
    if proven(',') {
        return Ok(',');
    }
    // Spreadsheets write semicolons where a point groups thousands.
    let doubtful = |cell| could_group(cell, ',') || (separator == b';' && could_group(cell, '.'));
    if !proven('.')
        && let Some((line, cell)) = cells().find(|(_, cell)| doubtful(cell))
    {
        let advice = "drop the thousands separator, or add a 0 to the decimals";
        return Err(error(line, format!("`{cell}` is ambiguous: {advice}")));
    }
    Ok('.')
}

/// A finite number with this decimal mark, whose thousands may be grouped.
fn parse(cell: &str, mark: char) -> Option<f32> {
    let cell = cell.replace('\u{2212}', "-");
    let (whole, decimals) = cell.split_once(mark).unwrap_or((&cell, ""));
    let groups: Vec<&str> = whole
        .split(|c: char| matches!(c, '.' | ',' | '\'') || c.is_whitespace())
        .collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !grouped {
        return None;
    }
    let point = if decimals.is_empty() { "" } else { "." };
    let plain = format!("{}{point}{decimals}", groups.concat());
    plain.parse().ok().filter(|number: &f32| number.is_finite())
}

fn numbers(row: &Row, mark: char) -> Result<Vec<f32>, CurveError> {
    let number = |cell: &String| {
        parse(cell, mark).ok_or_else(|| {
            let cause = match cell.as_str() {
                "" => format!("`{}` has an empty cell", row.cells[0]),
                _ if parse(cell, '.').is_some() => {
                    format!("`{cell}` has a point, but the table uses decimal commas")
                }
                _ => format!("`{cell}` is not a plain, finite number"),
            };
            error(row.line, cause)
        })
    };
    row.cells[1..].iter().map(number).collect()
}
