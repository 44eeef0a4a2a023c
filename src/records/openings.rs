//! Opening files: one opening a line, in pos notation or as Gomocup's offsets from the centre.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::formats::{move_text, psq};
use super::{Notes, Terms, sgf};
use crate::game::{Point, Position, Size, Variant};
use crate::sys::files::read_text;

/// Reads openings from which a game of `variant` can go on.
pub fn read(path: &Path, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    let openings =
        parse(&read_text(path)?, variant, size).with_context(|| path.display().to_string())?;
    ensure!(!openings.is_empty(), "{} has no openings", path.display());
    Ok(openings)
}

pub fn parse(text: &str, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    ensure!(
        sgf::find_start(text.as_bytes()).is_none() && psq::find_start(text).is_none(),
        "this is a game record: `mizi convert --to pos` makes openings of it"
    );
    let mut openings = Vec::new();
    move_text::games(
        text,
        Terms::stated(variant, size),
        &mut Notes::default(),
        |line, game, _| {
            let moves: Vec<Point> = game.points().collect();
            ensure!(moves.len() == game.plies(), "line {line}: an opening cannot have a pass");
            check(&moves, variant, size).with_context(|| format!("line {line}"))?;
            openings.push(moves);
            Ok(())
        },
    )?;
    Ok(openings)
}

pub fn check(moves: &[Point], variant: Variant, size: Size) -> Result<()> {
    if let Some(outcome) = Position::from_moves(variant.rule, size, moves)?.outcome() {
        bail!("the game is already over. {outcome}");
    }
    Ok(variant.check_start(moves, size)?)
}
