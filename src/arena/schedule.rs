//! Who plays whom. Games come in pairs that share an opening and swap colours, and each round
//! has one pair for every pairing, so that an unfinished event is still even.

use std::fmt;
use std::str::FromStr;

use super::{Event, Layout};

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1. Games 1 and 2 are the first pair.
    pub number: usize,
    pub round: usize,
    /// The engines, by index: Black, then White.
    pub seats: [usize; 2],
}

/// The pair, from 0, that game `number` belongs to.
pub const fn pair_of(number: usize) -> usize {
    (number - 1) / 2
}

impl Event {
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = if self.format == Layout::Gauntlet { 1 } else { count };
        (0..hosts).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect()
    }

    pub fn total_games(&self) -> usize {
        self.games as usize * self.pairings().len()
    }

    pub fn schedule(&self) -> impl Iterator<Item = Fixture> + use<> {
        let (pairings, games) = (self.pairings(), self.games as usize);
        (0..games.next_multiple_of(2) * pairings.len()).filter_map(move |index| {
            let (pair, leg) = (index / 2, index % 2);
            let (round, mut seats) = (pair / pairings.len(), pairings[pair % pairings.len()]);
            seats.rotate_left(leg);
            (2 * round + leg < games).then_some(Fixture { number: index + 1, round, seats })
        })
    }
}

/// Part `index` of `count`, from 1. Its text form is `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Both games of a pair go to one machine, so that its speed favours neither engine.
    pub fn includes(self, fixture: &Fixture) -> bool {
        pair_of(fixture.number) % self.count == self.index - 1
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        shard
            .map(|(index, count)| Self { index, count })
            .ok_or("a shard is I/N, with I from 1 to N")
    }
}
