//! `mizi match`: two engines, set up by flags.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::event::{RunArgs, Site, parse_option};
use crate::arena::Event;
use crate::arena::config::{Config, EngineConfig, Memory};
use crate::arena::stats::Sprt;
use crate::game::{Size, Variant};

const NOTES: &str = "\
A value that starts with 1: or 2: is for that engine alone.

Examples:
  mizi match --engine ./pbrain-rival --games 100 --openings openings.txt -j 2
  mizi match --option 2:search=alphabeta --match-time 1s --sprt 0,20 --openings openings.txt
  mizi match --engine 'wine pbrain-a.exe' --engine ./pbrain-b --turn-time 1:5s --turn-time 2:1s";

/// Play a match between two Piskvork-protocol brains.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// An engine's command, path or Gomocup zip, up to twice. Mizi's own brain takes any seat that is left.
    #[arg(long = "engine", value_name = "CMD")]
    engines: Vec<String>,
    /// Games in all; each opening is played with both colours [default: 20, or 2000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// freestyle, standard, renju, caro, caro-exact, or an opening rule such as outer-open, outer-open-exact, taraguchi-10, soosyrv-8 or pro; or 0, 1, 4, 8 or 9.
    #[arg(long, default_value_t)]
    rule: Variant,
    /// Such as 15, or 20x15.
    #[arg(long, default_value = "15")]
    size: Size,
    /// One opening a line, in pos notation or as Gomocup's offsets [default: the empty board]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Shuffle the openings by this seed, and play another mirror image each time that they come round.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Suspend a brain while it waits for its turn, as Gomocup does.
    #[arg(long)]
    suspend: bool,
    /// End a game as soon as Mizi's solver proves its result.
    #[arg(long)]
    adjudicate: bool,
    /// Let the brains make the opening and choose colours by Swap2, each offering in turn.
    #[arg(long, conflicts_with = "openings")]
    swap2: bool,
    /// The limit for a move [default: 2s, if no other limit is given]
    #[arg(long, value_name = "TIME")]
    turn_time: Vec<Seated<humantime::Duration>>,
    /// The limit for a game [default: 10s, if no other limit is given]
    #[arg(long, value_name = "TIME")]
    match_time: Vec<Seated<humantime::Duration>>,
    /// Added to the match clock after each move.
    #[arg(long, value_name = "TIME")]
    increment: Vec<Seated<humantime::Duration>>,
    /// The node limit for a move, sent as INFO max_node.
    #[arg(long, value_name = "N")]
    nodes: Vec<Seated<u64>>,
    /// The memory limit, or 0 for none [default: 350MiB]
    #[arg(long, value_name = "SIZE")]
    memory: Vec<Seated<Memory>>,
    /// Sent as INFO KEY VALUE.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE")]
    options: Vec<Seated<String>>,
    /// The name in the results [default: from the command]
    #[arg(long)]
    name: Vec<Seated<String>>,
    /// The folder that an engine runs in [default: its own, if it is given by its path]
    #[arg(long)]
    dir: Vec<Seated<PathBuf>>,
    /// How far past a limit a move may come [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    tolerance: Option<Duration>,
    /// How long a brain may take to answer START [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    start_time: Option<Duration>,
    /// Call a draw at this many stones [default: Gomocup's limit]
    #[arg(long, value_name = "N")]
    draw_after: Option<usize>,
    /// Stop once the first engine is shown to lead by ELO1 rather than ELO0, or the reverse.
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = parse_bounds)]
    sprt: Option<(f64, f64)>,
    /// The SPRT's chance of wrongly accepting ELO1.
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The SPRT's chance of wrongly accepting ELO0.
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    #[command(flatten)]
    run: RunArgs,
}

/// A value for both engines, or after `1:` or `2:` for one.
#[derive(Clone)]
struct Seated<T> {
    seat: Option<usize>,
    value: T,
}

impl<T: FromStr<Err: Display>> FromStr for Seated<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (seat, value) = match text.split_once(':') {
            Some(("1", value)) => (Some(0), value),
            Some(("2", value)) => (Some(1), value),
            _ => (None, text),
        };
        Ok(Self { seat, value: value.parse().map_err(|error: T::Err| error.to_string())? })
    }
}

fn parse_bounds(text: &str) -> Result<(f64, f64)> {
    let (low, high) = text.split_once(',').context("give two numbers, such as 0,20")?;
    Ok((low.trim().parse()?, high.trim().parse()?))
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.engines.len() <= 2, "a match has two engines; `mizi tournament` takes more");
    let config = Config {
        games: args.games,
        rule: args.rule,
        size: args.size,
        openings: args.openings.clone(),
        seed: args.seed,
        swap2: args.swap2,
        suspend: args.suspend,
        adjudicate: args.adjudicate,
        draw_after: args.draw_after,
        tolerance: args.tolerance,
        start_time: args.start_time,
        sprt: args.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: args.alpha, beta: args.beta }),
        each: args.engine(None)?,
        engines: vec![args.engine(Some(0))?, args.engine(Some(1))?],
        ..Config::default()
    };
    let base = std::env::current_dir()?;
    let event = config.resolve(&base)?;
    let out = args.run.out.clone().map_or_else(|| folder_for(&event), Ok)?;
    args.run.play(event, &Site { out: &out, base: &base, concurrency: None, takes_entries: false })
}

impl Args {
    fn engine(&self, seat: Option<usize>) -> Result<EngineConfig> {
        fn last<T: Clone>(values: &[Seated<T>], seat: Option<usize>) -> Option<T> {
            values.iter().rfind(|given| given.seat == seat).map(|given| given.value.clone())
        }
        Ok(EngineConfig {
            name: last(&self.name, seat),
            command: seat.and_then(|seat| self.engines.get(seat)).cloned(),
            options: self
                .options
                .iter()
                .filter(|given| given.seat == seat)
                .map(|given| parse_option(&given.value))
                .collect::<Result<_>>()?,
            dir: last(&self.dir, seat),
            withdrawn: false,
            turn_time: last(&self.turn_time, seat).map(Into::into),
            match_time: last(&self.match_time, seat).map(Into::into),
            increment: last(&self.increment, seat).map(Into::into),
            memory: last(&self.memory, seat),
            nodes: last(&self.nodes, seat),
        })
    }
}

/// A folder named by the FNV-1a hash of the settings, so that the same command finds it again.
fn folder_for(event: &Event) -> Result<PathBuf> {
    let fold = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    // As version 1 wrote them, so that its folders are found too.
    let settings = Event { version: 1, alternates_colors: false, ..event.clone() };
    let hash = serde_json::to_string(&settings)?.bytes().fold(0x811C_9DC5, fold);
    Ok(Path::new("mizi-results").join(format!("match-{hash:08x}")))
}
