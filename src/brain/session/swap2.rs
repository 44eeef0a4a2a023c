//! Swap2, as Gomocup's judge asks it and as Yixin-Board does.

use super::{Refusal, Session};
use crate::brain::game::BrainGame;
use crate::brain::input::Context;
use crate::brain::protocol::{Reply, Xy};
use crate::brain::safety_net;
use crate::game::{Color, Decision, Phase};

impl Session {
    pub(super) fn swap2_board(&mut self, moves: Vec<Xy>, context: &Context) -> Result<(), Refusal> {
        if Phase::of_swap2(moves.len()).is_none() {
            return Err("SWAP2BOARD takes 0, 3 or 5 stones".to_owned());
        }
        self.swap2(moves, false, context)
    }

    /// The offer is asked for with no word of the new game. The choices come after a `yxboard`.
    pub(super) fn swap2_step(&mut self, stones: usize, context: &Context) -> Result<(), Refusal> {
        let mut moves = self.game()?.moves();
        if stones == 0 {
            moves.clear();
            self.time.new_game();
        }
        if moves.len() != stones {
            return Err(format!("this step of Swap2 needs {stones} stones on the board"));
        }
        self.swap2(moves, true, context)
    }

    fn swap2(
        &mut self,
        mut moves: Vec<Xy>,
        is_step: bool,
        context: &Context,
    ) -> Result<(), Refusal> {
        let (size, started) = (self.game()?.size, context.received.max(self.last_move_sent));
        let position = BrainGame::from_moves(size, &moves, Color::White)?.position(self.rule)?;
        let limits = self.time.limits(started.elapsed());
        let think = || self.engine.swap2(&position, &limits, &context.hurry);
        let thought = safety_net::catch(&position, think);
        if context.is_abandoned() {
            return Ok(());
        }
        let answer = if let Ok(Ok((answer, report))) = thought {
            self.summarise(&report, size);
            answer
        } else {
            self.engine.clear();
            safety_net::emergency_swap2(&position)
        };
        self.send(match is_step {
            true => Reply::Swap2Step { answer: &answer, stones: moves.len() },
            false => Reply::Swap2(&answer),
        });

        // Unless we took White, a bare TURN can only bring White's move.
        let stones = answer.stones();
        let (own, placed) =
            match Phase::of_swap2(moves.len()).and_then(|phase| phase.decision(stones.len())) {
                // Yixin-Board hears only the choice, and then asks for the move.
                Some(Decision::Take(Color::White)) => {
                    (Color::White, if is_step { &[] } else { stones })
                }
                _ => (Color::Black, stones),
            };
        moves.extend(placed.iter().map(|&point| Xy::from(point)));
        self.end_turn(BrainGame::from_moves(size, &moves, own)?, started);
        Ok(())
    }
}
