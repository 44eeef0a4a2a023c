//! The hand-scored evaluator: a weight for each threat, and a rating for each line pattern.

use std::sync::LazyLock;

use super::{Logit, MoveList, RatedMove, Score};
use crate::engine::tactics::MoveOrder;
use crate::game::{Bitboard, Board, Color, Pattern, Point, Star, Threat};

/// What having the move is worth.
const TEMPO: i32 = 40;

/// The worth of one empty point that offers each threat: to the side to move, and to the other.
#[rustfmt::skip]
const WORTH: [(Threat, i16, i16); Threat::COUNT] = [
    (Threat::None,               0,   0),
    (Threat::Two,                1,   1),
    (Threat::OpenTwo,            2,   2),
    (Threat::OpenTwoTwo,         4,   3),
    (Threat::Three,              3,   2),
    (Threat::ThreeTwo,           5,   4),
    (Threat::DoubleOpenTwo,     10,   8),
    (Threat::ThreeOpenTwo,      13,  10),
    (Threat::Triple,            26,  18),
    (Threat::OpenThree,         16,  10),
    (Threat::OpenThreeTwo,      21,  13),
    (Threat::OpenThreeOpenTwo,  42,  24),
    (Threat::OpenThreeThree,    52,  28),
    (Threat::Foul,               0,   0),
    (Threat::DoubleThree,      260,  60),
    (Threat::Four,              18,  10),
    (Threat::FourOpenTwo,       50,  24),
    (Threat::FourClosedThree,   56,  30),
    (Threat::FourThree,        140,  80),
    (Threat::OpenFour,           0,  40),
    (Threat::Five,               0,   0),
];

/// How much a line pattern recommends a point: for making it, and for denying it.
const fn line_rating(pattern: Pattern) -> (Logit, Logit) {
    match pattern {
        Pattern::Dead | Pattern::Overline | Pattern::DoubleFour => (0, 0),
        Pattern::One => (5, 3),
        Pattern::OpenOne => (15, 8),
        Pattern::Two => (40, 25),
        Pattern::OpenTwo => (90, 50),
        Pattern::WideTwo => (120, 75),
        Pattern::Three => (100, 60),
        Pattern::OpenThree => (190, 160),
        Pattern::WideThree => (240, 210),
        Pattern::Four => (110, 150),
        Pattern::OpenFour => (1000, 400),
        Pattern::Five => (3000, 1500),
    }
}

/// What the four lines are worth together beyond their sum: for making, and for denying.
const fn fork_rating(threat: Threat) -> (Logit, Logit) {
    match threat {
        Threat::DoubleThree => (300, 80),
        Threat::FourOpenTwo | Threat::FourClosedThree => (40, 20),
        Threat::FourThree => (300, 150),
        _ => (0, 0),
    }
}

/// Ratings of a point by its star: for making, and for denying.
type Ratings = Box<[(Logit, Logit); 1 << 16]>;

static RATINGS: LazyLock<Ratings> = LazyLock::new(|| {
    Star::tabulate(|star| {
        let parts = star.patterns().map(line_rating);
        let fork = fork_rating(Threat::of(star, false));
        parts.into_iter().fold(fork, |sum, part| (sum.0 + part.0, sum.1 + part.1))
    })
});

/// Needs no training, so it is the baseline for any learned evaluator and the way to start one.
#[derive(Clone, Copy)]
pub struct PatternEvaluator {
    ratings: &'static [(Logit, Logit); 1 << 16],
    to_move: [i16; Threat::COUNT],
    waiting: [i16; Threat::COUNT],
}

impl Default for PatternEvaluator {
    fn default() -> Self {
        let (mut to_move, mut waiting) = ([0; Threat::COUNT], [0; Threat::COUNT]);
        for (threat, own, other) in WORTH {
            (to_move[threat as usize], waiting[threat as usize]) = (own, other);
        }
        Self { ratings: &RATINGS, to_move, waiting }
    }
}

impl PatternEvaluator {
    pub const TEMPERATURE: f32 = 0.36;

    #[inline]
    pub fn value(&self, board: &Board) -> Score {
        let worth = |color: Color, weights: &[i16; Threat::COUNT]| {
            let counts = board.counts(color);
            let mut worth = counts.weigh(weights);
            if board.rule().has_fouls(color) {
                // Nearly every double three is a real foul, and so no asset.
                let weight = i32::from(weights[Threat::DoubleThree as usize]);
                worth -= weight * counts.of(Threat::DoubleThree) as i32;
            }
            worth
        };
        let us = board.side();
        Score::estimate(TEMPO + worth(us, &self.to_move) - worth(!us, &self.waiting))
    }

    #[inline]
    pub fn policy(&self, board: &Board, points: &Bitboard, moves: &mut MoveList) {
        moves.fill(points.iter().map(|point| RatedMove::new(point, self.logit(board, point))));
    }

    #[inline]
    fn logit(&self, board: &Board, point: Point) -> Logit {
        let (making, _) = self.ratings[board.star(point, board.side()).index()];
        let (_, denying) = self.ratings[board.star(point, !board.side()).index()];
        making + denying
    }
}

/// The solver orders its moves by patterns even beside a net, which costs more than a solver node.
impl MoveOrder for PatternEvaluator {
    fn rate(&mut self, board: &Board, points: &Bitboard, mut rated: impl FnMut(Point, i32)) {
        points.iter().for_each(|point| rated(point, self.logit(board, point).into()));
    }
}
