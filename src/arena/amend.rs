//! Changing an event that has begun, as far as its finished games stay comparable.

use anyhow::{Result, ensure};

use super::event::{FORMAT_VERSION, Player};
use super::host::CONF_FILE;
use super::{Event, Fixture, Layout};
use crate::sys::recipe::Rerun;

/// What the user has agreed to.
#[derive(Clone, Copy)]
pub struct Consent {
    /// Engines may join and withdraw. In a match, another engine is another match.
    pub entries: bool,
    /// An engine's files may have changed.
    pub rebuilds: bool,
    /// The folder may hold other files.
    pub is_forced: bool,
}

#[cfg(test)]
impl Consent {
    pub const ALL: Self = Self { entries: true, rebuilds: true, is_forced: false };
}

pub struct Amendment {
    pub event: Event,
    /// For each engine that was asked for, its index in the event.
    pub places: Vec<usize>,
    /// In words.
    pub changes: Vec<String>,
}

impl Event {
    /// This event, which has had the games `finished`, brought into line with `wanted`.
    pub fn amended(
        &self,
        wanted: &Self,
        finished: &[Fixture],
        consent: Consent,
    ) -> Result<Amendment> {
        let mut amendment =
            Amendment { event: self.clone(), places: Vec::new(), changes: Vec::new() };
        let mut rerun = Rerun::default();
        amendment.amend_terms(wanted, finished, &mut rerun);
        let rebuilt = amendment.amend_engines(wanted, finished, consent, &mut rerun);
        rerun.check("or use another folder")?;
        ensure!(
            rebuilt.is_empty() || consent.rebuilds,
            "its games were played by another build:\n  {}\n  \
             Use another folder, or give --allow-rebuilt to pool the games of both.",
            rebuilt.join("\n  "),
        );
        let Amendment { event, changes, .. } = &mut amendment;
        changes.extend(rebuilt);
        if event.stage() != self.stage() {
            event.earlier_stages.push(self.stage());
        }
        let note = |change: &String| format!("After {} games: {change}.", finished.len());
        event.amendments.extend(changes.iter().map(note));
        event.version = FORMAT_VERSION;
        event.check().map(|()| amendment)
    }
}

impl Amendment {
    fn amend_terms(&mut self, wanted: &Event, finished: &[Fixture], rerun: &mut Rerun) {
        let event = &mut self.event;
        let played =
            finished.iter().map(|fixture| fixture.index_in_pairing() + 1).max().unwrap_or(0);
        if wanted.games != event.games && wanted.games as usize >= played {
            self.changes.push(format!(
                "games for each pairing went from {} to {}",
                event.games, wanted.games
            ));
            event.games = wanted.games;
        }
        // The games so far keep their openings if the list has only grown, and none came round again.
        let only_grows = wanted.openings.len() > event.openings.len()
            && wanted.openings.starts_with(&event.openings)
            && played.div_ceil(2) <= event.openings.len();
        if only_grows && event.seed.is_none() {
            self.changes.push(format!("the openings grew to {}", wanted.openings.len()));
            event.openings.clone_from(&wanted.openings);
        }
        // Version 1 had no such setting, and the files that made such events have gained it.
        event.suspend |= event.version == 1 && wanted.suspend;
        event.name.clone_from(&wanted.name);

        let terms = |event: &Event| Event {
            version: 0,
            engines: Vec::new(),
            alternates_colors: false,
            earlier_stages: Vec::new(),
            amendments: Vec::new(),
            ..event.clone()
        };
        rerun.compare("", terms(event), terms(wanted));
    }

    /// Returns the changes of build.
    fn amend_engines(
        &mut self,
        wanted: &Event,
        finished: &[Fixture],
        consent: Consent,
        rerun: &mut Rerun,
    ) -> Vec<String> {
        let (engines, mut rebuilt) = (&mut self.event.engines, Vec::new());
        let wanted: Vec<&Player> = wanted.engines.iter().filter(|it| !it.withdrawn).collect();
        if !consent.entries && engines.len() != wanted.len() {
            rerun.compare("engines", engines, wanted);
            return rebuilt;
        }
        let places = if consent.entries {
            pair_up(engines, &wanted)
        } else {
            (0..wanted.len()).map(Some).collect()
        };

        for (index, stored) in engines.iter_mut().enumerate() {
            if !stored.withdrawn && !places.contains(&Some(index)) {
                stored.withdrawn = true;
                self.changes.push(format!("{} withdrew", stored.name));
            }
        }
        for (player, place) in wanted.into_iter().zip(places) {
            self.places.push(place.unwrap_or(engines.len()));
            let Some(index) = place else {
                self.changes.push(format!("{} joined", player.name));
                engines.push(player.clone());
                continue;
            };
            let stored = &mut engines[index];
            self.changes.extend(stored.withdrawn.then(|| format!("{} came back", player.name)));
            if finished.iter().any(|fixture| fixture.seats.contains(&index)) {
                rerun.compare(&format!("engine {}", index + 1), settings(stored), settings(player));
                rebuilt.extend(changes_of_build(stored, player));
            }
            // A merge may bring in a folder that knows no builds.
            let build = if player.build.is_empty() { &stored.build } else { &player.build }.clone();
            *stored = Player { build, ..player.clone() };
        }
        let has_first_seat = self.event.format == Layout::Gauntlet || self.event.sprt.is_some();
        if has_first_seat && self.places.first() != Some(&0) {
            rerun.same("the first engine", engines[0].name.as_str(), Some("another"));
        }
        rebuilt
    }
}

/// All of a player that decides its play, but for its files.
fn settings(player: &Player) -> Player {
    let (name, build) = Default::default();
    Player { name, build, dir: None, withdrawn: false, ..player.clone() }
}

/// The stored engine that each wanted one is. It may have been moved in the file, or renamed.
fn pair_up(stored: &[Player], wanted: &[&Player]) -> Vec<Option<usize>> {
    let tests: [fn(&Player, &Player) -> bool; 3] = [
        |a, b| a.name == b.name && settings(a) == settings(b),
        |a, b| settings(a) == settings(b) && !a.withdrawn,
        |a, b| a.name == b.name,
    ];
    let mut places = vec![None; wanted.len()];
    for is_same in tests {
        for (index, player) in wanted.iter().enumerate() {
            let is_free = |place: &usize| !places.contains(&Some(*place));
            let found =
                || (0..stored.len()).filter(is_free).find(|&it| is_same(&stored[it], player));
            places[index] = places[index].or_else(found);
        }
    }
    places
}

fn changes_of_build(old: &Player, new: &Player) -> Vec<String> {
    if old.build.is_empty() || new.build.is_empty() {
        return Vec::new();
    }
    let [before, now] = [old, new].map(|it| it.build.get(CONF_FILE).map_or("", String::as_str));
    let conf = (before != now)
        .then(|| format!("{}'s {CONF_FILE} was \"{before}\", now \"{now}\"", new.name));
    let has_changed = |(file, sum): &(&String, &String)| {
        *file != CONF_FILE && new.build.get(*file).is_some_and(|now| now != *sum)
    };
    let files = old.build.iter().filter(has_changed);
    files.map(|(file, _)| format!("{}'s file {file} has changed", new.name)).chain(conf).collect()
}
