//! A table for the terminal.

use comfy_table::presets::NOTHING;
use comfy_table::{CellAlignment, Row, Table};

/// `rows` in columns two spaces apart, of which those numbered in `right` are set to the right.
pub fn columns(rows: impl IntoIterator<Item: Into<Row>>, right: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if right.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
