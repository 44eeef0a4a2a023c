//! One game of the soak: its terms, its referee, and what it adds to the figures.

use std::fmt;
use std::time::{Duration, Instant};

use mizi::{Outcome, Point, Position, Rule, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::brain::xy;
use crate::player::Player;

const RULES: [(Rule, u8); 5] = [
    (Rule::Freestyle, 0),
    (Rule::Standard, 1),
    (Rule::Renju, 4),
    (Rule::Caro, 8),
    (Rule::CaroExact, 9),
];
/// Milliseconds for a move, and for the game if there is a limit.
const CLOCKS: [(u64, Option<u64>); 6] =
    [(20, None), (20, None), (20, Some(1000)), (50, None), (200, Some(700)), (1000, Some(1000))];

pub struct Terms {
    number: u64,
    opening: Position,
    turn_time: Duration,
    match_time: Option<Duration>,
    settings: String,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    games: u64,
    moves: u64,
    late_moves: u64,
    pub worst_overrun: Duration,
    peak_bytes: u64,
}

impl Terms {
    /// Any ninety games in a row cover every rule on every width of board.
    pub fn of_game(number: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(number);
        let ((rule, code), width) = (RULES[number as usize % 5], 5 + number as usize % 18);
        let height = if rng.random_bool(0.2) { rng.random_range(5..=22) } else { width };
        let mut opening = Position::new(rule, Size::new(width, height).unwrap());
        for _ in 0..rng.random_range(0..=4) {
            let empty = empty_points(&opening).choose(rng).unwrap();
            opening.play(empty).unwrap();
        }
        let (turn_ms, match_ms) = *CLOCKS.choose(rng).unwrap();
        let settings = format!(
            "INFO rule {code}\nINFO timeout_turn {turn_ms}\nINFO timeout_match {}\nINFO opening {}",
            match_ms.unwrap_or(0),
            if opening.moves().is_empty() && rng.random() { "outer-open" } else { "free" },
        );
        let (turn_time, match_time) =
            (Duration::from_millis(turn_ms), match_ms.map(Duration::from_millis));
        Self { number, opening, turn_time, match_time, settings }
    }

    /// Plays on to a five or a full board.
    pub fn play(&self, players: &mut [Player; 2]) -> Tally {
        let (mut game, mut used) = (self.opening.clone(), [Duration::ZERO; 2]);
        let mut tally = Tally { games: 1, ..Tally::default() };
        players.iter_mut().for_each(|player| player.start(game.size(), &self.settings));
        while game.outcome().is_none() {
            let seat = game.moves().len() % 2;
            let left = self.match_time.map(|time| time.saturating_sub(used[seat]));
            let request = match game.moves().last() {
                Some(&last) if tally.moves >= 2 => format!("TURN {}", xy(last)),
                _ => board_request(&game),
            };
            let clock = left.map_or(i32::MAX as u128, |left| left.as_millis());
            let (point, time) = players[seat].awake(|brain| {
                let asked = Instant::now();
                (brain.ask_for_move(&format!("INFO time_left {clock}\n{request}")), asked.elapsed())
            });
            used[seat] += time;
            let overrun = time.saturating_sub(self.turn_time.min(left.unwrap_or(Duration::MAX)));
            let late_moves = u64::from(!overrun.is_zero());
            tally = tally.join(Tally {
                moves: 1,
                late_moves,
                worst_overrun: overrun,
                ..Tally::default()
            });
            self.referee(&mut game, point);
        }
        Tally { peak_bytes: players[0].peak_bytes().max(players[1].peak_bytes()), ..tally }
    }

    fn referee(&self, game: &mut Position, point: Point) {
        let (number, has_legal_move) =
            (self.number, empty_points(game).any(|p| !game.is_forbidden(p)));
        game.play(point).unwrap_or_else(|error| panic!("game {number}: {error} in {game:?}"));
        let is_foul = game.outcome() == Some(Outcome::Foul);
        assert!(!(is_foul && has_legal_move), "game {number}: a needless foul in {game:?}");
    }
}

fn empty_points(game: &Position) -> impl Iterator<Item = Point> {
    game.size().points().filter(|&point| game.stone_at(point).is_none())
}

pub fn board_request(game: &Position) -> String {
    let owner = |point: Point| 1 + u8::from(game.stone_at(point) != Some(game.side_to_move()));
    let stones = game.moves().iter().map(|&point| format!("{},{}\n", xy(point), owner(point)));
    format!("BOARD\n{}DONE", stones.collect::<String>())
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

impl Tally {
    pub fn join(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            moves: self.moves + other.moves,
            late_moves: self.late_moves + other.late_moves,
            worst_overrun: self.worst_overrun.max(other.worst_overrun),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, moves, late_moves, worst_overrun, peak_bytes } = *self;
        write!(
            f,
            "{games} games, {moves} moves, {late_moves} late by up to {worst_overrun:.1?}, a peak of {}",
            megabytes(peak_bytes)
        )
    }
}
