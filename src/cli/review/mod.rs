//! `mizi review`: the blunders and missed wins of a game.

mod shown;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Map, json};

use super::args::{EngineArgs, SgfArgs, StoreArgs, Use, save_store, write_records};
use super::batch::Batch;
use super::job::{Interrupted, progress_bar, stop_on_ctrl_c};
use super::messages::tell;
use super::position::{GameArgs, NamedGame, name_game};
use crate::app::review::{Review, Reviewer, Summaries, first_judged, page};
use crate::engine::search::{Limits, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::Variant;
use crate::pages::viewer;
use crate::records::study::Study;
use crate::records::{Format, MainLine, Notes, Record, Source};
use crate::sys::files::Output;

/// Mark the blunders and missed wins of a game, or of many, and show what was better.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi review game.psq --rule renju --html review.html\n  mizi review game.sgf --from 6 --sgf annotated.sgf\n  mizi review my-games/ --store study.sqlite"
)]
pub struct Args {
    /// Files of any format that `mizi convert` reads, folders of them, - for stdin, or pasted moves.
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
    store: StoreArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (sources, hints) = (Batch::sources(&args.source)?, args.game.read.hints());
    let (mut games, mut batch) = (Vec::new(), Batch::default());
    if let [source] = &sources[..] {
        // Read only once, since it may be a pipe.
        let mut notes = Notes::default();
        let mut records: Vec<Result<Record>> = Vec::new();
        match args.game.game {
            Some(number) => records.push(Ok(source.read_one(number, hints, &mut notes)?.0)),
            None => source.read_each(hints, &mut notes, |record| {
                records.push(record);
                Ok(())
            })?,
        }
        notes.iter().for_each(|note| tell(format!("{source}: {note}")));
        if records.len() == 1 {
            let record = records.remove(0).map_err(|error| source.locate(error, 1, 1))?;
            return review_one(args, &name_game(source, record, hints)?);
        }
        tell(format!(
            "{source} holds {} games. All are reviewed; --game N takes one.",
            records.len()
        ));
        for (number, record) in (1..).zip(records) {
            let record =
                batch.attempt(record.map_err(|error| source.locate(error, number, usize::MAX)));
            games.extend(record.map(|record| (source, number, record)));
        }
    } else {
        for source in &sources {
            batch.read(
                source,
                args.game.game,
                hints,
                &StopSignal::default(),
                |record, number| {
                    games.push((source, number, record));
                    Ok(Ok(()))
                },
            )?;
        }
    }
    review_many(args, &sources, games, batch)
}

fn review_one(args: &Args, game: &NamedGame) -> Result<()> {
    let (line, inputs) = (&game.line, args.engine.inputs().chain(game.source.path()));
    ensure!(args.html.is_none() || args.html != args.sgf.sgf, "--html and --sgf name one file");
    let claim = |it: &PathBuf| {
        Output::claim(it, inputs.chain(args.store.store.as_deref()), args.sgf.force)?
            .replacing(viewer::is_page)
    };
    let html = args.html.as_ref().map(claim);
    let (html, save) = (html.transpose()?, args.sgf.claim(game, &args.engine, &args.store)?);
    let plies = line.plies();
    ensure!(args.from.is_none_or(|from| from <= plies), "the game has only {plies} moves");
    let (engine, stop) = (&mut Engine::new(args.options(line.terms.variant)?), &stop_on_ctrl_c()?);

    let bar = progress_bar(args.moves_to_judge(line), !args.json)?;
    let review = args.review(engine, line, stop, || bar.inc(1));
    bar.finish_and_clear();
    let review = review?;

    // The files are written even if nobody reads the table, and the table even if a file fails.
    let ending = review.ending.as_deref().unwrap_or_default();
    let page = |file: Output| {
        file.write(page::render(line, &review.remarks, &review.rulings, ending)?, u64::MAX)
    };
    let saved =
        html.map_or(Ok(()), page).and(save(&|study| review.note(study))).and(save_store(engine));
    let text =
        if args.json { shown::json_lines(&review, &Map::new()) } else { shown::table(&review) };
    std::io::stdout().write_all(text.as_bytes())?;
    saved.and(Interrupted::check(stop, "the earlier moves are not judged"))
}

/// Each game has its source, and its number in that.
fn review_many(
    args: &Args,
    sources: &[Source],
    games: Vec<(&Source, usize, Record)>,
    mut batch: Batch,
) -> Result<()> {
    ensure!(
        args.html.is_none(),
        "--html is for one game: name one file, or choose one with --game"
    );
    let inputs = args.engine.inputs().chain(sources.iter().filter_map(Source::path));
    let (output, mut sgf) =
        (args.sgf.output(inputs.chain(args.store.store.as_deref()))?, String::new());
    let (options, stop) = (args.options(Variant::default())?, &stop_on_ctrl_c()?);
    let moves =
        games.iter().filter_map(|it| it.2.main_line().ok()).map(|it| args.moves_to_judge(&it));
    let (bar, mut summaries) = (progress_bar(moves.sum(), !args.json)?, Summaries::default());
    let mut shown = Ok(());
    for (source, number, record) in games {
        let mut engine = Engine::new(options.clone());
        engine.options_mut().follow(record.terms.variant);
        let reviewed = || {
            args.sgf.check(&record)?;
            let NamedGame { record, line, .. } =
                &name_game(source, record, args.game.read.hints())?;
            let review = args.review(&mut engine, line, stop, || bar.inc(1))?;
            if output.is_some() {
                let mut study = Study::new(record);
                review.note(&mut study);
                sgf += &study.to_annotated_record()?.to_sgf();
            }
            summaries.add(line, &review.remarks);
            let place = [("source", json!(source.to_string())), ("game", json!(number))];
            anyhow::Ok(match args.json {
                true => shown::json_lines(
                    &review,
                    &place.map(|it| (it.0.to_owned(), it.1)).into_iter().collect(),
                ),
                false => shown::digest(&review, &format!("{source}, game {number}")),
            })
        };
        let text = batch.attempt(reviewed().map_err(|error| source.locate(error, number, number)));
        shown = bar.suspend(|| std::io::stdout().write_all(text.unwrap_or_default().as_bytes()));
        if stop.is_stopped() || shown.is_err() {
            break;
        }
    }
    bar.finish_and_clear();
    let saved = output.map_or(Ok(()), |it| write_records(Some(&it), sgf.as_bytes(), Format::Sgf));
    let text = match args.json {
        true => summaries.iter().map(|it| json!(it).to_string() + "\n").collect(),
        false => shown::players(&summaries),
    };
    saved.and(save_store(&Engine::new(options)))?;
    shown.and_then(|()| std::io::stdout().write_all(text.as_bytes()))?;
    Interrupted::check(stop, "the later games are not judged").and(batch.check())
}

impl Args {
    fn options(&self, variant: Variant) -> Result<Options> {
        self.store.added_to(self.engine.options(variant, Use::Analysing)?)
    }

    fn moves_to_judge(&self, line: &MainLine) -> u64 {
        line.plies().saturating_sub(first_judged(line, self.from).saturating_sub(1)) as u64
    }

    fn review<'a>(
        &self,
        engine: &mut Engine,
        line: &'a MainLine,
        stop: &StopSignal,
        on_move: impl Fn(),
    ) -> Result<Review<'a>> {
        let limits = &Limits { nodes: self.nodes, ..Limits::default() }.turn_time(self.time);
        Reviewer { engine, limits, stop }.review_game(line, self.from, on_move)
    }
}
