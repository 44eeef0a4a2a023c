//! Fixed positions with labels from deep searches, by which nets from any run can be compared.

use std::sync::LazyLock;

use anyhow::Result;

use super::loss::{self, Losses};
use super::sample::Sample;
use super::targets;
use super::worker::inspect;
use crate::engine::eval::Outlook;
use crate::engine::eval::net::weights::{NODE_WEIGHTS, Weights};
use crate::learn::dataset::DataSet;

const TEMPERATURES: [f32; 10] = [0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.65, 1.8];

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let read = || -> Result<Vec<Sample>> {
        let games = DataSet::decode(&include_bytes!("../../../assets/yardstick.games")[..])?.games;
        let probes = games.iter().filter(|game| !game.turns.is_empty());
        probes.map(|game| Sample::of_turn(game, 0, targets::of_game(game)[0], 0.0)).collect()
    };
    read().expect("the tests read the embedded yardstick")
});

pub fn samples() -> &'static [Sample] {
    &SAMPLES
}

/// The losses on `samples`. That of the policy with this `outlook` is at the temperature that suits
/// it best, since a search sets its own.
pub fn measure(weights: &Weights<f32>, samples: &[Sample], outlook: Outlook) -> Losses {
    let (mut values, mut policies) = (Losses::default(), TEMPERATURES.map(|_| Losses::default()));
    inspect(weights, samples, |pass, example| {
        values = values + loss::value(&pass.outputs, &example.target, &mut [0.0; NODE_WEIGHTS]);
        for (losses, temperature) in policies.iter_mut().zip(TEMPERATURES) {
            let mut logits = Vec::from_iter(
                pass.policy.logits[outlook as usize].iter().map(|logit| logit / temperature),
            );
            *losses = *losses + loss::policy(&mut logits, &example.moves, outlook, 1.0);
        }
    });
    values
        + policies.into_iter().min_by(|a, b| a.policy().total_cmp(&b.policy())).unwrap_or_default()
}
