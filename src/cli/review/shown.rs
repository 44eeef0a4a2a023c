//! Reviews as text, and as JSON.

use std::fmt::Write as _;

use serde_json::{Map, Value};

use crate::app::review::{PlayerSummary, Remark, Review, Summaries};
use crate::cli::position::describe;
use crate::game::{diagram, format_moves, opening_name};
use crate::pages::columns;
use crate::records::findings::{Ruling, Verdict};
use crate::sys::files::printable;

/// `place` has the fields that say which game of a batch it is.
pub fn json_lines(
    Review { line, remarks, rulings, ending }: &Review<'_>,
    place: &Map<String, Value>,
) -> String {
    let object = |(index, remark): (usize, &Remark)| {
        let (mut object, is_final) = (remark.to_json(), index + 1 == remarks.len());
        object["decisions"] =
            rulings.iter().filter(|it| it.after == remark.number).map(Ruling::to_json).collect();
        place.iter().for_each(|(name, value)| object[name] = value.clone());
        object["final"] = is_final.into();
        if is_final {
            (object["rule"], object["assumed"]) =
                (line.terms.variant.to_string().into(), line.terms.assumed().into());
            (object["size"], object["ending"]) =
                (line.terms.size.to_string().into(), ending.clone().into());
        }
        object.to_string() + "\n"
    };
    remarks.iter().enumerate().map(object).collect()
}

pub fn table(Review { line, remarks, rulings, ending }: &Review<'_>) -> String {
    let mut text = format!("{}. Each percentage is Black's win rate.\n", describe(line.terms));
    text.extend(
        line.position(3)
            .ok()
            .and_then(|it| opening_name(&it))
            .map(|name| format!("The opening is {name}.\n")),
    );
    for remark in remarks {
        let (number, color, point) = (remark.number, remark.color(), remark.point.to_string());
        let standing = remark.standing();
        let figure = standing
            .strip_prefix("Black ")
            .filter(|it| it.ends_with('%'))
            .map_or(standing.clone(), |it| format!("{it:>4}"));
        let row = format!("{number:3}. {color} {point:3} {figure:16}  {}", remark.advice());
        writeln!(text, "{}", row.trim_end()).ok();
        text.extend(
            rulings
                .iter()
                .filter(|it| it.after == number)
                .map(|it| format!("     {}\n", it.words())),
        );
    }
    text.extend(ending.as_ref().map(|ending| printable(ending) + ".\n"));
    for remark in remarks {
        let Some(Verdict { played, best, .. }) = remark.fault() else { continue };
        let (number, color, point) = (remark.number, remark.color(), remark.point);
        for (title, variation) in
            [("the better line", best), (&*format!("what follows {point}"), played)]
        {
            let (moves, standing) = (variation.taught(), variation.standing(color));
            let board = diagram::draw_line(&remark.before, moves);
            let moves = format_moves(moves, " ");
            write!(text, "\nMove {number}, {title}: {moves} ({standing})\n{board}").ok();
        }
    }
    text
}

/// One game of a batch: its marked moves alone.
pub fn digest(Review { line, remarks, rulings, ending }: &Review<'_>, title: &str) -> String {
    let [black, white] = line.info.names.each_ref().map(|it| if it.is_empty() { "?" } else { it });
    let mut text =
        printable(&format!("{title}: {black} against {white}, {}", describe(line.terms))) + "\n";
    text.extend(
        rulings.iter().filter(|it| it.is_mistake()).map(|it| format!("     {}\n", it.words())),
    );
    for remark in remarks.iter().filter(|it| it.fault().is_some()) {
        writeln!(
            text,
            "{:3}. {} {:3} {}",
            remark.number,
            remark.color(),
            remark.point.to_string(),
            remark.advice()
        )
        .ok();
    }
    text.extend(ending.as_ref().map(|ending| format!("     {}.\n", printable(ending))));
    text + "\n"
}

pub fn players(summaries: &Summaries) -> String {
    let head = [
        "Player",
        "Games",
        "Won",
        "Drawn",
        "Lost",
        "Moves",
        "Mistakes",
        "Blunders",
        "Missed wins",
        "Loss a move",
    ];
    let row = |it: &PlayerSummary| {
        let counts = [
            it.games,
            it.wins,
            it.draws,
            it.losses,
            it.moves,
            it.mistakes,
            it.blunders,
            it.missed_wins,
        ];
        let (counts, loss) =
            (counts.map(|it| it.to_string()), format!("{:.1}%", it.mean_loss * 100.0));
        [printable(&it.player)].into_iter().chain(counts).chain([loss]).collect::<Vec<_>>()
    };
    columns(
        [head.map(str::to_owned).to_vec()].into_iter().chain(summaries.iter().map(row)),
        &Vec::from_iter(1..head.len()),
    )
}
