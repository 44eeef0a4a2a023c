//! One position of a game, with its labels.

use std::ops::Range;

use anyhow::Result;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::targets::{self, Target};
use crate::arena::jobs::job_rng;
use crate::game::{Point, Rule, Size};
use crate::learn::game::{Choice, SelfPlayGame, Turn};

/// Past this many turns only every third is used, or a few long draws would swamp the rest.
const LONG_GAME: usize = 45;
/// The search asks mostly about positions that good play avoids, so some samples are of the
/// position after a move that was searched this much and not played.
const SIDE_LINE_SHARE: f64 = 0.5;
const SIDE_LINE_VISITS: u16 = 12;
/// The visits of a short search mostly follow the prior, and its win rates say what it found.
const WIN_RATE_TRUST: f32 = 6.0;
/// What the rest of the game added to the win rate's target is the played move's doing. This many
/// times that, within the limit, is added to its lead for the optimistic policy.
const HINDSIGHT: f32 = 1.5;
const MOST_HINDSIGHT: f32 = 0.3;

/// A move's share of each policy, by outlook.
pub type Shares = [f32; 2];

#[derive(Clone)]
pub struct Sample {
    pub rule: Rule,
    pub size: Size,
    pub moves: Vec<Point>,
    pub target: Target,
    /// The moves that have a share of the policies. Empty if there is no policy to learn.
    pub shares: Vec<(Point, Shares)>,
}

/// The turns of `game` that are learned from.
pub fn turns(game: &SelfPlayGame) -> impl Iterator<Item = usize> + use<> {
    (0..game.turns.len()).filter(|&index| index < LONG_GAME || index.is_multiple_of(3))
}

impl Sample {
    /// Turn `index` of `game` as it was searched. A move's share is by its visits, times `e` to the
    /// power of `trust` times its lead in win rate.
    pub fn of_turn(game: &SelfPlayGame, index: usize, target: Target, trust: f32) -> Result<Self> {
        let ((rule, size), moves) = (game.field()?, game.moves_before(index).collect());
        let is_sound =
            |choice: &&Choice| choice.is_chosen && choice.win_rate.get() > 0.0 && choice.visits > 0;
        let Turn { played, win_rate, choices, .. } = &game.turns[index];
        let sound = || choices.iter().filter(is_sound);
        let added = (target.win_rate - win_rate.get()).clamp(-MOST_HINDSIGHT, MOST_HINDSIGHT);
        let weights = |choice: &Choice| {
            let hindsight = if choice.at == *played { HINDSIGHT * added } else { 0.0 };
            let lead = (choice.win_rate.get() - win_rate.get()).min(0.1);
            [lead, lead + hindsight].map(|lead| f32::from(choice.visits) * (trust * lead).exp())
        };
        let mut shares = Vec::from_iter(sound().map(|choice| (choice.at.point(), weights(choice))));
        for outlook in 0..2 {
            let total: f32 = shares.iter().map(|(_, weights)| weights[outlook]).sum();
            shares.iter_mut().for_each(|(_, weights)| weights[outlook] /= total);
        }
        Ok(Self { rule, size, moves, target, shares })
    }

    /// Some of an endless deal of the [`turns`] of `game`. It goes through all of them, in an order
    /// of the game's own, before it gives any again.
    pub fn deal(game: &SelfPlayGame, draws: Range<u32>, rng: &mut impl Rng) -> Result<Vec<Self>> {
        let (mut order, targets) = (Vec::from_iter(turns(game)), targets::of_game(game));
        order.shuffle(&mut job_rng(game.number, game.family.into()));
        let first = draws.start as usize % order.len().max(1);
        let indices = order.into_iter().cycle().skip(first).take(draws.len());
        indices
            .map(|index| {
                Ok(Self::of_turn(game, index, targets[index], WIN_RATE_TRUST)?
                    .varied(game, index, rng))
            })
            .collect()
    }

    fn varied(mut self, game: &SelfPlayGame, index: usize, rng: &mut impl Rng) -> Self {
        let turn = &game.turns[index];
        let is_side_line =
            |choice: &&Choice| choice.visits >= SIDE_LINE_VISITS && choice.at != turn.played;
        if rng.random_bool(SIDE_LINE_SHARE)
            && let Some(choice) = turn.choices.iter().filter(is_side_line).choose(rng)
        {
            self.moves.push(choice.at.point());
            (self.target, self.shares) = (targets::of_side_line(choice), Vec::new());
        }
        // Leaving a thin label out, rather than weighing it down, saves its time.
        if rng.random::<f32>() >= targets::policy_weight(turn) {
            self.shares = Vec::new();
        }
        self
    }
}
