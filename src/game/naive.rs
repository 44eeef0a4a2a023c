//! The rules written the slow and obvious way, as the oracle for tests, and a source of
//! random positions. It shares no logic with the real board.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Board, Color, Point, Position, Rule, Setup, Size, parse_moves};

type Xy = (i64, i64);
const VECTORS: [Xy; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Wall,
    Empty,
    Stone(Color),
}

#[derive(Clone)]
pub struct Grid {
    rule: Rule,
    size: Size,
    cells: [[Cell; Size::MAX_SIDE]; Size::MAX_SIDE],
}

impl Grid {
    pub fn of(board: &Board) -> Self {
        let cells = [[Cell::Wall; Size::MAX_SIDE]; Size::MAX_SIDE];
        let mut grid = Self { rule: board.rule(), size: board.size(), cells };
        board.empty_points().iter().for_each(|point| grid.set(xy(point), Cell::Empty));
        for color in Color::BOTH {
            board.stones(color).iter().for_each(|point| grid.set(xy(point), Cell::Stone(color)));
        }
        grid
    }

    pub fn empty_points(&self) -> Vec<Point> {
        self.size.points().filter(|&point| self.get(xy(point)) == Cell::Empty).collect()
    }

    pub fn legal_moves(&mut self, color: Color) -> Vec<Point> {
        self.empty_points().into_iter().filter(|&point| !self.is_foul(point, color)).collect()
    }

    pub fn five_points(&self, color: Color) -> Vec<Point> {
        self.empty_points().into_iter().filter(|&point| self.makes_five(point, color)).collect()
    }

    /// Calls `inspect` with a stone on `point`.
    pub fn with<T>(
        &mut self,
        point: Point,
        color: Color,
        inspect: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_at(xy(point), color, inspect)
    }

    pub fn makes_five(&self, point: Point, color: Color) -> bool {
        VECTORS.iter().any(|&vector| self.is_five(xy(point), vector, color))
    }

    pub fn is_five_point(&self, point: Point, color: Color) -> bool {
        self.get(xy(point)) == Cell::Empty && self.makes_five(point, color)
    }

    pub fn is_foul(&mut self, point: Point, color: Color) -> bool {
        self.rule == Rule::Renju
            && color == Color::Black
            && !self.makes_five(point, color)
            && self.breaks_a_ban(xy(point))
    }

    fn get(&self, (x, y): Xy) -> Cell {
        self.size.point(x, y).map_or(Cell::Wall, |point| self.cells[point.y()][point.x()])
    }

    fn set(&mut self, (x, y): Xy, cell: Cell) {
        self.cells[y as usize][x as usize] = cell;
    }

    fn with_at<T>(&mut self, at: Xy, color: Color, inspect: impl FnOnce(&mut Self) -> T) -> T {
        assert!(self.get(at) == Cell::Empty);
        self.set(at, Cell::Stone(color));
        let result = inspect(self);
        self.set(at, Cell::Empty);
        result
    }

    /// The length of the run through `at`, which counts as a stone, and the cells at its ends.
    fn run(&self, at: Xy, vector: Xy, color: Color) -> (i64, [Cell; 2]) {
        let extent = |sign: i64| {
            (1..).find(|&n| self.get(step(at, vector, sign * n)) != Cell::Stone(color)).unwrap()
        };
        let (back, forth) = (extent(-1), extent(1));
        (back + forth - 1, [-back, forth].map(|n| self.get(step(at, vector, n))))
    }

    fn is_five(&self, at: Xy, vector: Xy, color: Color) -> bool {
        let (length, ends) = self.run(at, vector, color);
        let open = ends != [Cell::Stone(!color); 2];
        match (self.rule, color) {
            (Rule::Freestyle, _) | (Rule::Renju, Color::White) => length >= 5,
            (Rule::Standard | Rule::Renju, _) => length == 5,
            (Rule::Caro, _) => length >= 6 || (length == 5 && open),
            (Rule::CaroExact, _) => length == 5 && open,
        }
    }

    /// The steps from the black stone `at` to the points that complete a five through it.
    fn completions(&mut self, at: Xy, vector: Xy) -> Vec<i64> {
        let mut completes = |gap: Xy| {
            self.get(gap) == Cell::Empty
                && self.with_at(gap, Color::Black, |grid| grid.is_five(at, vector, Color::Black))
        };
        (-4..=4).filter(|&n| completes(step(at, vector, n))).collect()
    }

    fn breaks_a_ban(&mut self, at: Xy) -> bool {
        self.with_at(at, Color::Black, |grid| {
            let (mut fours, mut threes) = (0, 0);
            for vector in VECTORS {
                if grid.run(at, vector, Color::Black).0 > 5 {
                    return true;
                }
                match grid.completions(at, vector)[..] {
                    [] => threes += usize::from(grid.is_true_three(at, vector)),
                    [a, b] if b - a == 5 => fours += 1,
                    ref separate => fours += separate.len(),
                }
            }
            fours >= 2 || threes >= 2
        })
    }

    fn is_true_three(&mut self, at: Xy, vector: Xy) -> bool {
        (-4..=4).map(|n| step(at, vector, n)).any(|gap| {
            let is_straight =
                |grid: &mut Self| matches!(grid.completions(at, vector)[..], [a, b] if b - a == 5);
            self.get(gap) == Cell::Empty
                && self.with_at(gap, Color::Black, is_straight)
                && !VECTORS.iter().any(|&other| self.is_five(gap, other, Color::Black))
                && !self.breaks_a_ban(gap)
        })
    }
}

fn xy(point: Point) -> Xy {
    (point.x() as i64, point.y() as i64)
}

fn step((x, y): Xy, (dx, dy): Xy, steps: i64) -> Xy {
    (x + dx * steps, y + dy * steps)
}

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A 15x15 position from two lists of stones.
pub fn position(rule: Rule, black: &str, white: &str, side: Color) -> Position {
    let [black, white] = [black, white].map(|stones| parse_moves(stones).unwrap());
    Position::from_setup(rule, Size::default(), &Setup { black, white, blocked: vec![], side })
        .unwrap()
}

/// A position of any rule, size and colour balance, crowded enough to be full of threats.
pub fn crowded_position(seed: u64) -> Position {
    let mut rng = rng(seed);
    let rule = Rule::ALL[seed as usize % Rule::ALL.len()];
    let size = Size::new(rng.random_range(5..=22), rng.random_range(5..=22)).unwrap();
    let points: Vec<Point> = size.points().collect();
    let focus = *points.choose(&mut rng).unwrap();
    let (density, black_share) = (rng.random_range(0.1..0.55), rng.random_range(0.35..0.9));
    let mut setup = Setup { side: Color::after(rng.random_range(0..2)), ..Setup::default() };
    for point in points {
        let near = point.x().abs_diff(focus.x()).max(point.y().abs_diff(focus.y())) <= 5;
        if near && rng.random_bool(density) {
            match (rng.random_bool(0.03), rng.random_bool(black_share)) {
                (true, _) => setup.blocked.push(point),
                (_, true) => setup.black.push(point),
                (_, false) => setup.white.push(point),
            }
        }
    }
    Position::from_setup(rule, size, &setup).unwrap()
}

/// An unfinished game of up to `plies` random moves near the centre, in which nobody has a four.
pub fn random_game(rule: Rule, size: Size, plies: usize, seed: u64) -> Position {
    let mut rng = rng(seed);
    let mut position = Position::new(rule, size);
    let centre = size.centre();
    let radius = (plies as f64 * 0.7).sqrt() as usize + 1;
    let near = |p: &Point| p.x().abs_diff(centre.x()).max(p.y().abs_diff(centre.y())) <= radius;
    let points: Vec<Point> = size.points().filter(near).collect();
    for _ in 0..plies * 50 {
        let side = position.side_to_move();
        if position.moves().len() < plies
            && position.play(*points.choose(&mut rng).unwrap()).is_ok()
            && (position.outcome().is_some()
                || position.board().counts(side).any_from(super::Threat::Five))
        {
            position.undo();
        }
    }
    position
}
