//! The net in floats: its loss on one example, and the gradient of that loss.

use super::activity::{Activity, Stage};
use super::cells::{Cells, REGION_SCALE};
use super::dense::WIDEST;
use super::example::Example;
use super::loss::{self, Losses};
use super::math::Math;
use super::mixing::{Mixing, UNIT_TOP};
use super::policy::Policy;
use crate::engine::eval::Outlook;
use crate::engine::eval::net::inputs::{self, REGIONS};
use crate::engine::eval::net::layer::Aligned;
use crate::engine::eval::net::matrix::Matrix;
use crate::engine::eval::net::shape::{CHANNELS, MOST_NODE_CHANNELS, MOST_UNITS};
use crate::engine::eval::net::simd::{Backend, LANES, with_simd};
use crate::engine::eval::net::weights::*;

const SUMMARY_TOP: f32 = MAX_SUMMARY as f32 / (1 << bits::UNIT) as f32;
const BOARD_SCALE: f32 = 1.0 / (1 << (bits::BOARD_SUM - bits::CELL)) as f32;
const NODE_SCALE: f32 = 1.0 / (1 << (bits::NODE_SUM - bits::UNIT)) as f32;
const ROOM_SCALE: f32 = 1.0 / (1 << bits::ROOM) as f32;

/// What the forward pass leaves for the backward one. Its buffers serve example after example.
pub struct Pass<'a> {
    weights: &'a Weights<f32>,
    backend: Backend,
    cells: Cells,
    summaries: [[f32; SUMMARY]; REGIONS],
    mixing: Mixing,
    inputs: Matrix<f32>,
    trunk: Matrix<f32>,
    hidden: Matrix<f32>,
    pub outputs: Matrix<f32>,
    grad_outputs: Matrix<f32>,
    plain: Matrix<f32>,
    grad_plain: Matrix<f32>,
    pub policy: Policy,
}

impl<'a> Pass<'a> {
    pub fn new(weights: &'a Weights<f32>, backend: Backend) -> Self {
        let layers = &weights.layers;
        let outputs = layers.output.bias.clone();
        Self {
            weights,
            backend,
            cells: Cells::new(),
            summaries: [[0.0; _]; _],
            mixing: Mixing::new(layers),
            inputs: Matrix::zeroed(1, layers.trunk.weights.height()),
            trunk: layers.trunk.bias.clone(),
            hidden: layers.hidden.bias.clone(),
            grad_outputs: outputs.clone(),
            plain: outputs.clone(),
            grad_plain: outputs.clone(),
            outputs,
            policy: Policy::new(layers),
        }
    }

    /// After a forward pass, adds to `gradient` that of the losses on `example`.
    pub fn learn(&mut self, example: &Example, emphasis: f32, gradient: &mut Weights<f32>) {
        self.losses(example, emphasis);
        with_simd!(self.backend, |simd| self.backward(simd, example, gradient));
    }

    /// Once after each forward pass, as it replaces the logits by their gradients. The optimistic
    /// policy's is multiplied by [`emphasis`](loss::emphasis), and its loss is only in the total.
    pub fn losses(&mut self, example: &Example, emphasis: f32) -> Losses {
        self.grad_outputs.fill(0.0);
        self.grad_plain.fill(0.0);
        let [plain, optimistic] = &mut self.policy.logits;
        let mut losses = loss::value(&self.outputs, &example.target, &mut self.grad_outputs)
            + loss::policy(plain, &example.moves, Outlook::Plain, loss::PLAIN_WEIGHT);
        losses.total +=
            loss::policy(optimistic, &example.moves, Outlook::Optimistic, emphasis).total;
        losses
    }

    pub fn forward(&mut self, example: &Example) {
        with_simd!(self.backend, |simd| {
            let layers = &self.weights.layers;
            self.cells.forward(simd, self.weights, example);
            self.mixing.forward(simd, self.weights, example, &self.cells);
            self.forward_value(simd, example);
            let (below, outputs) = ((&self.cells, &self.mixing), [&*self.plain, &self.outputs]);
            self.policy.forward(simd, layers, example, below, outputs);
        });
    }

    /// Adds what each stage put out in the latest forward pass.
    pub fn record(&self, activity: &mut Activity) {
        activity.positions += 1;
        let Cells { plane, slots, sums, .. } = &self.cells;
        activity.record(Stage::Cells, slots.iter().map(|&slot| &plane[slot].0[..]));
        activity.record(Stage::RegionSums, sums.iter().map(|sum| &sum.0[..]));
        activity.record(Stage::Summaries, self.summaries.iter().map(|summary| &summary[..]));
        activity.record(Stage::Pooled, self.inputs.rows());
        activity.record(Stage::Trunk, self.trunk.rows());
        activity.record(Stage::Hidden, self.hidden.rows());
        self.mixing.record(activity);
        self.policy.record(activity);
    }

    #[inline(always)]
    fn forward_value(&mut self, simd: impl Math, example: &Example) {
        let (layers, inputs) = (&self.weights.layers, &mut self.inputs[..]);
        inputs.fill(0.0);
        for (region, (Row(sum), summary)) in
            self.cells.sums.iter().zip(&mut self.summaries).enumerate()
        {
            layers.regions[inputs::region_kind(region)].forward(simd, sum, summary);
            simd.clip(summary, SUMMARY_TOP);
            simd.add(&mut inputs[pooled::SUMMARIES..][..SUMMARY], summary);
            simd.add_scaled(
                &mut inputs[pooled::CELL_SUMS..][..CHANNELS],
                BOARD_SCALE / REGION_SCALE,
                sum,
            );
        }
        let room = example.room.map(|count| f32::from(count) * ROOM_SCALE);
        inputs[pooled::ROOM..pooled::NODES].copy_from_slice(&room);
        let (features, maxima) = self.mixing.features();
        for first in (0..maxima.len()).step_by(LANES) {
            let ([at_sums, at_maxima], mut sums) = (pooled::of_nodes(first), [0.0; LANES]);
            for row in features.rows() {
                simd.add_scaled(&mut sums, NODE_SCALE, &row[first..]);
            }
            simd.clip(&mut sums, UNIT_TOP);
            inputs[at_sums..][..LANES].copy_from_slice(&sums);
            inputs[at_maxima..][..LANES].copy_from_slice(&maxima[first..][..LANES]);
        }
        layers.trunk.forward(simd, inputs, &mut self.trunk);
        simd.add(&mut self.trunk, layers.contexts.row(example.context));
        simd.clip(&mut self.trunk, UNIT_TOP);
        layers.hidden.forward(simd, &self.trunk, &mut self.hidden);
        simd.clip(&mut self.hidden, UNIT_TOP);
        layers.output.forward(simd, &self.hidden, &mut self.outputs);
        layers.plain.forward(simd, &self.hidden, &mut self.plain);
    }

    #[inline(always)]
    fn backward(&mut self, simd: impl Math, example: &Example, gradient: &mut Weights<f32>) {
        let layers = &self.weights.layers;
        if !example.moves.is_empty() {
            let below = (&mut self.cells, &mut self.mixing);
            let outputs =
                [(&*self.plain, &mut *self.grad_plain), (&self.outputs, &mut self.grad_outputs)];
            self.policy.backward(simd, layers, example, below, outputs, &mut gradient.layers);
        }
        let mut grad_inputs = self.backward_value(simd, example, &mut gradient.layers);

        let grad_maxima = &mut [0.0; MOST_NODE_CHANNELS][..layers.shape.graph];
        for first in (0..grad_maxima.len()).step_by(LANES) {
            let [at_sums, at_maxima] = pooled::of_nodes(first);
            grad_maxima[first..][..LANES].copy_from_slice(&grad_inputs[at_maxima..][..LANES]);
            let grad_sums = &mut grad_inputs[at_sums..][..LANES];
            simd.unclip(grad_sums, &self.inputs[at_sums..], UNIT_TOP);
            for row in self.mixing.grad_features.rows_mut() {
                simd.add_scaled(&mut row[first..][..LANES], NODE_SCALE, grad_sums);
            }
        }
        self.mixing.backward(simd, layers, example, grad_maxima, &mut self.cells, gradient);

        let mut by_region = [Row([0.0; CHANNELS]); REGIONS];
        for (region, Row(grad_cell)) in by_region.iter_mut().enumerate() {
            let (kind, sum, mut grad_sum) =
                (inputs::region_kind(region), &self.cells.sums[region].0, [0.0; CHANNELS]);
            let mut grad_summary: [f32; SUMMARY] =
                grad_inputs[pooled::SUMMARIES..].as_chunks().0[0];
            simd.unclip(&mut grad_summary, &self.summaries[region], SUMMARY_TOP);
            layers.regions[kind].backward(
                simd,
                sum,
                &grad_summary,
                &mut gradient.layers.regions[kind],
                &mut grad_sum,
            );
            simd.add_scaled(grad_cell, REGION_SCALE, &grad_sum);
            simd.add_scaled(grad_cell, BOARD_SCALE, &grad_inputs[pooled::CELL_SUMS..]);
        }
        self.cells.backward(simd, self.weights, example, &by_region, gradient);
    }

    /// Returns the gradient of the trunk's inputs.
    #[inline(always)]
    fn backward_value(
        &self,
        simd: impl Math,
        example: &Example,
        gradient: &mut Layers<f32>,
    ) -> [f32; WIDEST] {
        let Self { weights: Weights { layers, .. }, inputs, trunk, hidden, grad_outputs, .. } =
            self;
        let [Aligned(a), Aligned(b)] = &mut [Aligned([0.0; MOST_UNITS]); 2];
        let (grad_hidden, grad_trunk, mut grad_inputs) =
            (&mut a[..hidden.len()], &mut b[..trunk.len()], [0.0; WIDEST]);
        layers.output.backward(simd, hidden, grad_outputs, &mut gradient.output, grad_hidden);
        layers.plain.backward(simd, hidden, &self.grad_plain, &mut gradient.plain, grad_hidden);
        simd.unclip(grad_hidden, hidden, UNIT_TOP);
        layers.hidden.backward(simd, trunk, grad_hidden, &mut gradient.hidden, grad_trunk);
        simd.unclip(grad_trunk, trunk, UNIT_TOP);
        simd.add(gradient.contexts.row_mut(example.context), grad_trunk);
        layers.trunk.backward(simd, inputs, grad_trunk, &mut gradient.trunk, &mut grad_inputs);
        grad_inputs
    }
}
