//! A rule together with what an event adds to it.

use std::fmt;
use std::str::FromStr;

use super::{IllegalMove, OpeningRule, Point, Position, Rule, Size};

/// Some events let an overline win, and some do not.
const OUTER_OPEN: [(&str, Rule); 2] =
    [("outer-open", Rule::Freestyle), ("outer-open-exact", Rule::Standard)];

/// What a referee enforces. Its text form is a rule's, `outer-open` or `outer-open-exact`, and
/// leaves out Swap2, which files and flags give apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub rule: Rule,
    pub opening: OpeningRule,
}

/// Why a move that a person or a relay has typed is not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RefusedMove {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("{0} is not on the outer two lines")]
    NotOuter(Point),
    #[error("{0} is forbidden to Black")]
    Forbidden(Point),
}

impl Variant {
    pub const OUTER_OPEN: Self = Self { rule: Rule::Freestyle, opening: OpeningRule::OuterOpen };

    /// Plays `point`, unless it would lose the game for breaking a rule.
    pub fn play(self, position: &mut Position, point: Point) -> Result<(), RefusedMove> {
        if position.outcome().is_none() && position.is_forbidden(point) {
            return Err(RefusedMove::Forbidden(point));
        }
        if position.moves().is_empty() {
            self.check_start(&[point], position.size())?;
        }
        Ok(position.play(point)?)
    }

    pub fn with_swap2(self, has_swap2: bool) -> Self {
        Self { opening: self.opening.with_swap2(has_swap2), ..self }
    }

    pub fn check_start(self, moves: &[Point], size: Size) -> Result<(), RefusedMove> {
        match moves.first() {
            Some(&first) if !self.allows_first_move(first, size) => {
                Err(RefusedMove::NotOuter(first))
            }
            _ => Ok(()),
        }
    }

    pub fn first_moves(self, size: Size) -> impl Iterator<Item = Point> {
        size.points().filter(move |&point| self.allows_first_move(point, size))
    }

    pub fn allows_first_move(self, point: Point, size: Size) -> bool {
        self.opening.allows_first_move(point, size)
    }

    /// The number of stones at which Gomocup calls a draw. Renju stops 25 short of a full
    /// board, so that Black is not driven onto forbidden points; a small board has none to spare.
    pub fn draw_limit(self, size: Size) -> usize {
        let stops_short = self.rule == Rule::Renju && size.width().min(size.height()) >= 15;
        size.area() - if stops_short { 25 } else { 0 }
    }
}

impl From<Rule> for Variant {
    fn from(rule: Rule) -> Self {
        Self { rule, opening: OpeningRule::Free }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match OUTER_OPEN
            .into_iter()
            .find(|&(_, rule)| self.opening.starts_outside() && rule == self.rule)
        {
            Some((name, _)) => f.pad(name),
            None => self.rule.fmt(f),
        }
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, rule)) = OUTER_OPEN.iter().find(|(name, _)| text.eq_ignore_ascii_case(name))
        {
            return Ok(Self { rule: *rule, opening: OpeningRule::OuterOpen });
        }
        let with_events = |error| format!("{error}, or outer-open or outer-open-exact");
        text.parse::<Rule>().map(Self::from).map_err(with_events)
    }
}
