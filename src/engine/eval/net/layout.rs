//! Where the weights of each version of the file go. The present layout holds the earlier ones, and
//! with the rest filled in or left at zero, an earlier net gives the bits that it always did.

use super::inputs::{CONTEXTS, LINE_ROWS, RENJU_CONTEXTS, THREAT_PAIRS};
use super::shape::{CHANNELS, Shape};
use super::weights::{Dense, Layers, NODE_WEIGHTS, Weights, pooled};

/// It has no graph, and one row for a double three whether it is true or false.
pub const SHAPE_1: Shape = Shape { cells: CHANNELS, graph: 32, rounds: 1, trunk: 32, hidden: 32 };
pub const SHAPE_2: Shape = Shape { rounds: 2, trunk: 64, ..SHAPE_1 };

/// The parts of `weights` that a file of this version fills, in its order.
pub fn tensors<T: Copy + Default>(weights: &mut Weights<T>, version: u64) -> Vec<&mut [T]> {
    if version > 3 {
        return weights.tensors().map(|(tensor, _)| tensor).collect();
    }
    let cells = weights.layers.shape.cells;
    let (rows, layers) = match version {
        1 => (&mut weights.embeddings[..block(CONTEXTS)], layers_1(&mut weights.layers)),
        2 => (&mut weights.embeddings[..], layers_2(&mut weights.layers)),
        _ => (&mut weights.embeddings[..], layers_3(&mut weights.layers)),
    };
    rows.iter_mut().map(|row| &mut row.0[..cells]).chain(layers).collect()
}

fn layers_1<T: Copy + Default>(layers: &mut Layers<T>) -> Vec<&mut [T]> {
    let Layers {
        diagonal, regions, trunk, contexts, hidden, output, rings, ring_bias, policy, ..
    } = layers;
    let mut tensors: Vec<&mut [T]> = vec![diagonal, contexts, rings, ring_bias];
    tensors.extend(regions.iter_mut().flat_map(whole));
    tensors.extend([&mut trunk.weights[..pooled::ROOM * SHAPE_1.trunk], &mut trunk.bias]);
    tensors.extend(whole(hidden));
    let outputs = output.weights.rows_mut().chain(output.bias.rows_mut());
    tensors.extend(outputs.map(|row| &mut row[..NODE_WEIGHTS]));
    tensors.extend(whole(policy));
    tensors
}

/// `layers` have to be of [`SHAPE_2`].
pub fn layers_2<T: Copy + Default>(layers: &mut Layers<T>) -> Vec<&mut [T]> {
    let Layers {
        diagonal,
        regions,
        rounds,
        trunk,
        contexts,
        hidden,
        output,
        rings,
        ring_bias,
        policy,
        ..
    } = layers;
    let [first, second] = &mut rounds[..] else { unreachable!("version 2 has two rounds") };
    let mut tensors: Vec<&mut [T]> = vec![diagonal, contexts, rings, ring_bias];
    tensors.extend([&mut *first.own, &mut first.edges, &mut second.own, &mut second.edges]);
    tensors.extend(second.overview.iter_mut().map(|overview| &mut *overview.bias));
    tensors.extend(regions.iter_mut().chain([&mut first.dense, &mut second.dense]).flat_map(whole));
    let (cells, rest) = trunk.weights.split_at_mut(pooled::ROOM * SHAPE_2.trunk);
    let (room, nodes) = rest.split_at_mut((pooled::NODES - pooled::ROOM) * SHAPE_2.trunk);
    tensors.extend([cells, nodes, room, &mut trunk.bias]);
    tensors.extend([hidden, output, policy].into_iter().flat_map(whole));
    tensors
}

/// All but the plain policy's layer, which is the first dense one.
pub fn layers_3<T: Copy + Default>(layers: &mut Layers<T>) -> Vec<&mut [T]> {
    let (depthwise, dense) = layers.parts();
    let depthwise = depthwise.into_iter().map(|(matrix, _)| &mut matrix[..]);
    depthwise.chain(dense.into_iter().skip(1).flat_map(whole)).collect()
}

/// Before version 4 a net had one policy, which stands for both.
pub fn fill_in_plain_policy<T: Clone>(layers: &mut Layers<T>) {
    layers.plain = layers.output.clone();
}

/// Gives a net of version 1 its rows for true double threes.
pub fn fill_in_fouls(weights: &mut Weights<i16>) {
    for (index, context) in RENJU_CONTEXTS.into_iter().enumerate() {
        weights.embeddings.copy_within(block(context)..block(context + 1), block(CONTEXTS + index));
    }
}

fn block(index: usize) -> usize {
    LINE_ROWS + index * THREAT_PAIRS
}

fn whole<T>(dense: &mut Dense<T>) -> [&mut [T]; 2] {
    [&mut dense.weights, &mut dense.bias]
}
