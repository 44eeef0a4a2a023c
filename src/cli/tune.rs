//! `mizi tune`: SPSA over the option table.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::error::ErrorKind;

use super::args::EngineArgs;
use super::event::{Interrupted, lone_brain, progress_bar};
use super::messages::tell;
use super::selfplay::PoolArgs;
use crate::arena::config::{Config, EngineConfig};
use crate::arena::jobs::job_rng;
use crate::arena::openings::RuleMix;
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::learn::GameLimit;
use crate::learn::tune::{ExternalBrain, Parameter, Spsa};
use crate::sys::files::{FileGuard, check_output};

const SAVE_INTERVAL: Duration = Duration::from_secs(10);
const NOTES: &str = "\
It prints lines for mizi.conf. A value that has moved less than its uncertainty may owe that to luck,
so check the result with `mizi match --sprt`.

Examples:
  mizi tune exploration policy_temperature=1.5 doubt:0.1 --pairs 5000 --out tune.json
  mizi tune --engine ./pbrain-mine margin=120:20:0..500 --out mine.json";

/// Tune numeric options by SPSA, in games against itself.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The options to tune. Each starts from its default, with steps of a quarter of that.
    #[arg(value_name = "NAME[=START][:STEP]", required = true)]
    parameters: Vec<String>,
    /// Tune this brain's INFO options instead of Mizi's, each as NAME=START:STEP[:MIN..MAX].
    #[arg(long = "engine", value_name = "CMD")]
    brain: Option<String>,
    /// The state of the run. If it holds this run already, that resumes, with any more --pairs.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games to play.
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Each side's clock for a game.
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = humantime::parse_duration)]
    match_time: Duration,
    /// Nodes for each move, instead of a clock.
    #[arg(long, value_name = "N", conflicts_with = "match_time")]
    nodes: Option<u64>,
    /// Play only this rule [default: a mix of all, or freestyle with --engine]
    #[arg(long)]
    rule: Option<Variant>,
    /// Play only on this board [default: a mix, mostly 15 and 20, or 15 with --engine]
    #[arg(long)]
    size: Option<Size>,
    /// Seeds the openings and the steps.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Set an option that is not being tuned.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE")]
    options: Vec<String>,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (parameters, engine) =
        (args.parameters(), EngineArgs { assignments: args.options.clone() });
    let limit = args.nodes.map_or(GameLimit::TimePerGame(args.match_time), GameLimit::NodesPerMove);
    let mut mix = RuleMix { variant: args.rule, size: args.size };
    let mut conditions = args.options.clone();
    let (mut base, mut brain, home) = (Options::default(), None, tempfile::tempdir()?);
    if let Some(command) = &args.brain {
        let external = brain.insert(args.external(command, home.path())?);
        mix = RuleMix { variant: Some(external.event.rule), size: Some(external.event.size) };
        let build: Vec<&str> =
            external.event.engines[0].build.values().map(String::as_str).collect();
        conditions.push(format!("engine {command:?} of build {}", build.join(" ")));
    } else {
        base = engine.apply_to(base).unwrap_or_else(|error| refuse(&error));
    }
    let conditions = [vec![limit.to_string(), mix.to_string()], conditions].concat().join(", ");
    check_output(&args.out, engine.inputs())?;
    let _guard = FileGuard::new(&args.out)?;
    tell(format!("Using {mix}."));
    let spsa = Spsa::new(parameters.clone(), args.pairs, conditions)?.or_resumed(&args.out)?;
    spsa.write(&args.out)?;

    let (numbers, shared, pool) = (spsa.played..spsa.pairs, Mutex::new(spsa), args.pool.start()?);
    let spsa = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let settings = |values: Vec<f64>| -> BTreeMap<String, String> {
        parameters
            .iter()
            .zip(values)
            .map(|(it, value)| (it.name.clone(), it.setting(value)))
            .collect()
    };
    let options_with = |settings: BTreeMap<String, String>| {
        let mut options = base.clone();
        settings.iter().try_for_each(|(name, value)| options.set(name, value)).map(|()| options)
    };
    let play_pair = |number: u64| {
        let rng = &mut job_rng(args.seed, number);
        let (opening, signs) =
            (mix.opening(&base.with_small_tables(0), rng)?, spsa().draw_signs(rng));
        let sides = spsa().sides(&signs).map(settings);
        if let Some(brain) = &brain {
            return Ok(brain.play_pair(&opening, sides, &pool.stop)?.map(|it| (signs, it)));
        }
        let [first, second] = sides.map(options_with);
        Ok(Some((signs, limit.play_pair(&opening, [&first?, &second?])?)))
    };

    let (bar, mut saved_at) = (progress_bar(args.pairs)?, Instant::now());
    let played = pool.run(numbers, play_pair, |pair| {
        let Some((signs, half_points)) = pair else { return Ok(()) };
        let mut spsa = spsa();
        spsa.learn(&signs, half_points);
        bar.set_position(spsa.played);
        if saved_at.elapsed() >= SAVE_INTERVAL {
            saved_at = Instant::now();
            spsa.write(&args.out)?;
        }
        Ok(())
    });
    bar.finish_and_clear();
    played.and(spsa().write(&args.out))?;
    write!(std::io::stdout(), "{}", spsa())?;
    Interrupted::check(&pool.stop, "run the same command to resume")
}

/// What an option may be depends on `--engine`, so clap cannot refuse a wrong one itself.
fn refuse(error: &anyhow::Error) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{error:#}\n")).exit()
}

impl Args {
    fn parameters(&self) -> Vec<Parameter> {
        let parse = if self.brain.is_some() { Parameter::of_any_brain } else { str::parse };
        self.parameters
            .iter()
            .map(|text| parse(text).unwrap_or_else(|error| refuse(&error)))
            .collect()
    }

    fn external(&self, command: &str, home: &Path) -> Result<ExternalBrain> {
        let match_time = self.nodes.is_none().then_some(self.match_time);
        let config = Config {
            rule: self.rule.unwrap_or_default(),
            size: self.size.unwrap_or_default(),
            each: EngineConfig { match_time, nodes: self.nodes, ..EngineConfig::default() },
            ..Config::default()
        };
        let (event, launcher) = lone_brain(command, &self.options, config, home)?;
        Ok(ExternalBrain { event, launcher })
    }
}
