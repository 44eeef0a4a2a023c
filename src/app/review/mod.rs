//! Going over a game, to find where it was won and lost.

mod decisions;
mod faults;
pub mod page;
mod remark;
mod reviewer;
mod summary;

use anyhow::Result;

pub use self::remark::Remark;
pub use self::reviewer::Reviewer;
pub use self::summary::{PlayerSummary, Summaries};
use crate::game::{Outcome, format_moves};
use crate::records::{GameResult, MainLine, WonBy};

/// How the game ended and why, or nothing if the record does not say.
pub fn ending(line: &MainLine) -> Result<Option<String>> {
    let (end, info) = (line.position(usize::MAX)?, &line.info);
    let how = match info.won_by {
        WonBy::Play => "",
        WonBy::Resignation => " by resignation",
        WonBy::Time => " on time",
        WonBy::Forfeit => " by forfeit",
    };
    let reason = match (info.won_by, info.comment.lines().next()) {
        (WonBy::Time | WonBy::Forfeit, Some(reason)) => format!(": {reason}"),
        (WonBy::Play | WonBy::Forfeit, None) => ", and the record does not say why".to_owned(),
        _ => String::new(),
    };
    let words = match (end.outcome(), info.result) {
        (Some(Outcome::Five(winner)), _) => {
            let run = end.winning_line();
            let length = if run.len() == 5 { "five" } else { "five or more" };
            format!("{winner} wins with {length} in a row: {}", format_moves(&run, " "))
        }
        (Some(outcome), _) => outcome.to_string(),
        (None, Some(GameResult::Draw)) => "Draw".to_owned(),
        (None, Some(winner)) => format!("{winner:?} wins{how}{reason}"),
        (None, None) => return Ok(None),
    };
    Ok(Some(line.overrun().map_or(words.clone(), |overrun| format!("{words}. {overrun}"))))
}
