//! The first plies of Gomoku as a tabular game. Its moves are the engine's best few, and its reward
//! is the win rate late in a short game from the horizon.

use std::collections::HashSet;

use rand::Rng;
use rand::seq::SliceRandom;

use super::tabular::TabularGame;
use crate::arena::jobs::job_rng;
use crate::engine::book::{BookSource, BookTerms, Purpose};
use crate::engine::search::{Limits, Mode};
use crate::engine::{Engine, Options};
use crate::game::{Canonical, Color, Point, Position, Setup, Size, Variant};

/// How many moves of a position are visited whatever their priors.
const ROOT_BREADTH: usize = 24;
/// The plies of a reward's game, which share an episode's nodes.
const PLAYED_OUT: u64 = 16;
/// Enough for those games to differ wherever two moves are close.
const ROOT_NOISE: f32 = 0.6;
/// A move whose win rate is further than this below the best is left out.
const TOLERATED_LOSS: f32 = 0.07;
/// A win rate this far from even needs no book. Refuting every try there would take most episodes.
const DECIDED: f32 = 0.22;
/// With so few stones a good move may lie outside the mask, so every point is tried, and twice as
/// many are kept.
const SPARSE: usize = 2;
/// Each round of that sieve gives a point this fraction of an episode's nodes, and passes on this
/// many times the number that are wanted.
const SIEVES: [(u64, usize); 3] = [(128, 6), (24, 2), (6, 1)];
/// The farthest that an offer's second stone is from its first.
const OFFER_SPREAD: usize = 3;

pub struct OpeningGame {
    terms: BookTerms,
    start: Canonical,
    options: Options,
    seed: u64,
}

impl OpeningGame {
    pub fn new(terms: BookTerms, start: Canonical, options: &Options, seed: u64) -> Self {
        let mut options =
            Options { books: BookSource::Empty, ..options.with_small_tables(terms.nodes) };
        options.search.mode = Mode::Mcts;
        Self { terms, start, options, seed }
    }

    /// By stones, since in renju the canonical order of the moves could pass through a foul.
    fn position(&self, state: &Canonical) -> Position {
        let own = |first: usize| state.moves().iter().skip(first).step_by(2).copied().collect();
        let side = Color::after(state.moves().len());
        let setup = Setup { black: own(0), white: own(1), blocked: Vec::new(), side };
        Position::from_setup(self.terms.variant.rule, self.terms.size, &setup)
            .expect("a state's stones are distinct and on the board")
    }

    /// Those of `points` that do not repeat an earlier one by symmetry.
    fn distinct(&self, state: &Canonical, points: impl Iterator<Item = Point>) -> Vec<Point> {
        let mut seen = HashSet::new();
        points.filter(|&point| seen.insert(self.after(state, point))).collect()
    }

    /// The `count` empty points of the most `merit`, which is a function of the mover's win rate.
    fn sieve(&self, state: &Canonical, count: usize, merit: impl Fn(f32) -> f32) -> Vec<Point> {
        let (mut position, mut engine) = (self.position(state), Engine::new(self.options.clone()));
        let points = self.distinct(state, position.board().empty_points().iter());
        let mut rated: Vec<(Point, f32)> = points.into_iter().map(|point| (point, 0.0)).collect();
        for (divisor, multiple) in SIEVES {
            for (point, rating) in &mut rated {
                position.play(*point).expect("the point is empty");
                let reply =
                    engine.search(&position, &Limits::default().nodes(self.terms.nodes / divisor));
                *rating = merit(reply.map_or(0.5, |report| 1.0 - report.best().win_rate));
                position.undo();
            }
            rated.sort_by(|a, b| b.1.total_cmp(&a.1));
            rated.truncate(count.saturating_mul(multiple));
        }
        rated
            .iter()
            .filter(|each| each.1 >= rated[0].1 - TOLERATED_LOSS)
            .map(|each| each.0)
            .collect()
    }

    /// The most visited moves of one search. A position that it finds decided is on the horizon.
    fn searched(&self, state: &Canonical) -> Vec<Point> {
        let mut engine = Engine::new(self.options.clone());
        engine.options_mut().search.forced_visits = vec![1; ROOT_BREADTH];
        let report =
            engine.search(&self.position(state), &Limits::default().nodes(self.terms.nodes));
        let Some(report) = report
            .ok()
            .filter(|it| (it.best().win_rate - 0.5).abs() < DECIDED || *state == self.start)
        else {
            return Vec::new();
        };
        let mut rivals = engine.candidates();
        let least = (report.best().win_rate - TOLERATED_LOSS).max(0.0);
        rivals.retain(|rival| rival.visits > 1 && rival.win_rate > least);
        rivals.sort_by_key(|rival| std::cmp::Reverse(rival.visits));
        let points = [report.best_move()].into_iter().chain(rivals.iter().map(|rival| rival.point));
        self.distinct(state, points).into_iter().take(self.terms.width).collect()
    }

    fn scattered(&self, state: &Canonical, first: Point) -> Vec<Point> {
        let mut points = self.distinct(state, self.terms.size.around(first, OFFER_SPREAD));
        points.shuffle(&mut job_rng(self.seed, !(first.index() as u64)));
        points.truncate(self.terms.width);
        points
    }
}

fn central_first(variant: Variant, size: Size) -> Vec<Point> {
    let (mut points, centre): (Vec<Point>, _) =
        (variant.first_moves(size).collect(), size.centre());
    points.sort_by_key(|point| {
        let (dx, dy) = (point.x().abs_diff(centre.x()), point.y().abs_diff(centre.y()));
        (dx.max(dy), dx + dy)
    });
    points
}

impl TabularGame for OpeningGame {
    type State = Canonical;
    type Move = Point;

    fn start(&self) -> (Canonical, usize) {
        (self.start.clone(), self.start.moves().len())
    }

    fn moves(&self, state: &Canonical) -> Vec<Point> {
        let BookTerms { purpose, variant, size, plies, width, .. } = self.terms;
        match (purpose, state.moves()) {
            (_, stones) if stones.len() >= plies => Vec::new(),
            (_, []) => self.distinct(state, central_first(variant, size).into_iter()),
            (Purpose::Offers, &[first]) => self.scattered(state, first),
            (Purpose::Offers, _) => self.sieve(state, width, |rate| -(rate - 0.5).abs()),
            (Purpose::Moves, stones) if stones.len() <= SPARSE => {
                self.sieve(state, width.saturating_mul(2), |rate| rate)
            }
            (Purpose::Moves, _) => self.searched(state),
        }
    }

    fn after(&self, state: &Canonical, point: Point) -> Canonical {
        Canonical::after(state.moves(), point, self.terms.size)
    }

    fn reward(&self, state: &Canonical, rng: &mut impl Rng) -> f64 {
        let (mut position, mut options) = (self.position(state), self.options.clone());
        (options.search.root_noise, options.search.seed) = (ROOT_NOISE, rng.next_u64());
        let (mut engine, limits) =
            (Engine::new(options), Limits::default().nodes(self.terms.nodes / PLAYED_OUT));
        let mut rates = Vec::new();
        while rates.len() < PLAYED_OUT as usize
            && let Ok(report) = engine.search(&position, &limits)
        {
            let rate = f64::from(report.best().win_rate);
            rates.push(if position.side_to_move() == Color::Black { rate } else { 1.0 - rate });
            if report.best().proof.is_some() || position.play(report.best_move()).is_err() {
                break;
            }
        }
        // The first half only repeats what the net thinks, and the last rate alone is noisier.
        rates.resize(PLAYED_OUT as usize, rates.last().copied().unwrap_or(0.5));
        let late = &rates[rates.len() / 2..];
        late.iter().sum::<f64>() / late.len() as f64
    }
}
