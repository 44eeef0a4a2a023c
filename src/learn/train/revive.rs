//! Giving dead units a new start: random weights in, and zero weights out, so that the net says
//! what it said before. A net of zeroes is all dead, so this is also how training starts from
//! nothing, and how a net of version 1 grows the layers that it lacks.

use rand::{Rng, RngExt};

use super::activity::{Activity, Stage};
use super::optimiser::Optimiser;
use crate::eval::net::graph::PROSPECTS;
use crate::eval::net::inputs::{CELL_ROWS, FLANK_LENGTH, LINE_ROWS};
use crate::eval::net::weights::*;

impl Optimiser {
    /// `probe` runs the weights on some positions. It is asked again after each layer that has
    /// changed, since the later layers are then fed differently.
    pub fn revive(
        &mut self,
        rng: &mut impl Rng,
        mut probe: impl FnMut(&Weights<f32>) -> Box<Activity>,
    ) {
        let mut measure = |optimiser: &mut Self| {
            optimiser.fold_all();
            let activity = probe(&optimiser.weights);
            activity.pull(&mut optimiser.means, 1.0);
            activity
        };
        let mut activity = measure(self);
        for layer in Stage::LAYERS {
            let dead = activity.dead_units(layer);
            for &unit in &dead {
                self.disconnect(layer.0, unit);
                self.restart(layer.0, unit, rng);
            }
            if !dead.is_empty() {
                activity = measure(self);
            }
        }
    }

    fn disconnect(&mut self, stage: Stage, unit: usize) {
        let layers = &mut *self.layers;
        match stage {
            Stage::Cells => {
                layers.regions.iter_mut().for_each(|region| region.weights[unit].fill(0.0));
                layers.trunk.weights[pooled::CELL_SUMS + unit].fill(0.0);
                layers
                    .rings
                    .iter_mut()
                    .filter_map(|ring| ring.get_mut(unit))
                    .for_each(|w| *w = 0.0);
                silence(&mut layers.first, unit);
            }
            Stage::Summaries => layers.trunk.weights[pooled::SUMMARIES + unit].fill(0.0),
            Stage::FirstSums => layers.first.dense.weights[unit].fill(0.0),
            // It still adds to the second round's unit, which has to learn round that.
            Stage::FirstNodes => silence(&mut layers.second, unit),
            Stage::SecondSums => layers.second.dense.weights[unit].fill(0.0),
            Stage::SecondNodes => {
                layers.trunk.weights[pooled::NODE_SUMS + unit].fill(0.0);
                layers.trunk.weights[pooled::NODE_MAXIMA + unit].fill(0.0);
                clear_output(&mut layers.output, NODE_WEIGHTS + unit);
            }
            Stage::Trunk => layers.hidden.weights[unit].fill(0.0),
            Stage::Hidden => layers.output.weights[unit].fill(0.0),
            Stage::Surroundings => layers.policy.weights[unit].fill(0.0),
            Stage::PolicyHidden => clear_output(&mut layers.output, POLICY_HIDDEN + unit),
            Stage::RegionSums | Stage::Pooled => {}
        }
    }

    fn restart(&mut self, stage: Stage, unit: usize, rng: &mut impl Rng) {
        let Self { layers, terms, residuals, factors, means, .. } = self;
        let (cell_terms, node_terms) = terms.rows.split_at_mut(factors.cell_terms);
        let (cell_rows, node_rows) = residuals.rows.split_at_mut(CELL_ROWS);
        let mean_of = |stage: Stage| &means[stage as usize][..];
        match stage {
            Stage::Cells => {
                cell_rows.iter_mut().for_each(|row| row.0[unit] = 0.0);
                cell_terms.iter_mut().for_each(|term| term.0[unit] = rng.random_range(-0.03..0.03));
                // The value is learned far sooner if the cells start mostly silent.
                cell_terms[factors.terms_of[LINE_ROWS][0]].0[unit] = -0.05;
                layers.diagonal[unit] = 0.85;
            }
            Stage::Summaries => {
                for region in &mut layers.regions {
                    scatter(region, unit, 0.5, mean_of(Stage::RegionSums), rng);
                }
            }
            Stage::FirstSums => {
                node_rows.iter_mut().for_each(|row| row.0[unit] = 0.0);
                node_terms.iter_mut().for_each(|term| term.0[unit] = rng.random_range(-0.03..0.03));
                node_terms[0].0[unit] = 0.05;
                scatter_edges(&mut layers.first, unit, rng);
            }
            Stage::FirstNodes => {
                scatter(&mut layers.first.dense, unit, 1.0, mean_of(Stage::FirstSums), rng)
            }
            Stage::SecondSums => {
                layers.second_bias[unit] = 0.05;
                scatter_edges(&mut layers.second, unit, rng);
            }
            Stage::SecondNodes => {
                scatter(&mut layers.second.dense, unit, 0.5, mean_of(Stage::SecondSums), rng)
            }
            Stage::Trunk => {
                layers.contexts.iter_mut().for_each(|context| context[unit] = 0.0);
                scatter(&mut layers.trunk, unit, 0.5, mean_of(Stage::Pooled), rng);
            }
            Stage::Hidden => scatter(&mut layers.hidden, unit, 1.0, mean_of(Stage::Trunk), rng),
            Stage::Surroundings => {
                layers.rings.iter_mut().for_each(|ring| ring[unit] = rng.random_range(-0.05..0.05));
                (layers.rings[0][unit], layers.ring_bias[unit]) = (0.8, 0.1);
            }
            Stage::PolicyHidden => {
                clear_output(&mut layers.output, unit);
                scatter(&mut layers.policy, unit, 1.0, mean_of(Stage::Surroundings), rng);
            }
            Stage::RegionSums | Stage::Pooled => {}
        }
    }
}

/// Random weights, and a bias that makes the unit fire for about half of its inputs.
fn scatter<const I: usize, const O: usize>(
    dense: &mut Dense<f32, I, O>,
    unit: usize,
    gain: f32,
    means: &[f32],
    rng: &mut impl Rng,
) {
    let spread = gain * (6.0 / I as f32).sqrt();
    dense.bias[unit] = 0.05;
    for (weights, mean) in dense.weights.iter_mut().zip(means) {
        weights[unit] = rng.random_range(-spread..spread);
        dense.bias[unit] -= weights[unit] * mean;
    }
}

/// The channel starts by heeding one side's edges, the more so the better its prospect on them.
fn scatter_edges<const C: usize>(round: &mut Round<f32, C>, unit: usize, rng: &mut impl Rng) {
    let (is_own, strength) = (rng.random_bool(0.5), rng.random_range(0.0..0.1));
    round.own[unit] = rng.random_range(0.0..1.0);
    for (kind, weights) in round.edges.iter_mut().enumerate() {
        let prospects = kind / FLANK_LENGTH;
        let prospect = if is_own { prospects / PROSPECTS } else { prospects % PROSPECTS };
        weights[unit] = strength * prospect as f32;
    }
}

fn silence<const C: usize>(round: &mut Round<f32, C>, unit: usize) {
    round.own[unit] = 0.0;
    round.edges.iter_mut().for_each(|weights| weights[unit] = 0.0);
}

fn clear_output<const I: usize, const O: usize>(dense: &mut Dense<f32, I, O>, output: usize) {
    dense.weights.iter_mut().chain([&mut dense.bias]).for_each(|weights| weights[output] = 0.0);
}
