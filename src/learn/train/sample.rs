//! From games to examples: a position's inputs, and what the net should say about it.

use std::collections::HashMap;

use anyhow::Result;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::targets::{self, Target};
use crate::eval::net::graph::Graph;
use crate::eval::net::inputs::{self, FLANK_LENGTH, RowId, THREAT_ROWS};
use crate::game::{Bitboard, Board, Point, Rule, Size, Threat};
use crate::learn::game::{Choice, SelfPlayGame};
use crate::tactics::{Replies, verdict};

/// Past this many turns only every third is used, or a few long draws would swamp the rest.
const LONG_GAME: usize = 45;
/// One family of games in this many is held out of training.
const HELD_OUT: u32 = 25;
/// The search asks mostly about positions that good play avoids, so some examples are of the
/// position after a move that was searched this much and not played.
const SIDE_LINE_SHARE: f64 = 0.2;
const SIDE_LINE_VISITS: u16 = 12;
/// The policy learns to rank the moves within this reach, and any others that the search chose.
const MASK_REACH: usize = 3;

pub struct Cell {
    pub slot: usize,
    pub region: usize,
    /// The four lines, then the threats.
    pub rows: [RowId; 5],
}

pub struct Example {
    pub cells: Vec<Cell>,
    pub graph: Graph,
    /// For each node of the graph, its place in `cells` and its row.
    pub nodes: Vec<(usize, RowId)>,
    pub context: usize,
    pub room: [i16; 2],
    /// Each candidate and its share of the policy. Empty if there is no policy to learn.
    pub moves: Vec<(Point, f32)>,
    pub win_rate: f32,
    /// The chances that the side to move wins and that it loses, if the game went through here.
    pub outcome: Option<[f32; 2]>,
    pub value_weight: f32,
}

impl Example {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            graph: Graph::new(),
            nodes: Vec::new(),
            context: 0,
            room: [0; 2],
            moves: Vec::new(),
            win_rate: 0.5,
            outcome: None,
            value_weight: 1.0,
        }
    }

    /// Sets the inputs, and clears the targets.
    pub fn read(&mut self, board: &Board) {
        let (context, threat_rows) = (inputs::context(board), inputs::ThreatRows::new(board));
        let in_sight =
            board.occupied() | (board.occupied().union_jack(FLANK_LENGTH) & *board.empty_points());
        self.graph.find_nodes(board);
        self.graph.find_edges(|point| inputs::flanks_at(board, point));
        self.cells.clear();
        self.nodes.clear();
        for point in in_sight.iter() {
            let lines @ [a, b, c, d] = inputs::line_rows(
                inputs::first_line(board, point),
                inputs::flanks_at(board, point),
            );
            if inputs::sees_stone(lines) {
                let threats = threat_rows.at(point);
                if self.graph.number_of(point) != usize::from(Graph::NONE) {
                    self.nodes.push((self.cells.len(), threats + THREAT_ROWS as RowId));
                }
                let (slot, region) = (inputs::slot(point), inputs::region(point, board.size()));
                self.cells.push(Cell { slot, region, rows: [a, b, c, d, threats] });
            }
        }
        debug_assert_eq!(self.nodes.len(), self.graph.points.len(), "a threat needs a stone");
        self.moves.clear();
        (self.context, self.room, self.outcome) = (context, inputs::room(board), None);
    }

    /// The rows of the embeddings that it uses, some of them many times.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.cells.iter().flat_map(|cell| cell.rows).chain(self.nodes.iter().map(|node| node.1))
    }

    fn set_policy(&mut self, board: &Board, choices: &[Choice]) {
        let is_sound = |choice: &&Choice| choice.win_rate.get() > 0.0 && choice.visits > 0;
        let sound = choices.iter().filter(|choice| choice.is_chosen).filter(is_sound);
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
    game: &'a SelfPlayGame,
    field: (Rule, Size),
    turn: u16,
    target: Target,
}

/// The samples to train on, and those held out. A game is on one side whatever set it is read with.
pub fn split(games: &[SelfPlayGame]) -> Result<[Vec<Sample<'_>>; 2]> {
    let mut sets = [Vec::new(), Vec::new()];
    for game in games {
        let field = game.check()?;
        let set = &mut sets[usize::from(game.family.is_multiple_of(HELD_OUT))];
        for (index, target) in targets::of_game(game) {
            if index < LONG_GAME || index.is_multiple_of(3) {
                set.push(Sample { game, field, turn: index as u16, target });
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
        let Sample { game, field: field @ (rule, size), turn, target } = sample;
        if self.0.len() > 64 {
            self.0.clear();
        }
        let board = self.0.entry(field).or_insert_with(|| Board::new(rule, size, Bitboard::EMPTY));
        game.moves_before(turn.into()).for_each(|point| board.make(point));
        let turn = &game.turns[usize::from(turn)];
        let side_lines = turn
            .choices
            .iter()
            .filter(|choice| choice.visits >= SIDE_LINE_VISITS && choice.at != turn.played);
        let side_line = rng.random_bool(SIDE_LINE_SHARE).then(|| side_lines.choose(rng)).flatten();
        side_line.inspect(|choice| board.make(choice.at.point()));

        let is_open = verdict(board).is_none() && board.counts(!board.side()).of(Threat::Five) == 0;
        if is_open {
            example.read(board);
            let target = side_line.map_or(target, targets::of_side_line);
            (example.win_rate, example.value_weight) = (target.win_rate, target.weight());
            if side_line.is_none() {
                example.outcome = Some(target.outcome);
                // Leaving a thin label out, rather than weighing it down, saves its time.
                if rng.random::<f32>() < targets::policy_weight(turn) {
                    example.set_policy(board, &turn.choices);
                }
            }
        }
        (0..board.ply()).for_each(|_| board.unmake());
        is_open
    }
}
