//! Game records and opening files, in the formats that Gomoku programs exchange.

pub mod openings;
mod psq;
mod sgf;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::files::read_text;
use crate::game::{Color, IllegalMove, Point, Position, Rule, Size, format_moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Moves such as h8i9, one game a line.
    Pos,
    /// Piskvork's record of one game.
    Psq,
    /// Smart Game Format.
    Sgf,
    /// Gomocup's openings.txt: offsets from the centre, one game a line.
    Offsets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    Black,
    White,
    Draw,
}

impl From<Option<Color>> for GameResult {
    fn from(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::Black) => Self::Black,
            Some(Color::White) => Self::White,
            None => Self::Draw,
        }
    }
}

/// A loss that did not happen on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Time,
    Other,
}

/// One game, with as much as its source knows. Black moves first and the colours alternate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub size: Size,
    pub rule: Option<Rule>,
    /// Black's, then White's.
    pub names: [String; 2],
    pub moves: Vec<Point>,
    /// The time of each move, where known.
    pub milliseconds: Vec<u64>,
    pub result: Option<GameResult>,
    pub forfeit: Option<Forfeit>,
    /// How the game ended, in words.
    pub ending: String,
}

/// What to assume where a file does not say.
#[derive(Clone, Copy, Default)]
pub struct Assumed {
    pub size: Option<Size>,
    pub rule: Option<Rule>,
}

impl Record {
    /// Replays the moves for the result. One move onto an occupied point, or off the board, may
    /// come last: judges record the move that forfeits.
    fn finish(&mut self) -> Result<()> {
        // With no rule to go by, take the one whose fives win under every rule.
        let mut position = Position::new(self.rule.unwrap_or(Rule::CaroExact), self.size);
        for (ply, &point) in self.moves.iter().enumerate() {
            if self.size.contains(point) && !self.moves[..ply].contains(&point) {
                // A study may go on past a five; the first one stands as the result.
                position.play(point).ok();
                continue;
            }
            let is_on_board = self.size.contains(point);
            let fault = if is_on_board {
                IllegalMove::Occupied(point)
            } else {
                IllegalMove::OffBoard(point)
            };
            ensure!(
                ply + 1 == self.moves.len() && self.forfeit.is_some(),
                "move {}: {fault}",
                ply + 1
            );
            self.result = Some(Some(!Color::after(ply)).into());
            self.ending = format!("{} forfeits: {fault}", Color::after(ply));
            self.moves.truncate(ply);
            return Ok(());
        }
        if let Some(outcome) = position.outcome() {
            self.result.get_or_insert(outcome.winner().into());
            self.forfeit = None;
        }
        Ok(())
    }

    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Pos => format_moves(&self.moves, "") + "\n",
            Format::Psq => psq::write(self),
            Format::Sgf => sgf::write(self),
            Format::Offsets => openings::write_offsets(&self.moves, self.size),
        }
    }
}

/// Reads every game in a file, telling the format from the content. Of an SGF tree it takes the main line.
pub fn read(path: &Path, assumed: Assumed) -> Result<Vec<Record>> {
    let text = read_text(path)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    parse(&text, &name, assumed).with_context(|| path.display().to_string())
}

pub fn parse(text: &str, file_stem: &str, assumed: Assumed) -> Result<Vec<Record>> {
    let start = text.trim_start();
    let mut records = if start.is_empty() {
        bail!("the file is empty");
    } else if start.starts_with('(') {
        sgf::parse(text, assumed)?
    } else if psq::is_psq(start) {
        vec![psq::parse(text, file_stem)?]
    } else {
        let size = assumed.size.unwrap_or_default();
        let record = |moves| Record { size, moves, ..Record::default() };
        openings::parse(text, size)?.into_iter().map(|(_, moves)| record(moves)).collect()
    };
    let has_several = records.len() > 1;
    for (number, record) in (1..).zip(&mut records) {
        record.rule = assumed.rule.or(record.rule);
        match record.finish() {
            Err(error) if has_several => return Err(error.context(format!("game {number}"))),
            result => result?,
        }
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::naive::random_game;

    fn error_of(text: &str) -> String {
        format!("{:#}", parse(text, "", Assumed::default()).unwrap_err())
    }

    #[test]
    fn every_format_reads_back_what_it_wrote_however_it_was_saved() {
        for seed in 0..20 {
            let size = Size::new(22 - seed % 9, 14 + seed % 7).unwrap();
            let moves = random_game(Rule::Renju, size, 1 + 3 * seed, seed as u64).moves().to_vec();
            let record =
                Record { size, moves, names: ["a]b\\".into(), "1,2".into()], ..Record::default() };
            for format in [Format::Pos, Format::Psq, Format::Sgf, Format::Offsets] {
                let text = record.write(format);
                let spaced = format!("\n {}", text.replace('\n', " \n\n").replace(',', " ,\t"));
                for saved in [&text, &text.to_uppercase(), &spaced] {
                    let read = parse(saved, "", Assumed { size: Some(size), rule: None }).unwrap();
                    assert_eq!(
                        (read.len(), read[0].size, &read[0].moves),
                        (1, size, &record.moves),
                        "{saved}"
                    );
                }
            }
            let read = parse(&record.write(Format::Sgf), "", Assumed::default()).unwrap();
            assert_eq!(read[0].names, record.names);
        }
    }

    #[test]
    fn a_judges_record_may_end_on_the_move_that_forfeits() {
        let text = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,5\n8,8,7\na.zip\nb.zip\n-1\n2,Renju\n";
        let [record] = &parse(text, "", Assumed::default()).unwrap()[..] else { panic!() };
        assert_eq!((record.moves.len(), record.result), (2, Some(GameResult::White)));
        assert_eq!((record.rule, record.names[1].as_str()), (Some(Rule::Renju), "b.zip"));
    }

    #[test]
    fn a_refusal_names_the_defect() {
        let psq = "Piskvorky 15x15, 11:11, 0\n8,8,0\n";
        assert_eq!(error_of(&format!("{psq}8,8,0\n9,9,0\n")), "move 2: h8 is occupied");
        assert_eq!(error_of(&format!("{psq}9,x,0\n9,9,0\n")), "line 3: \"9,x,0\" is not a move");
        assert_eq!(error_of("h8\n\nh8p1"), "line 3: p1 is off the 15x15 board");
        assert_eq!(error_of("0,0, 1"), "line 1: offsets come in pairs, but there are 3 numbers");
        assert_eq!(error_of("(;SZ[15];B[hh];B[hi])"), "move 2 is Black's, but it is White's turn");
        assert!(error_of(&"(;".repeat(1_000_000)).contains("nested"));
    }
}
