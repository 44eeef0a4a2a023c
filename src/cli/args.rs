//! Flags that several subcommands share.

use anyhow::Result;

use crate::engine::{OptionError, Options};

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Set an engine option; `mizi options` lists them.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE", value_parser = checked_assignment)]
    pub assignments: Vec<String>,
}

impl EngineArgs {
    /// `options` with the user's choices on top.
    pub fn apply_to(&self, mut options: Options) -> Result<Options> {
        self.assignments.iter().try_for_each(|assignment| options.assign(assignment))?;
        Ok(options)
    }
}

fn checked_assignment(text: &str) -> Result<String, OptionError> {
    Options::default().assign(text).map(|()| text.to_owned())
}
