//! A report as text.

use std::fmt::{self, Debug, Display, Formatter};

use crate::{Fate, ItemReport, OptionReport, Purpose, Report};

impl<Id: Debug> Display for Report<Id> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        for (index, option) in self.options.iter().enumerate() {
            let (generator, count) = (&option.generator, option.items.len());
            writeln!(
                formatter,
                "option {}: {generator}, items: {count}",
                index + 1
            )?;
            write!(formatter, "{option}")?;
        }
        Ok(())
    }
}

impl<Id: Debug> Display for OptionReport<Id> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let mut header = ["item", "x", "y", "z"].map(String::from).to_vec();
        header.extend((0..self.tests.len()).map(|test| self.title(test)));
        header.push("score".to_owned());
        let mut rows = vec![header];
        rows.extend(
            self.items
                .iter()
                .enumerate()
                .map(|(index, item)| self.row(index, item)),
        );
        let mut widths = vec![0; rows[0].len()];
        for row in &rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.chars().count().max(*width);
            }
        }
        for row in &rows {
            for (width, cell) in widths.iter().zip(row) {
                write!(formatter, "  {cell:>width$}")?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

impl<Id: Debug> OptionReport<Id> {
    fn title(&self, test: usize) -> String {
        let name = self.tests.get(test).map_or("", |test| &test.name);
        format!("{}:{name}", test + 1)
    }

    fn row(&self, index: usize, item: &ItemReport<Id>) -> Vec<String> {
        let label = |actor| format!("{index} (actor {actor:?})");
        let mut row = vec![item.actor.as_ref().map_or_else(|| index.to_string(), label)];
        row.extend(item.position.to_array().map(two_decimals));
        for ((test, raw), weighted) in self.tests.iter().zip(&item.raw).zip(&item.weighted) {
            let mut cell = match raw {
                None => "-".to_owned(),
                Some(1.0) if test.boolean => "match".to_owned(),
                Some(0.0) if test.boolean => "no match".to_owned(),
                Some(raw) => two_decimals(*raw),
            };
            if test.purpose != Purpose::Filter && matches!(item.fate, Fate::Scored(_)) {
                cell += &format!(" (+{weighted:.2})");
            }
            row.push(cell);
        }
        row.push(match item.fate {
            Fate::Scored(score) => format!("{score:.3}"),
            Fate::Rejected(test) => format!("failed {}", self.title(test as usize)),
            Fate::Gone => "gone".to_owned(),
        });
        row
    }
}

fn two_decimals(value: f32) -> String {
    // What rounds to zero would otherwise keep its minus sign.
    format!("{:.2}", if value.abs() < 0.005 { 0.0 } else { value })
}
