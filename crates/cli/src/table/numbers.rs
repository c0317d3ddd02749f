//! Numbers with a decimal point or a decimal comma.

use skirmish::gas_lite::spreadsheet::could_group;

/// Reads the numbers of one table, which must agree on their decimal mark: where both marks occur,
/// one of them may be grouping thousands.
pub struct Numbers {
    /// The first number with a point, and the first with a comma, each with its line.
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    comma_is_decimal: bool,
}

impl Numbers {
    pub fn new(separator: u8) -> Self {
        // Spreadsheets use semicolons in locales with a decimal comma.
        Self {
            point: None,
            comma: None,
            comma_is_decimal: separator == b';',
        }
    }

    pub fn parse(&mut self, cell: &str, line: usize) -> Result<f32, String> {
        if cell.is_empty() {
            return Err("the cell is empty".to_owned());
        }
        let plain = cell.replace(',', ".").replace('\u{2212}', "-");
        let number = plain
            .parse::<f32>()
            .ok()
            .filter(|number| number.is_finite());
        let number = number.ok_or_else(|| {
            format!("`{cell:.40}` is not a plain, finite number, such as -1234.5")
        })?;
        let (own, other) = if cell.contains(',') {
            self.comma_is_decimal |= !could_group(cell, ',');
            (&mut self.comma, &self.point)
        } else if cell.contains('.') {
            (&mut self.point, &self.comma)
        } else {
            return Ok(number);
        };
        if let Some((other_line, other)) = other {
            return Err(format!(
                "`{cell:.40}` and `{other:.40}` on line {other_line} have different marks; \
                 use one decimal mark, and none between thousands"
            ));
        }
        own.get_or_insert_with(|| (line, cell.to_owned()));
        Ok(number)
    }

    /// Fails, with the line, if nothing in the table showed what its commas mean.
    pub fn finish(self) -> Result<(), (usize, String)> {
        match self.comma {
            Some((line, cell)) if !self.comma_is_decimal => {
                let (whole, decimal) = (cell.replace(',', ""), cell.replace(',', "."));
                Err((
                    line,
                    format!("`{cell}` could be {whole} or {decimal}; write one of those"),
                ))
            }
            _ => Ok(()),
        }
    }
}
