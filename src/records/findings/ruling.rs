//! What a review makes of a swap, a declaration, a set of offers or a pick.

use serde::{Deserialize, Serialize};

use super::rounded;
use crate::game::{Action, Color};

/// A decision that costs this much of its player's expected score is a mistake.
const MISTAKE: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// The moves before it.
    pub after: usize,
    /// The colour that its player held.
    pub holder: Color,
    pub made: Vec<Action>,
    pub best: Vec<Action>,
    /// That player's expected score after each.
    pub score: f32,
    pub best_score: f32,
}

impl Ruling {
    pub fn is_mistake(&self) -> bool {
        self.best_score - self.score >= MISTAKE
    }

    pub fn words(&self) -> String {
        let told = |actions: &[Action], score: f32| {
            let words = actions.iter().map(Action::to_string).collect::<Vec<_>>().join(" ");
            format!(
                "{}, scoring {:.0}%",
                words.replace(" offers-", " ").replace('-', " "),
                score * 100.0
            )
        };
        let made = format!("The player of {} {}", self.holder, told(&self.made, self.score));
        match self.is_mistake() {
            true => {
                format!("{made}. A mistake: the best choice {}.", told(&self.best, self.best_score))
            }
            false => format!("{made}."),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        let mut object = serde_json::json!(self);
        object["mark"] = self.is_mistake().then_some("mistake").into();
        (object["score"], object["best_score"]) =
            (rounded(self.score).into(), rounded(self.best_score).into());
        object
    }
}
