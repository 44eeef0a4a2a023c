//! Opening rules, each as a table: how the first stones are placed, and who gets which colour.

use std::fmt;
use std::str::FromStr;

use super::Color::{self, Black, White};
use super::step::{Step, Steps, Zone};
use super::{Point, Rule, Size};

/// The stones of a Swap2 offer.
pub const OFFER_STONES: usize = 3;
/// The most fifth moves under any rule. Yamaguchi's own text has no limit.
const MOST_OFFERS: u8 = 20;
pub(super) const OPENING_NAMES: &str =
    "swap, pro, long-pro, rif, yamaguchi, tarannikov, soosyrv-N or taraguchi-N, with N up to 20";

type Row = (Color, Step);

const STONE: Step = Step::Stone(Zone::Anywhere);
const CENTRE: Step = Step::Stone(Zone::Centre);
const SWAP: Step = Step::Choice(&[]);
const SWAP2_CHOICE: Step = Step::Choice(&[(White, STONE), (White, STONE), (Black, SWAP)]);
const PICK: Row = (White, Step::Pick);

const fn within(side: u8) -> Step {
    Step::Stone(Zone::Within(side))
}

/// A table for each number of offers, from 0.
macro_rules! for_each_count {
    ($count:ident => $table:expr) => {{
        const COUNTS: usize = MOST_OFFERS as usize + 1;
        let (mut tables, mut $count) = (
            [{
                let $count = 0_u8;
                $table
            }; COUNTS],
            0,
        );
        while $count <= MOST_OFFERS {
            tables[$count as usize] = $table;
            $count += 1;
        }
        tables
    }};
}

#[rustfmt::skip]
mod tables {
    use super::*;

    pub const OUTER_OPEN: Steps = &[(Black, Step::Stone(Zone::Outer))];
    pub const SWAP_ONCE: Steps = &[(Black, STONE), (Black, STONE), (Black, STONE), (White, SWAP)];
    pub const SWAP2: Steps = &[(Black, STONE), (Black, STONE), (Black, STONE), (White, SWAP2_CHOICE)];
    pub const OUTER_OPEN_SWAP2: Steps = &[OUTER_OPEN[0], (Black, STONE), (Black, STONE), (White, SWAP2_CHOICE)];
    pub const PRO: Steps = &[(Black, CENTRE), (White, STONE), (Black, Step::Stone(Zone::Beyond(5)))];
    pub const LONG_PRO: Steps = &[(Black, CENTRE), (White, STONE), (Black, Step::Stone(Zone::Beyond(7)))];
    pub const RIF: Steps = &[
        (Black, CENTRE), (Black, within(3)), (Black, within(5)), (White, SWAP),
        (White, STONE), (Black, Step::Offers(Some(2))), PICK,
    ];
    pub const YAMAGUCHI: Steps = &[
        (Black, CENTRE), (Black, within(3)), (Black, within(5)), (Black, Step::Declaration(MOST_OFFERS)), (White, SWAP),
        (White, STONE), (Black, Step::Offers(None)), PICK,
    ];
    pub static SOOSYRV: [[Row; 9]; 21] = for_each_count!(most => [
        (Black, CENTRE), (Black, within(3)), (Black, within(5)), (White, SWAP),
        (White, STONE), (White, Step::Declaration(most)), (Black, SWAP), (Black, Step::Offers(None)), PICK,
    ]);
    pub const TARANNIKOV: Steps = &stone_by_stone(SWAP);
    static OFFERS: [[Row; 2]; 21] = for_each_count!(count => [(Black, Step::Offers(Some(count))), PICK]);
    pub static TARAGUCHI: [[Row; 10]; 21] = for_each_count!(count => stone_by_stone(Step::Choice(&OFFERS[count as usize])));

    const fn stone_by_stone(after_fourth: Step) -> [Row; 10] {
        [
            (Black, CENTRE), (White, SWAP), (White, within(3)), (Black, SWAP), (Black, within(5)), (White, SWAP),
            (White, within(7)), (Black, after_fourth), (Black, within(9)), (White, SWAP),
        ]
    }
}

/// How a game starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum OpeningRule {
    /// Black starts anywhere.
    #[default]
    Free,
    /// Black's first stone goes on the outer two lines.
    OuterOpen,
    /// One player offers three stones. The other takes a colour, or adds two stones and leaves
    /// that choice to the first.
    Swap2,
    /// Swap2, with the offer's first stone on the outer two lines.
    OuterOpenSwap2,
    /// One player offers three stones, and the other takes a colour.
    Swap,
    /// Black starts on the centre, and its second stone goes outside the central 5x5 square.
    Pro,
    /// The same, with the 7x7 square.
    LongPro,
    /// One of the 26 openings, a swap, and two fifth moves.
    Rif,
    /// One of the 26 with a number of fifth moves, and then a swap.
    Yamaguchi,
    /// One of the 26, a swap, a fourth move with a number of fifths up to this, and another swap.
    Soosyrv(u8),
    /// Five stones in growing squares, with a swap after each.
    Tarannikov,
    /// The same, but Black may offer this many fifth moves instead.
    Taraguchi(u8),
}

impl OpeningRule {
    /// Each rule that has a name, with the number that events use.
    pub(crate) const NAMED: [Self; 10] = [
        Self::Free,
        Self::OuterOpen,
        Self::Swap,
        Self::Pro,
        Self::LongPro,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosyrv(8),
        Self::Tarannikov,
        Self::Taraguchi(10),
    ];

    /// Whether Black's first stone may go on `point`.
    pub fn allows_first_move(self, point: Point, size: Size) -> bool {
        self.zone_of(0).contains(point, size)
    }

    /// Where the stone that follows `ply` others may go, whatever the players have chosen.
    pub(crate) fn zone_of(self, ply: usize) -> Zone {
        let certain = self.steps().iter().take_while(|(_, step)| step.other_way().is_none());
        let zone = |&(_, step): &Row| if let Step::Stone(zone) = step { Some(zone) } else { None };
        certain.filter_map(zone).nth(ply).unwrap_or(Zone::Anywhere)
    }

    /// The rule as a table.
    pub fn steps(self) -> Steps {
        let index = |count: u8| usize::from(count.clamp(1, MOST_OFFERS));
        match self {
            Self::Free => &[],
            Self::OuterOpen => tables::OUTER_OPEN,
            Self::Swap2 => tables::SWAP2,
            Self::OuterOpenSwap2 => tables::OUTER_OPEN_SWAP2,
            Self::Swap => tables::SWAP_ONCE,
            Self::Pro => tables::PRO,
            Self::LongPro => tables::LONG_PRO,
            Self::Rif => tables::RIF,
            Self::Yamaguchi => tables::YAMAGUCHI,
            Self::Soosyrv(most) => &tables::SOOSYRV[index(most)],
            Self::Tarannikov => tables::TARANNIKOV,
            Self::Taraguchi(count) => &tables::TARAGUCHI[index(count)],
        }
    }

    /// The rule of play that its name implies, for a rule that Piskvork's protocol has no word for.
    pub(crate) fn usual_rule(self) -> Option<Rule> {
        match self {
            Self::Free | Self::OuterOpen | Self::Swap2 | Self::OuterOpenSwap2 => None,
            Self::Swap | Self::Pro | Self::LongPro => Some(Rule::Standard),
            _ => Some(Rule::Renju),
        }
    }

    /// Whether a player may change colours.
    pub fn has_swaps(self) -> bool {
        Step::has_choice(self.steps())
    }

    pub(crate) fn starts_outside(self) -> bool {
        matches!(self, Self::OuterOpen | Self::OuterOpenSwap2)
    }

    /// Whether the players choose their colours by Swap2.
    pub fn has_swap2(self) -> bool {
        matches!(self, Self::Swap2 | Self::OuterOpenSwap2)
    }

    /// Files and flags give Swap2 apart from the rule's name. Only two rules can go with it.
    pub(crate) fn with_swap2(self, has_swap2: bool) -> Self {
        match (self.starts_outside(), has_swap2) {
            _ if self.usual_rule().is_some() => self,
            (false, false) => Self::Free,
            (true, false) => Self::OuterOpen,
            (false, true) => Self::Swap2,
            (true, true) => Self::OuterOpenSwap2,
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Free => "free",
            Self::OuterOpen => "outer-open",
            Self::Swap2 => "swap2",
            Self::OuterOpenSwap2 => "outer-open-swap2",
            Self::Swap => "swap",
            Self::Pro => "pro",
            Self::LongPro => "long-pro",
            Self::Rif => "rif",
            Self::Yamaguchi => "yamaguchi",
            Self::Soosyrv(most) => return f.pad(&format!("soosyrv-{most}")),
            Self::Tarannikov => "tarannikov",
            Self::Taraguchi(count) => return f.pad(&format!("taraguchi-{count}")),
        })
    }
}

impl FromStr for OpeningRule {
    type Err = String;

    /// It takes any letter case and punctuation, and each spelling of Soosõrv.
    fn from_str(text: &str) -> Result<Self, String> {
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = plain(text);
        let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
        // A bare name is the rule as its inventor had it.
        let count = |first: u8| match &name[word.len()..] {
            "" => Some(first),
            digits => digits.parse().ok().filter(|count| (1..=MOST_OFFERS).contains(count)),
        };
        let rule = match word {
            "soosyrv" | "soosorv" | "soosõrv" => count(4).map(Self::Soosyrv),
            "taraguchi" => count(5).map(Self::Taraguchi),
            _ => Self::NAMED.into_iter().find(|rule| plain(&rule.to_string()) == name),
        };
        rule.ok_or_else(|| format!("give free or outer-open, or {OPENING_NAMES}"))
    }
}
