//! How the state of a game is put into words.

use std::time::Duration;

use super::{Answer, Player, Table, Task, Thought, Turns};
use crate::engine::search::Variation;
use crate::game::{Color, Phase, Point, diagram, format_moves};
use crate::records::Step;

const STEPS_PER_LINE: usize = 8;

/// The rule, the level and who is who.
pub fn heading(table: &Table) -> String {
    let (sheet, terms) = (table.sheet(), table.sheet().turns.terms());
    let opening = if terms.variant.opening.has_swap2() { " with Swap2" } else { "" };
    format!(
        "The rule is {}{opening}, on {}. Mizi is at level {}.",
        terms.variant, terms.size, sheet.level
    )
}

pub fn seats(table: &Table) -> String {
    let (turns, person) = (&table.sheet().turns, table.sheet().turns.person());
    let symbol = diagram::symbol(person);
    match (turns.phase(), table.sheet().lag) {
        (Phase::Play, None) => format!("You are {person} ({symbol})."),
        (Phase::Play, Some(_)) => format!("You are {person} ({symbol}), and Mizi is {}.", !person),
        _ if person == Color::Black => "You make the offer.".to_owned(),
        _ => "Mizi makes the offer.".to_owned(),
    }
}

/// It always names the rule, which nothing on the board shows.
pub fn prompt(table: &Table) -> String {
    let turns = &table.sheet().turns;
    let color = turns.position().side_to_move();
    let request = match (table.mover(), turns.phase()) {
        _ if table.thought().is_some() => "now, undo or help".to_owned(),
        (None, _) => "new, undo or quit".to_owned(),
        (Some(Player::Mizi), Phase::Choice | Phase::LastChoice) => {
            "go, or Mizi's choice".to_owned()
        }
        (Some(Player::Mizi), _) => "go, or Mizi's stone".to_owned(),
        (_, Phase::Offer | Phase::Addition) => format!("Place a {color} stone"),
        (_, Phase::Choice) => "Take black or white, or add".to_owned(),
        (_, Phase::LastChoice) => "Take black or white".to_owned(),
        (_, Phase::Play) => "Your move".to_owned(),
    };
    let clock = match table.time_left() {
        Some(left) if table.is_clock_running() => {
            format!("Mizi has {}, running. ", time_left(left))
        }
        Some(left) => format!("Mizi has {}. ", time_left(left)),
        None => String::new(),
    };
    format!("[{}] {clock}{request}> ", turns.terms().variant)
}

/// Rounded up, as a game clock does.
pub fn time_left(left: Duration) -> String {
    time(left.saturating_add(Duration::from_millis(999)))
}

pub fn time(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

pub fn thinking(thought: &Thought, turns: &Turns) -> String {
    let subject = match (thought.task, turns.position().moves().last()) {
        (Task::Hint, _) => " about a hint".to_owned(),
        (Task::Move, Some(last)) => format!(" about {last}"),
        (Task::Move, None) => String::new(),
    };
    let leaning = thought.leader.as_ref().map(|best| format!(", {}", outlook(best)));
    format!("Mizi is thinking{subject}: {}{}", time(thought.elapsed), leaning.unwrap_or_default())
}

fn outlook(best: &Variation) -> String {
    match best.proof {
        Some(proof) => proof.to_string(),
        None => format!("win rate {:.0}%", best.win_rate * 100.0),
    }
}

/// `turns` has the answer in it already.
pub fn answer(Answer { steps, best }: &Answer, turns: &Turns) -> String {
    let side = !turns.position().side_to_move();
    match (&steps[..], best) {
        (&[Step::Stone(point)], Some(best)) => {
            format!("{side} plays {point} ({}, by {}).", outlook(best), best.source)
        }
        (&[Step::Stone(point)], None) => format!("{side} plays {point}."),
        _ => format!("Mizi {}.", deed(steps, "s")),
    }
}

pub fn hint(answer: &Answer) -> String {
    format!("Mizi would {}.", deed(&answer.steps, ""))
}

/// `s` is the ending of each verb.
fn deed(steps: &[Step], s: &str) -> String {
    let points: Vec<Point> = steps.iter().filter_map(|step| step.point()).collect();
    let stones = format_moves(&points, " ");
    match steps {
        [Step::Take(color)] => format!("take{s} {color}"),
        [Step::Take(color), ..] => format!("take{s} {color} and play{s} {stones}"),
        [Step::AddTwo, ..] => format!("add{s} {stones}"),
        [_] => format!("play{s} {stones}"),
        _ => format!("place{s} {stones}"),
    }
}

/// In a form that `position` takes.
pub fn move_list(turns: &Turns) -> String {
    let mut number = 0;
    let entry = |step: Step| {
        number += usize::from(step.point().is_some());
        step.point().map_or(format!(" {step} "), |_| format!("{number:3}. {:4}", step.to_string()))
    };
    let entries: Vec<String> = turns.steps().map(entry).collect();
    let lines = entries.chunks(STEPS_PER_LINE).map(|line| line.concat().trim_end().to_owned());
    if entries.is_empty() {
        "No moves yet.".to_owned()
    } else {
        lines.collect::<Vec<_>>().join("\n")
    }
}
