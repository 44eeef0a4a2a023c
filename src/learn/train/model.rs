//! The net in floats: its loss on one example, and the gradient of that loss.

use super::loss::{self, Losses};
use super::math::*;
use super::sample::Example;
use crate::eval::net::inputs::{self, REGION_KINDS, REGIONS, RINGS, SLOTS};
use crate::eval::net::weights::*;

const CELL_TOP: f32 = MAX_CELL as f32 / (1 << bits::CELL) as f32;
const SUMMARY_TOP: f32 = MAX_SUMMARY as f32 / (1 << bits::UNIT) as f32;
const UNIT_TOP: f32 = i16::MAX as f32 / (1 << bits::UNIT) as f32;
const REGION_SCALE: f32 = 1.0 / (1 << (bits::REGION_SUM - bits::CELL)) as f32;
const BOARD_SCALE: f32 = 1.0 / (1 << (bits::BOARD_SUM - bits::CELL)) as f32;

type Features = [f32; CHANNELS];
type PolicyFeatures = [f32; POLICY_CHANNELS];

/// What the forward pass leaves for the backward one. Its buffers serve example after example.
pub struct Pass {
    /// For each cell of the example: its features, and the sum of its diagonal rows.
    cells: Vec<(Features, Features)>,
    /// By slot, and zero between examples.
    plane: Vec<PolicyFeatures>,
    of_plane: Vec<PolicyFeatures>,
    sums: [Features; REGIONS],
    summaries: [[f32; HIDDEN]; REGIONS],
    inputs: [f32; TRUNK_INPUTS],
    trunk: [f32; HIDDEN],
    hidden: [f32; HIDDEN],
    moves: Vec<MovePass>,
    pub outputs: [f32; OUTPUTS],
    pub logits: Vec<f32>,
}

struct MovePass {
    rings: [PolicyFeatures; RINGS.len()],
    surroundings: PolicyFeatures,
    hidden: [f32; POLICY_HIDDEN],
}

impl Pass {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            plane: vec![[0.0; _]; SLOTS],
            of_plane: vec![[0.0; _]; SLOTS],
            sums: [[0.0; _]; _],
            summaries: [[0.0; _]; _],
            inputs: [0.0; _],
            trunk: [0.0; _],
            hidden: [0.0; _],
            moves: Vec::new(),
            outputs: [0.0; _],
            logits: Vec::new(),
        }
    }

    /// The losses on `example`. If there is a `gradient`, theirs is added to it.
    #[inline(always)]
    pub fn run(
        &mut self,
        weights: &Weights<f32>,
        example: &Example,
        gradient: Option<&mut Weights<f32>>,
    ) -> Losses {
        self.forward(weights, example);
        let mut of_outputs = [0.0; OUTPUTS];
        let (value, of_value) = loss::value([self.outputs[WIN], self.outputs[LOSS]], example);
        [of_outputs[WIN], of_outputs[LOSS]] = of_value;
        let policy = loss::policy(&mut self.logits, example);
        if let Some(gradient) = gradient {
            self.backward_policy(&weights.layers, example, &mut of_outputs, &mut gradient.layers);
            let of_sums =
                self.backward_value(&weights.layers, example, &of_outputs, &mut gradient.layers);
            self.backward_cells(&weights.layers, example, &of_sums, gradient);
        }
        value + policy
    }

    #[inline(always)]
    pub fn forward(&mut self, weights: &Weights<f32>, example: &Example) {
        self.forward_cells(weights, example);
        self.forward_value(&weights.layers, example);
        self.forward_policy(&weights.layers, example);
        example.cells.iter().for_each(|cell| self.plane[cell.slot] = [0.0; _]);
    }

    #[inline(always)]
    fn forward_cells(&mut self, weights: &Weights<f32>, example: &Example) {
        self.sums = [[0.0; _]; _];
        self.cells.resize(example.cells.len(), ([0.0; _], [0.0; _]));
        for (cell, (features, slanted)) in example.cells.iter().zip(&mut self.cells) {
            let row = |index: usize| &weights.embeddings[usize::from(cell.rows[index])].0;
            let (row, column, diagonal, anti_diagonal, threats) =
                (row(0), row(1), row(2), row(3), row(4));
            for i in 0..CHANNELS {
                slanted[i] = diagonal[i] + anti_diagonal[i];
                features[i] =
                    row[i] + column[i] + slanted[i] * weights.layers.diagonal[i] + threats[i];
            }
            *features = clip(*features, CELL_TOP);
            add_scaled(&mut self.sums[cell.region], REGION_SCALE, features);
            self.plane[cell.slot].copy_from_slice(&features[..POLICY_CHANNELS]);
        }
    }

    #[inline(always)]
    fn forward_value(&mut self, layers: &Layers<f32>, example: &Example) {
        self.inputs = [0.0; _];
        for ((sum, summary), kind) in self.sums.iter().zip(&mut self.summaries).zip(REGION_KINDS) {
            *summary = clip(layers.regions[kind].forward(sum), SUMMARY_TOP);
            add(&mut self.inputs[..HIDDEN], summary);
            add_scaled(&mut self.inputs[HIDDEN..], BOARD_SCALE / REGION_SCALE, sum);
        }
        let mut trunk = layers.trunk.forward(&self.inputs);
        add(&mut trunk, &layers.contexts[example.context]);
        self.trunk = clip(trunk, UNIT_TOP);
        self.hidden = clip(layers.hidden.forward(&self.trunk), UNIT_TOP);
        self.outputs = layers.output.forward(&self.hidden);
    }

    #[inline(always)]
    fn forward_policy(&mut self, layers: &Layers<f32>, example: &Example) {
        let (bias, last_layer) = self.outputs[..WIN].split_at(POLICY_HIDDEN);
        self.moves.clear();
        self.logits.clear();
        for &(point, _) in &example.moves {
            let around = &self.plane[inputs::span(point)];
            let (mut rings, mut surroundings) = ([[0.0; POLICY_CHANNELS]; _], layers.ring_bias);
            for ((sum, ring), weights) in rings.iter_mut().zip(RINGS).zip(&layers.rings) {
                for &at in ring {
                    add(sum, &around[at]);
                }
                add_product(&mut surroundings, sum, weights);
            }
            let surroundings = clip(surroundings, UNIT_TOP);
            let mut hidden = layers.policy.forward(&surroundings);
            add(&mut hidden, bias);
            let hidden = clip(hidden, UNIT_TOP);
            self.logits.push(dot(&hidden, last_layer));
            self.moves.push(MovePass { rings, surroundings, hidden });
        }
    }

    /// By now the logits have been replaced by their gradients.
    #[inline(always)]
    fn backward_policy(
        &mut self,
        layers: &Layers<f32>,
        example: &Example,
        of_outputs: &mut [f32; OUTPUTS],
        gradient: &mut Layers<f32>,
    ) {
        let (of_bias, of_last_layer) = of_outputs[..WIN].split_at_mut(POLICY_HIDDEN);
        example.cells.iter().for_each(|cell| self.of_plane[cell.slot] = [0.0; _]);
        for ((&(point, _), pass), &of_logit) in
            example.moves.iter().zip(&self.moves).zip(&self.logits)
        {
            if of_logit == 0.0 {
                continue;
            }
            add_scaled(of_last_layer, of_logit, &pass.hidden);
            let mut of_hidden = [0.0; _];
            add_scaled(&mut of_hidden, of_logit, &self.outputs[POLICY_HIDDEN..WIN]);
            let of_hidden = unclip(of_hidden, &pass.hidden, UNIT_TOP);
            add(of_bias, &of_hidden);
            let of_surroundings =
                layers.policy.backward(&pass.surroundings, &of_hidden, &mut gradient.policy);
            let of_surroundings = unclip(of_surroundings, &pass.surroundings, UNIT_TOP);
            add(&mut gradient.ring_bias, &of_surroundings);
            let around = &mut self.of_plane[inputs::span(point)];
            for (index, ring) in RINGS.into_iter().enumerate() {
                add_product(&mut gradient.rings[index], &of_surroundings, &pass.rings[index]);
                let mut of_ring = [0.0; POLICY_CHANNELS];
                add_product(&mut of_ring, &of_surroundings, &layers.rings[index]);
                for &at in ring {
                    add(&mut around[at], &of_ring);
                }
            }
        }
    }

    /// Returns, for each region, the gradient of any of its cells' features.
    #[inline(always)]
    fn backward_value(
        &self,
        layers: &Layers<f32>,
        example: &Example,
        of_outputs: &[f32; OUTPUTS],
        gradient: &mut Layers<f32>,
    ) -> [Features; REGIONS] {
        let of_hidden = layers.output.backward(&self.hidden, of_outputs, &mut gradient.output);
        let of_hidden = unclip(of_hidden, &self.hidden, UNIT_TOP);
        let of_trunk = layers.hidden.backward(&self.trunk, &of_hidden, &mut gradient.hidden);
        let of_trunk = unclip(of_trunk, &self.trunk, UNIT_TOP);
        add(&mut gradient.contexts[example.context], &of_trunk);
        let of_inputs = layers.trunk.backward(&self.inputs, &of_trunk, &mut gradient.trunk);
        let mut of_pooled = [0.0; HIDDEN];
        of_pooled.copy_from_slice(&of_inputs[..HIDDEN]);

        let mut of_cells = [[0.0; CHANNELS]; REGIONS];
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            let of_summary = unclip(of_pooled, &self.summaries[region], SUMMARY_TOP);
            let of_sum = layers.regions[kind].backward(
                &self.sums[region],
                &of_summary,
                &mut gradient.regions[kind],
            );
            add_scaled(&mut of_cells[region], REGION_SCALE, &of_sum);
            add_scaled(&mut of_cells[region], BOARD_SCALE, &of_inputs[HIDDEN..]);
        }
        of_cells
    }

    #[inline(always)]
    fn backward_cells(
        &self,
        layers: &Layers<f32>,
        example: &Example,
        by_region: &[Features; REGIONS],
        gradient: &mut Weights<f32>,
    ) {
        for (cell, (features, slanted)) in example.cells.iter().zip(&self.cells) {
            let mut of_cell = by_region[cell.region];
            add(&mut of_cell[..POLICY_CHANNELS], &self.of_plane[cell.slot]);
            let of_cell = unclip(of_cell, features, CELL_TOP);
            add_product(&mut gradient.layers.diagonal, &of_cell, slanted);
            let [row, column, diagonal, anti_diagonal, threats] = cell.rows.map(usize::from);
            for id in [row, column, threats] {
                add(&mut gradient.embeddings[id].0, &of_cell);
            }
            for id in [diagonal, anti_diagonal] {
                add_product(&mut gradient.embeddings[id].0, &of_cell, &layers.diagonal);
            }
        }
    }
}
