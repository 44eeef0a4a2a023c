//! Contempt for a draw. One rule guides both the descents and the choice of move, so that a saving
//! draw gets the visits that it needs to be chosen.

use super::Mcts;
use super::node::Node;

/// How fast contempt grows with the lead, from none in a level game.
const SLOPE: f32 = 25.0;
/// How much more a side that is winning shuns a draw.
const AMBITION: f32 = 0.8;
/// The most that a side that is behind likes a draw. It pays for that in value, so a little is enough.
const MOST_LIKING: f32 = 0.1;

impl Mcts<'_> {
    /// What a move from `node` loses by being sure to draw. It is below zero for a side that is behind.
    pub(super) fn contempt(&self, node: &Node) -> f32 {
        let lead = node.value();
        let share = (SLOPE * lead).min(1.0 + AMBITION * lead).max(-MOST_LIKING);
        self.settings().draw_penalty * (1.0 - node.draw_rate()) * share
    }
}
