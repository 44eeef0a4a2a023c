//! An opening's swaps, declarations and offers, which a record keeps beside its stones.

use super::points::{self, OFFER};
use super::tree::{Property, Tree};
use crate::game::{Action, Game, Size, Step};

/// Each goes on the node of the stone that it follows. An offer's pick is the next stone.
const TAKE: &str = "TAKE";
const DECLARE: &str = "DECLARE";
const DECLINE: &str = "ADDTWO";
const PROPOSE: &str = "PROPOSE";
pub(super) const PROPERTIES: [&str; 5] = [TAKE, DECLARE, OFFER, DECLINE, PROPOSE];

/// An action that leaves no stone, and how many moves come before it.
pub type Decision = (usize, Action);

pub fn of(actions: impl Iterator<Item = Action>) -> Vec<Decision> {
    let mut plies = 0;
    let placed = actions.map(|action| {
        plies += usize::from(action.point().is_some());
        (plies, action)
    });
    placed.filter(|(_, action)| action.is_decision()).collect()
}

pub(super) fn write(tree: &mut Tree, actions: impl Iterator<Item = Action>, size: Size) {
    let mut is_offering = false;
    for action in actions {
        match action {
            Action::Take(color) => tree.add(TAKE, points::letter(color)),
            Action::Declare(count) => tree.add(DECLARE, &count.to_string()),
            Action::Offer(at) => {
                tree.add(if is_offering { "" } else { OFFER }, &points::name(at, size))
            }
            Action::Decline => tree.add(DECLINE, ""),
            _ => tree.add(PROPOSE, ""),
        }
        is_offering = action.at().is_some();
    }
}

pub(super) fn read(property: Property<'_>, size: Size) -> Option<Action> {
    match (property.name, &*property.value()) {
        (TAKE, color) => points::color_of(color).map(Action::Take),
        (DECLARE, count) => count.trim().parse().ok().map(Action::Declare),
        (OFFER, at) => points::parse(at, size).map(Action::Offer),
        (DECLINE, _) => Some(Action::Decline),
        (PROPOSE, _) => Some(Action::Propose),
        _ => None,
    }
}

/// Goes past the decisions that a record leaves out before `action`. It has so many `offers` in all.
pub(super) fn assume(game: &mut Game, action: Action, offers: usize) -> Option<()> {
    loop {
        let (holder, step) = game.expected()?;
        let assumed = match (step, action) {
            (Step::Choice(_), Action::Take(_)) | (Step::Declaration(_), Action::Declare(_)) => {
                return Some(());
            }
            (Step::Choice(_), _) if step.other_way() == Some(action) => return Some(()),
            (Step::Choice([_, ..]), Action::Offer(_)) => Action::Propose,
            (Step::Choice(_), _) => Action::Take(holder),
            (Step::Declaration(_), _) => Action::Declare(u8::try_from(offers.max(1)).ok()?),
            _ => return Some(()),
        };
        game.apply(assumed).ok()?;
    }
}
