//! All that has been done in a game, with its times. Both clocks follow from that.

use std::time::Duration;

use crate::records::saved::{Player, Stamp, milliseconds};

#[derive(Clone, Default)]
pub struct Timeline(pub Vec<Stamp>);

impl Timeline {
    /// With a `match_time` both players have a clock.
    pub fn new(match_time: Option<Duration>, now: Duration) -> Self {
        let (at, set) = (milliseconds(now), match_time.map(milliseconds));
        Self(vec![Stamp {
            at,
            did: "new".to_owned(),
            set_mizis: set,
            set_persons: set,
            ..Stamp::default()
        }])
    }

    /// Whose clock is running.
    pub fn runs(&self) -> Option<Player> {
        self.0.last()?.runs
    }

    /// The time since the latest stamp.
    pub fn since(&self, now: Duration) -> Duration {
        now.saturating_sub(Duration::from_millis(self.0.last().map_or(0, |stamp| stamp.at)))
    }

    /// `None` if `player` has no clock.
    pub fn left(&self, player: Player, now: Duration) -> Option<Duration> {
        let ends = self.0.iter().skip(1).map(|next| next.at).chain([milliseconds(now)]);
        let left = self.0.iter().zip(ends).fold(None, |left: Option<u64>, (stamp, end)| {
            let (set, hands) = match player {
                Player::Mizi => (stamp.set_mizis, stamp.hands.unwrap_or(0)),
                Player::Person => (stamp.set_persons, 0),
            };
            let ran = if stamp.runs == Some(player) { end.saturating_sub(stamp.at) } else { 0 };
            Some(set.or(left)?.saturating_sub(hands).saturating_sub(ran))
        });
        left.map(Duration::from_millis)
    }
}

/// As a game clock shows it.
pub fn face(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
