//! Renju's forbidden points, as Gomocup's judge rules on them.
//!
//! Black may not make an overline, two fours or two threes, unless the move also makes five.
//! A three counts only if some point turns it into a straight four, and that point is itself
//! neither forbidden nor a five. So the test recurses, on a scratch copy of the lines.

use super::line::Lines;
use super::{Bitboard, Board, Color, Direction, Pattern, Point, Star, Threat};

impl Board {
    /// What Black would commit on the empty `point`. Of several fouls it names the plainest.
    pub fn foul_at(&self, point: Point) -> Option<&'static str> {
        let patterns = self.star(point, Color::Black).patterns();
        let fours = patterns.iter().map(|&it| {
            usize::from(it >= Pattern::DoubleFour) + usize::from(it == Pattern::DoubleFour)
        });
        self.is_forbidden(point, Color::Black).then(|| match fours.sum::<usize>() {
            _ if patterns.contains(&Pattern::Overline) => "6+",
            2.. => "4-4",
            _ => "3-3",
        })
    }

    /// Whether playing the empty `point` would be a foul for `color`.
    #[inline]
    pub fn is_forbidden(&self, point: Point, color: Color) -> bool {
        if !self.rule().has_fouls(color) {
            return false;
        }
        match self.threat(point, color) {
            Threat::Foul => true,
            Threat::Five => false,
            threat => {
                threat > Threat::Foul
                    && self.looks_like_double_three(point)
                    && self.is_double_three(&mut self.lines.clone(), point, self.star(point, color))
            }
        }
    }

    /// Whether Black would make two threes at `point`, true or false ones.
    #[inline]
    pub fn looks_like_double_three(&self, point: Point) -> bool {
        open_threes(self.star(point, Color::Black)) >= 2
    }

    /// `points` without those that are forbidden to `color`.
    #[inline]
    pub fn without_fouls(&self, mut points: Bitboard, color: Color) -> Bitboard {
        if self.rule().has_fouls(color) && self.counts(color).any_from(Threat::Foul) {
            let suspects = points & self.threat_points(color, Threat::Foul);
            for foul in suspects.iter().filter(|&point| self.is_forbidden(point, color)) {
                points.remove(foul);
            }
        }
        points
    }

    pub fn legal_moves(&self) -> Bitboard {
        self.without_fouls(*self.empty_points(), self.side())
    }

    #[inline(never)]
    fn is_double_three(&self, lines: &mut Lines, point: Point, star: Star) -> bool {
        lines.toggle(point, Color::Black);
        let true_threes = Direction::ALL
            .into_iter()
            .filter(|&direction| star.along(direction).is_open_three())
            .filter(|&direction| self.can_become_straight_four(lines, point, direction))
            .take(2)
            .count();
        lines.toggle(point, Color::Black);
        true_threes == 2
    }

    fn can_become_straight_four(&self, lines: &mut Lines, stone: Point, along: Direction) -> bool {
        let line = lines.through(stone, along);
        line.gaps(3).any(|offset| {
            let grown = line.with_stone(offset, Color::Black);
            self.tables.pattern(grown, 0, Color::Black) == Pattern::OpenFour
                && self.is_plain_move(lines, stone.step(along, offset))
        })
    }

    /// Whether Black could play `point` with neither a foul nor a five.
    fn is_plain_move(&self, lines: &mut Lines, point: Point) -> bool {
        let star = Direction::ALL.into_iter().fold(Star(0), |star, direction| {
            let line = lines.through(point, direction);
            star.with(direction, self.tables.pattern(line, 0, Color::Black))
        });
        match self.tables.threat(star, Color::Black) {
            Threat::Foul | Threat::Five => false,
            _ => open_threes(star) < 2 || !self.is_double_three(lines, point, star),
        }
    }
}

fn open_threes(star: Star) -> usize {
    star.patterns().into_iter().filter(|pattern| pattern.is_open_three()).count()
}
