//! Summaries for the terminal and for scripts.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::arena::standings::Tally;
use crate::arena::{Event, Standings};
use crate::pages::columns;
use crate::sys::files::printable;

/// The most engines whose crosstable is shown in the terminal.
const MAX_CROSSTABLE: usize = 12;

pub(super) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}

pub(super) fn percent(tally: Tally) -> String {
    or_dash(tally.score().map(|score| format!("{:.1}%", score * 100.0)))
}

pub(super) fn terms(event: &Event) -> String {
    format!("{}, {}", event.rule.with_swap2(event.swap2).title(), event.size)
}

/// The score in one line.
pub fn headline(standings: &Standings<'_>) -> String {
    if !standings.is_match() {
        let leader = &standings.table()[0];
        return format!("{} leads with {}", leader.name, percent(leader.tally));
    }
    let tally = standings.total(standings.field[0]);
    let mut line = format!("{tally}, {}", percent(tally));
    line.extend(standings.evidence.lead().map(|lead| format!(", Elo {lead}")));
    line
}

/// The two sides, each with what sets it apart, and how the first is doing.
pub(super) fn match_lines(standings: &Standings<'_>) -> Vec<String> {
    let names = standings.names();
    let side = |(number, &engine): (usize, &usize)| match standings.event.distinction(engine) {
        own if own.is_empty() => format!("Engine {number}: {}", names[engine]),
        own => format!("Engine {number}: {}, with {own}", names[engine]),
    };
    let mut lines: Vec<String> = (1..).zip(&standings.field).map(side).collect();
    lines.push(format!("{}: {}", names[standings.field[0]], headline(standings)));
    lines.extend(standings.sprt().map(|state| state.to_string()));
    lines
}

/// Whatever a reader has to know to trust the figures.
pub(super) fn remarks(standings: &Standings<'_>) -> Vec<String> {
    let mut remarks = standings.warnings();
    if standings.repeated > 0 {
        let (repeated, games) = (standings.repeated, standings.games());
        remarks.push(format!(
            "{repeated} of {games} games are repeated ones, and no evidence for Elo or SPRT."
        ));
    }
    for (player, name) in standings.event.engines.iter().zip(standings.names()) {
        if player.withdrawn {
            remarks.push(format!("{name} has withdrawn, and its games do not count."));
        } else if let Some(conf) = player.conf() {
            remarks.push(format!("{name} plays with a mizi.conf: {conf}"));
        }
    }
    remarks
}

/// How things stand, in lines that fit 80 columns unless the names are long.
pub fn status(standings: &Standings<'_>) -> Vec<String> {
    let scores =
        if standings.is_match() { match_lines(standings) } else { table(standings, false) };
    scores.into_iter().chain(remarks(standings)).map(|line| printable(&line)).collect()
}

pub fn summary(standings: &Standings<'_>) -> String {
    let (event, title) = (standings.event, standings.event.title(&standings.names()));
    let mut lines = vec![format!(
        "{title}: {} of {} games, {}",
        standings.games(),
        event.total_games(),
        terms(event)
    )];
    if let [first, second] = standings.field[..] {
        lines.extend(match_lines(standings));
        let [first, second] = [first, second].map(|engine| standings.total(engine).forfeits);
        lines.push(format!(
            "Pairs by points {:?}; forfeits {first} and {second}",
            standings.evidence.pairs
        ));
        if event.sprt.is_some()
            && !standings.is_decided()
            && standings.games() as usize == event.total_games()
        {
            lines.push(
                "The SPRT is undecided. A larger --games with the same --out extends it.".into(),
            );
        }
    } else {
        lines.extend(table(standings, standings.field.len() <= MAX_CROSSTABLE));
        let scores: Vec<_> = standings.table().iter().filter_map(|row| row.score).collect();
        if scores.windows(2).any(|pair| pair[0] == pair[1]) {
            lines.push(
                "Tie-breaks: head to head, Sonneborn-Berger, wins; then a shared rank.".into(),
            );
        }
    }
    lines.extend(remarks(standings));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn table(standings: &Standings<'_>, has_crosstable: bool) -> Vec<String> {
    let rows = standings.table();
    let opponents = &rows[..if has_crosstable { rows.len() } else { 0 }];
    let heads =
        ["#", "Engine", "Points", "Games", "Score", "Elo (95%)", "Forfeits"].map(str::to_owned);
    let versus = (1..=opponents.len()).map(|place| format!("vs {place}"));
    let mut cells = vec![heads.into_iter().chain(versus).collect::<Vec<_>>()];
    for row in &rows {
        let own = [
            or_dash(row.rank),
            printable(&row.name),
            row.points.to_string(),
            row.tally.games.to_string(),
            percent(row.tally),
            or_dash(row.elo),
            row.tally.forfeits.to_string(),
        ];
        let meetings = opponents.iter().map(|other| standings.crosstable[row.engine][other.engine]);
        let meetings = meetings.map(|tally| or_dash((tally.games > 0).then_some(tally)));
        cells.push(own.into_iter().chain(meetings).collect());
    }
    columns(cells, &[]).lines().map(str::to_owned).collect()
}

/// The counts at the top are the first engine's. The lists leave out engines that have withdrawn.
pub fn json(standings: &Standings<'_>) -> Value {
    let (field, names) = (&standings.field, standings.names());
    let (first, players) = (standings.total(field[0]), &standings.event.engines);
    let each = |value: &dyn Fn(usize) -> Value| {
        field.iter().map(|&engine| value(engine)).collect::<Value>()
    };
    let withdrawn = players.iter().zip(&names).filter(|(player, _)| player.withdrawn);
    json!({
        "games": standings.games(),
        "wins": first.wins,
        "draws": first.draws,
        "losses": first.losses,
        "score": first.score(),
        "forfeits": each(&|engine| standings.total(engine).forfeits.into()),
        "engines": each(&|engine| names[engine].as_str().into()),
        "scheduled": standings.event.total_games(),
        "elo": standings.evidence.lead(),
        "pairs": standings.is_match().then_some(standings.evidence.pairs),
        "sprt": standings.sprt(),
        "standings": standings.table(),
        "crosstable": each(&|a| each(&|b| json!(standings.crosstable[a][b]))),
        "repeated": standings.repeated,
        "withdrawn": withdrawn.map(|(_, name)| name).collect::<Vec<_>>(),
        "conf": each(&|engine| players[engine].conf().into()),
        "warnings": standings.warnings(),
    })
}
