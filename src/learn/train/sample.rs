//! From games to examples: a position's inputs, and what the net should say about it.

use std::collections::HashMap;

use anyhow::Result;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use crate::eval::net::inputs::{self, RowId, SIGHT};
use crate::files::checksum;
use crate::game::{Bitboard, Board, Point, Rule, Size, Threat};
use crate::learn::game::{Choice, Game};
use crate::tactics::{Replies, verdict};

/// The share of a value target that comes from the next position's target, not its own search.
const LOOK_AHEAD: f32 = 0.75;
/// Past this many turns only every third is used, or a few long draws would swamp the rest.
const LONG_GAME: usize = 45;
/// One game in this many is held out of training.
const HELD_OUT: u64 = 25;
/// The search asks mostly about positions that good play avoids, so some examples are of the
/// position after a move that was searched this much and not played.
const ASIDE_SHARE: f64 = 0.2;
const ASIDE_VISITS: u16 = 12;
/// The policy learns to rank the moves within this reach, and any others that the search chose.
const MASK_REACH: usize = 3;

pub struct Cell {
    pub slot: usize,
    pub region: usize,
    /// The four lines, then the threats.
    pub rows: [RowId; 5],
}

#[derive(Default)]
pub struct Example {
    pub cells: Vec<Cell>,
    pub context: usize,
    /// Each candidate and its share of the policy. Empty if there is no policy to learn.
    pub moves: Vec<(Point, f32)>,
    pub win_rate: f32,
    /// Whether the side to move went on to win, and to lose, if the game went through here.
    pub result: Option<[bool; 2]>,
}

impl Example {
    /// Sets the inputs, and clears the targets.
    pub fn read(&mut self, board: &Board) {
        let (context, size) = (inputs::context(board), board.size());
        let in_sight =
            board.occupied() | (board.occupied().union_jack(SIGHT) & *board.empty_points());
        self.cells.clear();
        self.cells.extend(in_sight.iter().filter_map(|point| {
            let lines @ [a, b, c, d] = inputs::line_rows(
                inputs::content_at(board, point),
                inputs::flanks_at(board, point),
            );
            let rows = [a, b, c, d, inputs::threat_row(board, point, context)];
            inputs::sees_stone(lines).then(|| Cell {
                slot: inputs::slot(point),
                region: inputs::region(point, size),
                rows,
            })
        }));
        self.moves.clear();
        (self.context, self.result) = (context, None);
    }

    fn set_policy(&mut self, board: &Board, choices: &[Choice]) {
        let sound =
            choices.iter().filter(|choice| choice.win_rate.get() > 0.0 && choice.visits > 0);
        let total: f32 = sound.clone().map(|choice| f32::from(choice.visits)).sum();
        let chosen: Bitboard = sound.clone().map(|choice| choice.at.point()).collect();
        let others = Replies::masked(board, Some(MASK_REACH)).points - chosen;
        if total > 0.0 && chosen.len() + others.len() > 1 {
            self.moves
                .extend(sound.map(|choice| (choice.at.point(), f32::from(choice.visits) / total)));
            self.moves.extend(others.iter().map(|point| (point, 0.0)));
        }
    }
}

/// One position of one game.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    game: &'a Game,
    field: (Rule, Size),
    turn: u16,
    win_rate: f32,
}

/// The samples to train on, and those held out. A game is on one side whatever set it is read with.
pub fn split(games: &[Game]) -> Result<[Vec<Sample<'_>>; 2]> {
    let mut sets = [Vec::new(), Vec::new()];
    for game in games {
        let field = game.check()?;
        let moves: Vec<u8> =
            game.moves_before(game.turns.len()).map(|point| point.index() as u8).collect();
        let set = &mut sets[usize::from(checksum(&moves).is_multiple_of(HELD_OUT))];
        let mut next: Option<f32> = None;
        for (index, turn) in game.turns.iter().enumerate().rev() {
            let own = turn.win_rate.get();
            let win_rate = next.map_or(own, |next| own + LOOK_AHEAD * (1.0 - next - own));
            next = Some(win_rate);
            if index < LONG_GAME || index.is_multiple_of(3) {
                set.push(Sample { game, field, turn: index as u16, win_rate });
            }
        }
    }
    Ok(sets)
}

/// An empty board for each rule and size, as making one costs more than a sample does.
#[derive(Default)]
pub struct Boards(HashMap<(Rule, Size), Board>);

impl Boards {
    /// Fills `example`, unless the position is one that the search never asks the net about.
    pub fn fill(&mut self, example: &mut Example, sample: Sample<'_>, rng: &mut impl Rng) -> bool {
        let Sample { game, field: field @ (rule, size), turn, win_rate } = sample;
        if self.0.len() > 64 {
            self.0.clear();
        }
        let board = self.0.entry(field).or_insert_with(|| Board::new(rule, size, Bitboard::EMPTY));
        game.moves_before(turn.into()).for_each(|point| board.make(point));
        let turn = &game.turns[usize::from(turn)];
        let asides = turn
            .choices
            .iter()
            .filter(|choice| choice.visits >= ASIDE_VISITS && choice.at != turn.played);
        let aside = rng.random_bool(ASIDE_SHARE).then(|| asides.choose(rng)).flatten();
        aside.inspect(|choice| board.make(choice.at.point()));

        let is_open = verdict(board).is_none() && board.counts(!board.side()).of(Threat::Five) == 0;
        if is_open {
            example.read(board);
            example.win_rate = aside.map_or(win_rate, |choice| 1.0 - choice.win_rate.get());
            if aside.is_none() {
                example.result =
                    Some([board.side(), !board.side()].map(|color| game.winner() == Some(color)));
                example.set_policy(board, &turn.choices);
            }
        }
        (0..board.ply()).for_each(|_| board.unmake());
        is_open
    }
}
