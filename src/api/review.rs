//! Reviewing a record.

use super::{Record, RecordError};
use crate::app::review::{self, Remark, Reviewer};
use crate::engine::Engine;
use crate::engine::search::{Limits, StopSignal};
use crate::game::{Color, Point};
use crate::records::findings::{Ruling, Verdict};
use crate::records::study::Study;

/// What Mizi makes of each move of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// Each move of the main line, up to the game's end.
    pub moves: Vec<ReviewedMove>,
    /// The swaps, declarations, offers and picks of its opening.
    pub rulings: Vec<Ruling>,
    /// How the game ended and why, if the record says.
    pub ending: Option<String>,
    /// The record with these findings as comments and variations.
    pub annotated: Record,
}

/// One move of a [`Review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// From 1, among the moves and passes.
    pub number: usize,
    /// Whose stone it is.
    pub color: Color,
    /// Where it was played.
    pub point: Point,
    /// `None` for a move that was not judged.
    pub verdict: Option<Verdict>,
}

impl Engine {
    /// Judges the moves of `record` from number `from` on, or by default those after any imposed
    /// opening, within `limits` for each. It works backwards, so `stop` leaves the earlier moves unjudged.
    pub fn review(
        &mut self,
        record: &Record,
        from: Option<usize>,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Result<Review, RecordError> {
        let review = |engine: &mut Self| {
            let line = record.0.main_line()?;
            let found = Reviewer { engine, limits, stop }.review_game(&line, from, || {})?;
            let mut study = Study::new(&record.0);
            found.note(&mut study);
            let review::Review { remarks, rulings, ending, .. } = found;
            let moved = |it: Remark| ReviewedMove {
                number: it.number,
                color: it.color(),
                point: it.point,
                verdict: it.verdict,
            };
            let annotated = Record(study.to_annotated_record()?);
            Ok(Review {
                moves: remarks.into_iter().map(moved).collect(),
                rulings,
                ending,
                annotated,
            })
        };
        self.following(record.variant(), review).map_err(RecordError::of)
    }
}
