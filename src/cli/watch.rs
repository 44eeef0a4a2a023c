//! An event as the terminal shows it while it runs.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::messages::tell;
use crate::arena::report::text;
use crate::arena::{Folder, Progress};

/// More lines than this would not stay in place on a terminal of the usual height.
const MAX_LINES: usize = 20;

pub struct Watch {
    bar: ProgressBar,
    is_quiet: bool,
    warned: HashSet<String>,
}

impl Watch {
    /// A quiet one shows only warnings.
    pub fn new(folder: &Folder, is_quiet: bool) -> Result<Self> {
        let style = ProgressStyle::with_template("{msg}\n{bar:24} {pos}/{len}, {eta} left")?;
        let bar =
            if is_quiet { ProgressBar::hidden() } else { ProgressBar::new(0).with_style(style) };
        if !is_quiet {
            tell(format!("Watch it in {}", folder.report_path().display()));
        }
        bar.enable_steady_tick(Duration::from_secs(1));
        Ok(Self { bar, is_quiet, warned: HashSet::new() })
    }

    pub fn show(&mut self, &Progress { standings, game, remaining }: &Progress<'_>) {
        let Self { bar, is_quiet, warned } = self;
        for warning in standings.warnings().into_iter().filter(|it| warned.insert(it.clone())) {
            bar.suspend(|| tell(format!("warning: {warning}")));
        }
        if !bar.is_hidden() {
            let lines = text::status(standings);
            bar.set_message(lines[..lines.len().min(MAX_LINES)].join("\n"));
        }
        let Some(game) = game else { return bar.set_length(remaining as u64) };
        // A log file has no bar, so it gets every game.
        if !*is_quiet && (bar.is_hidden() || game.ending.forfeit().is_some()) {
            let names = standings.names();
            let [black, white] = game.seats.map(|engine| &names[engine]);
            let (number, reason, headline) = (game.number, &game.reason, text::headline(standings));
            let sprt = standings.sprt().map(|state| format!(", {state}")).unwrap_or_default();
            bar.suspend(|| {
                tell(format!("Game {number}, {black} vs {white}: {reason}. {headline}{sprt}"))
            });
        }
        bar.inc(1);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
