//! Who plays whom. Games come in pairs that share an opening and swap colours, and each round
//! has one pair for every pairing, so that an unfinished event is still even.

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
