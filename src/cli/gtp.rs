//! `mizi gtp`: the engine behind the Computer Olympiad's relay, or behind a Go-style GUI.

use std::time::Duration;

use anyhow::Result;

use super::args::{EngineArgs, Use};
use super::kept_games::{KeepArgs, NameArgs, keep};
use crate::brain::gtp::{self, GtpSettings, Round};
use crate::brain::protocol::gtp::Dialect;
use crate::engine::search::{Limits, Variation};
use crate::game::{Action, Color, Size, Variant};
use crate::records::saved::{Note, SavedGame, StoredTerms, milliseconds};

const RELAY_LAG: Duration = Duration::from_secs(2);
const EXAMPLES: &str = "\
Examples:
  mizi gtp --rule outer-open-exact --option memory=4096
  mizi gtp --standard --rule renju";

/// Speak GTP on stdin and stdout: the dialect of the Computer Olympiad's relay, or the standard.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Speak GTP version 2, for Go-style GUIs and match tools.
    #[arg(long)]
    standard: bool,
    /// outer-open; outer-open-exact, where an overline does not win; or any other rule
    /// [default: outer-open, or freestyle with --standard]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15.
    #[arg(long, default_value = "15")]
    size: Size,
    /// How long the relay takes to pass on a move, while Mizi's clock runs
    /// [default: 2s, or 0s with --standard]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    lag: Option<Duration>,
    /// The most to think about a move [default: 5s until a clock is set]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    turn_time: Option<Duration>,
    /// Also stop after this many nodes a move.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    names: NameArgs,
    #[command(flatten)]
    keep: KeepArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let limits = Limits { turn_time: args.turn_time, nodes: args.nodes, ..Limits::default() };
    let (dialect, variant, lag) = match args.standard {
        true => (Dialect::Standard, Variant::default(), Duration::ZERO),
        false => (Dialect::Relay, Variant::OUTER_OPEN, RELAY_LAG),
    };
    let (variant, lag) = (args.rule.unwrap_or(variant), args.lag.unwrap_or(lag));
    anyhow::ensure!(!variant.opening.has_swaps(), "GTP has no way to swap, which {variant} needs");
    let settings = GtpSettings { dialect, variant, size: args.size, lag, limits };
    let folder = args.keep.folder(None);
    gtp::run(settings, args.engine.options(variant, Use::Playing)?, |round| {
        // The relay would take any word on the terminal for a reply.
        let key = format!("{:?} {}", round.started, std::process::id());
        let kept =
            folder.iter().try_for_each(|it| keep(it, &saved(&round, &args.names), &key).map(drop));
        kept.unwrap_or_else(|error| log::debug!("the game is not kept: {error:#}"));
    });
    Ok(())
}

fn saved(round: &Round<'_>, names: &NameArgs) -> SavedGame {
    let note = |(time, expected): &(Duration, Option<Variation>)| Note {
        ms: milliseconds(*time).max(1),
        line: expected.as_ref().map(Into::into),
    };
    SavedGame {
        terms: StoredTerms::of(round.game),
        color: !round.own,
        moves: Action::words(round.game.actions(), Color::Black).join(" "),
        event: names.event.clone().unwrap_or_default(),
        opponent: names.opponent.clone().unwrap_or_default(),
        started_ms: round.started.duration_since(std::time::UNIX_EPOCH).ok().map(milliseconds),
        notes: round.turns.iter().map(note).collect(),
        ..SavedGame::default()
    }
}
