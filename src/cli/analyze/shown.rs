//! An analysis as text, and as JSON.

use std::fmt::Write as _;

use anyhow::Result;
use serde_json::{Value, json};

use super::advice;
use crate::app::explorer::{Explored, ExploredMove};
use crate::cli::store::show::{LATEST_GAMES, tables};
use crate::engine::book::BookMove;
use crate::engine::{Engine, Opinion, Question, Report};
use crate::game::{Key, Point, Position, format_moves, opening_name};
use crate::records::Terms;
use crate::records::findings::{Line, rounded};

/// As much of a line as fits a terminal.
const SHOWN_MOVES: usize = 10;
const SHOWN_KNOWN_MOVES: usize = 8;

/// A position, and all that is known of it besides the search.
pub struct Subject<'a> {
    terms: Terms,
    position: &'a Position,
    opinion: Opinion,
    book: Vec<BookMove>,
    /// As it was before the search.
    stored: Option<(Key, Explored)>,
    pub questions: Vec<Question>,
}

impl<'a> Subject<'a> {
    pub fn new(engine: &Engine, terms: Terms, position: &'a Position) -> Result<Self> {
        let stored = engine.store().zip(Key::of(position.board()));
        let stored = stored
            .map(|(store, key)| Explored::read(store, &key, LATEST_GAMES).map(|it| (key, it)));
        let (opinion, book) = (engine.opinion(position)?, engine.book_moves(position));
        Ok(Self {
            terms,
            position,
            opinion,
            book,
            stored: stored.transpose()?,
            questions: Vec::new(),
        })
    }

    /// What the book and the store say.
    pub fn known(&self) -> String {
        let entry = |each: &BookMove| format!("{} {:.0}", each.point, each.score.value * 100.0);
        let entries: Vec<String> = self.book.iter().take(SHOWN_KNOWN_MOVES).map(entry).collect();
        let book = (!entries.is_empty())
            .then(|| format!("Book, with scores in 100: {}\n", entries.join(", ")));
        book.into_iter()
            .chain(self.stored.iter().map(|it| tables(&it.1, SHOWN_KNOWN_MOVES)))
            .collect()
    }

    fn stored_move(&self, point: Point) -> Option<&ExploredMove> {
        let (key, explored) = self.stored.as_ref()?;
        explored.moves.iter().find(|it| key.form_of(it.point) == key.form_of(point))
    }

    pub fn table(&self, report: &Report) -> String {
        let mut text = String::new();
        for (rank, variation) in (1..).zip(&report.variations) {
            let line = format_moves(&variation.line[..variation.line.len().min(SHOWN_MOVES)], " ");
            let played =
                self.stored_move(variation.best_move()).filter(|it| it.games > 0).map(|it| {
                    let score = it.score.map(|it| format!(", scoring {:.0}%", it * 100.0));
                    format!("  [games: {}{}]", it.games, score.unwrap_or_default())
                });
            let played = played.unwrap_or_default();
            let Some(rate) = Line::from(variation).win_rate() else {
                writeln!(text, "{rank:2}. {:>6}  unsearched  {line}{played}", "-").ok();
                continue;
            };
            let detail =
                variation.proof.map_or(format!("depth {}", variation.depth), |it| it.to_string());
            let prior = self.opinion.prior(variation.best_move()) * 100.0;
            let evidence = match (variation.attack, variation.visits) {
                (Some(attack), _) if variation.line.len() > 1 => format!("  ({attack})"),
                (None, visits @ 1..) => format!("  ({visits} visits, prior {prior:.0}%)"),
                _ => String::new(),
            };
            writeln!(
                text,
                "{rank:2}. {:5.1}%  {detail:10}  {line}{evidence}{played}",
                rate * 100.0
            )
            .ok();
        }
        let (seconds, raw) = (report.elapsed.as_secs_f32(), self.opinion.win_rate * 100.0);
        text + &format!(
            "{} nodes in {seconds:.1} s. With no search, the net gives {raw:.1}%.",
            report.nodes
        )
    }

    pub fn to_json(&self, report: &Report, is_final: bool) -> Value {
        let book_move = |it: &BookMove| json!({ "move": it.point, "score": it.score.value, "visits": it.visits });
        let line = |line: Line| {
            let (mut object, stored) = (json!(line), self.stored_move(line.point()));
            object["prior"] = rounded(self.opinion.prior(line.point())).into();
            if self.stored.is_some() {
                (object["games"], object["score"]) =
                    (stored.map_or(0, |it| it.games).into(), stored.and_then(|it| it.score).into());
            }
            object
        };
        json!({
            "final": is_final,
            "rule": self.terms.variant,
            "assumed": self.terms.assumed(),
            "size": self.position.size(),
            "side": self.position.side_to_move(),
            "nodes": report.nodes,
            "ms": report.elapsed.as_millis() as u64,
            "raw": { "win_rate": rounded(self.opinion.win_rate), "draw_rate": rounded(self.opinion.draw_rate) },
            "opening": opening_name(self.position),
            "questions": advice::to_json(&self.questions),
            "lines": report.variations.iter().map(Line::from).map(line).collect::<Value>(),
            "book": self.book.iter().map(book_move).collect::<Value>(),
            "store": self.stored.as_ref().map(|it| &it.1),
        })
    }
}
