//! A reader for each format other than SGF. Each names points as its own program shows them.

pub mod bdt;
pub mod contest;
pub mod mizi_json;
pub mod move_text;
pub mod offsets;
pub mod playok;
pub mod psq;
pub mod puzzle;
pub mod renju_net;
pub mod renlib;
pub mod svg;
pub mod yixin;

/// The formats that Mizi writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Moves such as h8i9, one game a line.
    Pos,
    /// Piskvork's record of one game.
    Psq,
    /// Smart Game Format.
    #[default]
    Sgf,
    /// Gomocup's openings.txt: offsets from the centre, one game a line.
    Offsets,
    /// RenLib's library, in which all the games make one tree.
    Lib,
    /// A diagram of one game, with its moves numbered.
    Svg,
}

impl std::str::FromStr for Format {
    type Err = String;

    /// By its name, in any letter case.
    fn from_str(name: &str) -> Result<Self, String> {
        let all = [Self::Pos, Self::Psq, Self::Sgf, Self::Offsets, Self::Lib, Self::Svg];
        let found = all.into_iter().find(|it| format!("{it:?}").eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!("{name:?} is not a format: give sgf, psq, pos, offsets, lib or svg")
        })
    }
}

impl Format {
    /// A file's usual extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pos => "pos",
            Self::Psq => "psq",
            Self::Sgf => "sgf",
            Self::Offsets => "txt",
            Self::Lib => "lib",
            Self::Svg => "svg",
        }
    }

    /// Whether each game needs a file of its own.
    pub fn holds_one_game(self) -> bool {
        matches!(self, Self::Psq | Self::Svg)
    }

    /// Whether it has a place for the text of this SGF property.
    pub(super) fn holds_text(self, name: &str) -> bool {
        matches!((self, name), (Self::Sgf, _) | (Self::Psq, "PB" | "PW") | (Self::Lib, "C" | "LB"))
    }
}

/// The lines that are not empty, trimmed, with their numbers.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Where `marker` first stands in `text`, in any letter case.
fn find_marker(text: &str, marker: &str) -> Option<usize> {
    let mut windows = text.as_bytes().windows(marker.len());
    windows.position(|window| window.eq_ignore_ascii_case(marker.as_bytes()))
}
