//! Judging an opening's swaps, declarations, offers and pick.

use super::Reviewer;
use crate::game::{Action, Game};
use crate::records::MainLine;
use crate::records::findings::Ruling;

impl Reviewer<'_> {
    /// A ruling for each that the record has. All of a player's offers are one decision.
    pub fn rulings(&mut self, line: &MainLine) -> Vec<Ruling> {
        let mut decisions: Vec<(Game, Vec<Action>)> = Vec::new();
        line.replay_opening(usize::MAX, |game, action| match decisions.last_mut() {
            Some((_, offers))
                if matches!((offers[0], action), (Action::Offer(_), Action::Offer(_))) =>
            {
                offers.push(action)
            }
            _ => decisions.push((game.clone(), vec![action])),
        });
        let rule = |(game, made): (Game, Vec<Action>)| {
            let (holder, _) = game.expected()?;
            let [actual, best] = self.engine.assess(&game, &made, self.limits, self.stop)?;
            let (score, best_score) = (actual.score(holder), best.score(holder));
            let best = if best_score > score {
                best.actions[..made.len().min(best.actions.len())].to_vec()
            } else {
                made.clone()
            };
            let (after, best_score) = (game.position().moves().len(), best_score.max(score));
            (!self.stop.is_stopped()).then_some(Ruling {
                after,
                holder,
                made,
                best,
                score,
                best_score,
            })
        };
        decisions.into_iter().filter_map(rule).collect()
    }
}
