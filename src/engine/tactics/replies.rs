//! Exact defence sets, and the results that need no search.

use crate::game::{Bitboard, Board, Color, Point, Threat};

/// A result that can be read off the threat counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The side to move wins by this move, within this many plies.
    Win(Point, u16),
    Draw,
}

#[inline]
pub fn verdict(board: &Board) -> Option<Verdict> {
    let (us, them) = (board.side(), !board.side());
    if board.counts(us).of(Threat::Five) > 0 {
        return board.threat_points(us, Threat::Five).first().map(|five| Verdict::Win(five, 1));
    }
    if board.counts(us).of(Threat::OpenFour) > 0 && board.counts(them).of(Threat::Five) == 0 {
        let fours = board.without_fouls(board.threat_points(us, Threat::OpenFour), us);
        return fours.first().map(|four| Verdict::Win(four, 3));
    }
    board.is_full().then_some(Verdict::Draw)
}

/// The threat that the side to move has to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressure {
    None,
    /// The opponent threatens an open four or a double four.
    Three,
    /// The opponent threatens five.
    Four,
}

impl Pressure {
    /// The plies until the game is lost, for a side that has no reply.
    pub const fn plies_to_loss(self) -> u16 {
        match self {
            Self::None => 1,
            Self::Four => 2,
            Self::Three => 4,
        }
    }
}

/// The legal moves that do not lose to the opponent's current threat.
pub struct Replies {
    pub pressure: Pressure,
    pub points: Bitboard,
}

impl Replies {
    /// The exact defence set under a threat, and otherwise the legal moves among `quiet()`.
    #[inline]
    pub fn new(board: &Board, quiet: impl FnOnce() -> Bitboard) -> Self {
        let (us, them) = (board.side(), !board.side());
        if board.counts(them).of(Threat::Five) > 0 {
            return Self { pressure: Pressure::Four, points: five_blocks(board) };
        }
        // With a five of our own in hand, their three is too slow to be a threat.
        let blocks = (board.counts(them).of(Threat::OpenFour) > 0
            && board.counts(us).of(Threat::Five) == 0)
            .then(|| open_four_blocks(board, them));
        let (pressure, points) = match blocks.flatten() {
            Some(blocks) => (Pressure::Three, blocks | board.threat_points(us, Threat::Four)),
            None => (Pressure::None, quiet() & *board.empty_points()),
        };
        Self { pressure, points: board.without_fouls(points, us) }
    }

    /// Every legal move that the opponent's threat leaves.
    pub fn complete(board: &Board) -> Self {
        Self::new(board, || *board.empty_points())
    }

    /// As [`Replies::complete`], but a quiet position keeps to the union-jack mask, if
    /// `reach` gives one and it holds a legal move.
    #[inline]
    pub fn masked(board: &Board, reach: Option<usize>) -> Self {
        let Some(reach) = reach else { return Self::complete(board) };
        let replies = Self::new(board, || board.occupied().union_jack(reach));
        if replies.pressure == Pressure::None && replies.points.is_empty() {
            return Self::complete(board);
        }
        replies
    }
}

/// The legal moves that stop every five which the opponent threatens.
#[inline]
pub fn five_blocks(board: &Board) -> Bitboard {
    let (us, them) = (board.side(), !board.side());
    let blocks = if board.rule().is_caro() {
        let fives = board.threat_points(them, Threat::Five);
        common_spoilers(board, fives.iter(), Threat::Five).unwrap_or_default()
    } else if board.counts(them).of(Threat::Five) == 1 {
        board.threat_points(them, Threat::Five)
    } else {
        Bitboard::EMPTY
    };
    board.without_fouls(blocks, us)
}

/// The points that stop all of `attacker`'s open fours, or `None` if none is certain.
fn open_four_blocks(board: &Board, attacker: Color) -> Option<Bitboard> {
    // A far-off stone can make a false double three true, so such a point is no sure threat.
    let has_fouls = board.rule().has_fouls(attacker);
    let fours = board.threat_points(attacker, Threat::OpenFour);
    let certain = fours.iter().filter(|&four| !(has_fouls && board.looks_like_double_three(four)));
    common_spoilers(board, certain, Threat::OpenFour)
}

fn common_spoilers(
    board: &Board,
    threats: impl Iterator<Item = Point>,
    least: Threat,
) -> Option<Bitboard> {
    threats.map(|threat| board.spoilers(threat, !board.side(), least)).reduce(|a, b| a & b)
}
