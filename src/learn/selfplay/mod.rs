//! Playing games to learn from. A game depends only on the settings and its number.

mod effort;
mod family;
mod turn;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use self::effort::{Effort, ROOT_BREADTH};
use self::family::Family;
use super::dataset::Writer;
use super::game::SelfPlayGame;
use crate::arena::jobs::{JobPool, Shard};
use crate::arena::openings::RuleMix;
use crate::engine::Options;

/// Where self-play differs from a match. Its visits are the next net's priors, so a bonus or
/// optimism would be learned and then added again, and a high temperature would flatten them at each
/// generation. In a search this short, the solver's nodes teach less than playouts do. The rest
/// keeps the labels the same when a match's numbers are tuned.
pub const SETTINGS: [&str; 29] = [
    "search=mcts",
    "solver=off",
    "depth_weighting=off",
    "policy=plain",
    "threat_bonus=0",
    "block_penalty=0",
    "surprise_bonus=0",
    "history_bonus=0",
    "draw_penalty=0",
    "root_noise=0",
    "correction=0",
    "shrinkage=0",
    "optimism=0",
    "uncertainty=off",
    "visit_offset=0",
    "lead_narrowing=0",
    "slack_narrowing=0",
    "first_play_reduction=0.05",
    "first_play_growth=0",
    "first_play_faith=0",
    "minimax_weight=0.55",
    "minimax_growth=0.05",
    "favouritism=0",
    "doubt=0.7",
    "caution=0.035",
    "vcf_nodes=60",
    "decisive_lead=0.5",
    "policy_temperature=1.6",
    "exploration=0.5",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct SelfPlay {
    /// As for a match. All but its net follows from `assignments`.
    #[serde(skip)]
    pub options: Options,
    /// The user's choices, which overrule [`SETTINGS`] as well.
    pub assignments: Vec<String>,
    pub mix: RuleMix,
    pub effort: Effort,
    pub games_per_opening: u64,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays those of the first `games` that are in `shard` and not among the `known` numbers. It
    /// reports each to `on_game` once it is written.
    pub fn run(
        &self,
        mut writer: Writer,
        known: &HashSet<u64>,
        (games, shard): (u64, Shard),
        pool: &JobPool,
        mut on_game: impl FnMut(&SelfPlayGame),
    ) -> Result<()> {
        let unfinished = self
            .families(games, shard)
            .filter(|numbers| !numbers.clone().all(|number| known.contains(&number)));
        self.play(unfinished, pool, |family| {
            let mut new = family.iter().filter(|game| !known.contains(&game.number));
            new.try_for_each(|game| writer.append(game).map(|()| on_game(game))).map(|()| true)
        })
    }

    /// Plays `families` for as long as `collect`, which is given each, says to go on.
    pub fn play(
        &self,
        families: impl Iterator<Item = Range<u64>> + Send,
        pool: &JobPool,
        mut collect: impl FnMut(&[SelfPlayGame]) -> Result<bool>,
    ) -> Result<()> {
        let mut options = self.options.clone();
        self.settings().try_for_each(|assignment| options.assign(assignment))?;
        let options =
            options.with_small_tables(self.effort.probe_nodes.unwrap_or(self.effort.nodes));
        let play = |numbers| Family::play(&options, &self.mix, self.effort, self.seed, numbers);
        let goes_on = AtomicBool::new(true);
        pool.run(families.take_while(|_| goes_on.load(Relaxed)), play, |family| {
            collect(&family).map(|wants_more| _ = goes_on.fetch_and(wants_more, Relaxed))
        })
    }

    /// For settings that were read from a file.
    pub fn check(&self) -> Result<()> {
        ensure!(
            (1..=1000).contains(&self.games_per_opening),
            "an opening has from 1 to 1000 games"
        );
        ensure!(self.effort.deep_percent <= 100, "over 100% of the moves cannot be deep");
        Ok(())
    }

    pub fn games_in_shard(&self, games: u64, shard: Shard) -> u64 {
        let size = self.games_per_opening;
        let round = size.saturating_mul(shard.count as u64);
        let before = size.saturating_mul(shard.index as u64 - 1);
        games / round * size + (games % round).saturating_sub(before).min(size)
    }

    /// The numbers of the games of each opening in `shard`.
    pub fn families(&self, games: u64, shard: Shard) -> impl Iterator<Item = Range<u64>> + use<> {
        let size = self.games_per_opening;
        let openings = (shard.index as u64 - 1..games.div_ceil(size)).step_by(shard.count);
        openings
            .map(move |opening| opening * size..(opening * size).saturating_add(size).min(games))
    }

    /// All but the net, which a run of generations replaces, and which a recipe knows by its content.
    fn settings(&self) -> impl Iterator<Item = &str> {
        let is_net =
            |text: &str| text.get(..3).is_some_and(|name| name.eq_ignore_ascii_case("net"));
        let chosen = self.assignments.iter().map(String::as_str).filter(move |text| !is_net(text));
        SETTINGS.into_iter().chain(chosen)
    }
}
