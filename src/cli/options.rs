//! `mizi options`: the option table, in the form that the manual includes.

use std::io::Write;

use anyhow::Result;
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

use crate::engine::options::table::{OPTION_GROUPS, Spec};

pub fn run() -> Result<()> {
    Ok(std::io::stdout().write_all(tables().as_bytes())?)
}

fn tables() -> String {
    let section = |&(heading, specs): &(&str, &[Spec])| {
        let mut table = Table::new();
        table.load_style(ASCII_MARKDOWN).set_header(["Option", "Default", "Values", "Meaning"]);
        for Spec { name, default, field, help } in specs {
            table.add_row([*name, default, &field.to_string(), help]);
        }
        format!("## {heading}\n\n{table}\n")
    };
    OPTION_GROUPS.iter().map(section).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_the_current_table() {
        let manual = include_str!("../../docs/options.md").replace("\r\n", "\n");
        assert!(manual.contains(&super::tables()), "paste `mizi options` into docs/options.md");
    }
}
