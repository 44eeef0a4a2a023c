//! Finding out before the work that its output cannot, or must not, be written.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::atomic::temporary_beside;

pub fn check_output(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    let name = output.display();
    let is_named_as_folder = output.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!output.is_dir() && !is_named_as_folder, "cannot write {name}: it is a folder");
    if output.exists() && !output.is_file() {
        // A device or a pipe loses nothing by being written to.
        return Ok(());
    }
    let real = output.canonicalize().ok();
    let is_input =
        inputs.into_iter().any(|it| real.is_some() && it.as_ref().canonicalize().ok() == real);
    ensure!(!is_input, "{name} is an input, so it cannot be the output too");
    let trial = temporary_beside(real.as_deref().unwrap_or(output));
    trial.map(drop).with_context(|| format!("cannot write {name}"))
}
