//! Version 1's shape, which the present one contains: no graph, a narrower trunk, fewer outputs,
//! and one row for a double three whether it is true or false. With the rest left at zero, such a
//! net gives the bits that it always did.

use super::inputs::{CONTEXTS, LINE_ROWS, RENJU_CONTEXTS, THREAT_PAIRS};
use super::weights::{Dense, Layers, NODE_WEIGHTS, Weights, pooled};

const TRUNK: usize = 32;

/// The parts of `weights` that a file fills, in its order.
pub fn tensors(weights: &mut Weights<i16>) -> Vec<&mut [i16]> {
    let Layers {
        diagonal, regions, trunk, contexts, hidden, output, rings, ring_bias, policy, ..
    } = &mut *weights.layers;
    let rows = &mut weights.embeddings[..block(CONTEXTS)];
    let mut tensors: Vec<&mut [i16]> = rows.iter_mut().map(|row| &mut row.0[..]).collect();
    tensors.push(diagonal);
    tensors.extend(contexts.iter_mut().map(|context| &mut context[..TRUNK]));
    tensors.extend([rings.as_flattened_mut(), ring_bias]);
    tensors.extend(regions.iter_mut().flat_map(|region| corner(region, usize::MAX, usize::MAX)));
    tensors.extend(corner(trunk, pooled::NODE_SUMS, TRUNK));
    tensors.extend(corner(hidden, TRUNK, usize::MAX));
    tensors.extend(corner(output, usize::MAX, NODE_WEIGHTS));
    tensors.extend(corner(policy, usize::MAX, usize::MAX));
    tensors
}

pub fn fill_in_fouls(weights: &mut Weights<i16>) {
    for (index, context) in RENJU_CONTEXTS.into_iter().enumerate() {
        weights.embeddings.copy_within(block(context)..block(context + 1), block(CONTEXTS + index));
    }
}

fn block(index: usize) -> usize {
    LINE_ROWS + index * THREAT_PAIRS
}

/// The weights between at most so many of the first inputs and outputs, then the bias.
fn corner<const I: usize, const O: usize>(
    dense: &mut Dense<i16, I, O>,
    inputs: usize,
    outputs: usize,
) -> impl Iterator<Item = &mut [i16]> {
    let rows = dense.weights.iter_mut().take(inputs).chain([&mut dense.bias]);
    rows.map(move |row| &mut row[..outputs.min(O)])
}
