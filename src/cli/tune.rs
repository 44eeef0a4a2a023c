//! `mizi tune`: SPSA over the option table.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::args::{EngineArgs, Use, refuse};
use super::event::{lone_brain, parse_option};
use super::job::{Interrupted, JobArgs, PoolArgs, progress_bar, resume};
use super::messages::tell;
use crate::arena::config::{Config, EngineConfig};
use crate::arena::jobs::job_rng;
use crate::arena::openings::RuleMix;
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::learn::GameLimit;
use crate::learn::dataset;
use crate::learn::tune::problem::Problem;
use crate::learn::tune::{ExternalBrain, OnPositions, Parameter, Spsa};
use crate::sys::recipe::Rerun;

const SAVE_INTERVAL: Duration = Duration::from_secs(10);
const NOTES: &str = "\
It prints lines for mizi.conf. A value that has moved less than its uncertainty may owe that to luck,
so check the result with `mizi match --sprt`.

Examples:
  mizi tune exploration policy_temperature=1.5 doubt:0.1 --pairs 5000 --out tune.json
  mizi tune exploration doubt --positions some.games --nodes 4000 --pairs 50000 --out quick.json
  mizi tune --engine ./pbrain-mine margin=120:20:0..500 --out mine.json";

/// Tune numeric options by SPSA, in games against itself or on hard positions.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The options to tune. Each starts from its default, with steps of a quarter of that.
    #[arg(value_name = "NAME[=START][:STEP]", required = true)]
    parameters: Vec<String>,
    /// Tune this brain's INFO options instead of Mizi's, each as NAME=START:STEP[:MIN..MAX].
    #[arg(long = "engine", value_name = "CMD")]
    brain: Option<String>,
    #[command(flatten)]
    job: JobArgs,
    /// Pairs of games, or of searches [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pairs: Option<u64>,
    /// Each side's clock for a game [default: 1s]
    #[arg(long, value_name = "TIME")]
    match_time: Option<humantime::Duration>,
    /// Nodes for each move, instead of a clock.
    #[arg(long, value_name = "N", conflicts_with = "match_time")]
    nodes: Option<u64>,
    /// Compare searches of positions from this data set or folder, which costs less than games.
    #[arg(long, value_name = "DATA", conflicts_with_all = ["brain", "rule", "size", "match_time"])]
    positions: Option<PathBuf>,
    /// Play only this rule [default: a mix of all, or freestyle with --engine]
    #[arg(long, value_parser = crate::cli::args::rule_of_play)]
    rule: Option<Variant>,
    /// Play only on this board [default: a mix, mostly 15 and 20, or 15 with --engine]
    #[arg(long)]
    size: Option<Size>,
    /// Seeds the openings and the steps [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Set an option that is not being tuned.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE")]
    options: Vec<String>,
    #[command(flatten)]
    pool: PoolArgs,
}

/// What a run plays its games with.
struct Plan {
    spsa: Spsa,
    limit: GameLimit,
    mix: RuleMix,
    seed: u64,
    base: Options,
    brain: Option<ExternalBrain>,
    positions: Option<OnPositions>,
}

pub fn run(args: &Args) -> Result<()> {
    let (engine, home) = (EngineArgs { assignments: args.options.clone() }, tempfile::tempdir()?);
    if args.brain.is_none() {
        engine.refuse_idle(Use::OneThread);
    }
    let data = dataset::files(args.positions.as_slice())?;
    let mut output = args.job.claim(engine.inputs().chain(data.iter().map(PathBuf::as_path)))?;
    let (plan, recipe) =
        resume(&mut output, Spsa::read, |rerun, saved| args.plan(rerun, saved, home.path()))?;
    let Plan { mut spsa, limit, mix, seed, base, brain, positions } = plan;
    let (parameters, pairs) = (spsa.parameters.clone(), spsa.pairs);
    if positions.is_none() {
        tell(format!("Using {mix}."));
    }
    spsa.recipe = recipe;
    output.write_json(&spsa)?;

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
        let rng = &mut job_rng(seed, number);
        if let Some(positions) = &positions {
            let signs = spsa().draw_signs(rng);
            let [first, second] = spsa().sides(&signs).map(settings).map(options_with);
            return Ok(Some((signs, positions.play_pair([&first?, &second?], rng)?)));
        }
        let (opening, signs) =
            (mix.opening(&base.with_small_tables(0), rng)?, spsa().draw_signs(rng));
        let lead = |half_points: usize| half_points as f64 - 2.0;
        let sides = spsa().sides(&signs).map(settings);
        if let Some(brain) = &brain {
            return Ok(brain.play_pair(&opening, sides, &pool.stop)?.map(|it| (signs, lead(it))));
        }
        let [first, second] = sides.map(options_with);
        Ok(Some((signs, lead(limit.play_pair(&opening, [&first?, &second?])?))))
    };

    let (bar, mut saved_at) = (progress_bar(pairs, true)?, Instant::now());
    let played = pool.run(numbers, play_pair, |pair| {
        let Some((signs, lead)) = pair else { return Ok(()) };
        let mut spsa = spsa();
        spsa.learn(&signs, lead);
        bar.set_position(spsa.played);
        if saved_at.elapsed() >= SAVE_INTERVAL {
            saved_at = Instant::now();
            output.write_json(&*spsa)?;
        }
        Ok(())
    });
    bar.finish_and_clear();
    played.and(output.write_json(&*spsa()))?;
    write!(std::io::stdout(), "{}", spsa())?;
    Interrupted::check(&pool.stop, Interrupted::RESUME)
}

impl Args {
    fn plan(&self, rerun: &mut Rerun, saved: Option<Spsa>, home: &Path) -> Result<Plan> {
        let earlier = saved.as_ref().map_or(&[][..], |it| &it.parameters);
        let parse = |text: &String| match self.brain {
            Some(_) => Parameter::of_any_brain(text),
            None => Parameter::of_mizi(text, earlier),
        };
        let parameters: Result<Vec<_>> = self.parameters.iter().map(parse).collect();
        let parameters = parameters.unwrap_or_else(|error| refuse(&error));
        let (nodes, second) = (rerun.optional("nodes", self.nodes), Duration::from_secs(1));
        let usual_time = nodes.is_none().then_some(second.into());
        let match_time = rerun.settle("match time", self.match_time, usual_time).map(Into::into);
        let by_time = GameLimit::TimePerGame(match_time.unwrap_or(second));
        let limit = nodes.map_or(by_time, GameLimit::NodesPerMove);
        let mut mix = RuleMix::settled(self.rule, self.size, rerun);
        let (mut base, mut brain, mut engine) = (Options::default(), None, None);
        if let Some(command) = &self.brain {
            let pair = |text: &String| parse_option(text).map(|(key, it)| (key, it.into_text()));
            rerun.options(self.options.iter().map(pair).collect::<Result<_>>()?, |_| false);
            let (rule, size) =
                (*mix.variant.get_or_insert_default(), *mix.size.get_or_insert_default());
            let each = EngineConfig { match_time, nodes, ..EngineConfig::default() };
            let config = Config { rule, size, each, ..Config::default() };
            let (event, launcher) = lone_brain(command, &rerun.recipe.assignments(), config, home)?;
            let build: Vec<&str> = event.engines[0].build.values().map(String::as_str).collect();
            engine = Some(format!("engine {command:?} of build {}", build.join(" ")));
            brain = Some(ExternalBrain { event, launcher });
        } else {
            base = Options::resumed(&self.options, rerun)?;
        }
        let mizi = if self.positions.is_some() { "Mizi on positions" } else { "Mizi" };
        rerun.input("the player", engine.as_deref().unwrap_or(mizi));
        let pairs = self.pairs.or(saved.as_ref().map(|it| it.pairs)).unwrap_or(2000);
        let on_positions = |data: &PathBuf| {
            let nodes = nodes.context("--positions needs --nodes")?;
            let problems = Problem::read_all(std::slice::from_ref(data))?;
            rerun.input("the data", Problem::fingerprint(&problems));
            OnPositions::new(problems, &base, nodes, pairs)
        };
        let positions = self.positions.as_ref().map(on_positions).transpose()?;
        let field = if positions.is_some() { "hard positions".to_owned() } else { mix.to_string() };
        let conditions = [limit.to_string(), field].into_iter().chain(self.options.clone());
        let spsa =
            Spsa::new(parameters, pairs, Vec::from_iter(conditions.chain(engine)).join(", "))?;
        let spsa = saved.into_iter().fold(spsa, |spsa, saved| spsa.resumed(saved, rerun));
        Ok(Plan {
            spsa,
            limit,
            mix,
            seed: rerun.setting("seed", self.seed, 0),
            base,
            brain,
            positions,
        })
    }
}
