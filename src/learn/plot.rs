//! Strength by generation, as an SVG picture.

use super::generation::Generation;
use crate::pages::chart::{Axis, Chart, Dot, Ink};
use crate::stats::Elo;

/// Each net's gate result, on top of the gains of the nets promoted before it.
pub fn strength(generations: &[Generation]) -> String {
    let mut best = 0.0;
    let mut rate = |generation: &Generation| {
        let (gain, base) = (generation.gain(), best);
        best += if generation.is_promoted { gain.estimate } else { 0.0 };
        Elo { estimate: base + gain.estimate, low: base + gain.low, high: base + gain.high }
    };
    let ratings: Vec<Elo> = generations.iter().map(&mut rate).collect();
    let numbers = generations.iter().enumerate().step_by(generations.len() / 20 + 1);
    let numbers = numbers.map(|(index, generation)| (index as f64, generation.number.to_string()));
    let mut chart = Chart::new(
        Axis::labelled(-0.5..=generations.len() as f64 - 0.5, numbers),
        Axis::spanning(ratings.iter().flat_map(|elo| [elo.low, elo.high])),
        260.0,
    );
    for (index, (generation, elo)) in generations.iter().zip(&ratings).enumerate() {
        let x = index as f64;
        chart.line([(x, elo.low), (x, elo.high)], Ink::Blue);
        let (is_hollow, tooltip) = (!generation.is_promoted, Some(generation.to_string()));
        chart.dot(Dot { is_hollow, tooltip, ..Dot::at((x, elo.estimate)) });
    }
    chart.to_file(
        "Elo by generation at equal nodes, summed over the gates. Hollow nets were not promoted.",
    )
}
