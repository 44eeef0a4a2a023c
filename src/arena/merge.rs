//! Joining the folders of an event's shards.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::report::Report;
use super::{Consent, Folder};
use crate::arena::jobs::Shard;
use crate::records::played::PlayedGame;

/// Gathers the games of `sources` in `out`. A shard that was amended numbers its games differently
/// from one that began with the amended settings, so games are matched by who played which round.
pub fn merge(sources: &[Folder], out: &Path, consent: Consent) -> Result<Folder> {
    let longest = sources.iter().rev().max_by_key(|source| source.event.games);
    let wanted = &longest.context("there is nothing to merge")?.event;
    let mut placed = Vec::new();
    for source in sources {
        let (finished, name) = (source.finished()?, source.path.display());
        let amendment = source.event.amended(wanted, &finished, consent);
        let amendment = amendment.with_context(|| format!("cannot merge {name}"))?;
        ensure!(amendment.event.pairings() == source.event.pairings(), "{name} has other engines");
        placed.push((source, finished, amendment.places));
    }
    let (target, amendment) = Folder::claim(out, wanted, Shard::WHOLE, consent)?;
    let (schedule, mut versions) =
        (target.event.schedule(), Report::read(&target)?.standings.versions);

    // Nothing is copied until it is known that everything fits.
    let mut new: BTreeMap<usize, PlayedGame> = BTreeMap::new();
    for (source, finished, places) in placed {
        let in_target =
            |engine| Some(amendment.places[places.iter().position(|&it| it == engine)?]);
        let seats = |[black, white]: [usize; 2]| Some([in_target(black)?, in_target(white)?]);
        for fixture in finished {
            let game = source.read_game(fixture)?;
            // The games of an engine that has withdrawn stay where they are.
            let Some((first_seats, seats)) = seats(fixture.seats).zip(seats(game.seats)) else {
                continue;
            };
            let fault =
                || format!("game {} of {} has no place", game.number, source.path.display());
            let fixture = schedule
                .find(fixture.round, first_seats)
                .filter(|&it| schedule.counts(it))
                .with_context(fault)?;
            let game = PlayedGame { number: fixture.number, seats, ..game };
            let is_same = if target.game_path(game.number, "json").exists() {
                target.read_game(fixture)? == game
            } else {
                versions
                    .check(&game, &target.event)
                    .or_else(|error| consent.rebuilds.then_some(()).ok_or(error))?;
                *new.entry(game.number).or_insert_with(|| game.clone()) == game
            };
            ensure!(
                is_same,
                "game {} was played twice, once in {}: delete the one that should not count",
                game.number,
                source.path.display(),
            );
        }
    }
    new.values().try_for_each(|game| target.save(game)).map(|()| target)
}
