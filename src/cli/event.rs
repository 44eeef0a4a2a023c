//! What `match`, `tournament` and `merge` share: running an event, and showing how it went.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::messages::tell;
use crate::arena::report::{self, text};
use crate::arena::{self, Event, Folder, Plan};
use crate::jobs::Shard;
use crate::search::StopSignal;

/// The run was stopped by a signal, and can be resumed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; {0}")]
pub struct Interrupted(String);

impl Interrupted {
    pub fn check(stop: &StopSignal, advice: &str) -> Result<()> {
        if stop.is_stopped() { Err(Self(advice.to_owned()).into()) } else { Ok(()) }
    }
}

pub fn stop_on_ctrl_c() -> Result<StopSignal> {
    let stop = StopSignal::default();
    let handled = stop.clone();
    ctrlc::set_handler(move || handled.stop())?;
    Ok(stop)
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// The folder for the games and the report. If it holds this event already, the event resumes.
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Games to play at once [default: 1]. Keep it within the number of cores.
    #[arg(short = 'j', long, value_name = "N")]
    pub concurrency: Option<NonZeroUsize>,
    /// Play only the Ith of N parts, from 1; `mizi merge` joins them.
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print only a summary, as JSON.
    #[arg(long)]
    json: bool,
}

impl RunArgs {
    pub fn play(
        &self,
        event: Event,
        out: &Path,
        base: &Path,
        concurrency: Option<usize>,
    ) -> Result<()> {
        // A folder must not be tied to a command that is only a typing mistake.
        arena::check_commands(&event, base)?;
        let folder = Folder::open_or_create(out, event)?;
        let concurrency =
            self.concurrency.map(NonZeroUsize::get).or(concurrency).unwrap_or(1).max(1);
        let plan = Plan { shard: self.shard, concurrency, base, interrupt: stop_on_ctrl_c()? };

        let bar = if self.json { ProgressBar::hidden() } else { progress_bar(0)? };
        let is_complete = arena::run(&folder, &plan, |progress| {
            let Some(game) = progress.game else {
                return bar.set_length(progress.remaining as u64);
            };
            let headline = text::headline(progress.standings);
            let [black, white] = game.seats.map(|engine| &folder.event.engines[engine].name);
            // A log file has no bar, so it gets every game.
            if !self.json && (bar.is_hidden() || game.ending.forfeit().is_some()) {
                let line = format!(
                    "Game {}, {black} vs {white}: {}. {headline}",
                    game.number, game.reason
                );
                bar.suspend(|| tell(line));
            }
            bar.set_message(headline);
            bar.inc(1);
        });
        bar.finish_and_clear();
        let is_complete = is_complete?;
        show(&folder, self.json)?;
        if !is_complete {
            let advice = format!("to resume, run the same command with --out {}", out.display());
            return Err(Interrupted(advice).into());
        }
        Ok(())
    }
}

pub fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(length).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    Ok(bar)
}

/// Writes the report and prints the summary.
pub fn show(folder: &Folder, as_json: bool) -> Result<()> {
    let standings = report::publish(folder)?;
    let summary = match as_json {
        true => text::json(&standings).to_string(),
        false => format!("{}Report: {}", text::summary(&standings), folder.report_path().display()),
    };
    Ok(writeln!(std::io::stdout(), "{summary}")?)
}
