//! Listing the set bits of many bytes with no branch. A loop over the bits of each row of a board
//! is mispredicted at nearly every row.

use wide::u16x8;

/// The places that a list needs beyond its end.
pub const SPARE: usize = u8::BITS as usize;

/// For each byte, the places of its set bits, and how many they are.
static PLACES: ([[u16; SPARE]; 256], [u8; 256]) = {
    let (mut places, mut counts, mut i) = ([[0; SPARE]; 256], [0; 256], 0);
    while i < 256 * SPARE {
        let (byte, bit) = (i / SPARE, i % SPARE);
        if byte >> bit & 1 != 0 {
            places[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        i += 1;
    }
    (places, counts)
};

/// Writes `first` plus the place of each set bit of `byte` at `list[len..]`, and returns the new
/// length. What follows that is overwritten with nonsense.
#[inline(always)]
pub fn append_bits(list: &mut [u16], len: usize, first: usize, byte: u8) -> usize {
    let places = u16x8::from_array(PLACES.0[usize::from(byte)]) + u16x8::splat(first as u16);
    list[len..len + SPARE].copy_from_slice(&places.to_array());
    len + usize::from(PLACES.1[usize::from(byte)])
}
