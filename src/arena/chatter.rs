//! Making sense of what brains say besides their moves. The protocol fixes little of it.

const MAX_KEPT_CHARS: usize = 300;
/// The evaluation that Rapfi and Yixin give to odds of e to 1. Other brains have other scales.
const EVALUATION_SCALE: f32 = 200.0;

/// As much of a line as is worth storing, with nothing that a terminal would act on.
pub fn kept(line: &str) -> String {
    line.chars().take(MAX_KEPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// `line` for a page that may be published: of any absolute path, only the last name is left.
/// A folder's name may have spaces, so all up to the line's last separator goes.
pub fn without_folders(line: &str) -> String {
    let is_root = |&(at, _): &(usize, char)| {
        let rest = &line.as_bytes()[at..];
        let starts_word = line[..at].chars().next_back().is_none_or(|c| " \"'=([:`".contains(c));
        starts_word
            && matches!(
                rest,
                [b'/' | b'\\', b'!'..=u8::MAX, ..] | [b'A'..=b'z', b':', b'/' | b'\\', ..]
            )
    };
    match (line.char_indices().find(is_root), line.rfind(['/', '\\'])) {
        (Some((start, _)), Some(end)) => format!("{}…{}", &line[..start], &line[end..]),
        _ => line.to_owned(),
    }
}

/// A line's first word in capitals, and the rest.
pub fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest)
}

pub fn is_about(line: &str) -> bool {
    let key = line.split('=').next().unwrap_or_default().trim().to_ascii_lowercase();
    line.contains('=') && ["name", "version", "author"].contains(&key.as_str())
}

/// One field of an answer to `ABOUT`, such as `name="Mizi", version="1"`.
pub fn about_field<'a>(about: &'a str, key: &str) -> Option<&'a str> {
    let mut rest = about;
    loop {
        let (name, value) = rest.split_once('=')?;
        let value = value.trim_start();
        let (text, end) = value.strip_prefix('"').map_or((value, ','), |text| (text, '"'));
        let (value, after) = text.split_once(end).unwrap_or((text, ""));
        if name.trim_matches([',', ' ']).eq_ignore_ascii_case(key) {
            return Some(value.trim()).filter(|value| !value.is_empty());
        }
        rest = after;
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_+-.%".contains(c)).filter(|it| !it.is_empty())
}

pub fn mentions(line: &str, word: &str) -> bool {
    words(line).any(|it| it.trim_end_matches('.').eq_ignore_ascii_case(word))
}

/// Whether `line` refuses the option `key`, which was sent with `value`.
pub fn rejects(line: &str, key: &str, value: &str) -> bool {
    let complaints = [
        "error",
        "unknown",
        "invalid",
        "unsupported",
        "ignored",
        "cannot",
        "not",
        "failed",
        "takes",
        "damaged",
    ];
    let is_named = mentions(line, key) || (value.contains(['.', '/']) && line.contains(value));
    is_named && complaints.iter().any(|word| mentions(line, word))
}

/// The win rate that a message gives the side to move, from a percentage or from an evaluation.
pub fn win_rate(message: &str) -> Option<f32> {
    let message = message.to_ascii_lowercase().replace("win rate", "winrate");
    let words: Vec<&str> = words(&message).filter(|&word| word != "cp").collect();
    let after = |keys: &'static [&str]| {
        words.windows(2).filter(move |pair| keys.contains(&pair[0])).map(|pair| pair[1])
    };
    let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
    let as_rate = |text: &str| {
        let rate = number(text.trim_end_matches('%'))?;
        Some(if text.ends_with('%') || rate > 1.0 { rate / 100.0 } else { rate }.clamp(0.0, 1.0))
    };
    let as_evaluation = |text: &str| match text.split_once(['m', 'v']) {
        Some(("+" | "", _)) => Some(1.0),
        Some(("-", _)) => Some(0.0),
        _ => Some(1.0 / (1.0 + (-number(text)? / EVALUATION_SCALE).exp())),
    };
    let rate = after(&["winrate", "win_rate", "wr"]).find_map(as_rate);
    rate.or_else(|| {
        after(&["eval", "evaluation", "ev", "score", "val", "value"]).find_map(as_evaluation)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evaluations_are_read_in_the_forms_that_brains_use() {
        let percent = |message| win_rate(message).map(|rate| (rate * 100.0).round() as u8);
        assert_eq!(percent("win rate 61.2%, win in 9 | depth 3"), Some(61));
        assert_eq!(percent("Speed 1M | Depth 9-20 | Eval -200 | Node 5K"), Some(27));
        assert_eq!(percent("depth 3-4 ev +M5 n 7"), Some(100));
        assert_eq!(percent("depth=8, eval=0, WinRate: 0.25"), Some(25));
        assert_eq!(percent("Bestline H8 eval of nothing"), None);
    }

    #[test]
    fn an_absolute_path_keeps_only_its_last_name() {
        for (line, shown) in [
            ("> INFO folder /home/ann b/out/saved", "> INFO folder …/saved"),
            ("! File \"C:\\Users\\ann\\brain.py\", line 3", "! File \"…\\brain.py\", line 3"),
            ("net=/srv/é/a.net", "net=…/a.net"),
            ("depth 3 / 5, 100 n/s, nets/a.net", "depth 3 / 5, 100 n/s, nets/a.net"),
        ] {
            assert_eq!(without_folders(line), shown);
        }
    }

    #[test]
    fn about_has_fields_with_or_without_quotes() {
        let about = r#"name="A, b=c", Version = 2, author="""#;
        let fields = ["name", "version", "author", "b"].map(|key| about_field(about, key));
        assert_eq!(fields, [Some("A, b=c"), Some("2"), None, None]);
    }
}
