//! `mizi analyze --suite`: a line of JSON for each line of input, as it comes.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Args;
use super::shown::Subject;
use crate::brain::protocol::LineReader;
use crate::cli::args::{ExcludeArgs, Use, save_store};
use crate::engine::Engine;
use crate::engine::search::{Limits, StopSignal};
use crate::game::{Position, Variant};
use crate::records::{Hints, Notes, Puzzle, Source, Terms};
use crate::sys::files::as_text::Scalar;
use crate::sys::files::read_text;

/// What a line may say besides a [`Puzzle`]'s stones. Each takes the place of its flag.
#[derive(Default, Deserialize)]
struct Asked {
    id: Option<Value>,
    moves: Option<String>,
    rule: Option<Scalar>,
    size: Option<Scalar>,
    nodes: Option<u64>,
    ms: Option<u64>,
    lines: Option<NonZeroUsize>,
    only: Option<String>,
    exclude: Option<String>,
}

pub fn run(args: &Args, path: &Path) -> Result<()> {
    let mut engine =
        Engine::new(args.store.added_to(args.engine.options(Variant::default(), Use::Analysing)?)?);
    let (mut out, mut bad, opening) = (std::io::stdout(), 0, engine.options().opening);
    let text =
        (path.is_file() || !path.exists() && path != "-").then(|| read_text(path)).transpose()?;
    ensure!(text.as_ref().is_none_or(|it| !it.trim().is_empty()), "{} is empty", path.display());
    let lines: Box<dyn Iterator<Item = String>> = match &text {
        Some(text) => Box::new(text.lines().map(|it| it.trim().to_owned())),
        None if path == "-" => Box::new(LineReader(std::io::stdin().lock()).map(|it| it.text)),
        None => Box::new(
            LineReader(std::io::BufReader::new(std::fs::File::open(path)?)).map(|it| it.text),
        ),
    };
    for (number, line) in (1..).zip(lines.filter(|it| !it.is_empty() && !it.starts_with('#'))) {
        // So that no answer depends on the lines before it.
        engine.clear();
        engine.options_mut().opening = opening;
        let asked = match line.starts_with('{') {
            true => serde_json::from_str(&line).map_err(Error::from),
            false => Ok(Asked { moves: Some(line.clone()), ..Asked::default() }),
        };
        let id = asked.as_ref().ok().and_then(|it| it.id.clone()).unwrap_or(number.into());
        let mut answer =
            asked.and_then(|it| answer(args, &mut engine, it, &line)).unwrap_or_else(|error| {
                bad += 1;
                json!({ "error": format!("{error:#}") })
            });
        answer["id"] = id;
        writeln!(out, "{answer}")?;
    }
    save_store(&engine)?;
    ensure!(bad == 0, "{bad} of the lines could not be used");
    Ok(())
}

fn answer(args: &Args, engine: &mut Engine, asked: Asked, line: &str) -> Result<Value> {
    let (terms, position) = position_of(&asked, line, args.position.hints())?;
    engine.options_mut().follow(terms.variant);
    let own =
        |points: Option<String>, usual: &[String]| points.map_or(usual.to_vec(), |it| vec![it]);
    let moves = ExcludeArgs {
        exclude: own(asked.exclude, &args.exclude.exclude),
        only: own(asked.only, &args.exclude.only),
    };
    let query = moves.query(&position)?.lines(asked.lines.unwrap_or(args.lines).get());
    let limits = Limits { nodes: asked.nodes.or(args.nodes), ..Limits::default() };
    let limits = limits.turn_time(asked.ms.map_or(args.time, Duration::from_millis));
    let subject = Subject::new(engine, terms, &position)?;
    let report = engine.study(&position, &limits, &query, &StopSignal::default(), |_| {})?;
    Ok(subject.to_json(&report, true))
}

fn position_of(asked: &Asked, line: &str, usual: Hints) -> Result<(Terms, Position)> {
    let Some(moves) = &asked.moves else {
        return serde_json::from_str::<Puzzle>(line)?
            .set_up(usual.terms.stating(usual.variant, None));
    };
    let (variant, size) = Puzzle::stated(&asked.rule, &asked.size)?;
    let (variant, terms) = (variant.or(usual.variant), usual.terms.stating(variant, size));
    if moves.trim().is_empty() {
        let terms = terms.stating(variant, None);
        return Ok((terms, Position::new(terms.variant.rule, terms.size)));
    }
    let (record, _) = Source::Text(moves.clone()).read_one(
        1,
        Hints { variant, terms, ..usual },
        &mut Notes::default(),
    )?;
    Ok((record.terms, record.main_line()?.position(usize::MAX)?))
}
