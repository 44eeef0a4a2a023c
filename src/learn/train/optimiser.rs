//! AdamW over the layers, the shared terms, and the rows that a batch has touched.

use rand::{Rng, RngExt};

use super::factors::Factors;
use super::math::{add, add_scaled};
use crate::eval::net::inputs::{LINE_ROWS, ROWS};
use crate::eval::net::weights::{
    CHANNELS, Dense, Format, Layers, POLICY_HIDDEN, Row, WIN, Weights,
};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.99;
/// About the gradient of one example, so that a rarely seen row takes small steps.
const EPSILON: f32 = 0.005;
/// The share of a weight that is lost for each unit of learning rate.
const DECAY: f32 = 0.02;
const RESIDUAL_DECAY: f32 = 0.5;
/// A cell sums thirty terms, which at the full rate would all overshoot together.
const TERM_RATE: f32 = 0.5;
/// A layer's inputs are all positive, so large steps would switch its units off for good.
const LAYER_RATE: f32 = 0.25;
/// Rounds of fitting the shared terms to a net that has only their sums.
const FITTING_ROUNDS: usize = 6;

const ZERO: Row<f32> = Row([0.0; CHANNELS]);

/// Rows, with the running mean and mean square of their gradients.
struct Table {
    rows: Vec<Row<f32>>,
    moments: Vec<[Row<f32>; 2]>,
}

impl Table {
    fn new(rows: Vec<Row<f32>>) -> Self {
        Self { moments: vec![[ZERO; 2]; rows.len()], rows }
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

pub struct Optimiser {
    /// Only the rows that [`Optimiser::fold`] was last given are current.
    pub weights: Weights<f32>,
    layers: Box<Layers<f32>>,
    layer_moments: [Box<Layers<f32>>; 2],
    factors: Factors,
    terms: Table,
    of_terms: Vec<Row<f32>>,
    residuals: Table,
    /// The sum of all the learning rates so far, and what it was when each residual last decayed.
    travelled: f64,
    decayed_at: Vec<f64>,
}

impl Optimiser {
    /// Splits the rows of `weights` into terms and residuals, leaving their sums as they are.
    pub fn resume(weights: Weights<f32>) -> Self {
        let factors = Factors::new();
        let (mut terms, mut residuals) = (vec![ZERO; factors.terms], weights.embeddings.to_vec());
        let mut users = vec![Vec::new(); factors.terms];
        for (row, terms) in factors.terms_of.iter().enumerate() {
            terms.iter().for_each(|&term| users[term].push(row));
        }
        // The widest terms go first, so that each takes only what is its own.
        let mut order: Vec<usize> = (0..factors.terms).collect();
        order.sort_by_key(|&term| std::cmp::Reverse(users[term].len()));
        for &term in order.iter().cycle().take(FITTING_ROUNDS * factors.terms) {
            let (rows, mut mean) = (&users[term], ZERO);
            rows.iter().for_each(|&row| {
                add_scaled(&mut mean.0, 1.0 / rows.len() as f32, &residuals[row].0)
            });
            rows.iter().for_each(|&row| add_scaled(&mut residuals[row].0, -1.0, &mean.0));
            add(&mut terms[term].0, &mean.0);
        }
        Self {
            layers: weights.layers.clone(),
            weights,
            layer_moments: [Layers::zeroed(), Layers::zeroed()],
            of_terms: vec![ZERO; factors.terms],
            factors,
            terms: Table::new(terms),
            residuals: Table::new(residuals),
            travelled: 0.0,
            decayed_at: vec![0.0; ROWS],
        }
    }

    pub fn random(rng: &mut impl Rng) -> Self {
        fn scatter(values: &mut [f32], spread: f32, rng: &mut impl Rng) {
            values.iter_mut().for_each(|value| *value += rng.random_range(-spread..spread));
        }
        fn start<const I: usize, const O: usize>(
            dense: &mut Dense<f32, I, O>,
            gain: f32,
            rng: &mut impl Rng,
        ) {
            scatter(dense.weights.as_flattened_mut(), gain * (6.0 / I as f32).sqrt(), rng);
            dense.bias.fill(0.05);
        }
        let mut optimiser = Self::resume(Weights::zeroed());
        optimiser.terms.rows.iter_mut().for_each(|term| scatter(&mut term.0, 0.03, rng));
        // The value is learned far sooner if the cells start mostly silent.
        optimiser.terms.rows[optimiser.factors.terms_of[LINE_ROWS][0]].0.fill(-0.05);
        let layers = &mut *optimiser.layers;
        layers.diagonal.fill(0.85);
        layers.regions.iter_mut().for_each(|region| start(region, 0.5, rng));
        start(&mut layers.trunk, 0.5, rng);
        start(&mut layers.hidden, 1.0, rng);
        start(&mut layers.output, 0.1, rng);
        scatter(&mut layers.output.bias[POLICY_HIDDEN..WIN], 3.0, rng);
        layers.rings[0].fill(0.8);
        scatter(layers.rings.as_flattened_mut(), 0.05, rng);
        layers.ring_bias.fill(0.1);
        start(&mut layers.policy, 1.0, rng);
        optimiser
    }

    /// Brings the layers and these rows of the weights up to date, rounded as a file will hold them.
    /// A common row is in hundreds of cells, so its rounding adds up, and has to be trained against.
    #[inline(always)]
    pub fn fold(&mut self, rows: impl Iterator<Item = usize>) {
        for row in rows {
            let owed =
                self.travelled - std::mem::replace(&mut self.decayed_at[row], self.travelled);
            let (residual, kept) =
                (&mut self.residuals.rows[row], (-RESIDUAL_DECAY * owed as f32).exp());
            residual.0.iter_mut().for_each(|weight| *weight *= kept);
            let mut sum = *residual;
            self.factors.terms_of[row]
                .iter()
                .for_each(|&term| add(&mut sum.0, &self.terms.rows[term].0));
            self.weights.embeddings[row].0 = sum.0.map(|weight| round(weight, Format::EMBEDDING));
        }
        for ((rounded, format), (exact, _)) in
            self.weights.layers.tensors().zip(self.layers.tensors())
        {
            rounded.iter_mut().zip(exact).for_each(|(to, from)| *to = round(*from, format));
        }
    }

    /// Follows the sum of `gradients`, whose rows are zero outside `rows`, and clears them.
    #[inline(always)]
    pub fn step(&mut self, gradients: &mut [&mut Weights<f32>], rows: &[usize], rate: f32) {
        let Some((total, others)) = gradients.split_first_mut() else { return };
        for &row in rows {
            let gradient = &mut total.embeddings[row];
            others.iter_mut().for_each(|other| {
                add(&mut gradient.0, &std::mem::replace(&mut other.embeddings[row], ZERO).0)
            });
            self.factors.terms_of[row]
                .iter()
                .for_each(|&term| add(&mut self.of_terms[term].0, &gradient.0));
            self.residuals.step(row, gradient, rate, 1.0);
        }
        let kept = 1.0 - rate * DECAY;
        for (term, gradient) in self.of_terms.iter_mut().enumerate() {
            self.terms.step(term, gradient, rate * TERM_RATE, kept);
        }

        for other in others {
            for ((total, _), (part, _)) in total.layers.tensors().zip(other.layers.tensors()) {
                add(total, part);
                part.fill(0.0);
            }
        }
        let [means, squares] = &mut self.layer_moments;
        let moments = means.tensors().zip(squares.tensors());
        let tensors = self.layers.tensors().zip(total.layers.tensors());
        let rate_of_layers = rate * LAYER_RATE;
        let kept = 1.0 - rate_of_layers * DECAY;
        for (((weights, format), (gradient, _)), ((means, _), (squares, _))) in tensors.zip(moments)
        {
            adam(weights, gradient, [means, squares], rate_of_layers, kept, format);
        }
        self.travelled += f64::from(rate);
    }
}
