//! A review of a whole game: its moves, its opening's decisions and its ending.

use anyhow::Result;

use super::{Remark, Reviewer};
use crate::game::{Outcome, format_moves};
use crate::records::findings::{Finding, Ruling};
use crate::records::study::Study;
use crate::records::{GameResult, MainLine, WonBy};

pub struct Review<'a> {
    pub line: &'a MainLine,
    pub remarks: Vec<Remark>,
    pub rulings: Vec<Ruling>,
    pub ending: Option<String>,
}

/// The number of the first move that is judged.
pub fn first_judged(line: &MainLine, from: Option<usize>) -> usize {
    from.unwrap_or(line.imposed_moves() + 1)
}

impl Reviewer<'_> {
    pub fn review_game<'a>(
        &mut self,
        line: &'a MainLine,
        from: Option<usize>,
        on_move: impl Fn(),
    ) -> Result<Review<'a>> {
        let remarks = self.review(line, first_judged(line, from), |_, _| on_move())?;
        let has_rulings = from.is_none_or(|from| from <= line.imposed_moves());
        let rulings = if has_rulings { self.rulings(line) } else { Vec::new() };
        Ok(Review { line, remarks, rulings, ending: ending(line)? })
    }
}

impl Review<'_> {
    /// Notes its findings in the study of its game.
    pub fn note(&self, study: &mut Study) {
        let nodes = study.move_nodes(&study.main_line());
        study.note_rulings(&nodes, &self.rulings);
        for remark in &self.remarks {
            if let (Some(&id), Some(verdict)) = (nodes.get(remark.number - 1), &remark.verdict) {
                study.nodes[id].note(Finding::Verdict(verdict.clone()));
            }
        }
    }
}

/// How the game ended and why, or nothing if the record does not say.
fn ending(line: &MainLine) -> Result<Option<String>> {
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
