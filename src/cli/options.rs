//! `mizi options`: the option table, in the form that the manual includes.

use std::io::Write;

use anyhow::Result;

use crate::engine::OPTIONS;

pub fn run() -> Result<()> {
    Ok(std::io::stdout().write_all(table().as_bytes())?)
}

fn table() -> String {
    let row = |name: &str, default: &str, values: &str, help: &str| {
        format!("| {name:20} | {default:7} | {values:23} | {help} |\n")
    };
    let rule = "-".repeat(23);
    let head =
        row("Option", "Default", "Values", "Meaning") + &row(&rule[..20], &rule[..7], &rule, "---");
    OPTIONS.iter().fold(head, |table, spec| {
        table + &row(spec.name, spec.default, &spec.field.to_string(), spec.help)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_the_current_table() {
        let manual = include_str!("../../docs/options.md").replace("\r\n", "\n");
        assert!(manual.contains(&super::table()), "paste `mizi options` into docs/options.md");
    }
}
