//! The page of an event: standings, crosstable, ratings and every game.

use std::time::SystemTime;

use maud::{Markup, html};
use serde_json::{Value, json};

use super::listing::{self, Listing, MAX_GAMES};
use super::{plot, text};
use crate::arena::Standings;
use crate::arena::chatter::{about_field, without_folders};
use crate::arena::live::GameInProgress;
use crate::arena::ranking::{Row, TIE_BREAK};
use crate::pages::viewer;

const MAX_OPENINGS_SHOWN: usize = 1000;

/// An event that is running has a list of the games in progress, even if that is empty.
pub fn page(
    standings: &Standings<'_>,
    listing: &Listing,
    live: Option<&[GameInProgress]>,
) -> String {
    let (event, rows, names) = (standings.event, standings.table(), standings.names());
    let body = html! {
        p { (text::terms(event)) ". " (standings.games()) " of " (event.total_games()) " games played." }
        @if standings.is_match() {
            p { @for line in text::match_lines(standings) { strong { (line) } br; } }
        }
        @for remark in text::remarks(standings) { p.warning { (without_folders(&remark)) } }
        @if live.is_some() {
            h2 { "In progress" }
            p.hint { "As of " (humantime::format_rfc3339_seconds(SystemTime::now())) ". This page reloads itself." }
            div #live {}
        }
        h2 { "Standings" }
        (table(standings, &rows))
        p.hint { (TIE_BREAK) }
        h2 { "Crosstable" }
        p.hint { "Each row's wins, draws and losses against each column. A cell leads to its games." }
        (crosstable(standings, &rows))
        h2 { "Elo" }
        p.hint { "Against the average of the field, with 95% intervals." }
        (plot::ratings(&rows))
        h2 { "Engines" }
        (engines(standings, &rows))
        @if !standings.by_opening.is_empty() { (openings(standings)) }
        h2 #games { "Games" }
        (games(listing, &rows))
        @if !event.amendments.is_empty() {
            h2 { "Amendments" }
            ul { @for amendment in &event.amendments { li { (without_folders(amendment)) } } }
        }
    };
    let head = json!({
        "width": event.size.width(),
        "height": event.size.height(),
        "names": names,
        "isRunning": live.is_some(),
        "live": live.unwrap_or_default().iter().map(listing::live_replay).collect::<Value>(),
    });
    let (head, replays) =
        (head.to_string(), Vec::from_iter(listing.replays.iter().map(String::as_str)));
    let data = format!("{},\"games\":[{}]}}", &head[..head.len() - 1], replays.join(","));
    viewer::page(&event.title(&names), body, &data, include_str!("../../pages/report.js"))
}

fn heads<'a>(heads: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { thead { tr { @for head in heads { th { (head) } } } } }
}

fn table(standings: &Standings<'_>, rows: &[Row]) -> Markup {
    html! {
        div.scroll { table {
            (heads(["#", "Engine", "Points", "Games", "Score", "Elo", "Won, drawn, lost", "As Black", "As White", "Forfeits"]))
            @for row in rows {
                tr {
                    td { (text::or_dash(row.rank)) }
                    th { a href={ "#engine=" (row.engine + 1) } data-scrolls { (row.name) } }
                    td { strong { (row.points) } } td { (row.tally.games) } td { (text::percent(row.tally)) }
                    td { (text::or_dash(row.elo)) } td { (row.tally) }
                    @for tally in standings.profiles[row.engine].by_color { td title=(tally) { (text::percent(tally)) } }
                    td.bad[row.tally.forfeits > 0] { (row.tally.forfeits) }
                }
            }
        } }
    }
}

fn crosstable(standings: &Standings<'_>, rows: &[Row]) -> Markup {
    html! {
        div.scroll { table {
            (heads([""].into_iter().chain(rows.iter().map(|column| column.name.as_str()))))
            @for row in rows {
                tr {
                    th { (row.name) }
                    @for column in rows {
                        @let tally = standings.crosstable[row.engine][column.engine];
                        td.good[tally.wins > tally.losses].bad[tally.wins < tally.losses] {
                            @if tally.games > 0 {
                                a href={ "#engine=" (row.engine + 1) "&against=" (column.engine + 1) } data-scrolls { (tally) }
                            }
                        }
                    }
                }
            }
        } }
    }
}

fn engines(standings: &Standings<'_>, rows: &[Row]) -> Markup {
    html! {
        div.scroll { table {
            (heads(["Engine", "Version", "Author", "Time a game", "Time a move", "Longest", "Memory", "Overruns", "Settings"]))
            @for row in rows {
                @let (profile, games) = (&standings.profiles[row.engine], u64::from(row.tally.games));
                @let seconds = |ms: Option<u64>| text::or_dash(ms.map(|ms| format!("{:.2} s", ms as f64 / 1000.0)));
                tr {
                    th { (row.name) }
                    @for key in ["version", "author"] { td.wraps { (text::or_dash(about_field(&profile.about, key))) } }
                    td { (seconds(profile.milliseconds.checked_div(games))) }
                    td { (seconds(profile.milliseconds.checked_div(profile.moves))) }
                    td { (seconds((profile.moves > 0).then_some(profile.longest_ms))) }
                    td { (text::or_dash((profile.memory > 0).then(|| format!("{} MiB", profile.memory.div_ceil(1 << 20))))) }
                    td.bad[profile.overruns > 0] { (profile.overruns) }
                    td.wraps { (standings.event.engines[row.engine].settings().iter().map(|it| without_folders(it)).collect::<Vec<_>>().join(", ")) }
                }
            }
        } }
        p.hint {
            "Memory is the most that was seen. An overrun is a move that came after a limit, but within the tolerance of "
            (humantime::format_duration(standings.event.tolerance)) "."
        }
    }
}

fn openings(standings: &Standings<'_>) -> Markup {
    html! {
        details open[standings.by_opening.len() <= 24] {
            summary { "Openings" }
            div.scroll { table {
                (heads(["#", "Moves", "Games", "Black's score", "Black won, drew, lost"]))
                @for (&index, &tally) in standings.by_opening.iter().take(MAX_OPENINGS_SHOWN) {
                    tr {
                        td { (index + 1) }
                        td { a href={ "#opening=" (index + 1) } data-scrolls { (standings.event.openings[index]) } }
                        td { (tally.games) } td { (text::percent(tally)) } td { (tally) }
                    }
                }
            } }
        }
    }
}

fn games(listing: &Listing, rows: &[Row]) -> Markup {
    let choice = |id: &str, any: &str| {
        html! {
            select id=(id) aria-label=(id) {
                option value="" { (any) }
                @for row in rows { option value=(row.engine + 1) { (row.name) } }
            }
        }
    };
    let legend = html! {
        "Black's win rate, as " span.black-brain { "Black's brain" } " and " span.white-brain { "White's brain" } " gave it."
    };
    html! {
        p.hint {
            "Left and right arrows step through a game; up and down change it. The page's address links to what it shows."
            @if listing.results.len() > MAX_GAMES { " Only the latest " (MAX_GAMES) " games are here." }
            @if listing.lacks_messages() { " The later games' messages are only in their JSON files." }
        }
        div.split {
            (viewer::board(legend, html! { pre #log {} }))
            div.side {
                div.bar {
                    (choice("engine", "Any engine")) (choice("against", "Any opponent"))
                    select #outcome aria-label="outcome" {
                        option value="" { "Any result" }
                        @for outcome in ["won", "drawn", "lost", "forfeit", "repeat"] { option { (outcome) } }
                    }
                    a href="#all" { "All games" }
                }
                div.list { table { (heads(["#", "Black", "White", "Result", "Moves", "Ending"])) tbody #rows {} } }
                p.bar { button #earlier { "Earlier" } button #later { "Later" } span #count {} }
            }
        }
    }
}
