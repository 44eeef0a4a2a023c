//! What the long jobs share: threads, resuming, progress and Ctrl-C.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::messages::tell;
use crate::arena::jobs::JobPool;
use crate::engine::search::StopSignal;
use crate::sys::files::Output;
use crate::sys::recipe::{Recipe, Rerun};

/// The run was stopped by a signal, and has kept what it had.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; {0}")]
pub struct Interrupted(pub String);

impl Interrupted {
    pub const RESUME: &str = "run the same command to resume";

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
pub struct PoolArgs {
    /// Threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl PoolArgs {
    /// The pool stops on Ctrl-C.
    pub fn start(&self) -> Result<JobPool> {
        let chosen = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        let threads =
            chosen.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let stop = stop_on_ctrl_c()?;
        Ok(JobPool { threads, stop })
    }
}

#[derive(clap::Args)]
pub struct JobArgs {
    /// The file to write. If it holds this job already, that resumes with the settings that it has.
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace a file that holds anything else.
    #[arg(long)]
    pub force: bool,
}

impl JobArgs {
    pub fn claim(&self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Output> {
        Output::claim(&self.out, inputs, self.force)
    }
}

/// Has `plan` settle the job's settings against the earlier work that `read` finds in `output`, or
/// else against none. Returns the plan, and the recipe to store.
pub fn resume<S, T>(
    output: &mut Output,
    read: impl FnOnce(&Path) -> Result<(Recipe, S)>,
    plan: impl Fn(&mut Rerun, Option<S>) -> Result<T>,
) -> Result<(T, Recipe)> {
    let resumed = output.resume(|path| {
        let (recipe, earlier) = read(path)?;
        let mut rerun = Rerun::of(recipe);
        let planned = plan(&mut rerun, Some(earlier));
        let agreed = rerun.check("name another file, or give --force to start again").and(planned);
        let planned = agreed.with_context(|| format!("cannot resume {}", path.display()))?;
        rerun.notes.iter().for_each(|note| tell(format!("{}: {note}.", path.display())));
        Ok((planned, rerun.recipe))
    })?;
    let mut fresh = Rerun::default();
    resumed.map_or_else(|| plan(&mut fresh, None).map(|planned| (planned, fresh.recipe)), Ok)
}

/// Where stderr is no terminal, a job that `is_logged` gets a line at ever longer intervals instead.
pub fn progress_bar(length: u64, is_logged: bool) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(length).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    let watched = bar.clone();
    if is_logged && bar.is_hidden() {
        std::thread::spawn(move || {
            let waits =
                (0_u32..).map(|count| std::thread::sleep(Duration::from_secs(2 << count.min(8))));
            waits
                .take_while(|()| !watched.is_finished())
                .for_each(|()| tell(format!("{} of {length} done.", watched.position())));
        });
    }
    Ok(bar)
}
