//! Going over a game, to find where it was won and lost.

pub mod page;
mod remark;
mod reviewer;
pub mod wording;

use anyhow::Result;

pub use self::remark::{Judgement, Mark, Remark, taught};
pub use self::reviewer::Reviewer;
use crate::game::{Outcome, format_moves};
use crate::records::{Annotation, Branch, GameResult, MainLine, WonBy};

/// How the game ended, with its five, or nothing if the record does not say.
pub fn ending(line: &MainLine) -> Result<Option<String>> {
    let end = line.position(usize::MAX)?;
    let how = match line.info.won_by {
        WonBy::Play => "",
        WonBy::Resignation => " by resignation",
        WonBy::Time => " on time",
        WonBy::Forfeit => " by forfeit",
    };
    Ok(match (end.outcome(), line.info.result) {
        (Some(five @ Outcome::Five(_)), _) => {
            Some(format!("{five}: {}", format_moves(&end.winning_line(), " ")))
        }
        (Some(outcome), _) => Some(outcome.to_string()),
        (None, Some(GameResult::Draw)) => Some("Draw".to_owned()),
        (None, winner) => winner.map(|winner| format!("{winner:?} wins{how}")),
    })
}

/// A comment on each move that was judged, and two variations for each bad one.
pub fn annotations(remarks: &[Remark]) -> Vec<Annotation> {
    let mut annotations = Vec::new();
    for (index, remark) in remarks.iter().enumerate().filter(|(_, it)| it.judgement.is_some()) {
        let (first, plies) = (remark.color(), remark.number);
        let comment = format!("{}. {}", remark.standing(), remark.advice()).trim_end().to_owned();
        let badness = remark.fault().map(|(mark, _)| if mark == Mark::Mistake { 1 } else { 2 });
        annotations.push(Annotation { plies, comment, badness, ..Annotation::default() });
        let Some((_, Judgement { played, best })) = remark.fault() else { continue };
        let mut add = |plies, first, moves: &[_], comment| {
            let branches = vec![Branch { first, moves: moves.to_vec(), comment }];
            annotations.push(Annotation { plies, branches, ..Annotation::default() });
        };
        add(plies - 1, first, taught(best), format!("Better. {}", wording::standing(best, first)));
        let comment = format!("The refutation of {}. {}", remark.point, remark.standing());
        // After the last move, a branch would pass for more of the game.
        if index + 1 == remarks.len() {
            add(plies - 1, first, taught(played), comment);
        } else {
            add(plies, !first, &taught(played)[1..], comment);
        }
    }
    annotations
}
