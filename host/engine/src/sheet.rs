//! Tables for spreadsheets.

use anyhow::Result;
use serde_json::Value;

/// Without it, Excel takes a file for one in the local code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// As CSV, with no cell that a spreadsheet takes for a formula.
pub fn csv(start: &str, rows: impl IntoIterator<Item = Vec<Value>>) -> Result<Vec<u8>> {
    let as_text = |cell: String| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{cell}") } else { cell }
    };
    let mut sheet = csv::Writer::from_writer(Vec::from(start));
    for row in rows {
        sheet.write_record(row.into_iter().map(|cell| match cell {
            Value::Null => String::new(),
            Value::String(text) => as_text(text),
            other => other.to_string(),
        }))?;
    }
    Ok(sheet.into_inner()?)
}
