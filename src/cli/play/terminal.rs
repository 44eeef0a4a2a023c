//! The conversation at the board.

use std::io::{IsTerminal, Stdout, Write};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::banner::banner;
use super::keyboard::Keyboard;
use crate::app::table::command::{Command, HELP, INVITATION};
use crate::app::table::wording;
use crate::app::table::{Event, Player, Request, Table};
use crate::engine::Turn;
use crate::game::{Action, diagram, format_moves};

/// How often the thinking line and the saved clock are brought up to date.
const TICK: Duration = Duration::from_millis(500);

pub struct Terminal {
    table: Table,
    out: Stdout,
    /// The last thing printed is a prompt, which still holds.
    is_prompting: bool,
}

impl Terminal {
    pub fn new(table: Table) -> Self {
        Self { table, out: std::io::stdout(), is_prompting: false }
    }

    pub fn watch(mut self) -> Result<()> {
        writeln!(self.out, "{}", wording::heading(&self.table))?;
        self.draw()?;
        while self.table.mover().is_some() {
            match self.table.poll()? {
                Some(event) => self.show(event)?,
                None => std::thread::park_timeout(TICK),
            }
        }
        Ok(())
    }

    pub fn play(mut self) -> Result<()> {
        self.introduce()?;
        let mut keyboard = Keyboard::listen();
        loop {
            while let Some(event) = self.table.poll()? {
                self.show(event)?;
            }
            self.prompt()?;
            let is_thinking = self.table.thought().is_some();
            let Some(command) = keyboard.next(is_thinking) else {
                if is_thinking && keyboard.awaits_undo() {
                    self.table.act(Request::MoveNow)?;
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
        self.table.close();
        Ok(writeln!(self.out)?)
    }

    fn introduce(&mut self) -> Result<()> {
        let (heading, seats) = (wording::heading(&self.table), wording::seats(&self.table));
        writeln!(self.out, "{heading}\n{seats} {INVITATION}")?;
        self.draw()?;
        self.show_clock()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Act(request) => self.act(request)?,
            Command::ShowBoard => self.draw()?,
            Command::ShowMoves => self.show_moves()?,
            Command::ShowClock if self.table.clocks()[0].is_none() => {
                writeln!(self.out, "This game has no clock.")?;
            }
            Command::ShowClock => self.show_clock()?,
            Command::ShowLevel => writeln!(self.out, "{}", wording::heading(&self.table))?,
            Command::Help => writeln!(self.out, "{HELP}")?,
            Command::Quit => {}
        }
        Ok(())
    }

    fn act(&mut self, request: Request) -> Result<()> {
        let before = self.table.sheet().turns.words().join(" ");
        if let Err(refusal) =
            self.check_for_slip(&request).and_then(|()| self.table.act(request.clone()))
        {
            return self.refuse(&refusal);
        }
        if matches!(request, Request::NewGame(_) | Request::SetPosition(_)) && !before.is_empty() {
            writeln!(self.out, "The game before: {before}")?;
        }
        match request {
            Request::NewGame(_) => self.introduce(),
            Request::SetLevel(_) => self.obey(Command::ShowLevel),
            Request::SetClock(_) => self.show_clock(),
            Request::Go | Request::MoveNow | Request::Hint => Ok(()),
            Request::Choose(Action::Take(_)) => {
                Ok(writeln!(self.out, "{}", wording::seats(&self.table))?)
            }
            // A player sees their stone with Mizi's answer, a second later.
            Request::Stone(_) | Request::Choose(_)
                if !self.is_operated() && self.table.mover() == Some(Player::Mizi) =>
            {
                Ok(())
            }
            _ => self.draw(),
        }
    }

    /// Refuses what is more likely a slip of the fingers than meant.
    fn check_for_slip(&self, request: &Request) -> Result<()> {
        let turns = &self.table.sheet().turns;
        match request {
            Request::Stone(point) if self.table.is_moving() => {
                let color = turns.position().side_to_move().to_string().to_lowercase();
                Err(anyhow!(
                    "it is Mizi's turn: type undo first, or {color} {point} to move for it"
                ))
            }
            // It is one letter away from `now`.
            Request::NewGame(None) if self.is_operated() && turns.mover().is_some() => {
                Err(anyhow!("the game is not over: to give it up, type new black or new white"))
            }
            _ => Ok(()),
        }
    }

    fn is_operated(&self) -> bool {
        self.table.sheet().lag.is_some()
    }

    /// As a sentence, unless it starts with a point.
    fn refuse(&mut self, refusal: &anyhow::Error) -> Result<()> {
        let mut text = format!("{refusal:#}");
        if text.chars().take(2).all(|c| c.is_ascii_alphabetic() || c == ' ') {
            text[..1].make_ascii_uppercase();
        }
        Ok(writeln!(self.out, "{text}.")?)
    }

    fn show(&mut self, event: Event) -> Result<()> {
        if std::mem::take(&mut self.is_prompting) {
            writeln!(self.out)?;
        }
        match event {
            Event::RanOn(gap) => writeln!(
                self.out,
                "Mizi's clock was running, and is charged {}. Check it against the real one.",
                wording::time(gap)
            )?,
            Event::Moved(answer) => self.show_answer(&answer)?,
            Event::Hint(answer) => writeln!(self.out, "{}", wording::hint(&answer))?,
            Event::Kept(path) => writeln!(self.out, "That game is kept in {}.", path.display())?,
            Event::NotSaved(error) => writeln!(self.out, "The game is not saved: {error:#}")?,
        }
        Ok(())
    }

    /// With the prompt, a 15x15 board and its move in large letters make 24 lines.
    fn show_answer(&mut self, answer: &Turn) -> Result<()> {
        self.draw_board()?;
        let mut news = wording::answer(answer);
        if let Some(Action::Take(_)) = answer.actions.first() {
            news = format!("{news} {}", wording::seats(&self.table));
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
        Ok(write!(self.out, "\n{}", diagram::draw(self.table.sheet().turns.position()))?)
    }

    fn show_ending(&mut self) -> Result<()> {
        let turns = &self.table.sheet().turns;
        if let Some((_, ending)) = turns.game.ending() {
            writeln!(self.out, "{ending}.\nMoves: {}", format_moves(turns.position().moves(), ""))?;
        }
        Ok(())
    }

    fn show_moves(&mut self) -> Result<()> {
        Ok(writeln!(self.out, "{}", wording::move_list(&self.table.sheet().turns))?)
    }

    fn show_clock(&mut self) -> Result<()> {
        if let [Some(clock), _] = self.table.clocks() {
            writeln!(self.out, "Mizi has {}.", wording::time_left(clock.left))?;
        }
        Ok(())
    }

    /// While Mizi thinks, a line above the prompt says so.
    fn prompt(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_prompting, true) {
            let status =
                wording::thinking(&self.table).map(|status| status + "\n").unwrap_or_default();
            write!(self.out, "{status}{}", wording::prompt(&self.table))?;
        }
        Ok(self.out.flush()?)
    }

    /// Saving and restoring the cursor leaves a half-typed command as it is.
    fn update_status(&mut self) -> Result<()> {
        if let Some(status) = wording::thinking(&self.table).filter(|_| can_move_cursor()) {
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
