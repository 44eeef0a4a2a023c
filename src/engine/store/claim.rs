//! What another program, or a person, says of a position. It is in the terms of Yixin's database,
//! and is never taken for a proof.

use crate::engine::tactics::Proof;

const MATE: i16 = 30_000;
const LEAST_MATE: u16 = 29_500;
/// What a value multiplies the log-odds by.
pub(super) const SCALE: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    /// For the player who has just moved: a letter such as `w`, `l` or `d`, or [`Claim::NO_LABEL`].
    pub label: i8,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    /// 0 for none, 1 for an upper bound, 2 for a lower one, or [`Claim::EXACT`].
    pub bound: u8,
}

impl Default for Claim {
    fn default() -> Self {
        Self { label: Self::NO_LABEL, value: 0, depth: 0, bound: 0 }
    }
}

impl Claim {
    pub const NO_LABEL: i8 = -1;
    pub const EXACT: u8 = 3;

    pub fn letter(self) -> Option<char> {
        u8::try_from(self.label)
            .ok()
            .filter(u8::is_ascii_graphic)
            .map(|it| it.to_ascii_lowercase().into())
    }

    /// The length of a win or a loss, counting the move that led here.
    pub fn plies(self) -> Option<u16> {
        let is_mate = self.value.unsigned_abs() > LEAST_MATE
            && self.letter() == Some(if self.value < 0 { 'w' } else { 'l' });
        is_mate.then(|| MATE.unsigned_abs().saturating_sub(self.value.unsigned_abs()) + 1)
    }

    /// That of the player who has just moved.
    pub fn win_rate(self) -> Option<f32> {
        (self.bound == Self::EXACT).then(|| 1.0 / (1.0 + (f32::from(self.value) / SCALE).exp()))
    }

    /// As Yixin-Board shows it on the move's point, such as `w7`, `l*` or `54%`.
    pub fn tag(self) -> String {
        match (self.letter(), self.plies(), self.win_rate()) {
            (Some(letter), Some(plies), _) => format!("{letter}{plies}"),
            (Some(letter @ ('w' | 'l')), None, _) => format!("{letter}*"),
            (Some(letter), ..) => letter.to_string(),
            (None, _, Some(rate)) => format!("{}%", ((rate * 100.0) as u8).min(99)),
            (None, _, None) => String::new(),
        }
    }
}

impl From<Proof> for Claim {
    fn from(proof: Proof) -> Self {
        let (label, sign) = if proof.is_win() { (b'l', 1) } else { (b'w', -1) };
        let value = sign * (MATE - proof.plies() as i16);
        Self { label: label as i8, value, depth: 0, bound: Self::EXACT }
    }
}
