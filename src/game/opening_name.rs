//! The names of renju's 26 openings.

use super::{Point, Position, Rule};

type Offset = [i8; 2];

type Thirds = [(&'static str, Offset); 13];

/// Each name, with its third stone as steps right and up from the centre. The direct openings have
/// the second stone above the centre, and the indirect ones above it and to its right.
#[rustfmt::skip]
const OPENINGS: [(char, Offset, Thirds); 2] = [
    ('D', [0, 1], [
        ("Kansei", [0, 2]), ("Keigetsu", [1, 2]), ("Sosei", [2, 2]), ("Kagetsu", [1, 1]), ("Zangetsu", [2, 1]),
        ("Ugetsu", [1, 0]), ("Kinsei", [2, 0]), ("Shogetsu", [0, -1]), ("Kyugetsu", [1, -1]),
        ("Shingetsu", [2, -1]), ("Zuisei", [0, -2]), ("Sangetsu", [1, -2]), ("Yusei", [2, -2]),
    ]),
    ('I', [1, 1], [
        ("Chosei", [2, 2]), ("Kyogetsu", [2, 1]), ("Kosei", [2, 0]), ("Suigetsu", [2, -1]), ("Ryusei", [2, -2]),
        ("Ungetsu", [1, 0]), ("Hogetsu", [1, -1]), ("Rangetsu", [1, -2]), ("Gingetsu", [0, -1]),
        ("Myojo", [0, -2]), ("Shagetsu", [-1, -1]), ("Meigetsu", [-1, -2]), ("Suisei", [-2, -2]),
    ]),
];

/// Such as `D4 Kagetsu`, for a game of renju that starts with one of them in any orientation.
pub fn opening_name(position: &Position) -> Option<String> {
    let (&[first, second, third], centre) =
        (position.moves().first_chunk()?, position.size().centre());
    let is_plain = position.board().occupied().len() == position.moves().len();
    if position.rule() != Rule::Renju || first != centre || !is_plain {
        return None;
    }
    let offset = |at: Point| [at.x() as i8 - centre.x() as i8, at.y() as i8 - centre.y() as i8];
    let images =
        |[x, y]: [i8; 2]| [[x, y], [-x, y], [x, -y], [-x, -y], [y, x], [-y, x], [y, -x], [-y, -x]];
    images(offset(second)).into_iter().zip(images(offset(third))).find_map(|(second, third)| {
        let (letter, _, names) = OPENINGS.iter().find(|kind| kind.1 == second)?;
        let index = names.iter().position(|&(_, at)| at == third)?;
        Some(format!("{letter}{} {}", index + 1, names[index].0))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::{Size, parse_moves};

    #[test]
    fn every_start_in_the_squares_is_one_of_the_26() {
        let (size, centre) = (Size::default(), Size::default().centre());
        let name = |moves: &[Point]| {
            Position::from_moves(Rule::Renju, size, moves).map(|it| opening_name(&it))
        };
        let starts = size
            .around(centre, 1)
            .flat_map(|second| size.around(centre, 2).map(move |third| [centre, second, third]));
        let names: BTreeSet<_> =
            starts.filter_map(|moves| name(&moves).ok()).map(Option::unwrap).collect();
        assert_eq!(names.len(), 26);
        for (moves, expected) in
            [("h8 g8 g9", "D4 Kagetsu"), ("h8 i9 i7 a1", "I7 Hogetsu"), ("h8 g7 j10", "I13 Suisei")]
        {
            assert_eq!(name(&parse_moves(moves).unwrap()).unwrap().unwrap(), expected);
        }
        assert_eq!(name(&parse_moves("h8 h9 k8").unwrap()), Ok(None));
    }
}
