//! Summaries for the terminal and for scripts.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::arena::Standings;
use crate::files::printable;
use crate::pages::columns;

/// The score in one line.
pub fn headline(standings: &Standings<'_>) -> String {
    if !standings.is_match() {
        let leader = &standings.table()[0];
        return format!(
            "{} leads with {:.1}%",
            printable(leader.name),
            leader.tally.score() * 100.0
        );
    }
    let tally = standings.total(0);
    let mut line = format!("{tally}, {:.1}%", tally.score() * 100.0);
    line.extend(standings.lead().map(|lead| format!(", Elo {lead}")));
    line.extend(standings.sprt().map(|state| format!(", {state}")));
    line
}

pub fn summary(standings: &Standings<'_>) -> String {
    let event = standings.event;
    let mut text = format!(
        "{}: {} of {} games, {}, {}\n",
        printable(&event.name),
        standings.games(),
        event.total_games(),
        event.rule,
        event.size
    );
    if standings.is_match() {
        writeln!(text, "{}: {}", printable(&event.engines[0].name), headline(standings)).ok();
        let [first, second] = [0, 1].map(|engine| standings.total(engine).forfeits);
        writeln!(text, "Pairs by points {:?}; forfeits {first} and {second}", standings.pairs).ok();
        return text;
    }

    let rows = standings.table();
    let heads = ["#", "Engine", "Elo (95%)", "Score", "Forfeits"].map(str::to_owned);
    let mut cells = vec![
        heads
            .into_iter()
            .chain((1..=rows.len()).map(|rank| format!("vs {rank}")))
            .collect::<Vec<_>>(),
    ];
    for (rank, row) in (1..).zip(&rows) {
        let score = format!("{:.1}%", row.tally.score() * 100.0);
        let own = [
            format!("{rank}"),
            printable(row.name),
            row.elo.to_string(),
            score,
            row.tally.forfeits.to_string(),
        ];
        let meetings = rows.iter().map(|other| standings.crosstable[row.engine][other.engine]);
        let meetings =
            meetings.map(|tally| if tally.games == 0 { "-".to_owned() } else { tally.to_string() });
        cells.push(own.into_iter().chain(meetings).collect());
    }
    text + &columns(cells, &[])
}

/// The counts at the top are the first engine's.
pub fn json(standings: &Standings<'_>) -> Value {
    let (engines, first) = (&standings.event.engines, standings.total(0));
    json!({
        "games": standings.games(),
        "wins": first.wins,
        "draws": first.draws,
        "losses": first.losses,
        "score": first.score(),
        "forfeits": (0..engines.len()).map(|engine| standings.total(engine).forfeits).collect::<Vec<_>>(),
        "engines": engines.iter().map(|player| &player.name).collect::<Vec<_>>(),
        "scheduled": standings.event.total_games(),
        "elo": standings.lead(),
        "pairs": standings.is_match().then_some(standings.pairs),
        "sprt": standings.sprt(),
        "standings": standings.table(),
        "crosstable": standings.crosstable,
    })
}
