//! AdamW over the shared terms, the rows that a batch has touched and the depthwise layers, and
//! Muon over the dense ones.

use super::activity::{Means, Stage};
use super::factors::Factors;
use super::math::Math;
use super::muon;
use crate::engine::eval::net::inputs::ROWS;
use crate::engine::eval::net::narrow;
use crate::engine::eval::net::shape::{CHANNELS, Shape};
use crate::engine::eval::net::simd::{Backend, with_simd};
use crate::engine::eval::net::weights::{Dense, Format, Layers, Row, Weights};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.99;
/// About the gradient of one example, so that a rarely seen row takes small steps.
const EPSILON: f32 = 0.005;
/// The share of a weight that is lost for each unit of learning rate.
const DECAY: f32 = 0.02;
/// Less would let the rows of rare lines memorise the games that they come from.
const RESIDUAL_DECAY: f32 = 0.1;
/// A cell sums thirty terms, which at the full rate would all overshoot together.
const TERM_RATE: f32 = 0.5;
const LAYER_RATE: f32 = 0.5;
/// The root mean square of Adam's steps at a rate of 1, which Muon's are scaled to.
const TYPICAL_STEP: f32 = 0.2;
/// Rounds of fitting the shared terms to a net that has only their sums.
const FITTING_ROUNDS: usize = 6;

const ZERO: Row<f32> = Row([0.0; CHANNELS]);

/// Rows, with the running mean and mean square of their gradients.
#[derive(Clone)]
pub struct SparseAdam {
    pub rows: Vec<Row<f32>>,
    moments: Vec<[Row<f32>; 2]>,
}

impl SparseAdam {
    fn new(rows: Vec<Row<f32>>) -> Self {
        Self { moments: vec![[ZERO; 2]; rows.len()], rows }
    }

    pub fn tensors(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.rows.iter_mut().chain(self.moments.as_flattened_mut()).map(|row| &mut row.0[..])
    }

    #[inline(always)]
    fn step(&mut self, index: usize, gradient: &mut Row<f32>, rate: f32, kept: f32) {
        let [mean, square] = &mut self.moments[index];
        adam(
            &mut self.rows[index].0,
            &mut gradient.0,
            [&mut mean.0, &mut square.0],
            rate,
            kept,
            Format::EMBEDDING,
        );
    }
}

/// Also clears the gradient.
#[inline(always)]
fn adam(
    weights: &mut [f32],
    gradient: &mut [f32],
    [means, squares]: [&mut [f32]; 2],
    rate: f32,
    kept: f32,
    format: Format,
) {
    for (((weight, gradient), mean), square) in
        weights.iter_mut().zip(gradient).zip(means).zip(squares)
    {
        // The tiny terms keep an idle weight's moments from becoming subnormal, which is slow.
        let gradient = std::mem::take(gradient) + 1e-12;
        *mean += (1.0 - MOMENTUM) * (gradient - *mean);
        *square += (1.0 - SMOOTHING) * (gradient * gradient - *square);
        *weight = (*weight * kept - rate * *mean / (square.sqrt() + EPSILON))
            .clamp(-format.limit, format.limit);
    }
}

#[inline(always)]
fn round(weight: f32, format: Format) -> f32 {
    let steps = (1 << format.bits) as f32;
    (weight * steps).round_ties_even() / steps
}

/// Rounds the mixing's dense layers to narrow ones. Their inputs are all positive, so most of the
/// error is a constant, which goes into the bias.
#[inline(always)]
fn make_narrow(layers: &mut Layers<f32>, means: &Means) {
    for (index, round) in layers.rounds.iter_mut().enumerate() {
        let Dense { weights, bias } = &mut round.dense;
        for (row, mean) in weights.rows_mut().zip(means[Stage::Sums(index).index()]) {
            for (weight, bias) in row.iter_mut().zip(bias.iter_mut()) {
                let rounded = narrow::round(*weight);
                *bias += mean * (std::mem::replace(weight, rounded) - rounded);
            }
        }
    }
}

#[derive(Clone)]
pub struct Optimiser {
    /// Only the rows that [`Optimiser::fold`] was last given are current.
    pub weights: Weights<f32>,
    /// A running mean of the weights, which is free of the last steps' noise.
    pub average: Weights<f32>,
    /// A running mean of what each stage puts out.
    pub means: Box<Means>,
    /// Those taken since it was new, or last grew.
    pub steps: u64,
    pub(super) layers: Layers<f32>,
    pub(super) layer_moments: [Layers<f32>; 2],
    pub(super) factors: Factors,
    pub(super) terms: SparseAdam,
    grad_terms: Vec<Row<f32>>,
    pub(super) residuals: SparseAdam,
    /// The sum of the learning rates since the residuals last decayed.
    owed_decay: f32,
}

impl Optimiser {
    /// Splits the rows of `weights` into terms and residuals, leaving their sums as they are.
    pub fn new(weights: Weights<f32>) -> Self {
        let factors = Factors::new();
        let (mut terms, mut residuals) = (vec![ZERO; factors.terms], weights.embeddings.to_vec());
        let mut users = vec![Vec::new(); factors.terms];
        for (row, terms) in factors.terms_of.iter().enumerate() {
            terms.iter().for_each(|&term| users[term].push(row));
        }
        // The widest terms go first, so that each takes only what is its own.
        let mut order: Vec<usize> = (0..factors.terms).collect();
        order.sort_by_key(|&term| std::cmp::Reverse(users[term].len()));
        with_simd!(Backend::widest(), |simd| {
            for &term in order.iter().cycle().take(FITTING_ROUNDS * factors.terms) {
                let (rows, mut mean) = (&users[term], ZERO);
                for &row in rows {
                    simd.add_scaled(&mut mean.0, 1.0 / rows.len() as f32, &residuals[row].0);
                }
                for &row in rows {
                    simd.add_scaled(&mut residuals[row].0, -1.0, &mean.0);
                }
                simd.add(&mut terms[term].0, &mean.0);
            }
        });
        Self {
            layers: weights.layers.clone(),
            average: weights.clone(),
            layer_moments: [(); 2].map(|()| Layers::zeroed(weights.layers.shape)),
            weights,
            means: Box::new([[0.0; _]; _]),
            steps: 0,
            grad_terms: vec![ZERO; factors.terms],
            factors,
            terms: SparseAdam::new(terms),
            residuals: SparseAdam::new(residuals),
            owed_decay: 0.0,
        }
    }

    /// The new units are dead until the revival that comes with the next step.
    pub fn grow(&mut self, shape: Shape) {
        let all = [&mut self.layers, &mut self.weights.layers, &mut self.average.layers];
        all.into_iter().chain(&mut self.layer_moments).for_each(|layers| layers.grow(shape));
        self.steps = 0;
    }

    /// Decays the residuals, and moves the average by `share` of the way to the weights.
    #[inline(always)]
    pub fn update_average(&mut self, simd: impl Math, share: f32) {
        let kept = (-RESIDUAL_DECAY * std::mem::take(&mut self.owed_decay)).exp();
        for row in &mut self.residuals.rows {
            for weight in &mut row.0 {
                // An unused row must not sink to subnormal numbers, which are slow.
                *weight = if weight.abs() > 1e-9 { *weight * kept } else { 0.0 };
            }
        }
        self.fold(simd, 0..ROWS);
        for ((average, _), (weights, _)) in self.average.tensors().zip(self.weights.tensors()) {
            for (mean, weight) in average.iter_mut().zip(weights) {
                *mean += share * (*weight - *mean) + 1e-12;
            }
        }
    }

    pub fn fold_all(&mut self) {
        with_simd!(Backend::widest(), |simd| self.fold(simd, 0..ROWS));
    }

    /// Brings the layers and these rows of the weights up to date, rounded as a file will hold them.
    /// A common row is in hundreds of cells, so its rounding adds up, and has to be trained against.
    #[inline(always)]
    pub fn fold(&mut self, simd: impl Math, rows: impl Iterator<Item = usize>) {
        for row in rows {
            let mut sum = self.residuals.rows[row];
            for &term in &self.factors.terms_of[row] {
                simd.add(&mut sum.0, &self.terms.rows[term].0);
            }
            for (to, from) in self.weights.embeddings[row].0.iter_mut().zip(sum.0) {
                *to = round(from, Format::EMBEDDING);
            }
        }
        for ((rounded, format), (exact, _)) in
            self.weights.layers.tensors().zip(self.layers.tensors())
        {
            for (to, &from) in rounded.iter_mut().zip(exact.iter()) {
                *to = round(from, format);
            }
        }
        if self.is_narrow() {
            make_narrow(&mut self.weights.layers, &self.means);
        }
    }

    /// Rounding a wide net to a narrow one costs it something that only training gives back, so that
    /// waits for the first step.
    fn is_narrow(&self) -> bool {
        self.steps > 0
    }

    /// The average, as a file will hold it.
    pub fn result(&self) -> Weights<i16> {
        let mut average = self.average.clone();
        if self.is_narrow() {
            make_narrow(&mut average.layers, &self.means);
        }
        average.quantised()
    }

    /// Follows the sum of `gradients`, whose rows are zero outside `rows`, and clears them.
    #[inline(always)]
    pub fn step(
        &mut self,
        simd: impl Math,
        gradients: &mut [&mut Weights<f32>],
        rows: &[usize],
        rate: f32,
    ) {
        let Some((total, others)) = gradients.split_first_mut() else { return };
        for &row in rows {
            let gradient = &mut total.embeddings[row];
            for other in &mut *others {
                simd.add(&mut gradient.0, &std::mem::replace(&mut other.embeddings[row], ZERO).0);
            }
            for &term in &self.factors.terms_of[row] {
                simd.add(&mut self.grad_terms[term].0, &gradient.0);
            }
            self.residuals.step(row, gradient, rate, 1.0);
        }
        let kept = 1.0 - rate * DECAY;
        for (term, gradient) in self.grad_terms.iter_mut().enumerate() {
            self.terms.step(term, gradient, rate * TERM_RATE, kept);
        }

        for other in others {
            for ((total, _), (part, _)) in total.layers.tensors().zip(other.layers.tensors()) {
                simd.add(total, part);
                part.fill(0.0);
            }
        }
        self.step_layers(simd, &mut total.layers, rate * LAYER_RATE);
        self.owed_decay += rate;
        self.steps += 1;
    }

    #[inline(always)]
    fn step_layers(&mut self, simd: impl Math, gradient: &mut Layers<f32>, rate: f32) {
        let [means, squares] = self.layer_moments.each_mut().map(|moments| moments.parts());
        let (layers, gradient) = (self.layers.parts(), gradient.parts());
        let depthwise =
            layers.0.into_iter().zip(gradient.0).zip(means.0.into_iter().zip(squares.0));
        for (((weights, format), (gradient, _)), ((means, _), (squares, _))) in depthwise {
            adam(weights, gradient, [means, squares], rate, 1.0 - rate * DECAY, format);
        }
        let dense = layers.1.into_iter().zip(gradient.1).zip(means.1.into_iter().zip(squares.1));
        for (((layer, gradient), (means, squares)), inputs) in dense.zip(Stage::dense_inputs()) {
            step_dense(simd, layer, gradient, [means, squares], &self.means[inputs.index()], rate);
        }
        for weight in self.layers.rounds.iter_mut().flat_map(|round| &mut *round.dense.weights) {
            *weight = weight.clamp(-narrow::WEIGHT_LIMIT, narrow::WEIGHT_LIMIT);
        }
    }
}

/// The step is taken as if the layer read its inputs less their `centres`: being all positive, they
/// would otherwise move all of a unit's weights one way at once, and switch it off for good.
#[inline(always)]
fn step_dense(
    simd: impl Math,
    Dense { weights, bias }: &mut Dense<f32>,
    gradient: &mut Dense<f32>,
    [means, squares]: [&mut Dense<f32>; 2],
    centres: &[f32],
    rate: f32,
) {
    let direction = &mut gradient.weights;
    for ((grad_row, row), &centre) in direction.rows_mut().zip(weights.rows()).zip(centres) {
        simd.add_scaled(grad_row, -centre, &gradient.bias);
        simd.add_scaled(bias, centre, row);
    }
    for (mean, slope) in means.weights.iter_mut().zip(direction.iter_mut()) {
        *mean += (1.0 - MOMENTUM) * (*slope + 1e-12 - *mean);
        // Nesterov's look-ahead.
        *slope = *mean + (1.0 - MOMENTUM) * (*slope - *mean);
    }
    muon::orthogonalise(simd, direction);
    let step = rate * TYPICAL_STEP * (weights.width().max(weights.height()) as f32).sqrt();
    let (kept, limit) = (1.0 - rate * DECAY, Format::WEIGHT.limit);
    for (weight, slope) in weights.iter_mut().zip(direction.iter_mut()) {
        *weight = (*weight * kept - step * std::mem::take(slope)).clamp(-limit, limit);
    }
    for (row, &centre) in weights.rows().zip(centres) {
        simd.add_scaled(bias, -centre, row);
    }
    adam(bias, &mut gradient.bias, [&mut means.bias, &mut squares.bias], rate, 1.0, Format::UNIT);
}
