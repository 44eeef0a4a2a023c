//! What Mizi tells a person, as a code with arguments. One catalogue words them, for the terminal
//! here and for the page in `words.js`.

use std::collections::BTreeMap;
use std::fmt;
use std::mem::discriminant;
use std::sync::LazyLock;

use serde::Serialize;

use crate::game::{Action, Color, Game, IllegalMove, Point, RefusedMove, Step, Zone, format_moves};
use crate::pages::assets::CATALOGUE;

static WORDS: LazyLock<BTreeMap<&str, String>> =
    LazyLock::new(|| serde_json::from_str(CATALOGUE).expect("the catalogue is JSON"));

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Message {
    pub code: &'static str,
    pub args: BTreeMap<&'static str, Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, derive_more::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Argument {
    Text(String),
    Message(Message),
}

/// As in `say!("occupied", point = at)`.
macro_rules! say {
    ($code:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::app::message::Message { code: $code, args: [$((stringify!($name), $value.into())),*].into() }
    };
}
pub(crate) use say;

macro_rules! as_text {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Argument {
            fn from(value: $kind) -> Self {
                Self::Text(value.to_string())
            }
        }
    )*};
}
as_text!(String, &str, Point, usize, u16, u64);

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

impl From<Color> for Argument {
    fn from(color: Color) -> Self {
        Self::Message(if color == Color::Black { say!("black") } else { say!("white") })
    }
}

impl From<Zone> for Argument {
    fn from(zone: Zone) -> Self {
        Self::Message(match zone {
            Zone::Anywhere => say!("zone-anywhere"),
            Zone::Outer => say!("zone-outer"),
            Zone::Centre => say!("zone-centre"),
            Zone::Within(side) => say!("zone-within", side = usize::from(side)),
            Zone::Beyond(side) => say!("zone-beyond", side = usize::from(side)),
        })
    }
}

impl Message {
    /// What one player does in a turn, such as `takes White and plays g7`.
    pub fn of_turn(actions: &[Action]) -> Self {
        let is_same =
            |a: &Action, b: &Action| a.at().is_some() && discriminant(a) == discriminant(b);
        let groups = actions
            .chunk_by(|a, b| is_same(a, b) || matches!(a, Action::Decline | Action::Propose));
        let deed = |group: &[Action]| {
            let moves = format_moves(&Vec::from_iter(group.iter().filter_map(|it| it.at())), " ");
            match *group {
                [Action::Take(color)] => say!("does-take", color = color),
                [Action::Declare(count)] => say!("does-declare", count = usize::from(count)),
                [Action::Decline] => say!("does-decline"),
                [Action::Propose] => say!("does-propose"),
                [Action::Decline, ..] => say!("does-add", moves = moves),
                [Action::Propose | Action::Offer(_), ..] => say!("does-offer", moves = moves),
                [Action::Pick(_)] => say!("does-pick", moves = moves),
                [Action::Pass(_)] => say!("does-pass"),
                [_] => say!("does-play", moves = moves),
                _ => say!("does-place", moves = moves),
            }
        };
        let deeds =
            groups.map(deed).reduce(|first, then| say!("does-both", first = first, then = then));
        deeds.unwrap_or(say!("none"))
    }

    pub fn of_hint(actions: &[Action]) -> Self {
        match *actions {
            [Action::Stone(_, point)] => say!("hint-play", point = point),
            _ => say!("hint-turn", turn = Self::of_turn(actions)),
        }
    }

    /// What the present step of an opening asks of its player.
    pub fn of_step(game: &Game) -> Option<Self> {
        let side = game.position().side_to_move();
        Some(match game.expected().filter(|_| !game.is_settled())?.1 {
            Step::Stone(zone) if game.variant().opening.has_swaps() => {
                say!("step-even-stone", color = side, zone = zone)
            }
            Step::Stone(zone) => say!("step-stone", color = side, zone = zone),
            Step::Choice([(_, Step::Offers(_)), ..]) => {
                say!("step-choice-or-offers", count = game.likely_offers())
            }
            Step::Choice([]) => say!("step-choice", color = side),
            Step::Choice(_) => say!("step-choice-or-add", color = side),
            Step::Declaration(most) => say!("step-declare", most = usize::from(most)),
            Step::Offers(_) => say!("step-offers", count = game.offers_due()),
            Step::Pick => {
                say!("step-pick", moves = format_moves(&Vec::from_iter(game.offers()), " "))
            }
        })
    }
}

impl From<&anyhow::Error> for Message {
    /// An error of a lower layer has no code, and is quoted.
    fn from(error: &anyhow::Error) -> Self {
        let alone = Some(error).filter(|it| it.chain().len() == 1);
        if let Some(message) = alone.and_then(|it| it.downcast_ref::<Self>()) {
            return message.clone();
        }
        match alone.and_then(|it| it.downcast_ref::<RefusedMove>()) {
            Some(&RefusedMove::Illegal(IllegalMove::OffBoard(point))) => {
                say!("off-board", point = point)
            }
            Some(&RefusedMove::Illegal(IllegalMove::Occupied(point))) => {
                say!("occupied", point = point)
            }
            Some(RefusedMove::Illegal(_) | RefusedMove::Over) => say!("game-over"),
            Some(&RefusedMove::NotOuter(point)) => say!("not-outer", point = point),
            Some(&RefusedMove::Forbidden(point)) => say!("forbidden", point = point),
            Some(RefusedMove::Unexpected(Step::Choice(_))) => say!("choose-first"),
            Some(&RefusedMove::OutOfZone(point, zone)) => {
                say!("out-of-zone", point = point, zone = zone)
            }
            Some(&RefusedMove::Offered(point, twin)) => {
                say!("offered-already", point = point, twin = twin)
            }
            Some(&RefusedMove::Unexpected(Step::Declaration(most))) => {
                say!("declare-first", most = usize::from(most))
            }
            Some(RefusedMove::Unexpected(Step::Offers(_))) => say!("offer-first"),
            Some(RefusedMove::Unexpected(Step::Pick)) => say!("pick-first"),
            Some(RefusedMove::Unexpected(Step::Stone(_))) => say!("stone-first"),
            Some(RefusedMove::NoChoice) => say!("no-choice"),
            _ => say!("failed", reason = as_sentence(format!("{error:#}"))),
        }
    }
}

/// With a capital, unless it starts with a point or a file's name.
fn as_sentence(mut text: String) -> String {
    let first = text.split(' ').next().unwrap_or_default();
    if !first.is_empty() && first.chars().all(|c| c.is_ascii_alphabetic()) {
        text[..1].make_ascii_uppercase();
    }
    text.trim_end_matches('.').to_owned() + "."
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = WORDS.get(self.code).map_or(self.code, String::as_str);
        // Every second part is an argument's name.
        words.split(['{', '}']).enumerate().try_for_each(|(index, part)| {
            match self.args.get(part) {
                Some(argument) if index % 2 == 1 => argument.fmt(f),
                _ => f.write_str(part),
            }
        })
    }
}
