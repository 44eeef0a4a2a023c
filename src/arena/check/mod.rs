//! Putting a brain through the managers' habits, clocks and limits.
//!
//! The referee of a match forgives all that it can. This forgives only what the real managers do.

mod session;
mod trials;

use anyhow::Result;
use serde::Serialize;

pub use self::session::League;
use self::session::{Failure, Session};
pub use self::trials::Grade;
use super::Launcher;
use crate::engine::search::StopSignal;

#[derive(Serialize)]
pub struct Finding {
    pub trial: &'static str,
    pub grade: Grade,
    /// What went wrong.
    pub detail: String,
    /// The end of the exchange: `>` to the brain, `<` from it, `!` its stderr.
    pub last_lines: Vec<String>,
}

/// Runs each trial on a new process, and hands over each finding as it is made.
pub fn run(
    launcher: &Launcher,
    league: League,
    stop: &StopSignal,
    mut on_finding: impl FnMut(Finding),
) -> Result<()> {
    for &(trial, grade, conduct) in trials::ALL.iter().take_while(|_| !stop.is_stopped()) {
        let mut session = Session::launch(launcher, league, stop)?;
        let finding = match conduct(&mut session) {
            Ok(()) => {
                Finding { trial, grade: Grade::Pass, detail: String::new(), last_lines: Vec::new() }
            }
            Err(Failure(detail)) => {
                Finding { trial, grade, detail, last_lines: session.last_lines() }
            }
        };
        if !stop.is_stopped() {
            on_finding(finding);
        }
    }
    Ok(())
}
