//! A game while it is being played.

use crate::records::played::Move;

#[derive(Clone, Default, PartialEq)]
pub struct GameInProgress {
    pub number: usize,
    pub seats: [usize; 2],
    pub opening: usize,
    pub moves: Vec<Move>,
}

impl GameInProgress {
    /// Becomes a copy of `game`, at the cost of only its new moves.
    pub fn catch_up_with(&mut self, game: &Self) {
        (self.number, self.seats, self.opening) = (game.number, game.seats, game.opening);
        self.moves.truncate(game.moves.len());
        self.moves.extend_from_slice(&game.moves[self.moves.len()..]);
    }
}
