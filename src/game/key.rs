//! A position by its rule, size, stones and side to move, in a form where mirror images meet.

use super::{Bitboard, Board, Color, Point, Position, Rule, Setup, Size, Symmetry, zobrist};

/// It keeps the stones as they were given, and turns points to and from the canonical form, which is
/// the image with the least hash. Stores hold those hashes, so they can never change.
#[derive(Clone, Debug)]
pub struct Key {
    pub rule: Rule,
    pub size: Size,
    stones: [Bitboard; 2],
    side: Color,
    /// One for each of [`Symmetry::all`].
    hashes: [u64; 8],
}

impl Key {
    pub fn empty(rule: Rule, size: Size) -> Self {
        let hashes = [zobrist::empty_board(rule, size, std::iter::empty()); 8];
        Self { rule, size, stones: [Bitboard::EMPTY; 2], side: Color::Black, hashes }
    }

    /// `None` if a stone is off the board, or on another.
    pub fn new(rule: Rule, size: Size, stones: [&[Point]; 2], side: Color) -> Option<Self> {
        let mut key = Self::empty(rule, size);
        for (color, points) in Color::BOTH.into_iter().zip(stones) {
            points.iter().try_for_each(|&at| key.is_free(at).then(|| key.toggle(at, color)))?;
        }
        Some(key.with_side(side))
    }

    /// A board with blocked points has none.
    pub fn of(board: &Board) -> Option<Self> {
        let mut key = Self::empty(board.rule(), board.size());
        for color in Color::BOTH {
            board.stones(color).iter().for_each(|point| key.toggle(point, color));
        }
        let is_whole = key.ply() + board.empty_points().len() == key.size.area();
        is_whole.then(|| key.with_side(board.side()))
    }

    fn toggle(&mut self, point: Point, color: Color) {
        let stones = &mut self.stones[color.index()];
        if stones.contains(point) {
            stones.remove(point)
        } else {
            stones.insert(point)
        }
        for (hash, symmetry) in self.hashes.iter_mut().zip(Symmetry::all(self.size)) {
            *hash ^= zobrist::stone(symmetry.apply(point, self.size), color);
        }
    }

    pub fn with_side(mut self, side: Color) -> Self {
        if std::mem::replace(&mut self.side, side) != side {
            self.hashes.iter_mut().for_each(|hash| *hash ^= zobrist::WHITE_TO_MOVE);
        }
        self
    }

    pub fn side(&self) -> Color {
        self.side
    }

    pub fn stones(&self, color: Color) -> Bitboard {
        self.stones[color.index()]
    }

    /// The number of stones.
    pub fn ply(&self) -> usize {
        self.stones[0].len() + self.stones[1].len()
    }

    pub fn is_free(&self, point: Point) -> bool {
        self.size.contains(point) && self.stones.iter().all(|stones| !stones.contains(point))
    }

    /// After a move on a free `point`, or with none a pass.
    pub fn after(&self, point: impl Into<Option<Point>>) -> Self {
        let mut key = self.clone();
        point.into().into_iter().for_each(|point| key.toggle(point, self.side));
        key.with_side(!self.side)
    }

    /// Before the stone on `point` was played, if there is one.
    pub fn before(&self, point: Point) -> Option<Self> {
        let color = Color::BOTH.into_iter().find(|&it| self.stones(it).contains(point))?;
        let mut key = self.clone();
        key.toggle(point, color);
        Some(key.with_side(color))
    }

    /// Every position that is one move earlier.
    pub fn parents(&self) -> Vec<Self> {
        self.stones(!self.side).iter().filter_map(|point| self.before(point)).collect()
    }

    /// One move for each position that a stone can lead to, which is the least of its images.
    pub fn distinct_moves(&self) -> Vec<Point> {
        let keeping = Vec::from_iter(self.images().skip(1).filter(|it| it.0 == self.hashes[0]));
        let is_least = |at: Point| keeping.iter().all(|it| it.1.apply(at, self.size) >= at);
        let mut moves = Vec::with_capacity(self.size.area());
        self.size
            .points()
            .filter(|&at| self.is_free(at) && is_least(at))
            .for_each(|at| moves.push(at));
        moves
    }

    /// The [`Key::id`] after a move on a free `point`, for much less than that position costs.
    pub fn id_after(&self, point: Point) -> u64 {
        let stone =
            |symmetry: Symmetry| zobrist::stone(symmetry.apply(point, self.size), self.side);
        let hashes = self.images().map(|it| it.0 ^ stone(it.1) ^ zobrist::WHITE_TO_MOVE);
        hashes.min().unwrap_or_default()
    }

    fn images(&self) -> impl Iterator<Item = (u64, Symmetry)> + use<> {
        self.hashes.into_iter().zip(Symmetry::all(self.size))
    }

    /// The same for every image and every order of moves.
    pub fn id(&self) -> u64 {
        self.images().map(|it| it.0).min().unwrap_or_default()
    }

    /// What turns this position into its canonical form.
    pub fn symmetry(&self) -> Symmetry {
        self.images().min_by_key(|it| it.0).expect("there is the identity").1
    }

    /// A move in the canonical form. Those that the position's own symmetry makes equal meet too.
    pub fn form_of(&self, point: Point) -> Point {
        let id = self.id();
        let images = self.images().filter(|it| it.0 == id);
        images.map(|it| it.1.apply(point, self.size)).min().unwrap_or(point)
    }

    /// The one of [`Key::distinct_moves`] that has this `form`, if that is on the board.
    pub fn move_of(&self, form: Point) -> Option<Point> {
        let id = self.id();
        let images = self.images().filter(|it| it.0 == id && self.size.contains(form));
        images.map(|it| it.1.inverse().apply(form, self.size)).min()
    }

    /// What turns this position into `other`, if that is an image of it.
    pub fn symmetry_to(&self, other: &Self) -> Option<Symmetry> {
        self.images().find(|it| it.0 == other.hashes[0]).map(|it| it.1)
    }

    /// The stones of `color` under `symmetry`, in the order of the points.
    pub fn image(&self, color: Color, symmetry: Symmetry) -> Vec<Point> {
        let turned = |at| symmetry.apply(at, self.size);
        self.stones[color.index()].iter().map(turned).collect::<Bitboard>().iter().collect()
    }

    pub fn position(&self) -> Position {
        let [black, white] = self.stones.map(|stones| stones.iter().collect());
        let setup = Setup { black, white, blocked: Vec::new(), side: self.side };
        Position::from_setup(self.rule, self.size, &setup).expect("its stones are on free points")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::seq::SliceRandom;

    use super::*;
    use crate::game::Canonical;
    use crate::game::naive::rng;

    #[test]
    fn two_positions_share_an_id_if_and_only_if_they_are_images() {
        let (mut forms, mut ids) = (BTreeMap::new(), BTreeMap::new());
        for seed in 0..4000 {
            let size: Size = ["5", "6x5"][seed % 2].parse().unwrap();
            let mut moves: Vec<Point> = size.points().collect();
            moves.shuffle(&mut rng(seed as u64));
            let (moves, next) = (&moves[..seed % 5], moves[5]);
            let key = moves.iter().fold(Key::empty(Rule::Renju, size), |key, &at| key.after(at));
            let form = (seed % 2, Canonical::new(moves, size));
            assert_eq!(*forms.entry(key.id()).or_insert(form.clone()), form);
            assert_eq!(*ids.entry(form).or_insert(key.id()), key.id());

            assert_eq!(Key::of(key.position().board()).unwrap().id(), key.id());
            assert_eq!(key.after(next).before(next).unwrap().id(), key.id());
            assert_ne!(key.after(None).id(), key.id());
            let twin = key.symmetry().inverse().apply(key.form_of(next), size);
            assert_eq!(key.after(twin).id(), key.after(next).id());
            let is_twin = |&at: &Point| key.after(at).id() == key.after(next).id();
            let twins = Vec::from_iter(key.distinct_moves().into_iter().filter(is_twin));
            assert_eq!(twins, [key.move_of(key.form_of(next)).unwrap()]);
            assert_eq!(key.id_after(next), key.after(next).id());
        }
        assert!(ids.len() < 2500);
    }
}
