//! How the terminal puts the state of a game into words.

use std::time::Duration;

use crate::app::message::Message;
use crate::app::table::timeline::face;
use crate::app::table::{Player, Table, Turns};
use crate::engine::Turn;
use crate::engine::search::Variation;
use crate::game::{Action, Color, Step, Zone, diagram};
use crate::sys::platform::now;

const ACTIONS_PER_LINE: usize = 8;

/// The rule, the level and who is who.
pub fn heading(table: &Table) -> String {
    let (turns, level) = (&table.sheet().turns, table.sheet().level);
    let (variant, size) = (turns.game.variant().title(), turns.position().size());
    format!("The rule is {variant}, on {size}. Mizi is at level {level}.")
}

pub fn seats(table: &Table) -> String {
    let (turns, person) = (&table.sheet().turns, table.sheet().turns.person());
    let symbol = diagram::symbol(person);
    match (turns.game.is_settled(), table.sheet().lag) {
        (true, None) => format!("You are {person} ({symbol})."),
        (true, Some(_)) => format!("You are {person} ({symbol}), and Mizi is {}.", !person),
        _ if !turns.game.variant().opening.has_swap2() => {
            format!("For now you hold {person} ({symbol}).")
        }
        _ if person == Color::Black => "You make the offer.".to_owned(),
        _ => "Mizi makes the offer.".to_owned(),
    }
}

/// It always names the rule, which nothing on the board shows.
pub fn prompt(table: &Table) -> String {
    let turns = &table.sheet().turns;
    let color = turns.position().side_to_move();
    let request = match (table.mover(), turns.game.expected().map(|(_, step)| step)) {
        _ if table.thought().is_some() => "now, undo or help".to_owned(),
        (None, _) => "new, undo or quit".to_owned(),
        (Some(Player::Mizi), Some(Step::Choice(_) | Step::Declaration(_))) => {
            "go, or Mizi's choice".to_owned()
        }
        (Some(Player::Mizi), _) => "go, or Mizi's stone".to_owned(),
        (_, Some(Step::Choice([]))) => "Take black or white".to_owned(),
        (_, Some(Step::Choice([(_, Step::Offers(_)), ..]))) => {
            "Take black or white, or offer".to_owned()
        }
        (_, Some(Step::Choice(_))) => "Take black or white, or add".to_owned(),
        (_, Some(Step::Declaration(most))) => format!("Declare from 1 to {most} fifth moves"),
        (_, Some(Step::Offers(_))) => {
            format!("Offer a fifth move ({} to go)", turns.game.offers_due())
        }
        (_, Some(Step::Pick)) => "Pick one of the offers".to_owned(),
        _ if turns.game.is_settled() => "Your move".to_owned(),
        (_, Some(Step::Stone(zone))) if zone != Zone::Anywhere => {
            format!("Place a {color} stone {zone}")
        }
        _ => format!("Place a {color} stone"),
    };
    let clock = table.clock(Player::Mizi, now()).map_or(String::new(), |(left, is_running)| {
        let running = if is_running { ", running" } else { "" };
        format!("Mizi has {}{running}. ", time_left(left))
    });
    format!("[{}] {clock}{request}> ", turns.game.variant())
}

/// Rounded up, as a game clock does.
pub fn time_left(left: Duration) -> String {
    face(left.saturating_add(Duration::from_millis(999)))
}

/// `None` unless Mizi is thinking.
pub fn thinking(table: &Table) -> Option<String> {
    let thought = table.thought()?;
    let subject = match table.sheet().turns.position().moves().last() {
        _ if thought.is_hint => " about a hint".to_owned(),
        last => last.map(|last| format!(" about {last}")).unwrap_or_default(),
    };
    let leaning = thought.leader.as_ref().map(|best| format!(", {}", outlook(best)));
    let elapsed = face(now().saturating_sub(thought.since));
    Some(format!("Mizi is thinking{subject}: {elapsed}{}", leaning.unwrap_or_default()))
}

fn outlook(best: &Variation) -> String {
    match best.proof {
        Some(proof) => proof.to_string(),
        None => format!("win rate {:.0}%", best.win_rate * 100.0),
    }
}

pub fn answer(Turn { actions, report }: &Turn) -> String {
    match (&actions[..], report.as_ref().map(|report| report.best())) {
        ([Action::Stone(side, point)], Some(best)) => {
            format!("{side} plays {point} ({}, by {}).", outlook(best), best.source)
        }
        ([Action::Stone(side, point)], None) => format!("{side} plays {point}."),
        _ => format!("Mizi {}.", Message::of_turn(actions)),
    }
}

pub fn hint(turn: &Turn) -> String {
    Message::of_hint(&turn.actions).to_string()
}

/// In a form that `position` takes.
pub fn move_list(turns: &Turns) -> String {
    let mut number = 0;
    let entry = |(action, word): (Action, String)| {
        number += usize::from(action.point().is_some());
        action.point().map_or(format!(" {word} "), |_| format!("{number:3}. {word:4}"))
    };
    let entries: Vec<String> = turns.game.actions().zip(turns.words()).map(entry).collect();
    let lines = entries.chunks(ACTIONS_PER_LINE).map(|line| line.concat().trim_end().to_owned());
    if entries.is_empty() {
        "No moves yet.".to_owned()
    } else {
        lines.collect::<Vec<_>>().join("\n")
    }
}
