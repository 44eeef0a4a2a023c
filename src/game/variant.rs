//! A rule together with what an event adds to it.

use std::fmt;
use std::str::FromStr;

use super::opening_rule::OPENING_NAMES;
use super::{OpeningRule, Point, RefusedMove, Rule, Size};

/// Some events let an overline win, and some do not.
const OUTER_OPEN: [(&str, Rule); 2] =
    [("outer-open", Rule::Freestyle), ("outer-open-exact", Rule::Standard)];

/// What a referee enforces. Its text form is the name of a rule or of an opening rule, or both
/// as in `freestyle-pro`. It leaves out Swap2, which files and flags give apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Variant {
    /// What counts as five.
    pub rule: Rule,
    /// How the game starts.
    pub opening: OpeningRule,
}

impl Variant {
    pub(crate) const OUTER_OPEN: Self =
        Self { rule: Rule::Freestyle, opening: OpeningRule::OuterOpen };

    pub(crate) fn with_swap2(self, has_swap2: bool) -> Self {
        Self { opening: self.opening.with_swap2(has_swap2), ..self }
    }

    /// Its name, with Swap2 if it has that.
    pub fn title(self) -> String {
        format!("{self}{}", if self.opening.has_swap2() { " with Swap2" } else { "" })
    }

    /// The same with Swap2, which cannot go with the opening rules that have steps of their own.
    pub fn add_swap2(self) -> Result<Self, String> {
        match self.opening.usual_rule() {
            Some(_) => {
                Err(format!("{self} is an opening rule already, so it cannot go with Swap2"))
            }
            None => Ok(self.with_swap2(true)),
        }
    }

    /// Whether Swap2 can be added to it, if that is `wanted`.
    #[cfg(feature = "records")]
    pub(crate) fn check_swap2(self, wanted: bool) -> anyhow::Result<()> {
        wanted.then(|| self.add_swap2()).transpose().map(drop).map_err(anyhow::Error::msg)
    }

    /// Whether `moves` start a game, as far as that can be told without the players' choices.
    pub(crate) fn check_start(self, moves: &[Point], size: Size) -> Result<(), RefusedMove> {
        let check = |(ply, &point)| self.opening.zone_of(ply).check(point, size);
        moves.iter().enumerate().try_for_each(check)
    }

    #[cfg(any(feature = "records", test))]
    pub(crate) fn first_moves(self, size: Size) -> impl Iterator<Item = Point> {
        size.points().filter(move |&point| self.opening.allows_first_move(point, size))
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
            None => match self.opening.usual_rule() {
                None => self.rule.fmt(f),
                Some(rule) if rule == self.rule => self.opening.fmt(f),
                Some(_) => f.pad(&format!("{}-{}", self.rule, self.opening)),
            },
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
        let named = |rule: Option<Rule>, name: &str| {
            let opening: OpeningRule = name.parse().ok()?;
            Some(Self { rule: opening.usual_rule().map(|usual| rule.unwrap_or(usual))?, opening })
        };
        let with_rule = |(at, _)| named(Some(text[..at].parse().ok()?), &text[at..]);
        text.parse::<Rule>().map(Self::from).or_else(|error| {
            let found = named(None, text).or_else(|| text.match_indices('-').find_map(with_rule));
            found.ok_or(format!("{error}, or outer-open or outer-open-exact, or {OPENING_NAMES}"))
        })
    }
}
