//! A rule together with what an event adds to it.

use std::fmt;
use std::str::FromStr;

use super::{Point, Rule, Size};

const OUTER_OPEN: &str = "outer-open";

/// What a referee enforces. Its text form is a rule's, or `outer-open`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub rule: Rule,
    /// Black's first stone has to go on the outer two lines.
    pub is_outer_open: bool,
}

impl Variant {
    pub fn allows_first_move(self, point: Point, size: Size) -> bool {
        let is_outer = |at: usize, side: usize| at < 2 || at + 2 >= side;
        !self.is_outer_open
            || is_outer(point.x(), size.width())
            || is_outer(point.y(), size.height())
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
        Self { rule, is_outer_open: false }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_outer_open { f.pad(OUTER_OPEN) } else { self.rule.fmt(f) }
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case(OUTER_OPEN) {
            return Ok(Self { rule: Rule::Freestyle, is_outer_open: true });
        }
        text.parse::<Rule>().map(Self::from).map_err(|error| format!("{error}, or {OUTER_OPEN}"))
    }
}
