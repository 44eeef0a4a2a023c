//! The vector operations of the net: for AVX-512, for AVX2, and for every other processor. All are
//! exact integer operations, so the three give the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod cast;
#[cfg(feature = "cli")]
mod floats;
mod operations;
mod portable;

pub use cast::cast;
#[cfg(feature = "cli")]
pub use floats::{FLOATS, Floats};
pub use operations::{LANES, MOST_IN_A_BATCH, Simd, Sums, Words};
use portable::Portable;

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable,
    Avx2,
    Avx512,
}

/// A [`Simd`] that is chosen at run time.
#[derive(Clone, Copy)]
pub enum Backend {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl Backend {
    /// The widest that the processor has, up to `widest`.
    pub fn detect(widest: InstructionSet) -> Self {
        let backend = match widest {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => avx512::Avx512::detect()
                .map(Self::Avx512)
                .or_else(|| avx2::Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => avx2::Avx2::detect().map(Self::Avx2),
            _ => None,
        };
        backend.unwrap_or(Self::Portable(Portable))
    }

    #[cfg(feature = "cli")]
    pub fn widest() -> Self {
        Self::detect(InstructionSet::Avx512)
    }
}

/// Evaluates `$work` with `$simd` bound to the [`Simd`] of a [`Backend`]. Whatever `$work` calls has
/// to be `#[inline(always)]`.
macro_rules! with_simd {
    ($backend:expr, |$simd:ident| $work:expr) => {
        match $backend {
            $crate::engine::eval::net::simd::Backend::Portable($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::engine::eval::net::simd::Backend::Avx2($simd) => $simd.run(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::engine::eval::net::simd::Backend::Avx512($simd) => $simd.run(
                #[inline(always)]
                || $work,
            ),
        }
    };
}
pub(crate) use with_simd;
