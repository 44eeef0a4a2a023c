//! Giving dead units a new start: random weights in, and zero weights out, so that the net says
//! what it said before. A net of zeroes is all dead, so this is also how training starts from
//! nothing, and how a net takes up the room of a larger shape.

use rand::{Rng, RngExt};

use super::activity::{Activity, Stage};
use super::optimiser::Optimiser;
use crate::engine::eval::net::graph::PROSPECTS;
use crate::engine::eval::net::inputs::{CELL_ROWS, FLANK_LENGTH, LINE_ROWS};
use crate::engine::eval::net::matrix::Matrix;
use crate::engine::eval::net::weights::*;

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
        for layer in Stage::layers(self.layers.shape) {
            let dead = activity.dead_units(layer);
            for &unit in &dead {
                disconnect(&mut self.layers, layer.0, unit);
                self.restart(layer.0, unit, rng);
            }
            if !dead.is_empty() {
                activity = measure(self);
            }
        }
    }

    fn restart(&mut self, stage: Stage, unit: usize, rng: &mut impl Rng) {
        let Self { layers, terms, residuals, factors, means, .. } = self;
        let (cell_terms, node_terms) = terms.rows.split_at_mut(factors.cell_terms);
        let (cell_rows, node_rows) = residuals.rows.split_at_mut(CELL_ROWS);
        let mean_of = |stage: Stage| &means[stage.index()][..];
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
            Stage::Sums(index) => {
                let round = &mut layers.rounds[index];
                if let Some(overview) = &mut round.overview {
                    clear_output(overview, unit);
                    overview.bias[unit] = 0.05;
                } else {
                    clear_column(&mut layers.node_rings, unit);
                    node_rows.iter_mut().for_each(|row| row.0[unit] = 0.0);
                    node_terms
                        .iter_mut()
                        .for_each(|term| term.0[unit] = rng.random_range(-0.03..0.03));
                    node_terms[0].0[unit] = 0.05;
                }
                scatter_edges(round, unit, rng);
            }
            Stage::Nodes => {
                layers.rounds.iter_mut().for_each(|round| clear_output(&mut round.dense, unit));
                scatter(&mut layers.rounds[0].dense, unit, 1.0, mean_of(Stage::Sums(0)), rng);
            }
            Stage::Trunk => {
                clear_column(&mut layers.contexts, unit);
                scatter(&mut layers.trunk, unit, 0.5, mean_of(Stage::Pooled), rng);
            }
            Stage::Hidden => scatter(&mut layers.hidden, unit, 1.0, mean_of(Stage::Trunk), rng),
            Stage::Surroundings => {
                layers.rings.rows_mut().for_each(|ring| ring[unit] = rng.random_range(-0.05..0.05));
                (layers.rings[unit], layers.ring_bias[unit]) = (0.8, 0.1);
            }
            Stage::PolicyHidden => {
                outputs(layers).for_each(|output| clear_output(output, unit));
                scatter(&mut layers.policy, unit, 1.0, mean_of(Stage::Surroundings), rng);
            }
            Stage::RegionSums | Stage::Maxima(_) | Stage::Pooled => {}
        }
    }
}

fn disconnect(layers: &mut Layers<f32>, stage: Stage, unit: usize) {
    match stage {
        Stage::Cells => {
            layers.regions.iter_mut().for_each(|region| clear_input(region, unit));
            clear_input(&mut layers.trunk, pooled::CELL_SUMS + unit);
            clear_column(&mut layers.rings, unit);
            clear_column(&mut layers.node_rings, unit);
            silence(&mut layers.rounds[0], unit);
        }
        Stage::Summaries => clear_input(&mut layers.trunk, pooled::SUMMARIES + unit),
        Stage::Sums(round) => clear_input(&mut layers.rounds[round].dense, unit),
        Stage::Nodes => {
            layers.rounds[1..].iter_mut().for_each(|round| silence(round, unit));
            pooled::of_nodes(unit)
                .into_iter()
                .for_each(|input| clear_input(&mut layers.trunk, input));
            outputs(layers).for_each(|output| clear_output(output, NODE_WEIGHTS + unit));
        }
        Stage::Trunk => clear_input(&mut layers.hidden, unit),
        Stage::Hidden => outputs(layers).for_each(|output| clear_input(output, unit)),
        Stage::Surroundings => clear_input(&mut layers.policy, unit),
        Stage::PolicyHidden => {
            outputs(layers).for_each(|output| clear_output(output, POLICY_HIDDEN + unit))
        }
        Stage::RegionSums | Stage::Maxima(_) | Stage::Pooled => {}
    }
}

fn outputs(layers: &mut Layers<f32>) -> impl Iterator<Item = &mut Dense<f32>> {
    [&mut layers.plain, &mut layers.output].into_iter()
}

/// Random weights, and a bias that makes the unit fire for about half of its inputs.
fn scatter(dense: &mut Dense<f32>, unit: usize, gain: f32, means: &[f32], rng: &mut impl Rng) {
    let spread = gain * (6.0 / dense.weights.height() as f32).sqrt();
    dense.bias[unit] = 0.05;
    for (weights, mean) in dense.weights.rows_mut().zip(means) {
        weights[unit] = rng.random_range(-spread..spread);
        dense.bias[unit] -= weights[unit] * mean;
    }
}

/// The channel starts by heeding one side's edges, the more so the better its prospect on them.
fn scatter_edges(round: &mut Round<f32>, unit: usize, rng: &mut impl Rng) {
    let (is_own, strength) = (rng.random_bool(0.5), rng.random_range(0.0..0.1));
    round.own[unit] = rng.random_range(0.0..1.0);
    for (kind, weights) in round.edges.rows_mut().enumerate() {
        let prospects = kind / FLANK_LENGTH;
        let prospect = if is_own { prospects / PROSPECTS } else { prospects % PROSPECTS };
        weights[unit] = strength * prospect as f32;
    }
}

fn silence(round: &mut Round<f32>, unit: usize) {
    round.own[unit] = 0.0;
    clear_column(&mut round.edges, unit);
    round.overview.iter_mut().for_each(|overview| clear_input(overview, unit));
}

fn clear_input(dense: &mut Dense<f32>, input: usize) {
    dense.weights.row_mut(input).fill(0.0);
}

fn clear_output(dense: &mut Dense<f32>, output: usize) {
    clear_column(&mut dense.weights, output);
    dense.bias[output] = 0.0;
}

/// If it has that column.
fn clear_column(matrix: &mut Matrix<f32>, column: usize) {
    matrix.rows_mut().filter_map(|row| row.get_mut(column)).for_each(|weight| *weight = 0.0);
}
