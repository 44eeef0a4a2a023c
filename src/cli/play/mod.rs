//! `mizi play`: a game in the terminal, for a player or for the operator at an event.

mod banner;
mod keyboard;
mod sitting;
mod terminal;
mod wording;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use self::sitting::Sitting;
use self::terminal::Terminal;
use super::args::{EngineArgs, Use};
use super::job::resume;
use super::kept_games::{KeepArgs, NameArgs};
use crate::app::table::{EVENT_MATCH_TIME, Level, OPERATOR_LAG, ScoreSheet, Table, Turns};
use crate::engine::Options;
use crate::game::{Color, Size, Variant};
use crate::sys::files::{Output, read_text};
use crate::sys::platform::now;
use crate::sys::recipe::{Recipe, Rerun};

const EVENT_FILE: &str = "mizi-game.json";
const EXAMPLES: &str = "\
Examples:
  mizi play --color white --level 4
  mizi play --swap2 --rule standard
  mizi play --rule taraguchi-10
  mizi play --operator --rule outer-open --color white --save round-1.json";

/// Play against Mizi in the terminal.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// freestyle, standard, renju, caro, caro-exact, or an opening rule such as outer-open, outer-open-exact, taraguchi-10, soosyrv-8 or pro [default: freestyle]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15 [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// The colour whose moves you type. Black moves first, and in Swap2 makes the offer [default: black]
    #[arg(long, value_enum, ignore_case = true)]
    color: Option<Color>,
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
    /// Resume with only the options that are given now, or replace a file that holds another game.
    #[arg(long)]
    force: bool,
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
    names: NameArgs,
    #[command(flatten)]
    keep: KeepArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.engine.refuse_idle(Use::Playing);
    args.rule.unwrap_or_default().check_swap2(args.swap2)?;
    let path = args.save.clone().or(args.operator.then(|| EVENT_FILE.into()));
    let mut file =
        path.map(|path| Output::claim(&path, args.engine.inputs(), args.force)).transpose()?;
    let match_time = args.match_time.or(args.operator.then_some(EVENT_MATCH_TIME));
    let (level, options) = args.engine.level_apart();
    let read = |path: &Path| {
        let sheet = ScoreSheet::parse(&read_text(path)?)
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok((if args.force { Recipe::default() } else { sheet.recipe.clone() }, sheet))
    };
    let plan = |rerun: &mut Rerun, earlier: Option<ScoreSheet>| {
        Options::resumed(&options, rerun)?;
        earlier.iter().for_each(|sheet| args.compare(&sheet.turns, rerun));
        Ok(earlier)
    };
    let mut fresh = Rerun::default();
    let (earlier, recipe) = match &mut file {
        Some(file) => resume(file, read, plan)?,
        None => (plan(&mut fresh, None)?, fresh.recipe),
    };
    if let (Some(sheet), Some(file)) = (&earlier, &file) {
        let moves = sheet.turns.position().moves().len();
        writeln!(std::io::stdout(), "Resuming {} after {moves} moves.", file.path().display())?;
    }
    let mut sheet = earlier.unwrap_or_else(|| ScoreSheet::new(args.turns(), match_time, now()));
    sheet.recipe = recipe;
    // A resumed game keeps whatever the command line does not name.
    sheet.level = args.level.or(level).unwrap_or(sheet.level);
    args.names.event.iter().for_each(|name| sheet.event.clone_from(name));
    args.names.opponent.iter().for_each(|name| sheet.opponent.clone_from(name));
    sheet.turn_time = args.turn_time.or(sheet.turn_time);
    if sheet.match_time.is_some() && (args.match_time.is_some() || sheet.lag.is_none()) {
        sheet.match_time = match_time.or(sheet.match_time);
    }
    sheet.lag = args.lag.or(sheet.lag).or(args.operator.then_some(OPERATOR_LAG));

    let table = Table::open(sheet, args.watch, now())?;
    let store = args.engine.options(Variant::default(), Use::Playing)?.store;
    let terminal = Terminal::new(Sitting::open(table, file, args.keep.folder(None), store)?);
    if args.watch { terminal.watch() } else { terminal.play() }
}

impl Args {
    fn turns(&self) -> Turns {
        let variant = self.rule.unwrap_or_default().with_swap2(self.swap2);
        Turns::new(variant, self.size.unwrap_or_default(), self.color.unwrap_or_default())
    }

    fn compare(&self, turns: &Turns, rerun: &mut Rerun) {
        let (variant, size, person) = (turns.game.variant(), turns.position().size(), turns.seat);
        rerun.same("rule", variant.with_swap2(false), self.rule);
        rerun.same("size", size, self.size);
        rerun.same("swap2", variant.opening.has_swap2(), self.swap2.then_some(true));
        rerun.same("color", person, self.color);
    }
}
