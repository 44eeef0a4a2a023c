//! The net in floats: its loss on one example, and the gradient of that loss.

use super::activity::{Activity, Stage};
use super::loss::{self, Losses};
use super::math::*;
use super::mixing::{Mixing, UNIT_TOP};
use super::sample::Example;
use crate::eval::net::inputs::{self, REGIONS, RINGS, SLOTS};
use crate::eval::net::weights::*;

const CELL_TOP: f32 = MAX_CELL as f32 / (1 << bits::CELL) as f32;
const SUMMARY_TOP: f32 = MAX_SUMMARY as f32 / (1 << bits::UNIT) as f32;
const REGION_SCALE: f32 = 1.0 / (1 << (bits::REGION_SUM - bits::CELL)) as f32;
const BOARD_SCALE: f32 = 1.0 / (1 << (bits::BOARD_SUM - bits::CELL)) as f32;
const NODE_SCALE: f32 = 1.0 / (1 << (bits::NODE_SUM - bits::UNIT)) as f32;
const ROOM_SCALE: f32 = 1.0 / (1 << bits::ROOM) as f32;

type Features = [f32; CHANNELS];
type PolicyFeatures = [f32; POLICY_CHANNELS];

/// What the forward pass leaves for the backward one. Its buffers serve example after example.
pub struct Pass {
    /// For each cell of the example: its features, and the sum of its diagonal rows.
    cells: Vec<(Features, Features)>,
    /// By slot, and zero between examples.
    plane: Vec<PolicyFeatures>,
    grad_plane: Vec<PolicyFeatures>,
    sums: [Features; REGIONS],
    summaries: [[f32; HIDDEN]; REGIONS],
    mixing: Mixing,
    inputs: [f32; pooled::COUNT],
    trunk: [f32; TRUNK],
    pub hidden: [f32; HIDDEN],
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
            grad_plane: vec![[0.0; _]; SLOTS],
            sums: [[0.0; _]; _],
            summaries: [[0.0; _]; _],
            mixing: Mixing::default(),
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
        let mut grad_outputs = [0.0; OUTPUTS];
        let (value, grad_value) = loss::value([self.outputs[WIN], self.outputs[LOSS]], example);
        [grad_outputs[WIN], grad_outputs[LOSS]] = grad_value;
        let policy = loss::policy(&mut self.logits, example);
        if let Some(gradient) = gradient {
            self.backward_policy(&weights.layers, example, &mut grad_outputs, &mut gradient.layers);
            let grad_sums =
                self.backward_value(&weights.layers, example, &grad_outputs, &mut gradient.layers);
            self.mixing.backward(&weights.layers, example, gradient);
            self.backward_cells(&weights.layers, example, &grad_sums, gradient);
        }
        value + policy
    }

    #[inline(always)]
    pub fn forward(&mut self, weights: &Weights<f32>, example: &Example) {
        self.forward_cells(weights, example);
        self.mixing.forward(weights, example, |cell| &self.cells[cell].0);
        self.forward_value(&weights.layers, example);
        self.forward_policy(&weights.layers, example);
        example.cells.iter().for_each(|cell| self.plane[cell.slot] = [0.0; _]);
    }

    /// Adds what each stage put out in the latest forward pass.
    #[inline(always)]
    pub fn record(&self, activity: &mut Activity) {
        activity.positions += 1;
        activity.record(Stage::Cells, self.cells.iter().map(|cell| &cell.0));
        activity.record(Stage::RegionSums, self.sums.iter());
        activity.record(Stage::Summaries, self.summaries.iter());
        self.mixing.record(activity);
        activity.record(Stage::Pooled, [&self.inputs].into_iter());
        activity.record(Stage::Trunk, [&self.trunk].into_iter());
        activity.record(Stage::Hidden, [&self.hidden].into_iter());
        activity.record(Stage::Surroundings, self.moves.iter().map(|pass| &pass.surroundings));
        activity.record(Stage::PolicyHidden, self.moves.iter().map(|pass| &pass.hidden));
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
        for (region, (sum, summary)) in self.sums.iter().zip(&mut self.summaries).enumerate() {
            *summary = clip(layers.regions[inputs::region_kind(region)].forward(sum), SUMMARY_TOP);
            add(&mut self.inputs[pooled::SUMMARIES..][..HIDDEN], summary);
            let cell_sums = &mut self.inputs[pooled::CELL_SUMS..][..CHANNELS];
            add_scaled(cell_sums, BOARD_SCALE / REGION_SCALE, sum);
        }
        let (mut sums, mut maxima) = ([0.0; NODE_CHANNELS], [0.0; NODE_CHANNELS]);
        for features in &self.mixing.features {
            add_scaled(&mut sums, NODE_SCALE, features);
            raise(&mut maxima, features);
        }
        self.inputs[pooled::NODE_SUMS..][..NODE_CHANNELS].copy_from_slice(&clip(sums, UNIT_TOP));
        self.inputs[pooled::NODE_MAXIMA..][..NODE_CHANNELS].copy_from_slice(&maxima);
        self.inputs[pooled::ROOM..]
            .copy_from_slice(&example.room.map(|count| f32::from(count) * ROOM_SCALE));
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
            let node = self.mixing.features.get(example.graph.number_of(point));
            let of_node = node.map_or(0.0, |node| dot(node, &self.outputs[NODE_WEIGHTS..]));
            self.logits.push(dot(&hidden, last_layer) + of_node);
            self.moves.push(MovePass { rings, surroundings, hidden });
        }
    }

    /// By now the logits have been replaced by their gradients.
    #[inline(always)]
    fn backward_policy(
        &mut self,
        layers: &Layers<f32>,
        example: &Example,
        grad_outputs: &mut [f32; OUTPUTS],
        gradient: &mut Layers<f32>,
    ) {
        let (grad_outputs, grad_node_weights) = grad_outputs.split_at_mut(NODE_WEIGHTS);
        let (grad_bias, grad_last_layer) = grad_outputs[..WIN].split_at_mut(POLICY_HIDDEN);
        example.cells.iter().for_each(|cell| self.grad_plane[cell.slot] = [0.0; _]);
        for ((&(point, _), pass), &grad_logit) in
            example.moves.iter().zip(&self.moves).zip(&self.logits)
        {
            if grad_logit == 0.0 {
                continue;
            }
            let node = example.graph.number_of(point);
            if let Some(grad_node) = self.mixing.grad_features.get_mut(node) {
                add_scaled(grad_node, grad_logit, &self.outputs[NODE_WEIGHTS..]);
                add_scaled(grad_node_weights, grad_logit, &self.mixing.features[node]);
            }
            add_scaled(grad_last_layer, grad_logit, &pass.hidden);
            let mut grad_hidden = [0.0; _];
            add_scaled(&mut grad_hidden, grad_logit, &self.outputs[POLICY_HIDDEN..WIN]);
            let grad_hidden = unclip(grad_hidden, &pass.hidden, UNIT_TOP);
            add(grad_bias, &grad_hidden);
            let grad_surroundings =
                layers.policy.backward(&pass.surroundings, &grad_hidden, &mut gradient.policy);
            let grad_surroundings = unclip(grad_surroundings, &pass.surroundings, UNIT_TOP);
            add(&mut gradient.ring_bias, &grad_surroundings);
            let around = &mut self.grad_plane[inputs::span(point)];
            for (index, ring) in RINGS.into_iter().enumerate() {
                add_product(&mut gradient.rings[index], &grad_surroundings, &pass.rings[index]);
                let mut grad_ring = [0.0; POLICY_CHANNELS];
                add_product(&mut grad_ring, &grad_surroundings, &layers.rings[index]);
                for &at in ring {
                    add(&mut around[at], &grad_ring);
                }
            }
        }
    }

    /// Returns, for each region, the gradient of any of its cells' features.
    #[inline(always)]
    fn backward_value(
        &mut self,
        layers: &Layers<f32>,
        example: &Example,
        grad_outputs: &[f32; OUTPUTS],
        gradient: &mut Layers<f32>,
    ) -> [Features; REGIONS] {
        let grad_hidden = layers.output.backward(&self.hidden, grad_outputs, &mut gradient.output);
        let grad_hidden = unclip(grad_hidden, &self.hidden, UNIT_TOP);
        let grad_trunk = layers.hidden.backward(&self.trunk, &grad_hidden, &mut gradient.hidden);
        let grad_trunk = unclip(grad_trunk, &self.trunk, UNIT_TOP);
        add(&mut gradient.contexts[example.context], &grad_trunk);
        let grad_inputs = layers.trunk.backward(&self.inputs, &grad_trunk, &mut gradient.trunk);
        let mut grad_pooled = [0.0; HIDDEN];
        grad_pooled.copy_from_slice(&grad_inputs[pooled::SUMMARIES..][..HIDDEN]);
        self.backward_nodes(&grad_inputs);

        let mut grad_cells = [[0.0; CHANNELS]; REGIONS];
        for (region, kind) in (0..REGIONS).map(inputs::region_kind).enumerate() {
            let grad_summary = unclip(grad_pooled, &self.summaries[region], SUMMARY_TOP);
            let grad_sum = layers.regions[kind].backward(
                &self.sums[region],
                &grad_summary,
                &mut gradient.regions[kind],
            );
            add_scaled(&mut grad_cells[region], REGION_SCALE, &grad_sum);
            add_scaled(&mut grad_cells[region], BOARD_SCALE, &grad_inputs[pooled::CELL_SUMS..]);
        }
        grad_cells
    }

    /// A maximum's gradient goes to the first node that reaches it.
    #[inline(always)]
    fn backward_nodes(&mut self, grad_inputs: &[f32; pooled::COUNT]) {
        let part = |all: &[f32; pooled::COUNT], first: usize| -> [f32; NODE_CHANNELS] {
            std::array::from_fn(|i| all[first + i])
        };
        let [sums, maxima] =
            [pooled::NODE_SUMS, pooled::NODE_MAXIMA].map(|at| part(&self.inputs, at));
        let grad_sums = unclip(part(grad_inputs, pooled::NODE_SUMS), &sums, UNIT_TOP);
        let mut unclaimed = part(grad_inputs, pooled::NODE_MAXIMA);
        for (grad, features) in self.mixing.grad_features.iter_mut().zip(&self.mixing.features) {
            let mut claimed = [0.0; NODE_CHANNELS];
            for i in 0..NODE_CHANNELS {
                claimed[i] = if features[i] == maxima[i] { unclaimed[i] } else { 0.0 };
            }
            add_scaled(&mut unclaimed, -1.0, &claimed);
            add(grad, &claimed);
            add_scaled(grad, NODE_SCALE, &grad_sums);
        }
    }

    #[inline(always)]
    fn backward_cells(
        &self,
        layers: &Layers<f32>,
        example: &Example,
        by_region: &[Features; REGIONS],
        gradient: &mut Weights<f32>,
    ) {
        let mut nodes = example.nodes.iter().zip(self.mixing.grad_cells()).peekable();
        for (index, (cell, (features, slanted))) in
            example.cells.iter().zip(&self.cells).enumerate()
        {
            let mut grad_cell = by_region[cell.region];
            if let Some((_, grad_node)) = nodes.next_if(|(node, _)| node.0 == index) {
                add(&mut grad_cell, grad_node);
            }
            add(&mut grad_cell[..POLICY_CHANNELS], &self.grad_plane[cell.slot]);
            let grad_cell = unclip(grad_cell, features, CELL_TOP);
            add_product(&mut gradient.layers.diagonal, &grad_cell, slanted);
            let [row, column, diagonal, anti_diagonal, threats] = cell.rows.map(usize::from);
            for id in [row, column, threats] {
                add(&mut gradient.embeddings[id].0, &grad_cell);
            }
            for id in [diagonal, anti_diagonal] {
                add_product(&mut gradient.embeddings[id].0, &grad_cell, &layers.diagonal);
            }
        }
    }
}
