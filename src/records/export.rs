//! Writing a record in any format, and saying what the format could not hold.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail};

use super::formats::{offsets, psq};
use super::record::{OPENING_COMMENT, time_in};
use super::tree::Property;
use super::{Entry, MainLine, Record, WonBy, sgf};
use crate::game::{Action, Color, Point, Size, format_moves};
use crate::sys::files::excerpt;

/// The most kinds of dropped thing that are listed.
const MAX_LISTED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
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

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pos => "pos",
            Self::Psq => "psq",
            Self::Sgf => "sgf",
            Self::Offsets => "txt",
        }
    }
}

/// What was left out of the records written so far, or written as something else.
#[derive(Default)]
pub struct Dropped {
    variations: usize,
    kinds: BTreeSet<String>,
    changes: BTreeSet<&'static str>,
}

impl Dropped {
    fn add(&mut self, kind: &str) {
        if self.kinds.len() < MAX_LISTED && !self.kinds.contains(kind) {
            self.kinds.insert(kind.to_owned());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.variations == 0 && self.kinds.is_empty() && self.changes.is_empty()
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variations = match self.variations {
            0 => None,
            1 => Some("1 variation".to_owned()),
            count => Some(format!("{count} variations")),
        };
        let lost: Vec<&str> = variations.iter().chain(&self.kinds).map(String::as_str).collect();
        let lost = (!lost.is_empty()).then(|| format!("dropped {}", lost.join(", ")));
        let parts: Vec<&str> = self.changes.iter().copied().chain(lost.as_deref()).collect();
        f.write_str(&parts.join("; "))
    }
}

impl Record {
    /// SGF holds all of a record.
    pub fn to_sgf(&self) -> String {
        let mut text = String::new();
        sgf::write(self, &mut text);
        text
    }

    /// Appends the record to `text`. It fails if the format would give another position.
    pub fn write(&self, format: Format, text: &mut String, dropped: &mut Dropped) -> Result<()> {
        if format == Format::Sgf {
            sgf::write(self, text);
            return Ok(());
        }
        let mut line = self.main_line()?;
        let holds_result = line.info.result == line.result_on_board()
            || (format == Format::Psq && psq::holds_forfeit(&line));
        let moves = in_turn(&mut line, dropped)?;
        dropped.variations += self.tree.variations();
        for property in self.tree.nodes().flat_map(|node| node.properties()) {
            if (property.name != "RE" || !holds_result) && !property.value().is_empty() {
                note_dropped(property, format, dropped);
            }
        }
        if format != Format::Psq && self.size != Size::default() {
            dropped.add("the board's size");
        }

        let points: Vec<Point> = moves.iter().map(|&(point, _)| point).collect();
        match format {
            Format::Psq => {
                line.info.won_by = if holds_result { line.info.won_by } else { WonBy::Play };
                psq::write(&moves, self.size, &line.info, text);
            }
            Format::Offsets => text.extend([&offsets::format(&points, self.size), "\n"]),
            _ => text.extend([&format_moves(&points, ""), "\n"]),
        }
        Ok(())
    }
}

fn note_dropped(property: Property<'_>, format: Format, dropped: &mut Dropped) {
    let is_time = property.name == "C" && time_in(&property.value()).is_some();
    let kind = match property.name {
        "B" | "W" | "AB" | "AW" | "AE" | "PL" | "AP" | "ST" => return,
        "PB" | "PW" if format == Format::Psq => return,
        "C" if property.value() == OPENING_COMMENT => return,
        "C" if is_time && format == Format::Psq => return,
        "C" if is_time => "the moves' times",
        "C" | "GC" | "N" | "TE" => "comments",
        "LB" | "CR" | "MA" | "SQ" | "TR" | "AR" | "LN" | "HO" => "marks and labels",
        "PB" | "PW" => "the players",
        "RE" => "the result",
        "RU" => "the rule",
        "DT" => "the date",
        "EV" | "RO" | "PC" => "the event",
        name => &format!("the property {}", excerpt(name)),
    };
    dropped.add(kind);
}

/// The stones and their times as moves that alternate from Black's, which is all that a list of
/// points can say. If White starts, the colours of `line`'s names are exchanged too.
fn in_turn(line: &mut MainLine, dropped: &mut Dropped) -> Result<Vec<(Point, u64)>> {
    let setup = line.entries.iter().take_while(|entry| entry.mover().is_none()).count();
    let (mut moves, mut turn) = (Vec::new(), Color::Black);
    if setup > 0 {
        let start = line.position(0)?;
        turn = start.side_to_move();
        let [mut own, mut other] =
            [turn, !turn].map(|color| start.board().stones(color).iter().collect::<Vec<_>>());
        if ![own.len(), own.len() + 1].contains(&other.len()) {
            bail!(
                "{turn} is to move with {} setup stones against {}, which only SGF can hold",
                own.len(),
                other.len()
            );
        }
        while let Some(point) = other.pop() {
            moves.extend([point].into_iter().chain(own.pop()).map(|point| (point, 0)));
            dropped.changes.insert("the setup stones are written as moves");
        }
        moves.reverse();
    }
    for &entry in &line.entries[setup..] {
        match entry {
            Entry::Act(Action::Stone(color, point), milliseconds)
                if color == turn || moves.is_empty() =>
            {
                moves.push((point, milliseconds));
                turn = !color;
            }
            Entry::Act(Action::Pass(_), _) => dropped.add("passes"),
            Entry::ToMove(_) => {}
            Entry::Act(..) | Entry::Setup(..) => {
                dropped.add("all from where the colours stop taking turns");
                line.info.won_by = WonBy::Play;
                break;
            }
        }
    }
    if turn != Color::after(moves.len()) {
        dropped.changes.insert("White moves first, so the colours are swapped");
        line.info.names.reverse();
    }
    Ok(moves)
}
