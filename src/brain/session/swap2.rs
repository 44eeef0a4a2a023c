//! Swap2, as Gomocup's judge asks it and as Yixin-Board does.

use super::{Refusal, Session};
use crate::brain::game::BrainGame;
use crate::brain::input::Context;
use crate::brain::protocol::{Reply, Xy};
use crate::game::{Action, Color, Game, Step, Swap2, Variant};

impl Session {
    /// The offer is asked for with no word of the new game. The choices come after a `yxboard`.
    pub(super) fn swap2_step(&mut self, stones: usize, context: &Context) -> Result<(), Refusal> {
        let mut moves: Vec<Xy> = self.game()?.points().into_iter().map(Xy::from).collect();
        if stones == 0 {
            moves.clear();
            self.time.new_game();
        }
        if moves.len() != stones {
            return Err(format!("this step of Swap2 needs {stones} stones on the board"));
        }
        self.swap2(moves, true, context)
    }

    pub(super) fn swap2(
        &mut self,
        mut moves: Vec<Xy>,
        is_step: bool,
        context: &Context,
    ) -> Result<(), Refusal> {
        let (size, started) = (self.game()?.size, context.received.max(self.last_move_sent));
        let points = BrainGame::from_moves(size, &moves, Color::White)?.points();
        let opening = self.engine.options().opening;
        let opening =
            if opening.starts_outside() && moves.is_empty() { opening } else { Default::default() };
        let variant = Variant { rule: self.rule, opening }.with_swap2(true);
        let game = Game::after(variant, size, &points).ok();
        let is_turn = |game: &Game| {
            points.is_empty() || matches!(game.expected(), Some((_, Step::Choice(_))))
        };
        let game = game.filter(is_turn).ok_or("SWAP2BOARD takes 0, 3 or 5 stones")?;
        let limits = self.time.limits(started.elapsed());
        let turn = self.engine.decide(&game, &limits, &context.hurry, |_| {});
        if context.is_abandoned() {
            return Ok(());
        }
        self.summarise(turn.report.as_ref(), size);
        let answer = Swap2::of(&turn.actions);
        self.send(match is_step {
            true => Reply::Swap2Step { answer: &answer, stones: moves.len() },
            false => Reply::Swap2(&answer),
        });

        // Unless we took White, a bare TURN can only bring White's move.
        let takes_white = turn.actions[0] == Action::Take(Color::White);
        let own = if takes_white { Color::White } else { Color::Black };
        // Yixin-Board hears only the choice, and then asks for the move.
        let placed = if takes_white && is_step { &[] } else { answer.stones() };
        moves.extend(placed.iter().map(|&point| Xy::from(point)));
        self.end_turn(BrainGame::from_moves(size, &moves, own)?, started);
        Ok(())
    }
}
