//! The game as the protocol tells it: our stones and theirs, with no colours.

use crate::brain::protocol::{Owner, Xy};
use crate::game::{Color, Point, Position, Rule, Setup, Size};

/// The stones in the order that they came. The rule is not part of it, as it may change at any time.
#[derive(Clone)]
pub struct BrainGame {
    pub size: Size,
    stones: Vec<(Point, Owner)>,
    /// With equal counts, this is all that tells whose stones are Black.
    is_our_turn: bool,
}

impl BrainGame {
    pub fn new(size: Size) -> Self {
        Self { size, stones: Vec::new(), is_our_turn: true }
    }

    /// With us to move.
    pub fn from_stones(size: Size, stones: &[(Xy, Owner)]) -> Result<Self, String> {
        let mut game = Self::new(size);
        stones.iter().try_for_each(|&(xy, owner)| game.place(xy, owner).map(drop))?;
        Ok(Self { is_our_turn: true, ..game })
    }

    /// `moves` in the order of play, of which those of `own` are ours.
    pub fn from_moves(size: Size, moves: &[Xy], own: Color) -> Result<Self, String> {
        let owner = |ply| if Color::after(ply) == own { Owner::Own } else { Owner::Opponent };
        let stones: Vec<_> = moves.iter().enumerate().map(|(ply, &xy)| (xy, owner(ply))).collect();
        let is_our_turn = Color::after(moves.len()) == own;
        Ok(Self { is_our_turn, ..Self::from_stones(size, &stones)? })
    }

    pub fn points(&self) -> Vec<Point> {
        self.stones.iter().map(|&(point, _)| point).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.stones.is_empty()
    }

    pub fn place(&mut self, xy: Xy, owner: Owner) -> Result<Point, String> {
        let point = self.locate(xy)?;
        if self.stones.iter().any(|&(stone, _)| stone == point) {
            return Err(format!("{},{} is occupied", xy.0, xy.1));
        }
        self.push(point, owner);
        Ok(point)
    }

    pub fn place_own(&mut self, point: Point) {
        self.push(point, Owner::Own);
    }

    fn push(&mut self, point: Point, owner: Owner) {
        self.stones.push((point, owner));
        self.is_our_turn = owner != Owner::Own;
    }

    pub fn take_back(&mut self, xy: Xy) -> Result<(), String> {
        let point = self.locate(xy)?;
        let index = self.stones.iter().position(|&(stone, _)| stone == point);
        let index = index.ok_or_else(|| format!("{},{} is empty", xy.0, xy.1))?;
        self.is_our_turn = self.stones.remove(index).1 != Owner::Opponent;
        Ok(())
    }

    /// The game as the side to move sees it: after our own move, the stones change hands.
    pub fn for_side_to_move(&self) -> Self {
        let seen = |&(point, owner): &(Point, Owner)| match owner {
            Owner::Own if !self.is_our_turn => (point, Owner::Opponent),
            Owner::Opponent if !self.is_our_turn => (point, Owner::Own),
            _ => (point, owner),
        };
        Self { size: self.size, stones: self.stones.iter().map(seen).collect(), is_our_turn: true }
    }

    /// Deals the stones out in turn, so that the next move is ours.
    pub fn take_the_side_to_move(&mut self) {
        let owners = [Owner::Opponent, Owner::Own].into_iter().cycle();
        self.stones.iter_mut().rev().zip(owners).for_each(|(stone, owner)| stone.1 = owner);
    }

    /// The position with us to move.
    pub fn position(&self, rule: Rule) -> Result<Position, String> {
        let side = self.own_color();
        let (own, opponent) = (self.points_of(Owner::Own), self.points_of(Owner::Opponent));
        let (black, white) = if side == Color::Black { (own, opponent) } else { (opponent, own) };
        let setup = Setup { black, white, blocked: self.points_of(Owner::Neither), side };
        Position::from_setup(rule, self.size, &setup).map_err(|error| error.to_string())
    }

    fn own_color(&self) -> Color {
        let count = |owner| self.points_of(owner).len();
        match count(Owner::Opponent).checked_sub(count(Owner::Own)) {
            // Fives have left the count, but the colours still take turns.
            _ if count(Owner::Neither) > 0 => Color::after(self.stones.len()),
            Some(lead @ (0 | 1)) => Color::after(lead),
            // No real game has these counts, so go by who placed the first stone.
            _ if self.stones[0].1 == Owner::Own => Color::Black,
            _ => Color::White,
        }
    }

    fn points_of(&self, owner: Owner) -> Vec<Point> {
        self.stones.iter().filter(|stone| stone.1 == owner).map(|stone| stone.0).collect()
    }

    fn locate(&self, xy: Xy) -> Result<Point, String> {
        xy.on(self.size).ok_or_else(|| format!("{},{} is off the {} board", xy.0, xy.1, self.size))
    }
}
