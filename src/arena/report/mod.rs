//! What people read of an event: a summary for the terminal or as JSON, and an HTML page.

mod html;
mod plot;
pub mod text;

use anyhow::Result;

use super::{Folder, Standings};
use crate::files::write_atomically;

/// Writes the page for all that `folder` holds, and returns the standings behind it.
pub fn publish(folder: &Folder) -> Result<Standings<'_>> {
    let games = folder.games()?;
    let standings = Standings::new(&folder.event, &games);
    write_atomically(&folder.report_path(), html::page(&standings, &games)?.into_string())?;
    Ok(standings)
}
