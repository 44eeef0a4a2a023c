//! The conversation at the board.

use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::banner::banner;
use super::sheet::Sheet;
use crate::cli::diagram::{self, FirstRow};
use crate::engine::{Engine, Report};
use crate::game::{Color, Point, format_moves};
use crate::protocol::LineReader;
use crate::search::Limits;

/// An operator takes about this long to type a move and to play the answer, on Mizi's clock.
const OPERATOR_LAG: Duration = Duration::from_secs(5);

pub struct Table<W> {
    pub sheet: Sheet,
    pub file: Option<PathBuf>,
    pub engine: Engine,
    pub limits: Limits,
    pub person: Option<Color>,
    pub is_event: bool,
    pub out: W,
}

impl<W: Write> Table<W> {
    pub fn play(&mut self, input: impl BufRead) -> Result<()> {
        // A file that cannot be written is best known before the game.
        self.file.iter().try_for_each(|file| self.sheet.write(file))?;
        let mut lines = LineReader(input);
        if let Some(color) = self.person {
            writeln!(self.out, "You are {color} ({}). {}", diagram::symbol(color), self.help())?;
        }
        self.draw()?;
        loop {
            let is_over = self.sheet.position.outcome().is_some();
            if !is_over && self.person != Some(self.sheet.position.side_to_move()) {
                self.engine_moves()?;
                continue;
            }
            if self.person.is_none() {
                return Ok(());
            }
            write!(self.out, "{}", if is_over { "undo or quit> " } else { "Your move> " })?;
            self.out.flush()?;
            let line = self.engine.ponder_while(Some(&self.sheet.position), || lines.next());
            match line.map(|line| line.text.to_ascii_lowercase()).as_deref() {
                None => return Ok(writeln!(self.out)?),
                Some("quit" | "q" | "exit") => return Ok(()),
                Some("undo" | "u") => self.undo()?,
                Some("hint") if !is_over => {
                    let point = self.search()?.best_move();
                    writeln!(self.out, "Mizi would play {point}.")?;
                }
                Some(text) => match text.strip_prefix("clock") {
                    Some(time) if self.sheet.clock.is_some() => self.set_clock(time.trim())?,
                    _ => self.person_moves(text)?,
                },
            }
        }
    }

    fn help(&self) -> &'static str {
        match self.sheet.clock {
            Some(_) => {
                "Type a move such as h8, or undo, hint, quit, or clock 12:30 to set Mizi's time."
            }
            None => "Type a move such as h8, or undo, hint or quit.",
        }
    }

    fn draw(&mut self) -> Result<()> {
        let position = &self.sheet.position;
        let first_row = if self.is_event { FirstRow::Bottom } else { FirstRow::Top };
        write!(self.out, "\n{}", diagram::draw_from(position, &[], first_row))?;
        if let Some(outcome) = position.outcome() {
            writeln!(self.out, "{outcome}.\nMoves: {}", format_moves(position.moves(), ""))?;
        }
        self.show_clock()
    }

    fn show_clock(&mut self) -> Result<()> {
        if let Some(seconds) = self.sheet.clock.map(|left| left.as_secs()) {
            writeln!(self.out, "Mizi has {}:{:02}.", seconds / 60, seconds % 60)?;
        }
        Ok(())
    }

    /// A full disk is no reason to abandon a game.
    fn save(&mut self) -> Result<()> {
        if let Some(Err(error)) = self.file.as_ref().map(|file| self.sheet.write(file)) {
            writeln!(self.out, "The game is not saved: {error:#}")?;
        }
        Ok(())
    }

    fn search(&mut self) -> Result<Report> {
        let (position, limits) = (&self.sheet.position, self.limits.clone());
        let lag = if self.is_event { OPERATOR_LAG } else { Duration::ZERO };
        let limits = match self.sheet.clock {
            Some(left) => limits.relayed_match_time(left, lag, position.board()),
            None => limits,
        };
        Ok(self.engine.search(position, &limits)?)
    }

    fn engine_moves(&mut self) -> Result<()> {
        let (side, started) = (self.sheet.position.side_to_move(), Instant::now());
        let report = self.search()?;
        let (best, point) = (report.best(), report.best_move());
        self.sheet.clock = self.sheet.clock.map(|left| left.saturating_sub(started.elapsed()));
        self.sheet.position.play(point)?;
        self.save()?;

        let outlook = match best.proof {
            Some(proof) => proof.to_string(),
            None => format!("win rate {:.0}%", best.win_rate * 100.0),
        };
        writeln!(self.out, "\n{side} plays {point} ({outlook}, by {}).", best.source)?;
        self.draw()?;
        if self.is_event {
            writeln!(self.out, "\n{}", banner(point))?;
        }
        Ok(())
    }

    fn person_moves(&mut self, text: &str) -> Result<()> {
        let Ok(point) = text.parse::<Point>() else {
            return Ok(writeln!(self.out, "{}", self.help())?);
        };
        if let Err(refusal) = self.sheet.variant.play(&mut self.sheet.position, point) {
            return Ok(writeln!(self.out, "{refusal}.")?);
        }
        self.save()?;
        if self.sheet.position.outcome().is_some() { self.draw() } else { Ok(()) }
    }

    fn set_clock(&mut self, text: &str) -> Result<()> {
        match parse_clock(text) {
            Some(left) => self.sheet.clock = Some(left),
            None if text.is_empty() => {}
            None => writeln!(self.out, "Give the time as 12:30 or 12m 30s.")?,
        }
        self.save()?;
        self.show_clock()
    }

    /// Goes back to before the person's last move. The clock stays, as the real one does.
    fn undo(&mut self) -> Result<()> {
        let played = self.sheet.position.moves().len();
        let Some(ply) = (0..played).rfind(|&ply| Some(Color::after(ply)) == self.person) else {
            return Ok(writeln!(self.out, "You have made no move to undo.")?);
        };
        for _ in ply..played {
            self.sheet.position.undo();
        }
        self.save()?;
        self.draw()
    }
}

/// Minutes and seconds as a game clock shows them, or a time with units.
fn parse_clock(text: &str) -> Option<Duration> {
    let Some((minutes, seconds)) = text.split_once(':') else {
        return humantime::parse_duration(text).ok();
    };
    let seconds = seconds.parse::<u64>().ok().filter(|&seconds| seconds < 60)?;
    Some(Duration::from_secs(u64::from(minutes.parse::<u32>().ok()?) * 60 + seconds))
}
