//! `mizi analyze`: the best moves of a position, as the search finds them.

mod advice;
mod shown;
mod suite;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use self::shown::Subject;
use super::args::{EngineArgs, ExcludeArgs, SgfArgs, StoreArgs, Use, save_store};
use super::job::stop_on_ctrl_c;
use super::position::{NamedPosition, PositionArgs, describe};
use crate::engine::search::Limits;
use crate::engine::{Balance, Engine, Query, Question, Report};
use crate::game::{diagram, format_moves, opening_name};
use crate::records::findings::{Finding, Line};

const JSON_INTERVAL: Duration = Duration::from_millis(250);
const EXAMPLES: &str = "\
Examples:
  mizi analyze h8i9j8 --lines 5
  mizi analyze game.psq --move 12 --infinite --sgf analysis.sgf
  mizi analyze h8i9j8 --balance two
  mizi analyze h8h9i9g9 --rule taraguchi-10
  mizi analyze h8i9 --store study.sqlite --only 'j8 g7'
  mizi analyze --suite positions.txt --nodes 50000";

/// Show the best moves of a position, live. Ctrl-C stops early.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Answer a JSON line for each position of a file, or of stdin if that is -.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "black", "white", "side", "infinite", "balance", "sgf"])]
    suite: Option<PathBuf>,
    /// How many moves to show.
    #[arg(short = 'n', long, default_value = "3")]
    lines: NonZeroUsize,
    /// How long to think.
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Think until Ctrl-C, or until every line is proved.
    #[arg(long, conflicts_with = "time")]
    infinite: bool,
    /// Also stop after this many nodes.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    exclude: ExcludeArgs,
    /// Find the move, or the pair of moves, that leaves the game most even.
    #[arg(long, value_enum, value_name = "STONES", ignore_case = true, conflicts_with = "lines")]
    balance: Option<Balance>,
    #[command(flatten)]
    sgf: SgfArgs,
    /// Print a JSON line as it thinks, and a last one with "final": true.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(path) = &args.suite {
        return suite::run(args, path);
    }
    let named = args.position.read()?;
    let NamedPosition { game, position, .. } = &named;
    let save = args.sgf.claim(game, &args.engine, &args.store)?;
    let mut engine = Engine::new(
        args.store.added_to(args.engine.options(game.line.terms.variant, Use::Analysing)?)?,
    );
    let turn_time = (!args.infinite).then_some(args.time);
    let limits = Limits { nodes: args.nodes, turn_time, ..Limits::default() };
    let query = args.exclude.query(position)?.lines(args.lines.get());
    let (stop, mut subject) =
        (stop_on_ctrl_c()?, Subject::new(&engine, game.line.terms, position)?);

    let (mut out, side) = (std::io::stdout(), position.side_to_move());
    let mut live = ProgressBar::hidden();
    if !args.json {
        let board = diagram::draw(position);
        writeln!(
            out,
            "{}\n{board}\n{side} ({}) to move",
            describe(game.line.terms),
            diagram::symbol(side)
        )?;
        opening_name(position).map_or(Ok(()), |name| writeln!(out, "The opening is {name}."))?;
        out.write_all(subject.known().as_bytes())?;
        live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    }
    let is_partial = args.balance.is_some() || query != Query::default().lines(args.lines.get());
    let mut limits = limits;
    if let Some(opening) = game.line.opening_at(named.plies).filter(|_| !is_partial) {
        let show = |questions: &[Question]| live.set_message(advice::table(questions));
        subject.questions = engine.advise(&opening, &limits, args.lines.get(), &stop, show);
        if !args.json {
            live.suspend(|| {
                writeln!(out, "{}In free play from here:", advice::table(&subject.questions))
            })?;
        }
        limits = limits.halved().halved();
    }
    let mut due = Duration::ZERO;
    let show = |report: &Report| {
        live.set_message(subject.table(report));
        if args.json && report.elapsed >= due {
            due = report.elapsed + JSON_INTERVAL;
            // With nobody reading, an analysis with no limit would never end.
            if writeln!(out, "{}", subject.to_json(report, false)).is_err() {
                stop.stop();
            }
        }
    };
    let report = match args.balance {
        Some(stones) => engine.balance(position, &limits, (stones, 0.5), &query, &stop),
        None => engine.study(position, &limits, &query, &stop, show),
    };
    live.finish_and_clear();
    let report = report?;

    let finding = Finding::Analysis {
        side,
        lines: report.variations.iter().map(Line::from).collect(),
        nodes: report.nodes,
        is_partial,
        has_variations: true,
    };
    let saved = save(&|study| named.note(study, finding.clone())).and(save_store(&engine));
    if args.json {
        writeln!(out, "{}", subject.to_json(&report, true))?;
    } else {
        let placed =
            args.balance.map(|stones| format_moves(&report.best().line[..stones.stones()], " "));
        placed.map_or(Ok(()), |placed| writeln!(out, "The game is most even after {placed}."))?;
        writeln!(out, "{}", subject.table(&report))?;
    }
    saved
}
