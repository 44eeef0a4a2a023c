//! `mizi solve --suite`: a file with one puzzle a line.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::solution::Solution;
use crate::cli::messages::complain;
use crate::game::Position;
use crate::records::{Puzzle, Terms};
use crate::sys::files::{printable, read_text};

fn read_puzzle(line: &str) -> Result<(Puzzle, Terms, Position)> {
    let puzzle: Puzzle = serde_json::from_str(line)?;
    puzzle.set_up(Terms::default()).map(|(terms, position)| (puzzle, terms, position))
}

/// A bad line is reported and passed over, so that it does not cost the rest of a long run.
pub fn run(
    path: &Path,
    as_json: bool,
    solve: impl Fn(Terms, &Position) -> Result<Solution>,
) -> Result<()> {
    let text = read_text(path)?;
    let mut out = std::io::stdout();
    let (mut total, mut proved, mut contradicted, mut bad) = (0, 0, 0, 0);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let attempt = read_puzzle(line)
            .and_then(|(puzzle, terms, position)| Ok((puzzle, terms, solve(terms, &position)?)));
        let (puzzle, terms, mut solution) =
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
            let guess = (!terms.assumed().is_empty()).then(|| format!(" [{terms}]"));
            format!("{}: {}{}", printable(&name), solution.summary(), guess.unwrap_or_default())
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
