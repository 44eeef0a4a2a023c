//! `mizi solve`: proofs, for one position or a file of puzzles.

mod defences;
mod solution;
mod suite;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use self::solution::Solution;
use super::args::{EngineArgs, ExcludeArgs, SgfArgs, StoreArgs, Use, save_store};
use super::job::stop_on_ctrl_c;
use super::position::{NamedPosition, PositionArgs, describe};
use crate::engine::search::{Limits, StopSignal};
use crate::engine::{Engine, ProofTree, Query};
use crate::game::{Position, Variant, diagram};
use crate::records::findings::{Finding, Line};
use crate::records::parse_points;

const EXAMPLES: &str = "\
Examples:
  mizi solve h8g8i10i9j9h11h7g9h6h9g6i8
  mizi solve game.psq --move 24 --time 30s
  mizi solve game.psq --move 23 --defences --sgf defences.sgf
  mizi solve --rule renju --black 'h8 i8 j9' --white 'h9 a1' --side black
  mizi solve --suite puzzles.jsonl --time 1s --json";

/// Prove a position won or lost, and show the line.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Solve each puzzle of a file with one JSON object a line.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "black", "white", "side", "rule", "size", "defences", "sgf", "against"])]
    suite: Option<PathBuf>,
    /// The most to spend on a position.
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many nodes.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Mark every legal move as lost in so many plies, or still open.
    #[arg(long, alias = "defenses", conflicts_with_all = ["shortest", "against"])]
    defences: bool,
    /// Look only for wins by fours (VCF).
    #[arg(long, alias = "vcf")]
    fours: bool,
    /// Spend all the time on the shortest win.
    #[arg(long)]
    shortest: bool,
    /// Show the proof's answer to this defence, or to several in a row.
    #[arg(long, value_name = "POINTS")]
    against: Vec<String>,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    sgf: SgfArgs,
    /// Print one JSON line a position: id, result, line, plies, by, ms, rule, size and assumed.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let limits = Limits { nodes: args.nodes, ..Limits::default() }.turn_time(args.time);
    let engine =
        Engine::new(args.store.added_to(args.engine.options(Variant::default(), Use::Solving)?)?);
    if let Some(path) = &args.suite {
        let solved = suite::run(path, args.json, |terms, position| {
            let (started, query) = (Instant::now(), args.query(position)?);
            let proved = engine.prove(position, &limits, &query, &StopSignal::default())?;
            Ok(Solution::new(terms, proved.as_ref(), started.elapsed()))
        });
        return save_store(&engine).and(solved);
    }
    let named = args.position.read()?;
    let NamedPosition { game, position, .. } = &named;
    let (terms, side) = (game.line.terms, position.side_to_move());
    let save = args.sgf.claim(game, &args.engine, &args.store)?;
    let (query, stop, started) = (args.query(position)?, stop_on_ctrl_c()?, Instant::now());

    let (text, finding) = if args.defences {
        let found = engine.defences(position, &limits, &query, &stop, |_| {})?;
        let (rule, size, ms) =
            (position.rule(), position.size(), started.elapsed().as_millis() as u64);
        let text = match args.json {
            true => json!({ "defences": defences::to_json(&found), "ms": ms, "rule": rule, "size": size, "assumed": terms.assumed() }).to_string(),
            false => defences::to_text(position, &found),
        };
        (text, Some(Finding::Defences { side, lines: defences::lines(&found) }))
    } else {
        let tree = engine.proof_tree(position, &limits, &query, &stop, args.sgf.sgf.is_some())?;
        let solution = Solution::new(terms, tree.as_ref().map(|it| &it.main), started.elapsed());
        let board = diagram::draw_line(position, tree.as_ref().map_or(&[], |it| &it.main.line));
        let text = match args.json {
            true => serde_json::to_string(&solution)?,
            false => format!(
                "{board}\n{side} ({}) to move: {}",
                diagram::symbol(side),
                solution.summary()
            ),
        };
        let finding = tree.map(|ProofTree { main, sidelines }| {
            let lines =
                [Line::from(&main)].into_iter().chain(sidelines.into_iter().map(Line::unsearched));
            Finding::Proof { side, lines: lines.collect() }
        });
        (text, finding)
    };
    let saved = save(&|study| finding.iter().for_each(|it| named.note(study, it.clone())))
        .and(save_store(&engine));
    let head = if args.json { String::new() } else { describe(terms) + "\n" };
    writeln!(std::io::stdout(), "{head}{text}")?;
    saved
}

impl Args {
    fn query(&self, position: &Position) -> Result<Query> {
        let mut query =
            self.exclude.query(position)?.against(parse_points(&self.against.join(" "))?);
        if self.fours {
            query = query.by_fours();
        }
        Ok(if self.shortest { query.shortest() } else { query })
    }
}
