//! The trainer's state on disk: where it has got to, every float of the optimiser, and its window.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::optimiser::Optimiser;
use super::window::Window;
use crate::engine::eval::net::layout::{self, SHAPE_2};
use crate::engine::eval::net::weights::Weights;
use crate::engine::eval::net::{Lineage, Net, Shape};
use crate::sys::files::{MEGABYTE, Output, SealedFormat, read_bytes};
use crate::sys::recipe::Recipe;

pub const EXTENSION: &str = "checkpoint";
const FORMAT: SealedFormat<5> = SealedFormat { noun: "checkpoint", magic: b"MIZI-CKP", version: 3 };
/// Enough for a window of a billion positions.
const MAX_BYTES: u64 = 512 * MEGABYTE;
/// From version 2, the body starts with the shape, the optimiser's steps and the length of
/// its tail, which is the window and any recipe.
const HEAD_BYTES: usize = Shape::BYTES + 2 * size_of::<u64>();
/// Version 1 ends on the units' means, for other stages than ours. The next revival measures them.
const MEANS_BYTES_1: usize = 12 * 162 * size_of::<f32>();

#[derive(Clone)]
pub struct Checkpoint {
    /// Of the `mizi train` that it is part of. A run has none, and nor has version 1.
    pub recipe: Option<Recipe>,
    /// Those of that training that are done.
    pub examples: u64,
    pub lineage: Lineage,
    pub optimiser: Optimiser,
    pub window: Window,
}

impl Checkpoint {
    /// The state before any training, from `net` or else from nothing.
    pub fn new(net: Option<&Net>, shape: Shape) -> Self {
        let weights = net.map_or_else(|| Weights::zeroed(shape), |net| net.weights.dequantised());
        let lineage = net.map(|net| net.lineage).unwrap_or_default();
        Self {
            recipe: None,
            examples: 0,
            lineage,
            optimiser: Optimiser::new(weights),
            window: Window::default(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.optimiser.weights.layers.shape
    }

    /// Grows to `shape`, or by default as far as [`Shape::STANDARD`].
    pub fn grow(&mut self, shape: Option<Shape>) -> Result<()> {
        let (old, new) = (self.shape(), shape.unwrap_or(self.shape().union(Shape::STANDARD)));
        anyhow::ensure!(
            old.union(new) == new,
            "a net can only grow, and this one has the shape {old}"
        );
        if new != old {
            self.optimiser.grow(new);
        }
        Ok(())
    }

    /// The file of the averaged net.
    pub fn net(&self) -> Vec<u8> {
        self.optimiser.result().encode(self.lineage)
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    pub fn write(&mut self, output: &Output) -> Result<()> {
        output.write(self.encode()?, MAX_BYTES)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let file = FORMAT.open(bytes)?;
        let [generation, positions, milliseconds, _, examples] = file.facts;
        let (mut state, [before, after]) = if file.version == 1 {
            (Self::new(None, SHAPE_2), [0, MEANS_BYTES_1])
        } else {
            let (shape, words) = file.first(HEAD_BYTES)?.split_at(Shape::BYTES);
            let [steps, window] =
                [0, 1].map(|index| u64::from_le_bytes(words.as_chunks().0[index]));
            let mut state =
                Self::new(None, Shape::decode(shape).context("the checkpoint's shape is wrong")?);
            state.optimiser.steps = steps;
            (state, [HEAD_BYTES, window.min(MAX_BYTES) as usize])
        };
        let tensors = tensors(&mut state.optimiser, file.version);
        let length: usize = tensors.iter().map(|tensor| size_of_val(&**tensor)).sum();
        let (floats, window) = file.body(before + length + after)?[before..].split_at(length);
        for (value, &bytes) in tensors.into_iter().flatten().zip(floats.as_chunks().0) {
            *value = f32::from_le_bytes(bytes);
        }
        if file.version < 3 {
            let Optimiser { layers, layer_moments, average, .. } = &mut state.optimiser;
            let all = layer_moments.iter_mut().chain([layers, &mut average.layers]);
            all.for_each(layout::fill_in_plain_policy);
        }
        if file.version > 1 {
            let recipe;
            (state.window, recipe) = postcard::take_from_bytes(window)?;
            state.recipe =
                (!recipe.is_empty()).then(|| serde_json::from_slice(recipe)).transpose()?;
        }
        let lineage = Lineage { generation, positions, work: Duration::from_millis(milliseconds) };
        // Version 1 counted steps of 512 examples.
        let examples = if file.version == 1 { examples.saturating_mul(512) } else { examples };
        Ok(Self { examples, lineage, ..state })
    }

    pub(super) fn encode(&mut self) -> Result<Vec<u8>> {
        self.encode_as(FORMAT)
    }

    /// In any version from 2 on.
    pub(super) fn encode_as(&mut self, format: SealedFormat<5>) -> Result<Vec<u8>> {
        let (Lineage { generation, positions, work }, mut window) =
            (self.lineage, postcard::to_stdvec(&self.window)?);
        self.recipe.iter().try_for_each(|recipe| serde_json::to_writer(&mut window, recipe))?;
        let facts = [generation, positions, work.as_millis() as u64, 0, self.examples];
        Ok(format.encode(facts, |bytes| {
            bytes.extend(self.shape().encode());
            bytes.extend(
                [self.optimiser.steps, window.len() as u64].map(u64::to_le_bytes).as_flattened(),
            );
            for tensor in tensors(&mut self.optimiser, format.version) {
                bytes.extend(tensor.iter().flat_map(|value| value.to_le_bytes()));
            }
            bytes.extend(window);
        }))
    }
}

/// All that training needs to go on from the end of a deal, in the order of the file.
fn tensors(optimiser: &mut Optimiser, version: u64) -> Vec<&mut [f32]> {
    let Optimiser { layers, layer_moments, average, terms, residuals, means, .. } = optimiser;
    let mut tensors = Vec::new();
    for layers in layer_moments.iter_mut().chain([layers]) {
        match version {
            1 => tensors.extend(layout::layers_2(layers)),
            2 => tensors.extend(layout::layers_3(layers)),
            _ => tensors.extend(layers.tensors().map(|(matrix, _)| &mut matrix[..])),
        }
    }
    // Each version of the checkpoint goes with the next version of the net.
    tensors.extend(layout::tensors(average, version + 1));
    tensors.extend(terms.tensors().chain(residuals.tensors()));
    tensors.extend((version > 1).then_some(means.as_flattened_mut()));
    tensors
}
