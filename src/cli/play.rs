//! `mizi play`: a game in the terminal.

use std::io::{BufRead, Write};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::args::EngineArgs;
use super::diagram;
use super::position::Side;
use crate::engine::{Engine, Options};
use crate::game::{Color, Point, Position, Rule, Size, format_moves};
use crate::protocol::LineReader;
use crate::search::Limits;

const TOP_LEVEL: u8 = 10;
const HELP: &str = "Type a move such as h8, or undo, hint or quit.";

/// Play against Mizi in the terminal.
#[derive(clap::Args)]
pub struct Args {
    /// freestyle, standard, renju, caro or caro-exact.
    #[arg(long, default_value_t)]
    rule: Rule,
    /// Such as 15, or 20x15.
    #[arg(long, default_value = "15")]
    size: Size,
    /// Your colour. Black moves first.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Side::Black)]
    color: Side,
    /// Mizi's strength, from 1 (a beginner) to 10 (its best).
    #[arg(long, default_value_t = TOP_LEVEL, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// The most that Mizi thinks about a move.
    #[arg(long, default_value = "1s", value_parser = humantime::parse_duration)]
    turn_time: Duration,
    /// Watch Mizi play both sides.
    #[arg(long, conflicts_with = "color")]
    watch: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

struct Table<W> {
    position: Position,
    engine: Engine,
    limits: Limits,
    person: Option<Color>,
    out: W,
}

pub fn run(args: &Args) -> Result<()> {
    let (options, limits) = handicap(args.level)?;
    let mut table = Table {
        position: Position::new(args.rule, args.size),
        engine: Engine::new(args.engine.apply_to(options)?),
        limits: limits.turn_time(args.turn_time),
        person: (!args.watch).then_some(args.color.into()),
        out: std::io::stdout(),
    };
    table.play(std::io::stdin().lock())
}

/// Each level searches three times as much as the one below. The lowest also overlook forced wins.
fn handicap(level: u8) -> Result<(Options, Limits)> {
    let mut options = Options::default();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    options.set("seed", &now.subsec_nanos().to_string())?;
    if level <= 3 {
        options.set("search", "mcts")?;
        options.set("vcf_nodes", "0")?;
        options.set("solver", "off")?;
        options.set("policy_temperature", ["9", "6", "3.5"][usize::from(level) - 1])?;
        options.set("root_noise", "1")?;
    }
    let nodes = 10 * 3_u64.pow(level.into());
    Ok((
        options,
        if level < TOP_LEVEL { Limits::default().nodes(nodes) } else { Limits::default() },
    ))
}

impl<W: Write> Table<W> {
    fn play(&mut self, input: impl BufRead) -> Result<()> {
        let mut lines = LineReader(input);
        if let Some(color) = self.person {
            writeln!(self.out, "You are {color} ({}). {HELP}", diagram::symbol(color))?;
        }
        self.draw()?;
        loop {
            let is_over = self.position.outcome().is_some();
            if !is_over && self.person != Some(self.position.side_to_move()) {
                self.engine_moves()?;
                continue;
            }
            if self.person.is_none() {
                return Ok(());
            }
            write!(self.out, "{}", if is_over { "undo or quit> " } else { "Your move> " })?;
            self.out.flush()?;
            match lines.next().map(|line| line.text.to_ascii_lowercase()).as_deref() {
                None => return Ok(writeln!(self.out)?),
                Some("quit" | "q" | "exit") => return Ok(()),
                Some("undo" | "u") => self.undo()?,
                Some("hint") if !is_over => {
                    let report = self.engine.search(&self.position, &self.limits)?;
                    writeln!(self.out, "Mizi would play {}.", report.best_move())?;
                }
                Some(text) => self.person_moves(text)?,
            }
        }
    }

    fn draw(&mut self) -> Result<()> {
        write!(self.out, "\n{}", diagram::draw(&self.position))?;
        if let Some(outcome) = self.position.outcome() {
            writeln!(self.out, "{outcome}.\nMoves: {}", format_moves(self.position.moves(), ""))?;
        }
        Ok(())
    }

    fn engine_moves(&mut self) -> Result<()> {
        let side = self.position.side_to_move();
        let report = self.engine.search(&self.position, &self.limits)?;
        let best = report.best();
        let outlook = match best.proof {
            Some(proof) => proof.to_string(),
            None => format!("win rate {:.0}%", best.win_rate * 100.0),
        };
        writeln!(
            self.out,
            "\n{side} plays {} ({outlook}, by {}).",
            report.best_move(),
            best.source
        )?;
        self.position.play(report.best_move())?;
        self.draw()
    }

    fn person_moves(&mut self, text: &str) -> Result<()> {
        let refusal = match text.parse::<Point>() {
            Err(_) => HELP.to_owned(),
            Ok(point) if self.position.is_forbidden(point) => {
                format!("{point} is forbidden to Black.")
            }
            Ok(point) => match self.position.play(point) {
                Err(error) => format!("{error}."),
                Ok(()) if self.position.outcome().is_some() => return self.draw(),
                Ok(()) => return Ok(()),
            },
        };
        Ok(writeln!(self.out, "{refusal}")?)
    }

    /// Goes back to before the person's last move.
    fn undo(&mut self) -> Result<()> {
        let played = self.position.moves().len();
        let Some(ply) = (0..played).rfind(|&ply| Some(Color::after(ply)) == self.person) else {
            return Ok(writeln!(self.out, "You have made no move to undo.")?);
        };
        for _ in ply..played {
            self.position.undo();
        }
        self.draw()
    }
}
