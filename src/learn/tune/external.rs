//! Pairs of games between two settings of any brain's `INFO` options.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use crate::arena::{Event, Fixture, Launcher, Venue};
use crate::engine::search::StopSignal;
use crate::game::{Position, format_moves};

pub struct ExternalBrain {
    /// A match of the brain against itself.
    pub event: Event,
    pub launcher: Launcher,
}

impl ExternalBrain {
    /// The first side's half points, from 0 to 4, in a game with each colour from `opening`.
    /// `None` if it was interrupted.
    pub fn play_pair(
        &self,
        opening: &Position,
        settings: [BTreeMap<String, String>; 2],
        interrupt: &StopSignal,
    ) -> Result<Option<usize>> {
        if let Some(file) = self.launcher.changed_file()? {
            bail!("{file} has changed during the run");
        }
        let event =
            Event { openings: vec![format_moves(opening.moves(), "")], ..self.event.clone() };
        let launchers = settings.map(|options| {
            let mut launcher = self.launcher.clone();
            launcher.options.extend(options);
            launcher
        });
        let mut half_points = 0;
        for (seat, seats) in [[0, 1], [1, 0]].into_iter().enumerate() {
            let launchers = seats.map(|side| &launchers[side]);
            let venue = Venue { event: &event, launchers, interrupt, log: None, on_move: &|_| {} };
            let Some(game) = venue.play(Fixture { number: 1, round: 0, seats })? else {
                return Ok(None);
            };
            // Either fault would have the run learn from noise.
            if let Some(complaint) = game.conduct.iter().flat_map(|it| &it.complaints).next() {
                bail!("the brain rejected an option: {complaint}");
            }
            if game.ending.forfeit().is_some() && game.moves.len() == game.opening {
                bail!("the brain made no move: {}", game.reason);
            }
            half_points += game.half_points()[seat];
        }
        Ok(Some(half_points))
    }
}
