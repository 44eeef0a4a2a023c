//! What each instruction set has to provide.

/// The `i16` lanes of a vector. A narrower processor takes several registers for one.
pub const LANES: usize = 32;
/// What every [`Simd::BATCH`] divides.
pub const MOST_IN_A_BATCH: usize = 4;

pub type Words = [i16; LANES];
pub type Sums = [i32; LANES / 2];

/// The shuffle that puts the low bytes of each two lanes in both of them.
#[cfg(target_arch = "x86_64")]
pub const PAIRED_BYTES: [u8; 16] = [0, 2, 0, 2, 4, 6, 4, 6, 8, 10, 8, 10, 12, 14, 12, 14];

/// A value of this type shows that the processor can run its instructions. Sums wrap.
pub trait Simd: Copy {
    type Words: Copy;
    type Sums: Copy;

    /// How many rows of inputs a layer has the registers to take at once.
    const BATCH: usize = 1;
    /// Whether one instruction multiplies the two bytes of each lane, and adds the products.
    const MULTIPLIES_BYTES: bool = true;

    fn load(self, words: &Words) -> Self::Words;
    fn store(self, words: Self::Words) -> Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn add_saturating(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_left(self, words: Self::Words, bits: u32) -> Self::Words;
    /// Limits each lane to `0..=most`.
    fn clip(self, words: Self::Words, most: i16) -> Self::Words;
    /// `a * b / 32768`, rounded. `b` must not hold `i16::MIN`.
    fn scale(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// `pair` in each two lanes.
    fn repeat(self, pair: [i16; 2]) -> Self::Words;
    /// Puts the low bytes of each two lanes in both of them, if it [`Simd::MULTIPLIES_BYTES`].
    fn pair_bytes(self, words: Self::Words) -> Self::Words;
    /// Adds `inputs` from 0 to 127 times `weights` from -127 to 127. A lane has two of each if it
    /// [`Simd::MULTIPLIES_BYTES`], and otherwise one.
    fn add_products(
        self,
        sums: Self::Words,
        inputs: Self::Words,
        weights: Self::Words,
    ) -> Self::Words;

    fn load_sums(self, sums: &Sums) -> Self::Sums;
    fn store_sums(self, sums: Self::Sums) -> Sums;
    /// Adds the products of each neighbouring pair of lanes to one sum.
    fn dot_pairs(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums;
    /// Shifts the sums right, and saturates them to `i16`.
    fn narrow(self, low: Self::Sums, high: Self::Sums, shift: u32) -> Self::Words;
    /// The total of each of `rows`.
    fn totals(self, rows: &[[i32; 8]; 8]) -> [i32; 8];
}

/// An array of `$operation` on the registers at each of `$places` in its operands.
macro_rules! by_registers {
    ([$($place:literal),+] $operands:tt $operation:expr) => {
        [$(by_registers!(@at $place $operands $operation)),+]
    };
    (@at $place:literal ($($operand:ident),+) $operation:expr) => {
        { $(let $operand = $operand[$place];)+ $operation }
    };
}
pub(super) use by_registers;
