//! `mizi analyze`: the best moves of a position, as the search finds them.

use std::fmt::Write as _;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::advice;
use super::args::{EngineArgs, ExcludeArgs, SgfArgs, Use};
use super::job::stop_on_ctrl_c;
use super::position::{NamedPosition, PositionArgs, describe};
use crate::engine::book::BookMove;
use crate::engine::search::Limits;
use crate::engine::{Balance, Engine, Query, Question, Report};
use crate::game::{diagram, format_moves, opening_name};
use crate::records::findings::{Finding, Line};

/// As much of a line as fits a terminal.
const SHOWN_MOVES: usize = 10;
const SHOWN_BOOK_MOVES: usize = 8;
const JSON_INTERVAL: Duration = Duration::from_millis(250);
const EXAMPLES: &str = "\
Examples:
  mizi analyze h8i9j8 --lines 5
  mizi analyze game.psq --move 12 --infinite --sgf analysis.sgf
  mizi analyze h8i9j8 --balance two
  mizi analyze h8h9i9g9 --rule taraguchi-10";

/// Show the best moves of a position, live. Ctrl-C stops early.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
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
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let named = args.position.read()?;
    let NamedPosition { game, position, .. } = &named;
    let save = args.sgf.claim(game, &args.engine)?;
    let mut engine = Engine::new(args.engine.options(game.line.terms.variant, Use::Analysing)?);
    let turn_time = (!args.infinite).then_some(args.time);
    let limits = Limits { nodes: args.nodes, turn_time, ..Limits::default() };
    let query = args.exclude.query(position)?.lines(args.lines.get());
    let (stop, book) = (stop_on_ctrl_c()?, engine.book_moves(position));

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
        out.write_all(book_line(&book).as_bytes())?;
        live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    }
    let is_partial = args.balance.is_some() || query != Query::default().lines(args.lines.get());
    let (mut questions, mut limits) = (Vec::new(), limits);
    if let Some(opening) = game.line.opening_at(named.plies).filter(|_| !is_partial) {
        let show = |questions: &[Question]| live.set_message(advice::table(questions));
        questions = engine.advise(&opening, &limits, args.lines.get(), &stop, show);
        if !args.json {
            live.suspend(|| writeln!(out, "{}In free play from here:", advice::table(&questions)))?;
        }
        limits = limits.halved().halved();
    }
    let mut due = Duration::ZERO;
    let show = |report: &Report| {
        live.set_message(table(report));
        if args.json && report.elapsed >= due {
            due = report.elapsed + JSON_INTERVAL;
            // With nobody reading, an analysis with no limit would never end.
            if writeln!(out, "{}", to_json(&named, report, (&book, &questions), false)).is_err() {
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
        lines: lines_of(&report),
        nodes: report.nodes,
        is_partial,
        has_variations: true,
    };
    let saved = save(&|study| named.note(study, finding.clone()));
    if args.json {
        writeln!(out, "{}", to_json(&named, &report, (&book, &questions), true))?;
    } else {
        let placed =
            args.balance.map(|stones| format_moves(&report.best().line[..stones.stones()], " "));
        placed.map_or(Ok(()), |placed| writeln!(out, "The game is most even after {placed}."))?;
        writeln!(out, "{}", table(&report))?;
    }
    saved
}

fn lines_of(report: &Report) -> Vec<Line> {
    report.variations.iter().map(Line::from).collect()
}

fn book_line(book: &[BookMove]) -> String {
    let entry = |each: &BookMove| format!("{} {:.0}", each.point, each.score.value * 100.0);
    let entries: Vec<String> = book.iter().take(SHOWN_BOOK_MOVES).map(entry).collect();
    if book.is_empty() {
        String::new()
    } else {
        format!("Book, with scores in 100: {}\n", entries.join(", "))
    }
}

fn table(report: &Report) -> String {
    let mut text = String::new();
    for (rank, variation) in (1..).zip(&report.variations) {
        let line = format_moves(&variation.line[..variation.line.len().min(SHOWN_MOVES)], " ");
        let Some(rate) = Line::from(variation).win_rate() else {
            writeln!(text, "{rank:2}. {:>6}  unsearched  {line}", "-").ok();
            continue;
        };
        let detail =
            variation.proof.map_or(format!("depth {}", variation.depth), |proof| proof.to_string());
        let evidence = match (variation.attack, variation.visits) {
            (Some(attack), _) if variation.line.len() > 1 => format!("  ({attack})"),
            (None, visits @ 1..) => format!("  ({visits} visits)"),
            _ => String::new(),
        };
        writeln!(text, "{rank:2}. {:5.1}%  {detail:10}  {line}{evidence}", rate * 100.0).ok();
    }
    text + &format!("{} nodes in {:.1} s", report.nodes, report.elapsed.as_secs_f32())
}

fn to_json(
    named: &NamedPosition,
    report: &Report,
    (book, questions): (&[BookMove], &[Question]),
    is_final: bool,
) -> Value {
    let book_move = |each: &BookMove| json!({ "move": each.point, "score": each.score.value, "visits": each.visits });
    json!({
        "final": is_final,
        "rule": named.game.line.terms.variant,
        "assumed": named.game.line.terms.assumed(),
        "size": named.position.size(),
        "side": named.position.side_to_move(),
        "nodes": report.nodes,
        "ms": report.elapsed.as_millis() as u64,
        "opening": opening_name(&named.position),
        "questions": advice::to_json(questions),
        "lines": lines_of(report),
        "book": book.iter().map(book_move).collect::<Value>(),
    })
}
