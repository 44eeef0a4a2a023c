//! A position as the net reads it, and what the net should say about it.

use std::collections::HashMap;

use super::sample::{Sample, Shares};
use super::targets::Target;
use crate::engine::eval::net::graph::Graph;
use crate::engine::eval::net::inputs::{self, FLANK_LENGTH, RowId, THREAT_ROWS};
use crate::engine::tactics::{Replies, verdict};
use crate::game::{Bitboard, Board, Point, Rule, Size, Threat};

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
    /// The row of each node of the graph.
    pub nodes: Vec<RowId>,
    pub context: usize,
    pub room: [i16; 2],
    /// Each candidate and its shares of the policies. Empty if there is no policy to learn.
    pub moves: Vec<(Point, Shares)>,
    pub target: Target,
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
            target: Target::default(),
        }
    }

    /// Sets the inputs, and clears the moves.
    pub fn read(&mut self, board: &Board) {
        let threat_rows = inputs::ThreatRows::new(board);
        let in_sight =
            board.occupied() | (board.occupied().union_jack(FLANK_LENGTH) & *board.empty_points());
        self.graph.find_nodes(board);
        self.graph.find_edges(|point| inputs::flanks_at(board, point));
        self.nodes.clear();
        self.nodes.extend(
            self.graph.points.iter().map(|point| threat_rows.at(point) + THREAT_ROWS as RowId),
        );
        self.cells.clear();
        for point in in_sight.iter() {
            let lines @ [a, b, c, d] = inputs::line_rows(
                inputs::first_line(board, point),
                inputs::flanks_at(board, point),
            );
            if inputs::sees_stone(lines) {
                let (slot, region) = (inputs::slot(point), inputs::region(point, board.size()));
                self.cells.push(Cell { slot, region, rows: [a, b, c, d, threat_rows.at(point)] });
            }
        }
        self.moves.clear();
        (self.context, self.room) = (inputs::context(board), inputs::room(board));
    }

    /// The rows of the embeddings that it uses, some of them many times.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.cells.iter().flat_map(|cell| cell.rows).chain(self.nodes.iter().copied())
    }

    fn set_policy(&mut self, board: &Board, shares: &[(Point, Shares)]) {
        let chosen: Bitboard = shares.iter().map(|&(point, _)| point).collect();
        let others = Replies::masked(board, Some(MASK_REACH)).points - chosen;
        if chosen.len() + others.len() > 1 {
            self.moves
                .extend(shares.iter().copied().chain(others.iter().map(|point| (point, [0.0; _]))));
        }
    }
}

/// An empty board for each rule and size, as making one costs more than a sample does.
#[derive(Default)]
pub struct Boards(HashMap<(Rule, Size), Board>);

impl Boards {
    /// Fills `example`, unless the position is one that the search never asks the net about.
    pub fn fill(&mut self, example: &mut Example, sample: &Sample) -> bool {
        let &Sample { rule, size, ref moves, target, ref shares } = sample;
        if self.0.len() > 64 {
            self.0.clear();
        }
        let board =
            self.0.entry((rule, size)).or_insert_with(|| Board::new(rule, size, Bitboard::EMPTY));
        moves.iter().for_each(|&point| board.make(point));
        let is_open = verdict(board).is_none() && board.counts(!board.side()).of(Threat::Five) == 0;
        if is_open {
            example.read(board);
            example.target = target;
            if !shares.is_empty() {
                example.set_policy(board, shares);
            }
        }
        (0..board.ply()).for_each(|_| board.unmake());
        is_open
    }
}
