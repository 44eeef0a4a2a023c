//! `mizi solve`: proofs, for one position or a file of puzzles.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::args::EngineArgs;
use super::messages::complain;
use super::position::{PositionArgs, Side, set_up};
use crate::engine::{Engine, Options};
use crate::files::as_text::Scalar;
use crate::files::{printable, read_text};
use crate::game::{Point, Position, Variant, diagram, format_moves};
use crate::search::Limits;
use crate::tactics::Proof;

const EXAMPLES: &str = "\
Examples:
  mizi solve h8g8i10i9j9h11h7g9h6h9g6i8
  mizi solve game.psq --move 24 --time 30s
  mizi solve --rule renju --black 'h8 i8 j9' --white 'h9 a1' --side black
  mizi solve --suite puzzles.jsonl --time 1s --json";

/// Prove a position won or lost, and show the line.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Solve each puzzle of a file with one JSON object a line.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "black", "white", "side", "rule", "size"])]
    suite: Option<PathBuf>,
    /// The most to spend on a position.
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many nodes.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Print one JSON line a position: id, result, line, plies and ms.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Deserialize)]
struct Puzzle {
    id: Option<Value>,
    rule: Option<Scalar>,
    size: Option<Scalar>,
    side: Option<Side>,
    black: String,
    white: String,
    /// The label, which only the closing count looks at.
    result: Option<String>,
}

#[derive(Serialize)]
struct Solution {
    id: Option<Value>,
    result: &'static str,
    line: String,
    plies: Option<u16>,
    ms: u64,
    #[serde(skip)]
    moves: Vec<Point>,
}

pub fn run(args: &Args) -> Result<()> {
    let engine = Engine::new(args.engine.apply_to(Options::default())?);
    let limits = Limits { nodes: args.nodes, ..Limits::default() }.turn_time(args.time);
    if let Some(path) = &args.suite {
        return run_suite(path, &engine, &limits, args.json);
    }
    let position = args.position.read()?.position;
    let solution = solve(&engine, &position, &limits)?;
    let mut out = std::io::stdout();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&solution)?)?);
    }
    let side = position.side_to_move();
    writeln!(out, "{}", diagram::draw_line(&position, &solution.moves))?;
    writeln!(out, "{side} ({}) to move: {}", diagram::symbol(side), solution.summary())?;
    Ok(())
}

fn solve(engine: &Engine, position: &Position, limits: &Limits) -> Result<Solution> {
    let started = Instant::now();
    let (proof, moves) =
        engine.solve(position, limits)?.map_or((None, Vec::new()), |v| (v.proof, v.line));
    Ok(Solution {
        id: None,
        result: proof.map_or("unknown", |proof| if proof.is_win() { "win" } else { "loss" }),
        line: format_moves(&moves, " "),
        plies: proof.map(Proof::plies),
        ms: started.elapsed().as_millis() as u64,
        moves,
    })
}

impl Solution {
    fn summary(&self) -> String {
        match self.plies {
            Some(plies) => format!("{} in {plies} ({} ms): {}", self.result, self.ms, self.line),
            None => format!("{} ({} ms)", self.result, self.ms),
        }
    }
}

fn read_puzzle(line: &str) -> Result<(Puzzle, Position)> {
    let puzzle: Puzzle = serde_json::from_str(line)?;
    let text = |field: &Option<Scalar>, default: &str| {
        field.clone().map_or(default.to_owned(), Scalar::into_text)
    };
    let Variant { rule, .. } = text(&puzzle.rule, "freestyle").parse().map_err(Error::msg)?;
    let size = text(&puzzle.size, "15").parse()?;
    let position = set_up(rule, size, &puzzle.black, &puzzle.white, puzzle.side)?;
    Ok((puzzle, position))
}

/// A bad line is reported and passed over, so that it does not cost the rest of a long run.
fn run_suite(path: &Path, engine: &Engine, limits: &Limits, as_json: bool) -> Result<()> {
    let text = read_text(path)?;
    let mut out = std::io::stdout();
    let (mut total, mut proved, mut contradicted, mut bad) = (0, 0, 0, 0);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let attempt = read_puzzle(line)
            .and_then(|(puzzle, position)| Ok((puzzle, solve(engine, &position, limits)?)));
        let (puzzle, mut solution) =
            match attempt.with_context(|| format!("{} line {number}", path.display())) {
                Ok(solved) => solved,
                Err(error) => {
                    complain(&error);
                    bad += 1;
                    continue;
                }
            };
        let id = solution.id.insert(puzzle.id.unwrap_or(number.into()));
        let name = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
        let line = if as_json {
            serde_json::to_string(&solution)?
        } else {
            format!("{}: {}", printable(&name), solution.summary())
        };
        writeln!(out, "{line}")?;
        total += 1;
        if solution.plies.is_some() {
            proved += 1;
            contradicted +=
                usize::from(puzzle.result.is_some_and(|label| label != solution.result));
        }
    }
    if !as_json {
        writeln!(out, "Proved {proved} of {total}; {contradicted} against their labels.")?;
    }
    ensure!(bad == 0, "{bad} of the lines could not be used");
    ensure!(total > 0, "{} has no puzzles", path.display());
    Ok(())
}
