//! Rows of numbers whose width is known only at run time.

use std::ops::{Deref, DerefMut};

use aligned_vec::{AVec, ConstAlign};

/// It starts on a cache line, and derefs to all its numbers, row after row.
#[derive(Clone)]
pub struct Matrix<T> {
    width: usize,
    values: AVec<T, ConstAlign<64>>,
}

impl<T: Copy + Default> Matrix<T> {
    pub fn zeroed(height: usize, width: usize) -> Self {
        Self {
            width,
            values: AVec::from_iter(0, std::iter::repeat_n(T::default(), height * width)),
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[T] {
        &self.values[index * self.width..][..self.width]
    }

    #[inline(always)]
    #[cfg(feature = "cli")]
    pub fn row_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.values[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Drops the last rows, or adds rows of zeros.
    #[inline(always)]
    pub fn set_height(&mut self, height: usize) {
        self.values.resize(height * self.width, T::default());
    }

    /// The first `height` rows, of which there are more if need be. They hold what they last did.
    #[inline(always)]
    pub fn room_for(&mut self, height: usize) -> &mut [T] {
        if self.values.len() < height * self.width {
            self.set_height(height);
        }
        &mut self.values[..height * self.width]
    }
}

impl<T> Deref for Matrix<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for Matrix<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}
