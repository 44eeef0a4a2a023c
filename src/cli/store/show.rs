//! `mizi store show`, whose tables `mizi analyze` prints too.

use std::io::Write;

use anyhow::Result;

use super::{FileArgs, read_position};
use crate::app::explorer::{Explored, ExploredMove, ListedGame};
use crate::cli::batch::counted;
use crate::cli::position::{PositionArgs, describe};
use crate::game::diagram;
use crate::pages::columns;
use crate::records::GameResult;
use crate::sys::files::printable;

pub const LATEST_GAMES: usize = 5;

/// Show what the store knows of each move of a position, with no search.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi store show h8i9 --rule renju")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    file: FileArgs,
    /// Print one JSON object: games, comment, moves and latest.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (named, key) = read_position(&args.position)?;
    let explored = Explored::read(&args.file.existing()?, &key, LATEST_GAMES)?;
    let text = match args.json {
        true => serde_json::to_string(&explored)? + "\n",
        false => {
            let (terms, board) = (describe(named.game.line.terms), diagram::draw(&named.position));
            format!("{terms}\n{board}\n{} to move\n{}", key.side(), tables(&explored, usize::MAX))
        }
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

pub fn tables(Explored { games, comment, moves, latest }: &Explored, most_moves: usize) -> String {
    if moves.is_empty() && latest.is_empty() && comment.is_empty() {
        return "The store knows nothing of this position.\n".to_owned();
    }
    let mut text: String = comment.lines().map(|line| printable(line) + "\n").collect();
    text += &format!("The store has {} through this position.\n", counted(*games, "game"));
    let head =
        ["Move", "Games", "Score", "Mizi", "Nodes", "Others claim", "Label"].map(str::to_owned);
    let row = |it: &ExploredMove| {
        let rate =
            it.line.as_ref().and_then(|it| it.win_rate()).map(|it| format!("{:.1}%", it * 100.0));
        let cells = [
            Some(it.point.to_string()),
            (it.games > 0).then(|| it.games.to_string()),
            it.score.map(|it| format!("{:.0}%", it * 100.0)),
            it.line.as_ref().and_then(|it| it.proof_in_words()).or(rate),
            it.nodes.map(|it| it.to_string()),
            it.claim.clone(),
            it.label.as_deref().map(printable),
        ];
        cells.map(Option::unwrap_or_default)
    };
    if !moves.is_empty() {
        text += &columns(
            [head].into_iter().chain(moves.iter().take(most_moves).map(row)),
            &[1, 2, 3, 4],
        );
    }
    if !latest.is_empty() {
        text += &format!(
            "The latest games, which `mizi store games --number N --to sgf` gives:\n{}",
            list(latest)
        );
    }
    text
}

pub fn list(games: &[ListedGame]) -> String {
    let head = ["Number", "Black", "White", "Result", "Moves", "Date", "Event"].map(str::to_owned);
    let row = |ListedGame { number, black, white, event, date, moves, result }: &ListedGame| {
        let result = result.map_or("", |result| match result {
            GameResult::Black => "1-0",
            GameResult::White => "0-1",
            GameResult::Draw => "draw",
        });
        [&number.to_string(), black, white, result, &moves.to_string(), date, event].map(printable)
    };
    columns([head].into_iter().chain(games.iter().map(row)), &[0, 4])
}
