//! A game or a position as the fields of a link.

use anyhow::Result;

use super::library;
use super::messages::Link;
use crate::game::format_moves;
use crate::records::study::Study;
use crate::records::{GameInfo, Hints, MainLine, Notes, Origin, Record};

impl Link {
    /// `line`, to be shown after `ply` moves. It names nobody.
    pub fn new(mut line: MainLine, ply: usize) -> Result<Self> {
        let (terms, at) = (line.terms, (ply < line.plies()).then(|| ply.to_string()));
        let is_plain = line.decisions.is_empty() && !terms.variant.opening.has_swap2();
        let GameInfo { result, won_by, .. } = line.info;
        line.info = GameInfo { result, won_by, ..GameInfo::default() };
        let game = match line.moves_in_turn().filter(|_| is_plain) {
            Some(moves) => format_moves(&moves, ""),
            None => Record::from_line(&line)?.to_sgf().replace('\n', ""),
        };
        let rule = is_plain.then(|| terms.variant.to_string());
        Ok(Self { game, rule, size: Some(terms.size.to_string()), at })
    }

    pub fn to_study(study: &Study) -> Result<Self> {
        let end = study.line().last().copied().unwrap_or(study.current());
        Self::new(study.main_line_to(end)?, study.main_line_to(study.current())?.plies())
    }

    /// The game, and the moves after which it is to be shown.
    pub fn read(&self) -> Result<(Record, Option<usize>)> {
        let rule = self.rule.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?;
        let hints = Hints::stating(rule, self.size.as_deref().map(str::parse).transpose()?);
        let record = match self.game.trim() {
            "" => Record::empty(hints.terms.stating(rule, None))?,
            text => {
                library::read(text.as_bytes(), Origin::Pasted, hints, 1, &mut Notes::default())?.0?
            }
        };
        Ok((record, self.at.as_deref().map(str::parse).transpose()?))
    }
}
