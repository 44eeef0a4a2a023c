//! Results for spreadsheets, and for rating programs such as Ordo and BayesElo.

use std::fmt::Write;

use anyhow::Result;

use super::listing::ResultRow;
use crate::arena::Standings;
use crate::arena::chatter::about_field;
use crate::records::GameResult;
use crate::sys::files::{csv, printable, text_cell};

pub fn standings_csv(standings: &Standings<'_>) -> Result<Vec<u8>> {
    let head = [
        "rank", "engine", "version", "author", "points", "games", "wins", "draws", "losses",
        "forfeits", "elo", "elo_low", "elo_high", "overruns",
    ];
    let rows = standings.table().into_iter().map(|row| {
        let (profile, tally) = (&standings.profiles[row.engine], row.tally);
        let about = |key| text_cell(about_field(&profile.about, key).unwrap_or_default());
        let rank = row.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let mut cells = vec![
            rank,
            text_cell(&row.name),
            about("version"),
            about("author"),
            row.points.to_string(),
        ];
        cells.extend(
            [tally.games, tally.wins, tally.draws, tally.losses, tally.forfeits]
                .map(|it| it.to_string()),
        );
        let elos = row
            .elo
            .map(|elo| [elo.estimate, elo.low, elo.high].map(|it| (it.round() as i64).to_string()));
        cells.extend(elos.unwrap_or_default());
        cells.push(profile.overruns.to_string());
        cells
    });
    csv(&head, rows)
}

pub fn games_csv(standings: &Standings<'_>, results: &[ResultRow]) -> Result<Vec<u8>> {
    let names: Vec<String> = standings.names().iter().map(|name| text_cell(name)).collect();
    let rows = results.iter().map(|game| {
        vec![
            game.number.to_string(),
            names[game.seats[0]].clone(),
            names[game.seats[1]].clone(),
            // A spreadsheet would take `1-0` for a date.
            format!("{:?}", game.result).to_lowercase(),
            game.ending.to_string(),
            game.moves.to_string(),
            game.opening.map(|index| (index + 1).to_string()).unwrap_or_default(),
            game.is_repeat.to_string(),
        ]
    });
    csv(&["game", "black", "white", "result", "ending", "moves", "opening", "repeat"], rows)
}

/// PGN's White moves first, so it is Gomoku's Black. A rating program's allowance for the first
/// move then applies to the right side.
pub fn pgn(standings: &Standings<'_>, results: &[ResultRow]) -> String {
    // Not every reader knows PGN's escapes.
    let quoted = |text: &str| printable(text).replace('"', "'").replace('\\', "/");
    let names = standings.names();
    let (title, mut text) = (quoted(&standings.event.title(&names)), String::new());
    for game in results {
        let [first, second] = game.seats.map(|engine| quoted(&names[engine]));
        let result = match game.result {
            GameResult::Black => "1-0",
            GameResult::White => "0-1",
            GameResult::Draw => "1/2-1/2",
        };
        let date = quoted(&game.date).replace('-', ".");
        let tags = [
            ("Event", title.as_str()),
            ("Site", "?"),
            ("Date", if date.is_empty() { "????.??.??" } else { &date }),
            ("Round", &game.number.to_string()),
            ("White", &first),
            ("Black", &second),
            ("Result", result),
        ];
        tags.iter().for_each(|(tag, value)| _ = writeln!(text, "[{tag} \"{value}\"]"));
        writeln!(text, "\n{result}\n").ok();
    }
    text
}
