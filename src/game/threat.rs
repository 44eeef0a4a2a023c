//! What a stone would make on all four lines together.

use wide::i8x32;

use super::{Pattern, Star};

/// What a stone on an empty point would make, from least to most. The name gives the two
/// best lines; a plain `Two`, `Three` or `Four` is a closed one.
///
/// In renju a point from `DoubleThree` up may still be forbidden: only
/// [`Board::is_forbidden`](super::Board::is_forbidden) can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Threat {
    None,
    Two,
    OpenTwo,
    OpenTwoTwo,
    Three,
    ThreeTwo,
    DoubleOpenTwo,
    ThreeOpenTwo,
    /// Three lines that each hold an open two or a closed three.
    Triple,
    OpenThree,
    OpenThreeTwo,
    OpenThreeOpenTwo,
    OpenThreeThree,
    /// An overline or a double four, where those are fouls.
    Foul,
    DoubleThree,
    Four,
    FourOpenTwo,
    FourClosedThree,
    FourThree,
    /// An open four or two fours: no single stone stops the five.
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = Self::Five as usize + 1;

    pub fn of(star: Star, has_fouls: bool) -> Self {
        use Pattern as P;
        let mut patterns = star.patterns();
        patterns.sort_unstable();
        let [_, third, second, best] = patterns;
        let has_foul_line = patterns.iter().any(|p| matches!(p, P::Overline | P::DoubleFour));
        match (best, second) {
            (P::Five, _) => Self::Five,
            _ if has_foul_line || (has_fouls && second >= P::Four) => Self::Foul,
            (P::OpenFour, _) | (P::Four, P::Four) => Self::OpenFour,
            (P::Four, P::OpenThree | P::WideThree) => Self::FourThree,
            (P::Four, P::Three) => Self::FourClosedThree,
            (P::Four, P::OpenTwo | P::WideTwo) => Self::FourOpenTwo,
            (P::Four, _) => Self::Four,
            (_, P::OpenThree | P::WideThree) => Self::DoubleThree,
            (P::OpenThree | P::WideThree, P::Three) => Self::OpenThreeThree,
            (P::OpenThree | P::WideThree, P::OpenTwo | P::WideTwo) => Self::OpenThreeOpenTwo,
            (P::OpenThree | P::WideThree, P::Two) => Self::OpenThreeTwo,
            (P::OpenThree | P::WideThree, _) => Self::OpenThree,
            _ if third >= P::OpenTwo => Self::Triple,
            (P::Three, P::Three | P::OpenTwo | P::WideTwo) => Self::ThreeOpenTwo,
            (P::Three, P::Two) => Self::ThreeTwo,
            (P::Three, _) => Self::Three,
            (_, P::OpenTwo | P::WideTwo) => Self::DoubleOpenTwo,
            (P::OpenTwo | P::WideTwo, P::Two) => Self::OpenTwoTwo,
            (P::OpenTwo | P::WideTwo, _) => Self::OpenTwo,
            (P::Two, _) => Self::Two,
            _ => Self::None,
        }
    }
}

/// How many empty points offer one colour each [`Threat`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreatCounts([i16; Threat::COUNT.next_multiple_of(8)]);

impl ThreatCounts {
    pub fn of(&self, threat: Threat) -> usize {
        self.0[threat as usize] as usize
    }

    #[inline]
    pub fn any_from(&self, least: Threat) -> bool {
        self.0[least as usize..Threat::COUNT].iter().fold(0, |any, count| any | count) != 0
    }

    /// The sum of `weights`, one for each threat, over all the empty points.
    #[inline]
    pub fn weigh(&self, weights: &[i16; Threat::COUNT]) -> i32 {
        self.0.iter().zip(weights).map(|(&n, &weight)| i32::from(n) * i32::from(weight)).sum()
    }

    pub(super) fn add(&mut self, threat: Threat) {
        self.0[threat as usize] += 1;
    }

    #[inline]
    pub(super) fn apply(&mut self, change: CountChange) {
        self.0.iter_mut().zip(change.0.to_array()).for_each(|(count, by)| *count += i16::from(by));
    }
}

/// What one move does to the counts, a vector lane for each threat. Summing it in registers is
/// much quicker than updating counts in memory, where each update waits on the one before.
#[derive(Clone, Copy)]
pub(super) struct CountChange(i8x32);

/// By the threat that a point loses, and the one that it gains. The extra column gains nothing.
static CHANGES: [[i8x32; Threat::COUNT + 1]; Threat::COUNT] = {
    let (mut changes, mut i) = ([[i8x32::ZERO; _]; _], 0);
    while i < Threat::COUNT * (Threat::COUNT + 1) {
        let (old, new, mut lanes) = (i % Threat::COUNT, i / Threat::COUNT, [0; 32]);
        lanes[old] -= 1;
        lanes[new] += (new < Threat::COUNT) as i8;
        changes[old][new] = i8x32::from_array(lanes);
        i += 1;
    }
    changes
};

impl CountChange {
    #[inline]
    pub fn losing(threat: Threat) -> Self {
        Self(CHANGES[threat as usize][Threat::COUNT])
    }

    #[inline]
    pub fn replace(&mut self, old: Threat, new: Threat) {
        self.0 += CHANGES[old as usize][new as usize];
    }
}
