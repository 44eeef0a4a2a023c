//! Between arrays and vectors.

use bytemuck::Pod;

/// As [`bytemuck::cast`]. With debug assertions that one checks its copy for overlap, which sends
/// every vector through the stack and slows the tests' searches severalfold.
#[inline(always)]
pub fn cast<A: Pod, B: Pod>(from: A) -> B {
    #[repr(C)]
    union Bits<A: Pod, B: Pod> {
        from: A,
        to: B,
    }
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: the two have one size, and any bits are a valid `Pod`.
    unsafe { Bits { from }.to }
}
