//! The cells in floats, and the rings of them round a point, forwards and backwards.

use super::example::Example;
use super::math::Math;
use crate::engine::eval::net::inputs::{self, REGIONS, SLOTS};
use crate::engine::eval::net::shape::CHANNELS;
use crate::engine::eval::net::weights::{MAX_CELL, Row, Weights, bits};
use crate::game::Point;

const CELL_TOP: f32 = MAX_CELL as f32 / (1 << bits::CELL) as f32;
pub const REGION_SCALE: f32 = 1.0 / (1 << (bits::REGION_SUM - bits::CELL)) as f32;

const ZERO: Row<f32> = Row([0.0; CHANNELS]);

pub struct Cells {
    /// By slot, and zero but for the cells of the example.
    pub plane: Vec<Row<f32>>,
    /// By slot. Whatever read the cells adds to these before [`Cells::backward`].
    pub grad_plane: Vec<Row<f32>>,
    pub slots: Vec<usize>,
    /// By region, times [`REGION_SCALE`].
    pub sums: [Row<f32>; REGIONS],
}

impl Cells {
    pub fn new() -> Self {
        let plane = vec![ZERO; SLOTS];
        Self { grad_plane: plane.clone(), plane, slots: Vec::new(), sums: [ZERO; _] }
    }

    #[inline(always)]
    pub fn forward(&mut self, simd: impl Math, weights: &Weights<f32>, example: &Example) {
        for slot in self.slots.drain(..) {
            self.plane[slot] = ZERO;
        }
        self.sums = [ZERO; _];
        let (rows, gains) = (weights.rows(), &weights.layers.diagonal);
        for cell in &example.cells {
            let [row, column, diagonal, anti_diagonal, threats] = cell.rows.map(usize::from);
            let (mut features, mut slanted) = (rows[threats].0, rows[diagonal].0);
            simd.add(&mut features, &rows[row].0);
            simd.add(&mut features, &rows[column].0);
            simd.add(&mut slanted, &rows[anti_diagonal].0);
            simd.add_product(&mut features, &slanted, gains);
            simd.clip(&mut features, CELL_TOP);
            simd.add_scaled(&mut self.sums[cell.region].0, REGION_SCALE, &features);
            (self.plane[cell.slot], self.grad_plane[cell.slot]) = (Row(features), ZERO);
            self.slots.push(cell.slot);
        }
    }

    /// `by_region` is the gradient that each region's sum gives to any of its cells.
    #[inline(always)]
    pub fn backward(
        &self,
        simd: impl Math,
        weights: &Weights<f32>,
        example: &Example,
        by_region: &[Row<f32>; REGIONS],
        gradient: &mut Weights<f32>,
    ) {
        let (rows, gains, mut grad_gains) = (weights.rows(), &weights.layers.diagonal, ZERO.0);
        for cell in &example.cells {
            let [row, column, diagonal, anti_diagonal, threats] = cell.rows.map(usize::from);
            let (mut grad, mut slanted) = (by_region[cell.region].0, rows[diagonal].0);
            simd.add(&mut grad, &self.grad_plane[cell.slot].0);
            simd.unclip(&mut grad, &self.plane[cell.slot].0, CELL_TOP);
            simd.add(&mut slanted, &rows[anti_diagonal].0);
            simd.add_product(&mut grad_gains, &grad, &slanted);
            for id in [row, column, threats] {
                simd.add(&mut gradient.embeddings[id].0, &grad);
            }
            for id in [diagonal, anti_diagonal] {
                simd.add_product(&mut gradient.embeddings[id].0, &grad, gains);
            }
        }
        simd.add(&mut gradient.layers.diagonal, &grad_gains);
    }

    /// Adds to `total` the first `C` channels of `rings` round `point`, each ring by its row of `weights`.
    #[inline(always)]
    pub fn weigh_rings<const C: usize>(
        &self,
        simd: impl Math,
        point: Point,
        rings: &[&[usize]],
        weights: &[f32],
        total: &mut [f32; C],
    ) {
        for (ring, weights) in rings.iter().zip(weights.as_chunks::<C>().0) {
            simd.add_product(total, &self.ring_sum::<C>(simd, point, ring), weights);
        }
    }

    /// Takes `grad` back through [`Cells::weigh_rings`].
    #[inline(always)]
    pub fn unweigh_rings<const C: usize>(
        &mut self,
        simd: impl Math,
        point: Point,
        rings: &[&[usize]],
        (weights, gradient): (&[f32], &mut [f32]),
        grad: &[f32; C],
    ) {
        let rows = weights.as_chunks::<C>().0.iter().zip(gradient.as_chunks_mut::<C>().0);
        for (ring, (weights, gradient)) in rings.iter().zip(rows) {
            simd.add_product(gradient, grad, &self.ring_sum::<C>(simd, point, ring));
            let (around, mut weighed) = (&mut self.grad_plane[inputs::span(point)], [0.0; C]);
            simd.add_product(&mut weighed, grad, weights);
            for &at in *ring {
                simd.add(&mut around[at].0[..C], &weighed);
            }
        }
    }

    #[inline(always)]
    fn ring_sum<const C: usize>(&self, simd: impl Math, point: Point, ring: &[usize]) -> [f32; C] {
        let (around, mut sum) = (&self.plane[inputs::span(point)], [0.0; C]);
        for &at in ring {
            simd.add(&mut sum, &around[at].0);
        }
        sum
    }
}
