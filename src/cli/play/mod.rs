//! `mizi play`: a game in the terminal, for a player or for the operator at an event.

mod banner;
mod sheet;
mod table;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use self::sheet::Sheet;
use self::table::Table;
use super::args::EngineArgs;
use super::position::Side;
use crate::engine::{Engine, Options};
use crate::game::{Size, Variant};
use crate::search::Limits;

const TOP_LEVEL: u8 = 10;
const CASUAL_TURN_TIME: Duration = Duration::from_secs(1);
const EVENT_MATCH_TIME: Duration = Duration::from_secs(30 * 60);
const EVENT_FILE: &str = "mizi-game.json";
const EXAMPLES: &str = "\
Examples:
  mizi play --color white --level 4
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
    /// The colour whose moves you type. Black moves first [default: black]
    #[arg(long, value_enum, ignore_case = true)]
    color: Option<Side>,
    /// Mizi's strength, from 1 (a beginner) to 10 (its best).
    #[arg(long, default_value_t = TOP_LEVEL, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// The most that Mizi thinks about a move [default: 1s, if it has no clock]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    turn_time: Option<Duration>,
    /// Mizi's clock for the game. A resumed game keeps its own.
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, conflicts_with = "watch")]
    match_time: Option<Duration>,
    /// Save the game here after every move. If the file holds a game already, that resumes.
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    save: Option<PathBuf>,
    /// For an event: moves in large letters, row 1 at the bottom, and unless they are given, a
    /// 30m clock and saving to mizi-game.json.
    #[arg(long, conflicts_with = "watch")]
    operator: bool,
    /// Watch Mizi play both sides.
    #[arg(long, conflicts_with = "color")]
    watch: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let file = args.save.clone().or(args.operator.then(|| EVENT_FILE.into()));
    let mut out = std::io::stdout();
    let sheet = match file.as_deref().filter(|file| file.exists()) {
        Some(file) => {
            let sheet = Sheet::read(file)?;
            args.check_against(&sheet).with_context(|| {
                format!("{} holds another game, so give a new --save", file.display())
            })?;
            writeln!(
                out,
                "Resuming {} after {} moves.",
                file.display(),
                sheet.position.moves().len()
            )?;
            sheet
        }
        None => Sheet::new(
            args.rule.unwrap_or_default(),
            args.size.unwrap_or_default(),
            args.color.unwrap_or(Side::Black),
            args.match_time.or(args.operator.then_some(EVENT_MATCH_TIME)),
        ),
    };
    let (options, limits) = handicap(args.level, sheet.variant)?;
    let mut table = Table {
        engine: Engine::new(args.engine.apply_to(options)?),
        limits: Limits {
            turn_time: args.turn_time.or(sheet.clock.is_none().then_some(CASUAL_TURN_TIME)),
            ..limits
        },
        person: (!args.watch).then_some(sheet.person.into()),
        is_event: args.operator,
        sheet,
        file,
        out,
    };
    table.play(std::io::stdin().lock())
}

impl Args {
    fn check_against(&self, sheet: &Sheet) -> Result<()> {
        let (variant, size) = (sheet.variant, sheet.position.size());
        ensure!(self.rule.is_none_or(|given| given == variant), "its rule is {variant}");
        ensure!(self.size.is_none_or(|given| given == size), "its board is {size}");
        ensure!(
            self.color.is_none_or(|given| given == sheet.person),
            "its colours are the other way"
        );
        Ok(())
    }
}

/// Each level searches three times as much as the one below. The lowest also overlook forced wins.
fn handicap(level: u8, variant: Variant) -> Result<(Options, Limits)> {
    let mut options = Options::for_variant(variant);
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
