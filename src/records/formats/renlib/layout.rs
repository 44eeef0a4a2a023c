//! A `.lib` is a tree in preorder. Each node is a byte for its point and one of flags, and then its
//! texts, each of which fills whole pairs of bytes.

pub const MAGIC: &[u8] = b"\xFFRenLib\xFF";
pub const HEADER_BYTES: usize = 20;
pub const NEWEST_VERSION: [u8; 2] = [3, 4];

pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
/// Before version 3, a comment is in seven bits, and its last byte has the eighth set.
pub const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
pub const HAS_COMMENT: u8 = 0x08;
/// The node is there only to carry a label.
pub const IS_NO_MOVE: u8 = 0x02;
/// Two more bytes of flags follow.
pub const IS_EXTENDED: u8 = 0x01;
/// In the second of those. A label is shown on its node's point while the parent is on the board.
pub const HAS_LABEL: u8 = 0x01;
/// Parts a comment's one-line title from its body.
pub const END_OF_TITLE: char = '\u{8}';
