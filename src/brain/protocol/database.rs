//! Yixin-Board's commands for an engine's database.

use super::Xy;

/// One that names a position, by the moves that follow it.
#[derive(Clone, Debug, PartialEq)]
pub enum AtPosition {
    /// Every move after it, and with `true` its comment too.
    Moves(bool),
    Result,
    Comment,
    /// Each that is given replaces the claim's own.
    SetResult {
        label: Option<i8>,
        value: Option<i16>,
        depth: Option<i16>,
    },
    /// `None` if it came with a line too long to keep.
    SetComment(Option<String>),
    SetLabel(Xy, String),
    Delete,
    DeleteBelow(Filter),
}

/// One that names a file, on the next line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnFile {
    Open,
    Merge,
    /// Writes all that follows the present position.
    Split,
    /// With `true`, of every rule and size.
    ToText(bool),
    FromLibrary,
    ToLibrary,
}

/// Which of the positions below one are deleted, by their labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Such as `wl`. With none, every position goes.
    pub letters: String,
    pub is_inverted: bool,
    /// Only those with a length up to this one, or within that none for those with no length.
    pub plies: Option<Option<u16>>,
    /// Whether it looks below the moves that stay.
    pub is_recursive: bool,
}

impl OnFile {
    pub(super) fn parse(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "YXSETDATABASE" => Self::Open,
            "YXDBMERGE" => Self::Merge,
            "YXDBSPLIT" => Self::Split,
            "YXDBTOTXT" => Self::ToText(false),
            "YXDBTOTXTALL" => Self::ToText(true),
            "YXLIBTODB" => Self::FromLibrary,
            "YXDBTOLIB" => Self::ToLibrary,
            _ => return None,
        })
    }
}

impl AtPosition {
    /// `None` for another command, and an inner `None` if the `rest` of its line is wrong.
    pub(super) fn parse(
        keyword: &str,
        rest: &str,
        xy: impl Fn(&str) -> Option<Xy>,
    ) -> Option<Option<Self>> {
        Some(match keyword {
            "YXQUERYDATABASEALL" => Some(Self::Moves(false)),
            "YXQUERYDATABASEALLT" => Some(Self::Moves(true)),
            "YXQUERYDATABASEONE" => Some(Self::Result),
            "YXQUERYDATABASETEXT" => Some(Self::Comment),
            "YXEDITTVDDATABASE" => set_result(rest),
            "YXEDITLABELDATABASE" => {
                let (point, text) = rest.split_once(' ').unwrap_or((rest, ""));
                xy(point).map(|at| Self::SetLabel(at, text.trim().to_owned()))
            }
            "YXDELETEDATABASEONE" => Some(Self::Delete),
            "YXDELETEDATABASEALL" => filter(&rest.to_ascii_lowercase()).map(Self::DeleteBelow),
            _ => return None,
        })
    }
}

fn set_result(text: &str) -> Option<AtPosition> {
    let numbers: Vec<i16> =
        text.split_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let [mask, label, value, depth] = numbers[..] else { return None };
    let given = |bit: i16, number| (mask & bit != 0).then_some(number);
    Some(AtPosition::SetResult {
        label: given(1, label).map(|it| it as i8),
        value: given(2, value),
        depth: given(4, depth),
    })
}

fn filter(text: &str) -> Option<Filter> {
    let (word, number) = text.split_once(' ').unwrap_or((text, ""));
    let (word, is_recursive) =
        word.strip_suffix("recursive").map_or((word, false), |it| (it, true));
    let (letters, is_inverted, plies) = match word {
        "" | "w" | "l" | "wl" | "wld" => (word, false, None),
        "nonwl" | "nonwld" => (&word[3..], true, None),
        "wlnostep" => ("wl", false, Some(None)),
        "wlinstep" => ("wl", false, Some(Some(number.trim().parse().ok()?))),
        _ => return None,
    };
    Some(Filter { letters: letters.to_owned(), is_inverted, plies, is_recursive })
}

/// What is between the first two quotes of `text`, less its escapes, and all that follows them.
pub(super) fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut chars, mut quoted) = (text.split_once('"')?.1.chars(), String::new());
    loop {
        match chars.next()? {
            '"' => return Some((quoted.replace("\r\n", "\n").replace('\r', "\n"), chars.as_str())),
            '\\' => quoted.push(chars.next()?),
            other => quoted.push(other),
        }
    }
}
