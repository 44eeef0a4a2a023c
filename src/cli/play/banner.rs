//! A move in letters that can be read from across a table.

use crate::game::Point;

const HEIGHT: usize = 5;

/// Each character, then its rows from the top.
const GLYPHS: &str = "\
A .###. #...# ##### #...# #...#
B ####. #...# ####. #...# ####.
C .#### #.... #.... #.... .####
D ####. #...# #...# #...# ####.
E ##### #.... ####. #.... #####
F ##### #.... ####. #.... #....
G .#### #.... #..## #...# .###.
H #...# #...# ##### #...# #...#
I ##### ..#.. ..#.. ..#.. #####
J ....# ....# ....# #...# .###.
K #...# #..#. ###.. #..#. #...#
L #.... #.... #.... #.... #####
M #...# ##.## #.#.# #...# #...#
N #...# ##..# #.#.# #..## #...#
O .###. #...# #...# #...# .###.
P ####. #...# ####. #.... #....
Q .###. #...# #...# #..#. .##.#
R ####. #...# ####. #..#. #...#
S .#### #.... .###. ....# ####.
T ##### ..#.. ..#.. ..#.. ..#..
U #...# #...# #...# #...# .###.
V #...# #...# #...# .#.#. ..#..
0 .###. #..## #.#.# ##..# .###.
1 ..#.. .##.. ..#.. ..#.. ..#..
2 ####. ....# .###. #.... #####
3 ####. ....# .###. ....# ####.
4 #..#. #..#. ##### ...#. ...#.
5 ##### #.... ####. ....# ####.
6 .###. #.... ####. #...# .###.
7 ##### ....# ...#. ..#.. ..#..
8 .###. #...# .###. #...# .###.
9 .###. #...# .#### ....# .###.";

pub fn banner(point: Point) -> String {
    let text = point.to_string().to_ascii_uppercase();
    let slice = |character: char, row: usize| {
        GLYPHS.lines().find(|glyph| glyph.starts_with(character))?.split(' ').nth(1 + row)
    };
    let row = |row: usize| {
        let slices: Vec<&str> =
            text.chars().filter_map(|character| slice(character, row)).collect();
        // A terminal's cell is about twice as tall as it is wide.
        let dots = slices.join("..").replace('#', "##").replace('.', "  ");
        format!("    {}\n", dots.trim_end())
    };
    (0..HEIGHT).map(row).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::Size;

    #[test]
    fn no_two_points_look_alike() {
        let banners: HashSet<String> = Size::square(22).unwrap().points().map(banner).collect();
        assert_eq!(banners.len(), 22 * 22);
    }
}
