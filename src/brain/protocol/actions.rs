//! An opening's actions as the `OPENING` command has them: their usual words, with `x,y` for a point.

use super::Xy;
use crate::game::{Action, Color, Point};

pub fn write(actions: impl IntoIterator<Item = Action>) -> String {
    let word = |action: Action| match action.at() {
        Some(at) => action.to_string().replace(&at.to_string(), &format!("{},{}", at.x(), at.y())),
        None => action.to_string(),
    };
    actions.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

pub fn read(text: &str, side: Color) -> Option<Vec<Action>> {
    let word = |word: &str| {
        let (verb, place) = word.split_at(word.find('-').map_or(0, |at| at + 1));
        let Some(Xy(x, y)) = Xy::parse(place) else { return Some(word.to_owned()) };
        Some(format!("{verb}{}", Point::new(x.try_into().ok()?, y.try_into().ok()?)?))
    };
    let words: Vec<String> = text.split_whitespace().map(word).collect::<Option<_>>()?;
    Action::parse_all(&words.join(" "), side).ok()
}
