//! Who plays whom. Games come in pairs that share an opening and swap colours, and each round
//! has one pair for every pairing, so that an unfinished event is still even.
//!
//! A game's number is its file's name, so it must never change. An amendment therefore adds a
//! stage, whose pairs are numbered after all those of the stages before.

use super::event::Stage;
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

/// Some pairings, over some rounds.
struct Block {
    first_pair: usize,
    rounds: std::ops::Range<usize>,
    /// In order.
    pairings: Vec<[usize; 2]>,
}

pub struct Schedule {
    blocks: Vec<Block>,
    pairs: usize,
    games_per_pairing: usize,
    alternates_colors: bool,
    is_withdrawn: Vec<bool>,
}

impl Event {
    fn pairings_among(&self, count: usize) -> Vec<[usize; 2]> {
        let hosts = if self.format == Layout::Gauntlet { 1 } else { count };
        (0..hosts).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect()
    }

    /// Those in which neither engine has withdrawn.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let mut pairings = self.pairings_among(self.engines.len());
        pairings.retain(|pairing| pairing.iter().all(|&engine| !self.engines[engine].withdrawn));
        pairings
    }

    pub fn total_games(&self) -> usize {
        self.games as usize * self.pairings().len()
    }

    /// The stage that the event has reached. It never shrinks.
    pub fn stage(&self) -> Stage {
        let earlier = self.earlier_stages.last().map_or(0, |stage| stage.rounds);
        Stage { engines: self.engines.len(), rounds: earlier.max(self.games.div_ceil(2) as usize) }
    }

    pub fn schedule(&self) -> Schedule {
        let (mut blocks, mut pairs, mut before) = (Vec::new(), 0, Stage { engines: 0, rounds: 0 });
        for &stage in self.earlier_stages.iter().chain([&self.stage()]) {
            let all = self.pairings_among(stage.engines);
            let new = all.iter().copied().filter(|&[_, b]| b >= before.engines).collect();
            for (rounds, pairings) in [(0..before.rounds, new), (before.rounds..stage.rounds, all)]
            {
                let block = Block { first_pair: pairs, rounds, pairings };
                pairs += block.rounds.len() * block.pairings.len();
                blocks.extend((pairs > block.first_pair).then_some(block));
            }
            before = stage;
        }
        Schedule {
            blocks,
            pairs,
            games_per_pairing: self.games as usize,
            alternates_colors: self.alternates_colors,
            is_withdrawn: self.engines.iter().map(|player| player.withdrawn).collect(),
        }
    }
}

impl Schedule {
    /// The games that count, in order.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let all = (1..=2 * self.pairs).filter_map(|number| self.fixture(number));
        all.filter(|fixture| self.counts(*fixture))
    }

    /// Whatever game has this number, even one of an engine that has withdrawn.
    pub fn fixture(&self, number: usize) -> Option<Fixture> {
        let pair = (1..=2 * self.pairs).contains(&number).then(|| pair_of(number))?;
        let block = self.blocks.iter().rfind(|block| block.first_pair <= pair)?;
        let (index, count) = (pair - block.first_pair, block.pairings.len());
        let mut seats @ [a, b] = block.pairings[index % count];
        // With one game a pairing, this gives every engine Black as often as White, within one.
        let starts_as_white = self.alternates_colors && (a + b).is_multiple_of(2);
        seats.rotate_left((number - 1 + usize::from(starts_as_white)) % 2);
        Some(Fixture { number, round: block.rounds.start + index / count, seats })
    }

    pub fn counts(&self, fixture: Fixture) -> bool {
        fixture.index_in_pairing() < self.games_per_pairing
            && fixture.seats.iter().all(|&engine| !self.is_withdrawn[engine])
    }

    /// The game of `round` with these seats.
    pub fn find(&self, round: usize, seats: [usize; 2]) -> Option<Fixture> {
        let pairing = [seats[0].min(seats[1]), seats[0].max(seats[1])];
        let pair =
            self.blocks.iter().filter(|block| block.rounds.contains(&round)).find_map(|block| {
                let before = (round - block.rounds.start) * block.pairings.len();
                Some(block.first_pair + before + block.pairings.binary_search(&pairing).ok()?)
            })?;
        [1, 2]
            .into_iter()
            .filter_map(|leg| self.fixture(2 * pair + leg))
            .find(|it| it.seats == seats)
    }
}

impl Fixture {
    /// From 0, among the games between its two engines.
    pub fn index_in_pairing(self) -> usize {
        2 * self.round + (self.number - 1) % 2
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;

    use super::*;
    use crate::arena::Consent;
    use crate::arena::config::{Config, EngineConfig};
    use crate::game::naive::rng;

    fn event(engines: impl IntoIterator<Item = usize>, games: u32) -> Event {
        let engine = |seed: usize| EngineConfig {
            name: Some(seed.to_string()),
            nodes: Some(seed as u64),
            ..EngineConfig::default()
        };
        let engines = engines.into_iter().map(engine).collect();
        Config { games: Some(games), engines, ..Config::default() }.resolve(".".as_ref()).unwrap()
    }

    #[test]
    fn one_game_a_pairing_shares_the_colours() {
        for count in 2..10 {
            let fixtures: Vec<Fixture> = event(0..count, 1).schedule().fixtures().collect();
            for engine in 0..count {
                let [black, white] = [0, 1]
                    .map(|seat| fixtures.iter().filter(|it| it.seats[seat] == engine).count());
                assert!(black.abs_diff(white) <= 1 && black + white == count - 1);
            }
        }
    }

    #[test]
    fn no_amendment_renumbers_a_game_or_leaves_one_out() {
        let rng = &mut rng(1);
        for _ in 0..50 {
            let mut stored = event(0..2, 1);
            for _ in 0..5 {
                let entrants: Vec<usize> = (0..7).filter(|&it| it < 2 || rng.random()).collect();
                let wanted = event(entrants, rng.random_range(1..8));
                let amended = stored.amended(&wanted, &[], Consent::ALL).unwrap().event;
                let schedule = amended.schedule();
                assert!(
                    stored.schedule().fixtures().all(|it| schedule.fixture(it.number) == Some(it))
                );
                assert!(
                    schedule.fixtures().all(|it| schedule.find(it.round, it.seats) == Some(it))
                );
                let distinct: HashSet<_> =
                    schedule.fixtures().map(|it| (it.round, it.seats)).collect();
                assert_eq!(
                    [distinct.len(), schedule.fixtures().count()],
                    [wanted.total_games(); 2]
                );
                stored = amended;
            }
        }
    }
}
