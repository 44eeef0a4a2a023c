//! `mizi play`: a game in the terminal, for a player or for the operator at an event.

mod banner;
mod keyboard;
mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use self::terminal::Terminal;
use super::args::EngineArgs;
use super::position::Side;
use crate::app::table::{
    EVENT_MATCH_TIME, GameClock, GameTerms, Host, Level, OPERATOR_LAG, ScoreSheet, Table,
};
use crate::game::{Color, Size, Variant};

const EVENT_FILE: &str = "mizi-game.json";
const EXAMPLES: &str = "\
Examples:
  mizi play --color white --level 4
  mizi play --swap2 --rule standard
  mizi play --operator --rule outer-open --color white --save round-1.json";

/// Play against Mizi in the terminal.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// freestyle, standard, renju, caro, caro-exact, outer-open or outer-open-exact [default: freestyle]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15 [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// The colour whose moves you type. Black moves first, and in Swap2 makes the offer [default: black]
    #[arg(long, value_enum, ignore_case = true)]
    color: Option<Side>,
    /// Mizi's strength, from 1 (a beginner) to 10 (its best) [default: 10]
    #[arg(long)]
    level: Option<Level>,
    /// Open with Swap2.
    #[arg(long)]
    swap2: bool,
    /// The most that Mizi thinks about a move [default: 1s, if it has no clock]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    turn_time: Option<Duration>,
    /// Mizi's clock for the game. A resumed game keeps its own.
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, conflicts_with = "watch")]
    match_time: Option<Duration>,
    /// Save the game here after every move. If the file holds a game already, that resumes.
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    save: Option<PathBuf>,
    /// For an event: moves in large letters, a clock that counts your hands, and unless they are
    /// given, 30m on it and saving to mizi-game.json.
    #[arg(long, conflicts_with = "watch")]
    operator: bool,
    /// What an operator's hands add to each of Mizi's moves [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, requires = "operator")]
    lag: Option<Duration>,
    /// Watch Mizi play both sides.
    #[arg(long, conflicts_with = "color")]
    watch: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let file = args.save.clone().or(args.operator.then(|| EVENT_FILE.into()));
    let match_time = args.match_time.or(args.operator.then_some(EVENT_MATCH_TIME));
    let mut sheet = match file.as_deref().filter(|file| file.exists()) {
        Some(file) => args.resume(file)?,
        None => {
            ScoreSheet { clock: match_time.map(GameClock::new), ..ScoreSheet::new(args.terms()) }
        }
    };
    // A resumed game keeps whatever the command line does not name.
    sheet.level = args.level.unwrap_or(sheet.level);
    sheet.turn_time = args.turn_time.or(sheet.turn_time);
    if let (Some(clock), Some(time)) = (&mut sheet.clock, match_time)
        && (args.match_time.is_some() || sheet.lag.is_none())
    {
        clock.match_time = time;
    }
    sheet.lag = args.lag.or(sheet.lag).or(args.operator.then_some(OPERATOR_LAG));

    let this_thread = std::thread::current();
    let host = Host {
        file,
        options: args.engine.assignments.clone(),
        is_watching: args.watch,
        now: Box::new(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()),
        wake: Arc::new(move || this_thread.unpark()),
    };
    let terminal = Terminal::new(Table::open(sheet, host)?);
    if args.watch { terminal.watch() } else { terminal.play() }
}

impl Args {
    fn terms(&self) -> GameTerms {
        GameTerms {
            variant: self.rule.unwrap_or_default().with_swap2(self.swap2),
            size: self.size.unwrap_or_default(),
            person: self.color.map_or(Color::Black, Color::from),
        }
    }

    fn resume(&self, file: &Path) -> Result<ScoreSheet> {
        let sheet = ScoreSheet::read(file)?;
        self.check_against(sheet.turns.terms()).with_context(|| {
            format!("{} holds another game, so give a new --save", file.display())
        })?;
        let moves = sheet.turns.position().moves().len();
        writeln!(std::io::stdout(), "Resuming {} after {moves} moves.", file.display())?;
        Ok(sheet)
    }

    fn check_against(&self, GameTerms { variant, size, person }: GameTerms) -> Result<()> {
        ensure!(
            self.rule.is_none_or(|given| given == variant.with_swap2(false)),
            "its rule is {variant}"
        );
        ensure!(self.size.is_none_or(|given| given == size), "its board is {size}");
        ensure!(variant.opening.has_swap2() || !self.swap2, "it does not open with Swap2");
        ensure!(
            self.color.is_none_or(|given| Color::from(given) == person),
            "its colours are the other way"
        );
        Ok(())
    }
}
