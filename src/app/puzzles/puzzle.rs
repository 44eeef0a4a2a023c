//! A puzzle as a line of JSON, which `mizi solve --suite` takes too.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::search::Variation;
use crate::engine::tactics::Proof;
use crate::game::{Color, Key, Point, Position, Symmetry, format_moves};
use crate::records::findings::rounded;
use crate::records::{Puzzle, Terms, parse_points};

pub const SHIPPED: &str = include_str!("../../../assets/puzzles.jsonl");
pub const GRADES: u8 = 5;
const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Posed {
    /// The same for the position in any file.
    pub id: String,
    pub terms: Terms,
    pub position: Position,
    /// The proof against the longest defence. A puzzle from elsewhere may have none.
    pub line: Vec<Point>,
    pub grade: Option<u8>,
}

#[derive(Deserialize)]
struct Answer {
    version: Option<u32>,
    line: Option<String>,
    grade: Option<u8>,
}

impl Posed {
    /// A grade for each six plies past the shortest win, and for each fourfold fall in the `prior`.
    pub fn difficulty(win: &Variation, prior: f32) -> f32 {
        f32::from(win.proof.map_or(0, Proof::plies).saturating_sub(5)) / 6.0
            - prior.max(1e-4).log2() / 2.0
    }

    pub fn to_json(key: &Key, win: &Variation, prior: f32, source: &str) -> Value {
        let [black, white] =
            Color::BOTH.map(|it| format_moves(&key.image(it, Symmetry::IDENTITY), " "));
        json!({
            "version": VERSION,
            "id": id_of(key),
            "rule": key.rule,
            "size": key.size,
            "side": key.side(),
            "black": black,
            "white": white,
            "result": "win",
            "move": win.best_move(),
            "line": format_moves(&win.line, " "),
            "plies": win.proof.map(Proof::plies),
            "by": win.attack,
            "prior": rounded(prior),
            "grade": (1 + Self::difficulty(win, prior) as u8).min(GRADES),
            "source": source,
        })
    }

    /// Every puzzle of a file in which the side to move is to win.
    pub fn read_all(text: &str) -> Result<Vec<Self>> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let read =
            lines.map(|(number, line)| Self::read(line).with_context(|| format!("line {number}")));
        let puzzles: Vec<Self> = read.filter_map(Result::transpose).collect::<Result<_>>()?;
        ensure!(!puzzles.is_empty(), "it has no puzzle with a win");
        Ok(puzzles)
    }

    fn read(text: &str) -> Result<Option<Self>> {
        let Answer { version, line, grade } =
            serde_json::from_str(text).context("it is not a puzzle")?;
        ensure!(version <= Some(VERSION), "version {} needs a newer Mizi", version.unwrap_or(0));
        let puzzle: Puzzle = serde_json::from_str(text).context("it is not a puzzle")?;
        let (terms, position) = puzzle.set_up(Terms::default())?;
        let (line, mut played) = (parse_points(&line.unwrap_or_default())?, position.clone());
        line.iter()
            .try_for_each(|&point| played.play(point))
            .context("its line cannot be played")?;
        let id = Key::of(position.board()).as_ref().map(id_of).unwrap_or_default();
        let is_win = puzzle.result.is_none_or(|it| it.eq_ignore_ascii_case("win"))
            && position.outcome().is_none();
        Ok(is_win.then_some(Self { id, terms, position, line, grade }))
    }
}

fn id_of(key: &Key) -> String {
    format!("{:016x}", key.id())
}
