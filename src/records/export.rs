//! Writing records in any format. What a format cannot hold is listed, or if it matters refused.

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;

use super::dropped::Dropped;
use super::formats::renlib::Library;
use super::formats::{Format, offsets, psq, svg};
use super::tree::Node;
use super::{Entry, MainLine, Record, Terms, WonBy, sgf};
use crate::game::{Action, Color, Point, Size, format_moves};

const STONES_ADVICE: &str = "give --to sgf, which holds everything, or --lossy";

/// One file's worth of records.
#[derive(Default)]
pub struct Writer {
    pub format: Format,
    /// Whether text may be mangled, and stones dropped.
    pub is_lossy: bool,
    /// Whether a line of moves is followed by its terms, where those are not the usual ones.
    pub has_tags: bool,
    /// For a lib.
    pub encoding: Option<&'static Encoding>,
    /// For a diagram, the moves that it shows.
    pub plies: Option<usize>,
    pub dropped: Dropped,
    text: String,
    library: Library,
}

/// A stone or a pass, with its milliseconds.
type Move = (Option<Point>, u64);

impl Record {
    /// SGF holds all of a record.
    pub fn to_sgf(&self) -> String {
        let mut text = String::new();
        sgf::write(self, &mut text);
        text
    }

    /// As much of it as `format` holds.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        let mut writer = Writer::new(format, true);
        writer.add(self).and_then(|()| writer.take())
    }
}

impl Writer {
    pub fn new(format: Format, is_lossy: bool) -> Self {
        Self { format, is_lossy, ..Self::default() }
    }

    /// The file so far. The next record starts another.
    pub fn take(&mut self) -> Result<Vec<u8>> {
        match self.format {
            Format::Lib => {
                std::mem::take(&mut self.library).into_bytes(self.encoding, self.is_lossy)
            }
            _ => Ok(std::mem::take(&mut self.text).into_bytes()),
        }
    }

    /// Adds nothing if it fails.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let (format, mut holds_result) = (self.format, false);
        if !self.is_lossy {
            record.check_text(|name| format.holds_text(name))?;
        }
        match format {
            Format::Sgf => {
                sgf::write(record, &mut self.text);
                return Ok(());
            }
            Format::Svg => {
                self.text += &svg::draw(&record.main_line()?, self.plies.unwrap_or(usize::MAX))?;
                return Ok(());
            }
            Format::Lib => self.library.add(record)?,
            _ => holds_result = self.add_main_line(record)?,
        }
        let properties = record.tree.nodes().flat_map(Node::properties);
        let lost =
            properties.filter(|it| (it.name != "RE" || !holds_result) && !it.value().is_empty());
        lost.for_each(|property| self.dropped.add_property(property, format));
        Ok(())
    }

    /// Returns whether the result will read back.
    fn add_main_line(&mut self, record: &Record) -> Result<bool> {
        let (mut line, terms) = (record.main_line()?, record.terms);
        let holds_result = line.info.result == line.result_on_board()
            || (self.format == Format::Psq && psq::holds_forfeit(&line));
        let moves = self.in_turn(&mut line)?;
        self.dropped.variations += record.tree.variations();

        let stones: Vec<(Point, u64)> =
            moves.iter().filter_map(|&(at, ms)| Some((at?, ms))).collect();
        let points: Vec<Point> = stones.iter().map(|&(point, _)| point).collect();
        let is_usual = (terms.variant, terms.size) == (Terms::default().variant, Size::default());
        if self.format == Format::Psq {
            line.info.won_by = if holds_result { line.info.won_by } else { WonBy::Play };
            psq::write(&stones, terms, &line.info, &mut self.text);
            return Ok(holds_result);
        } else if self.format == Format::Offsets {
            self.text += &offsets::format(&points, terms.size);
        } else if points.len() == moves.len() {
            self.text += &format_moves(&points, "");
        } else {
            let word = |&(point, _): &Move| point.map_or("pass".to_owned(), |it| it.to_string());
            self.text += &moves.iter().map(word).collect::<Vec<_>>().join(" ");
        }
        if self.has_tags && self.format == Format::Pos && !is_usual {
            self.text += &format!(" # {}", terms.tag());
        } else if !is_usual {
            self.dropped.add_terms(terms);
        }
        self.text.push('\n');
        Ok(holds_result)
    }

    /// The stones as moves that alternate from Black's, which is all that a list of them can say.
    /// If White starts, the colours of `line`'s names are exchanged too.
    fn in_turn(&mut self, line: &mut MainLine) -> Result<Vec<Move>> {
        let setup = line.entries.iter().take_while(|entry| entry.mover().is_none()).count();
        let (mut moves, mut turn) = (Vec::<Move>::new(), Color::Black);
        if setup > 0 {
            let start = line.position(0)?;
            turn = start.side_to_move();
            let [mut own, mut other] =
                [turn, !turn].map(|color| start.board().stones(color).iter().collect::<Vec<_>>());
            if ![own.len(), own.len() + 1].contains(&other.len()) {
                let (own, other) = (own.len(), other.len());
                bail!("{turn} is to move with {own} setup stones against {other}: give --to sgf");
            }
            while let Some(point) = other.pop() {
                moves.extend([point].into_iter().chain(own.pop()).map(|point| (Some(point), 0)));
                self.dropped.add_change("the setup stones are written as moves");
            }
            moves.reverse();
        }
        let mut passes = 0;
        for &entry in &line.entries[setup..] {
            match entry {
                Entry::Act(Action::Stone(color, point), milliseconds)
                    if color == turn || moves.is_empty() || self.format == Format::Pos =>
                {
                    if color != turn && !moves.is_empty() {
                        moves.push((None, 0));
                        passes -= 1;
                    }
                    moves.push((Some(point), milliseconds));
                    turn = !color;
                }
                Entry::Act(Action::Pass(_), _) => passes += 1,
                Entry::ToMove(_) => {}
                Entry::Act(..) | Entry::Setup(..) => {
                    let fault =
                        format!("the colours stop taking turns after {} stones", moves.len());
                    ensure!(
                        self.is_lossy,
                        "{fault}, so the rest would be dropped: {STONES_ADVICE}"
                    );
                    self.dropped.add("all from where the colours stop taking turns");
                    line.info.won_by = WonBy::Play;
                    break;
                }
            }
        }
        if passes > 0 {
            self.dropped.add("passes");
        }
        if turn != Color::after(moves.len()) {
            let is_fair = !line.terms.variant.rule.has_fouls(Color::Black);
            let fault = "White moves first, and in renju the colours cannot be swapped";
            ensure!(is_fair || self.is_lossy, "{fault}: {STONES_ADVICE}");
            self.dropped.add_change("White moves first, so the colours are swapped");
            line.info.names.reverse();
        }
        Ok(moves)
    }
}
