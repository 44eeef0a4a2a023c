//! What a review makes of a swap, a declaration, a set of offers or a pick.

use serde::{Deserialize, Serialize};

use super::rounded;
use crate::game::{Action, Color};

/// A decision that costs this much of its player's expected score is a mistake.
const MISTAKE: f32 = 0.1;

/// What a review has made of a decision in an opening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// The moves before it.
    pub after: usize,
    /// The colour that its player held.
    pub holder: Color,
    /// What the player did.
    pub made: Vec<Action>,
    /// What was best.
    pub best: Vec<Action>,
    /// That player's expected score after it.
    pub score: f32,
    /// The same after the best choice.
    pub best_score: f32,
}

impl Ruling {
    /// Whether it cost a tenth of a game or more.
    pub fn is_mistake(&self) -> bool {
        self.best_score - self.score >= MISTAKE
    }

    /// In a sentence or two.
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

    pub(crate) fn to_json(&self) -> serde_json::Value {
        let mut object = serde_json::json!(self);
        object["mark"] = self.is_mistake().then_some("mistake").into();
        (object["score"], object["best_score"]) =
            (rounded(self.score).into(), rounded(self.best_score).into());
        object
    }
}
