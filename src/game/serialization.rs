//! Serde for the game's types. Those that have a text form are stored as that.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Color, Point, Position, Rule, Setup, Size, Variant};

macro_rules! as_text {
    ($($kind:ty),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Point, Rule, Size, Variant);

#[derive(Serialize, Deserialize)]
struct StoredPosition {
    rule: Rule,
    size: Size,
    setup: Setup,
    moves: Vec<Point>,
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut start = self.clone();
        // The stones before a pass are stored as set up, since stored moves take turns.
        while start
            .moves()
            .last()
            .is_some_and(|&at| start.stone_at(at) != Some(start.side_to_move()))
        {
            start.undo();
        }
        let (board, size) = (start.board(), self.size());
        let [black, white] = Color::BOTH.map(|color| board.stones(color).iter().collect());
        let is_blocked = |&point: &Point| {
            start.stone_at(point).is_none() && !board.empty_points().contains(point)
        };
        let setup = Setup {
            black,
            white,
            blocked: size.points().filter(is_blocked).collect(),
            side: board.side(),
        };
        let moves = self.moves()[start.moves().len()..].to_vec();
        StoredPosition { rule: self.rule(), size, setup, moves }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredPosition { rule, size, setup, moves } =
            StoredPosition::deserialize(deserializer)?;
        let mut position = Self::from_setup(rule, size, &setup).map_err(D::Error::custom)?;
        moves.into_iter().try_for_each(|point| position.play(point)).map_err(D::Error::custom)?;
        Ok(position)
    }
}
