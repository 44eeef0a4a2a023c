//! The page of an event: standings, crosstable, ratings and every game.

use anyhow::Result;
use humantime::format_duration;
use maud::{Markup, html};

use super::{plot, text};
use crate::arena::event::Player;
use crate::arena::game::{Move, PlayedGame};
use crate::arena::standings::Row;
use crate::arena::{Event, Standings};
use crate::game::Color;
use crate::pages::viewer::{self, Replay, Stone};
use crate::records::GameResult;

pub fn page(standings: &Standings<'_>, games: &[PlayedGame]) -> Result<Markup> {
    let (event, rows) = (standings.event, standings.table());
    let body = html! {
        p { (event.rule) ", " (event.size) ". " (games.len()) " of " (event.total_games()) " games played." }
        @if standings.is_match() {
            p { strong { (event.engines[0].name) ": " (text::headline(standings)) } }
        }
        h2 { "Standings" }
        (table(event, &rows))
        h2 { "Crosstable" }
        (crosstable(standings, &rows))
        h2 { "Elo" }
        p.hint { "Against the average of the field, with 95% intervals." }
        (plot::ratings(&rows))
        h2 { "Games" }
        p.hint { "Left and right arrows step through a game; up and down change it." }
        div.split { (viewer::board()) (game_list(event, games)) }
    };
    let replays: Vec<Replay> = games.iter().map(|game| replay(event, game)).collect();
    viewer::page(&event.name, body, event.size, &replays)
}

fn table(event: &Event, rows: &[Row<'_>]) -> Markup {
    html! {
        div.scroll { table {
            tr { @for head in ["#", "Engine", "Elo", "Score", "Won", "Drawn", "Lost", "Forfeits", "Limits"] { th { (head) } } }
            @for (rank, row) in (1..).zip(rows) {
                tr {
                    td { (rank) } th { (row.name) } td { (row.elo) }
                    td { (format!("{:.1}%", row.tally.score() * 100.0)) }
                    td { (row.tally.wins) } td { (row.tally.draws) } td { (row.tally.losses) }
                    td.bad[row.tally.forfeits > 0] { (row.tally.forfeits) }
                    td { (limits(&event.engines[row.engine])) }
                }
            }
        } }
    }
}

fn limits(player: &Player) -> String {
    let mut parts = vec![format!("{} a move", format_duration(player.turn_time))];
    parts.extend(player.match_time.map(|time| format!("{} a game", format_duration(time))));
    parts.extend(
        (!player.increment.is_zero()).then(|| format!("+{}", format_duration(player.increment))),
    );
    parts.extend(player.nodes.map(|nodes| format!("{nodes} nodes")));
    parts.join(", ")
}

fn crosstable(standings: &Standings<'_>, rows: &[Row<'_>]) -> Markup {
    html! {
        div.scroll { table {
            tr { th {} @for column in rows { th { (column.name) } } }
            @for row in rows {
                tr {
                    th { (row.name) }
                    @for tally in rows.iter().map(|column| standings.crosstable[row.engine][column.engine]) {
                        td.good[tally.wins > tally.losses].bad[tally.wins < tally.losses] {
                            @if tally.games > 0 { (tally) }
                        }
                    }
                }
            }
        } }
    }
}

fn game_list(event: &Event, games: &[PlayedGame]) -> Markup {
    html! {
        div.list { table {
            tr { @for head in ["#", "Black", "White", "Result", "Moves", "Ending"] { th { (head) } } }
            @for (index, game) in games.iter().enumerate() {
                tr data-game=(index) {
                    td { (game.number) }
                    @for engine in game.seats { td { (event.engines[engine].name) } }
                    td { @match game.result { GameResult::Black => "1-0", GameResult::White => "0-1", GameResult::Draw => "½-½" } }
                    td { (game.moves.len()) }
                    td.bad[game.ending.forfeit().is_some()] { (game.ending) }
                }
            }
        } }
    }
}

fn replay(event: &Event, game: &PlayedGame) -> Replay {
    let [black, white] = game.seats.map(|engine| &event.engines[engine].name);
    let describe = |(ply, played): (usize, &Move)| {
        let note = if ply < game.opening {
            "opening".to_owned()
        } else {
            format!("{} ms. {}", played.ms, played.message)
        };
        (Stone::new(played.at, Color::after(ply)), note)
    };
    Replay {
        title: format!("Game {}: ● {black}, ○ {white}", game.number),
        ending: game.reason.clone(),
        setup: Vec::new(),
        moves: game.moves.iter().enumerate().map(describe).collect(),
        log: game.last_lines.clone(),
    }
}
