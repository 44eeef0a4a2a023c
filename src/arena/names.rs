//! What engines are called where people read of them.

use super::Event;
use super::chatter::about_field;
use super::event::Player;
use super::host::{CONF_FILE, name_of, script_name};

impl Player {
    /// Its name, unless that is only its interpreter's: then the one in `about`, or its script's.
    pub fn shown_name(&self, about: &str) -> String {
        let better = self.command.as_deref().and_then(|command| {
            let (script, number) =
                (script_name(command)?, self.name.strip_prefix(&name_of(command))?);
            let is_given = !number.is_empty() && !number.starts_with(" (");
            (!is_given).then(|| about_field(about, "name").map_or(script, str::to_owned))
        });
        better.unwrap_or_else(|| self.name.clone())
    }

    pub fn conf(&self) -> Option<&str> {
        self.build.get(CONF_FILE).map(String::as_str)
    }

    /// Its limits and options, each in a few words.
    pub fn settings(&self) -> Vec<String> {
        let time = humantime::format_duration;
        let mut parts = vec![format!("{} a move", time(self.turn_time))];
        parts.extend(self.match_time.map(|limit| format!("{} a game", time(limit))));
        parts.extend((!self.increment.is_zero()).then(|| format!("+{}", time(self.increment))));
        parts.extend(self.nodes.map(|nodes| format!("{nodes} nodes")));
        parts.extend((self.memory > 0).then(|| format!("{} MiB", self.memory >> 20)));
        parts.extend(self.options.iter().map(|(key, value)| format!("{key}={value}")));
        parts
    }
}

impl Event {
    /// A distinct name for each engine, given what each has answered to `ABOUT`.
    pub fn shown_names(&self, abouts: &[String]) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (number, (player, about)) in (1..).zip(self.engines.iter().zip(abouts)) {
            let mut name = player.shown_name(about);
            while names.contains(&name) {
                name = format!("{name} ({number})");
            }
            names.push(name);
        }
        names
    }

    /// The settings of an engine that not all the others share.
    pub fn distinction(&self, engine: usize) -> String {
        let all: Vec<Vec<String>> = self.engines.iter().map(Player::settings).collect();
        let is_own = |setting: &&String| !all.iter().all(|others| others.contains(setting));
        all[engine].iter().filter(is_own).cloned().collect::<Vec<_>>().join(", ")
    }

    /// The title, which is made of the engines' names unless it was given.
    pub fn title(&self, names: &[String]) -> String {
        let own: Vec<&str> = self.engines.iter().map(|player| player.name.as_str()).collect();
        if self.name == own.join(" vs ") { names.join(" vs ") } else { self.name.clone() }
    }
}
