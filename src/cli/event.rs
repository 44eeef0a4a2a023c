//! What `match`, `tournament` and `merge` share: running an event, and showing how it went.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::job::{Interrupted, stop_on_ctrl_c};
use super::messages::tell;
use super::watch::Watch;
use crate::arena::config::{Config, EngineConfig};
use crate::arena::jobs::Shard;
use crate::arena::report::{Report, text};
use crate::arena::{self, Consent, Entry, Event, Folder, Launcher, Plan};
use crate::sys::files::as_text::Scalar;

#[derive(clap::Args)]
pub struct RunArgs {
    /// The folder for the games and the report. If it holds this event already, the event resumes,
    /// with any more games or other engines that are now asked for.
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Games to play at once [default: 1]. Keep it within the number of cores.
    #[arg(short = 'j', long, value_name = "N")]
    pub concurrency: Option<NonZeroUsize>,
    /// Play only the Ith of N parts, from 1; `mizi merge` joins them.
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Write every line that is exchanged, with its time, to a .log file beside each game.
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    folder: FolderArgs,
}

#[derive(clap::Args)]
pub struct FolderArgs {
    /// Pool the games of an engine whose program, net, mizi.conf or version has changed.
    #[arg(long)]
    allow_rebuilt: bool,
    /// Use the folder even if it holds other files, and replace those that are in the way.
    #[arg(long)]
    force: bool,
    /// Print only a summary, as JSON.
    #[arg(long)]
    pub json: bool,
}

impl FolderArgs {
    pub fn consent(&self, entries: bool) -> Consent {
        Consent { entries, rebuilds: self.allow_rebuilt, is_forced: self.force }
    }
}

/// Where an event is played, and what its file or flags say of how.
pub struct Site<'a> {
    pub out: &'a Path,
    /// What the engines' paths are relative to.
    pub base: &'a Path,
    pub concurrency: Option<usize>,
    pub takes_entries: bool,
}

impl RunArgs {
    pub fn play(&self, mut event: Event, site: &Site<'_>) -> Result<()> {
        let interrupt = stop_on_ctrl_c()?;
        // A folder must not be tied to a command that is only a typing mistake.
        let entries = Entry::find_all(&mut event, site.base)?;
        let (consent, as_json) = (self.folder.consent(site.takes_entries), self.folder.json);
        let (folder, amendment) = Folder::claim(site.out, &event, self.shard, consent)?;
        if !as_json {
            amendment.changes.iter().for_each(|change| tell(format!("Amended: {change}.")));
        }
        let install =
            |(entry, engine): (Entry, usize)| Ok((engine, entry.install(&folder.home_of(engine))?));
        let launchers = entries.into_iter().zip(amendment.places).map(install);
        let concurrency = self.concurrency.map(NonZeroUsize::get).or(site.concurrency);
        let plan = Plan {
            shard: self.shard,
            concurrency: concurrency.unwrap_or(1).max(1),
            launchers: launchers.collect::<Result<_>>()?,
            keeps_logs: self.log,
            allows_rebuilds: consent.rebuilds,
            interrupt,
        };

        let mut watch = Watch::new(&folder, as_json)?;
        let is_complete = arena::run(&folder, &plan, |progress| watch.show(&progress));
        drop(watch);
        if is_complete.is_err() {
            // The page must not go on saying that the event is running.
            Report::read(&folder).and_then(|report| report.publish()).ok();
        }
        let is_complete = is_complete?;
        show(&folder, as_json)?;
        if !is_complete {
            let advice =
                format!("to resume, run the same command with --out {}", site.out.display());
            return Err(Interrupted(advice).into());
        }
        Ok(())
    }
}

/// Sets up `command` to play against itself on the terms of `config`, with its files in `home`.
pub fn lone_brain(
    command: &str,
    options: &[String],
    config: Config,
    home: &Path,
) -> Result<(Event, Launcher)> {
    let options = options.iter().map(|text| parse_option(text)).collect::<Result<_>>()?;
    let each = EngineConfig { command: Some(command.to_owned()), options, ..config.each };
    let (engines, base) =
        (vec![EngineConfig::default(), EngineConfig::default()], std::env::current_dir()?);
    let mut event = Config { each, engines, ..config }.resolve(&base)?;
    let launcher = Entry::find_all(&mut event, &base)?.remove(0).install(home)?;
    Ok((event, launcher))
}

pub fn parse_option(text: &str) -> Result<(String, Scalar)> {
    let (key, value) =
        text.split_once('=').with_context(|| format!("--option {text} is not KEY=VALUE"))?;
    Ok((key.to_owned(), Scalar::Text(value.to_owned())))
}

/// Writes the report and prints the summary.
pub fn show(folder: &Folder, as_json: bool) -> Result<()> {
    let report = Report::read(folder)?;
    report.publish()?;
    let standings = &report.standings;
    let summary = match as_json {
        true => text::json(standings).to_string(),
        false => format!("{}Report: {}", text::summary(standings), folder.report_path().display()),
    };
    Ok(writeln!(std::io::stdout(), "{summary}")?)
}
