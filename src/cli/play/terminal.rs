//! The conversation at the board.

use std::io::{IsTerminal, Stdout, Write};
use std::time::Duration;

use anyhow::Result;

use super::banner::banner;
use super::keyboard::Keyboard;
use super::sitting::{Sitting, Tidings};
use super::wording;
use crate::app::message::{Message, say};
use crate::app::table::command::{Command, HELP};
use crate::app::table::{Event, Player, Request, timeline};
use crate::engine::Turn;
use crate::game::{Action, diagram, format_moves, opening_name};
use crate::sys::platform::now;

/// How often the thinking line and the saved clock are brought up to date.
const TICK: Duration = Duration::from_millis(500);

pub struct Terminal {
    sitting: Sitting,
    out: Stdout,
    /// The last thing printed is a prompt, which still holds.
    is_prompting: bool,
}

impl Terminal {
    pub fn new(sitting: Sitting) -> Self {
        Self { sitting, out: std::io::stdout(), is_prompting: false }
    }

    pub fn watch(mut self) -> Result<()> {
        writeln!(self.out, "{}", wording::heading(&self.sitting.table))?;
        self.draw()?;
        loop {
            match self.sitting.poll()? {
                Some(tidings) => self.show(tidings)?,
                None if self.sitting.table.mover().is_none() => return Ok(()),
                None => std::thread::park_timeout(TICK),
            }
        }
    }

    pub fn play(mut self) -> Result<()> {
        self.introduce()?;
        let mut keyboard = Keyboard::listen();
        loop {
            while let Some(event) = self.sitting.poll()? {
                self.show(event)?;
            }
            self.prompt()?;
            let is_thinking = self.sitting.table.thought().is_some();
            let Some(command) = keyboard.next(is_thinking) else {
                if is_thinking && keyboard.awaits_undo() {
                    self.sitting.act(Request::MoveNow)?;
                }
                self.update_status()?;
                std::thread::park_timeout(TICK);
                continue;
            };
            self.is_prompting = false;
            match command {
                Ok(Command::Quit) => break,
                Ok(command) => self.obey(command)?,
                Err(refusal) => self.refuse(&refusal)?,
            }
        }
        self.sitting
            .close()
            .or_else(|error| writeln!(self.out, "\nThe game is not saved: {error:#}"))?;
        Ok(writeln!(self.out)?)
    }

    fn introduce(&mut self) -> Result<()> {
        let (heading, seats) =
            (wording::heading(&self.sitting.table), wording::seats(&self.sitting.table));
        writeln!(self.out, "{heading}\n{seats} {}", say!("type-a-move"))?;
        self.draw()?;
        self.show_clock()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Act(request) => self.act(request)?,
            Command::ShowBoard => self.draw()?,
            Command::ShowMoves => self.show_moves()?,
            Command::ShowClock if self.sitting.table.sheet().match_time.is_none() => {
                writeln!(self.out, "{}", say!("no-clock"))?;
            }
            Command::ShowClock => self.show_clock()?,
            Command::ShowLevel => writeln!(self.out, "{}", wording::heading(&self.sitting.table))?,
            Command::Help => writeln!(self.out, "{HELP}")?,
            Command::Quit => {}
        }
        Ok(())
    }

    fn act(&mut self, request: Request) -> Result<()> {
        let before = self.sitting.table.sheet().turns.words().join(" ");
        if let Err(refusal) = self.sitting.act(request.clone()) {
            return self.refuse(&refusal);
        }
        if matches!(request, Request::NewGame(_) | Request::SetPosition(_)) && !before.is_empty() {
            writeln!(self.out, "The game before: {before}")?;
        }
        match request {
            Request::NewGame(_) => self.introduce(),
            Request::SetLevel(_) => self.obey(Command::ShowLevel),
            Request::SetClock(..) => self.show_clock(),
            Request::Go
            | Request::MoveNow
            | Request::Hint
            | Request::SetEvent(_)
            | Request::SetOpponent(_) => Ok(()),
            Request::Choose(Action::Take(_)) | Request::Swap(_) => {
                Ok(writeln!(self.out, "{}", wording::seats(&self.sitting.table))?)
            }
            // A player sees their stone with Mizi's answer, a second later.
            Request::Stone(_) | Request::Choose(_)
                if !self.is_operated() && self.sitting.table.mover() == Some(Player::Mizi) =>
            {
                Ok(())
            }
            _ => self.draw(),
        }
    }

    fn is_operated(&self) -> bool {
        self.sitting.table.sheet().lag.is_some()
    }

    fn refuse(&mut self, refusal: &anyhow::Error) -> Result<()> {
        Ok(writeln!(self.out, "{}", Message::from(refusal))?)
    }

    fn show(&mut self, tidings: Tidings) -> Result<()> {
        if std::mem::take(&mut self.is_prompting) {
            writeln!(self.out)?;
        }
        match tidings {
            Tidings::Event(Event::RanOn(gap)) => writeln!(
                self.out,
                "Mizi's clock was running, and is charged {}. Check it against the real one.",
                timeline::face(gap)
            )?,
            Tidings::Event(Event::Moved(answer)) => self.show_answer(&answer)?,
            Tidings::Event(Event::Hint(answer)) => {
                writeln!(self.out, "{}", wording::hint(&answer))?
            }
            Tidings::Event(_) => {}
            Tidings::Kept(path) => writeln!(self.out, "That game is kept in {}.", path.display())?,
            Tidings::NotSaved(error) => writeln!(self.out, "The game is not saved: {error:#}")?,
        }
        Ok(())
    }

    /// With the prompt, a 15x15 board and its move in large letters make 24 lines.
    fn show_answer(&mut self, answer: &Turn) -> Result<()> {
        self.draw_board()?;
        let mut news = wording::answer(answer);
        if let Some(Action::Take(_)) = answer.actions.first() {
            news = format!("{news} {}", wording::seats(&self.sitting.table));
        }
        writeln!(self.out, "{news}")?;
        let points: Vec<_> = answer.actions.iter().filter_map(|it| it.point()).collect();
        if let (true, &[point]) = (self.is_operated(), &points[..]) {
            write!(self.out, "{}", banner(point))?;
        }
        self.show_ending()
    }

    fn draw(&mut self) -> Result<()> {
        self.draw_board()?;
        self.show_ending()
    }

    fn draw_board(&mut self) -> Result<()> {
        let game = &self.sitting.table.sheet().turns.game;
        write!(
            self.out,
            "\n{}",
            diagram::draw_offers(game.position(), &Vec::from_iter(game.offers()))
        )?;
        let name = opening_name(game.position()).filter(|_| !game.is_settled());
        Ok(name.map_or(Ok(()), |name| writeln!(self.out, "The opening is {name}."))?)
    }

    fn show_ending(&mut self) -> Result<()> {
        let turns = &self.sitting.table.sheet().turns;
        if let Some((_, ending)) = turns.game.ending() {
            writeln!(self.out, "{ending}.\nMoves: {}", format_moves(turns.position().moves(), ""))?;
        }
        Ok(())
    }

    fn show_moves(&mut self) -> Result<()> {
        Ok(writeln!(self.out, "{}", wording::move_list(&self.sitting.table.sheet().turns))?)
    }

    fn show_clock(&mut self) -> Result<()> {
        if let Some((left, _)) = self.sitting.table.clock(Player::Mizi, now()) {
            writeln!(self.out, "Mizi has {}.", wording::time_left(left))?;
        }
        Ok(())
    }

    /// While Mizi thinks, a line above the prompt says so.
    fn prompt(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_prompting, true) {
            let status = wording::thinking(&self.sitting.table)
                .map(|status| status + "\n")
                .unwrap_or_default();
            write!(self.out, "{status}{}", wording::prompt(&self.sitting.table))?;
        }
        Ok(self.out.flush()?)
    }

    /// Saving and restoring the cursor leaves a half-typed command as it is.
    fn update_status(&mut self) -> Result<()> {
        if let Some(status) = wording::thinking(&self.sitting.table).filter(|_| can_move_cursor()) {
            write!(self.out, "\x1b7\x1b[A\r\x1b[K{status}\x1b8")?;
        }
        Ok(self.out.flush()?)
    }
}

/// Windows' old console, which sets neither variable, would print the escapes.
fn can_move_cursor() -> bool {
    let is_capable = std::env::var_os("TERM").is_some_and(|name| name != "dumb")
        || std::env::var_os("WT_SESSION").is_some();
    is_capable && std::io::stdout().is_terminal()
}
