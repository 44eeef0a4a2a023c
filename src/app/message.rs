//! What Mizi tells a person, as a code with arguments. One catalogue words them, for the terminal
//! here and for the page in `words.js`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

use crate::game::{Color, IllegalMove, Point, RefusedMove, Step};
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
