//! Playing games for a run, from its own process or from any other that sees its folder.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::folder::{Folder, LATEST};
use crate::arena::jobs::{JobPool, Shard};
use crate::engine::Options;
use crate::engine::eval::EvalSource;
use crate::learn::dataset::Writer;
use crate::learn::game::Tally;
use crate::learn::selfplay::SelfPlay;
use crate::sys::files::checksum;
use crate::sys::recipe::Recipe;

/// How often a process looks at what the others have written.
pub const POLL: Duration = Duration::from_secs(1);

/// Plays up to `games` with the latest net, into a data set of its own. After each opening's games
/// are written, it asks whether it `goes_on`.
pub fn play(
    folder: &Folder,
    selfplay: &SelfPlay,
    games: u64,
    pool: &JobPool,
    mut goes_on: impl FnMut() -> bool,
) -> Result<Tally> {
    let net = folder.net(LATEST)?;
    let (generation, sum) =
        net.as_ref().map_or((0, 0), |net| (net.lineage.generation, net.checksum));
    let eval_source = net.map_or(EvalSource::Patterns, EvalSource::Net);
    let mut own = SelfPlay {
        options: Options { eval_source, ..selfplay.options.clone() },
        ..selfplay.clone()
    };
    let (mut part, mut tally) = (0, Tally::default());
    let mut writer = loop {
        part += 1;
        // No later net has this one's checksum, on any machine, so no seed comes twice.
        own.seed = checksum([selfplay.seed, sum, part].map(u64::to_le_bytes).as_flattened());
        let path = folder.data_set(generation.saturating_add(1), part);
        let inputs = [
            ("the net", if sum == 0 { "off".to_owned() } else { format!("{:08x}", sum as u32) }),
            ("the run", serde_json::to_string(&own)?),
        ];
        let recipe = Recipe {
            inputs: inputs.map(|(name, it)| (name.to_owned(), it)).into(),
            ..Recipe::default()
        };
        if let Some(writer) = Writer::create(&path, &recipe)? {
            break writer;
        }
    };
    own.play(own.families(games, Shard::WHOLE), pool, |family| {
        family.iter().try_for_each(|game| writer.append(game).map(|()| tally.add(game)))?;
        Ok(goes_on() && !writer.is_half_full())
    })?;
    Ok(tally)
}

/// Plays for the run in `folder` while it `goes_on`, with its newest net and its settings. It tells
/// what each net came to. A run that has not begun is waited for, as a scheduler may start it last.
pub fn serve(
    folder: &Folder,
    pool: &JobPool,
    goes_on: impl Fn() -> bool,
    say: impl Fn(String),
) -> Result<()> {
    let stamp = || folder.path(LATEST).metadata().and_then(|it| it.modified()).ok();
    let mut has_waited = false;
    while goes_on() {
        let (first, mut polled) = (stamp(), Instant::now());
        let Some(selfplay) = folder.history()?.and_then(|history| history.selfplay) else {
            if !std::mem::replace(&mut has_waited, true) {
                say(format!("Waiting for `mizi learn` to start in {}", folder.0.display()));
            }
            std::thread::sleep(POLL);
            continue;
        };
        selfplay.check().context("the run's settings for self-play are wrong")?;
        let Tally { games, positions, .. } = play(folder, &selfplay, u64::MAX, pool, || {
            let is_due = polled.elapsed() >= POLL;
            polled = if is_due { Instant::now() } else { polled };
            goes_on() && (!is_due || stamp() == first)
        })?;
        say(format!("Played {games} games, with {positions} positions"));
    }
    Ok(())
}
