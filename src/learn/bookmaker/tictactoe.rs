//! Tic-tac-toe with a noisy reward: small enough that minimax can check what is learned.

use rand::{Rng, RngExt};

use super::tabular::TabularGame;

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// A bit for each square that the first player holds, and the same for the second.
pub type Grid = [u16; 2];

pub struct TicTacToe;

impl TicTacToe {
    /// The chance of a reward of 1 at the end of a game. Otherwise it is 0.
    pub fn mean_reward(grid: Grid) -> f64 {
        match grid.map(has_line) {
            [true, _] => 0.9,
            [_, true] => 0.1,
            _ => 0.5,
        }
    }
}

fn has_line(squares: u16) -> bool {
    LINES.iter().any(|line| line & !squares == 0)
}

fn rearranged(squares: u16, source: impl Fn(u16, u16) -> (u16, u16)) -> u16 {
    let is_held = |square: &u16| {
        let (x, y) = source(square % 3, square / 3);
        squares >> (3 * y + x) & 1 == 1
    };
    (0..9).filter(is_held).map(|square| 1 << square).sum()
}

impl TabularGame for TicTacToe {
    /// The least of a grid's eight images.
    type State = Grid;
    type Move = u16;

    fn moves(&self, grid: &Grid) -> Vec<u16> {
        let is_over = grid.iter().any(|&squares| has_line(squares));
        (0..9).filter(|square| !is_over && (grid[0] | grid[1]) >> square & 1 == 0).collect()
    }

    fn after(&self, grid: &Grid, square: u16) -> Grid {
        let mut grid = *grid;
        grid[(grid[0] | grid[1]).count_ones() as usize % 2] |= 1 << square;
        let turned = |grid: &Grid| Some(grid.map(|squares| rearranged(squares, |x, y| (y, 2 - x))));
        let mirrored = |grid: Grid| grid.map(|squares| rearranged(squares, |x, y| (y, x)));
        let turns = std::iter::successors(Some(grid), turned).take(4);
        turns.flat_map(|grid| [grid, mirrored(grid)]).fold(grid, Ord::min)
    }

    fn reward(&self, grid: &Grid, rng: &mut impl Rng) -> f64 {
        f64::from(rng.random_bool(Self::mean_reward(*grid)))
    }
}
