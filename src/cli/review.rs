//! `mizi review`: the blunders and missed wins of a game.

use std::fmt::Write as _;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::args::{EngineArgs, SgfArgs, Use};
use super::job::{Interrupted, progress_bar, stop_on_ctrl_c};
use super::position::{GameArgs, describe};
use crate::app::review::{self, Remark, Reviewer, page};
use crate::engine::Engine;
use crate::engine::search::Limits;
use crate::game::{diagram, format_moves, opening_name};
use crate::pages::viewer;
use crate::records::MainLine;
use crate::records::findings::{Finding, Ruling, Verdict};
use crate::records::study::Study;
use crate::sys::files::{Output, printable};

/// Mark the blunders and missed wins of a game, and show what was better.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi review game.psq --rule renju --html review.html\n  mizi review game.sgf --from 6 --sgf annotated.sgf"
)]
pub struct Args {
    /// A file of any format that `mizi convert` reads, - for stdin, or pasted moves.
    #[arg(value_name = "GAME", required = true)]
    source: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
    /// Judge the moves from this one on [default: the first after any imposed opening]
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// How long to think about each move.
    #[arg(long, default_value = "500ms", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many nodes a move.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Write a page with the board and a graph of the win rate.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    sgf: SgfArgs,
    /// Print a JSON line for each move: number, color, move, black_win_rate, mark, reason and lines.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let game = args.game.read(&args.source)?;
    let (line, inputs) = (&game.line, args.engine.inputs().chain(game.source.path()));
    ensure!(args.html.is_none() || args.html != args.sgf.sgf, "--html and --sgf name one file");
    let claim =
        |it: &PathBuf| Output::claim(it, inputs, args.sgf.force)?.replacing(viewer::is_page);
    let html = args.html.as_ref().map(claim);
    let (html, save) = (html.transpose()?, args.sgf.claim(&game, &args.engine)?);
    let engine = &mut Engine::new(args.engine.options(line.terms.variant, Use::Analysing)?);
    let limits = &Limits { nodes: args.nodes, ..Limits::default() }.turn_time(args.time);
    let (from, stop) = (args.from.unwrap_or(line.imposed_moves() + 1), &stop_on_ctrl_c()?);
    let plies = line.plies();
    ensure!(args.from.is_none_or(|from| from <= plies), "the game has only {plies} moves");

    let bar = progress_bar(plies.saturating_sub(from.saturating_sub(1)) as u64, !args.json)?;
    let mut reviewer = Reviewer { engine, limits, stop };
    let remarks = reviewer.review(line, from, |_, _| bar.inc(1));
    let rulings = &if args.from.is_none_or(|from| from <= line.imposed_moves()) {
        reviewer.rulings(line)
    } else {
        Vec::new()
    };
    bar.finish_and_clear();
    let (remarks, ending) = (remarks?, review::ending(line)?);

    // The files are written even if nobody reads the table, and the table even if a file fails.
    let page = |file: Output| {
        file.write(
            page::render(line, &remarks, rulings, ending.as_deref().unwrap_or_default())?,
            u64::MAX,
        )
    };
    let saved = html.map_or(Ok(()), page).and(save(&|study| note(study, &remarks, rulings)));
    let text = if args.json {
        json_lines(line, &remarks, rulings, ending)
    } else {
        table(line, &remarks, rulings, ending)
    };
    std::io::stdout().write_all(text.as_bytes())?;
    saved.and(Interrupted::check(stop, "the earlier moves are not judged"))
}

fn note(study: &mut Study, remarks: &[Remark], rulings: &[Ruling]) {
    let nodes = study.move_nodes(&study.main_line());
    study.note_rulings(&nodes, rulings);
    for remark in remarks {
        if let (Some(&id), Some(verdict)) = (nodes.get(remark.number - 1), &remark.verdict) {
            study.nodes[id].note(Finding::Verdict(verdict.clone()));
        }
    }
}

fn json_lines(
    line: &MainLine,
    remarks: &[Remark],
    rulings: &[Ruling],
    ending: Option<String>,
) -> String {
    let object = |(index, remark): (usize, &Remark)| {
        let (mut object, is_final) = (remark.to_json(), index + 1 == remarks.len());
        object["decisions"] =
            rulings.iter().filter(|it| it.after == remark.number).map(Ruling::to_json).collect();
        object["final"] = is_final.into();
        if is_final {
            (object["rule"], object["assumed"]) =
                (line.terms.variant.to_string().into(), line.terms.assumed().into());
            (object["size"], object["ending"]) =
                (line.terms.size.to_string().into(), ending.clone().into());
        }
        object.to_string() + "\n"
    };
    remarks.iter().enumerate().map(object).collect()
}

fn table(
    line: &MainLine,
    remarks: &[Remark],
    rulings: &[Ruling],
    ending: Option<String>,
) -> String {
    let mut text = format!("{}. Each percentage is Black's win rate.\n", describe(line.terms));
    text.extend(
        line.position(3)
            .ok()
            .and_then(|it| opening_name(&it))
            .map(|name| format!("The opening is {name}.\n")),
    );
    for remark in remarks {
        let (number, color, point) = (remark.number, remark.color(), remark.point.to_string());
        let standing = remark.standing();
        let figure = standing
            .strip_prefix("Black ")
            .filter(|it| it.ends_with('%'))
            .map_or(standing.clone(), |it| format!("{it:>4}"));
        let row = format!("{number:3}. {color} {point:3} {figure:16}  {}", remark.advice());
        writeln!(text, "{}", row.trim_end()).ok();
        text.extend(
            rulings
                .iter()
                .filter(|it| it.after == number)
                .map(|it| format!("     {}\n", it.words())),
        );
    }
    text.extend(ending.map(|ending| printable(&ending) + ".\n"));
    for remark in remarks {
        let Some(Verdict { played, best, .. }) = remark.fault() else { continue };
        let (number, color, point) = (remark.number, remark.color(), remark.point);
        for (title, variation) in
            [("the better line", best), (&*format!("what follows {point}"), played)]
        {
            let (moves, standing) = (variation.taught(), variation.standing(color));
            let board = diagram::draw_line(&remark.before, moves);
            let moves = format_moves(moves, " ");
            write!(text, "\nMove {number}, {title}: {moves} ({standing})\n{board}").ok();
        }
    }
    text
}
