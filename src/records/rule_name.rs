//! The names that records give their rules.

use crate::game::{OpeningRule, Rule, Variant};

/// How the words start that name renju, and the opening rules that only it has.
const RENJU: [&str; 8] = ["renju", "rendju", "рэндзю", "连珠", "連珠", "五子连珠", "有禁", "렌주"];
const RENJU_OPENINGS: [&str; 6] = ["rif", "soos", "yama", "tara", "sakata", "jonsson"];
/// No name of a rule is longer.
const MOST_WORDS: usize = 8;

fn has_word(name: &str, starts: &[&str]) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| starts.iter().any(|start| word.starts_with(start)))
}

pub fn has_renju_opening(name: &str) -> bool {
    has_word(name, &RENJU_OPENINGS)
}

/// `None` if the name does not settle the rule, as `Gomoku` alone does not.
pub fn parse(name: &str) -> Option<Variant> {
    let has = |starts: &[&str]| has_word(name, starts);
    let joined = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (is_outer, has_swap2) = (joined.contains("outeropen"), joined.contains("swap2"));
    let is_exact = has(&["exact", "standard"]);

    // KataGomo runs its settings together, and its other games are none of ours.
    if let Some((rule, rest)) =
        joined.strip_prefix("basicrule").and_then(|it| it.split_once("vcnrule"))
    {
        return rule.parse::<Rule>().ok().filter(|_| rest.starts_with("novc")).map(Variant::from);
    }
    if let Some(variant) = name.trim().parse().ok().or_else(|| with_opening(name)) {
        return Some(variant);
    }
    let rule = if has(&RENJU) || has_renju_opening(name) {
        Rule::Renju
    } else if has(&["caro"]) {
        if is_exact { Rule::CaroExact } else { Rule::Caro }
    } else if is_exact {
        Rule::Standard
    } else if is_outer || has(&["free", "无禁", "無禁"]) {
        Rule::Freestyle
    } else if has_swap2 {
        // As at the world championships.
        Rule::Standard
    } else {
        return None;
    };
    let opening = if is_outer { OpeningRule::OuterOpen } else { OpeningRule::Free };
    Some(Variant { rule, opening }.with_swap2(has_swap2))
}

/// A name with an opening rule among its words, such as `Renju (RIF)` or `Gomoku Long Pro`.
fn with_opening(name: &str) -> Option<Variant> {
    let words: Vec<&str> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .take(MOST_WORDS)
        .collect();
    let phrases = words.windows(2).chain(words.windows(1));
    let opening: OpeningRule = phrases
        .filter_map(|it| it.concat().parse().ok())
        .find(|it: &OpeningRule| it.usual_rule().is_some())?;
    // Other rules have `swap` in their names too, and renju once had one of that name.
    let is_gomokus = |word: &&str| {
        ["gomoku", "standard", "long", "pro", "swap"].contains(&&*word.to_lowercase())
    };
    let rule =
        opening.usual_rule().filter(|&rule| rule == Rule::Renju || words.iter().all(is_gomokus))?;
    Some(Variant { rule, opening })
}

/// The protocol's number, as c-gomoku-cli writes it, unless there is an opening rule to name.
pub fn of(variant: Variant) -> String {
    match variant.opening {
        OpeningRule::Free => variant.rule.code().to_string(),
        opening if opening.has_swap2() => format!("{variant} swap2"),
        _ => variant.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_reads_back() {
        let outer = [
            "outer-open",
            "outer-open-exact",
            "swap",
            "long-pro",
            "caro-exact-pro",
            "soosyrv-8",
            "rif",
        ]
        .map(|name| name.parse().unwrap());
        for variant in Rule::ALL.map(Variant::from).into_iter().chain(outer) {
            for variant in [variant, variant.with_swap2(true)] {
                assert_eq!(parse(&of(variant)), Some(variant));
            }
        }
    }

    #[test]
    fn an_opening_rule_of_renju_means_renju() {
        for (name, variant) in [
            ("RIF", "rif"),
            ("Soosõrv-8", "soosyrv-8"),
            ("Renju Taraguchi 10", "taraguchi-10"),
            ("Taraguchi", "taraguchi-5"),
            ("Free renju", "renju"),
            ("Renju (RIF)", "rif"),
            ("Sakata", "renju"),
            ("Renju Swap", "renju"),
            ("Gomoku - Long Pro", "long-pro"),
        ] {
            assert_eq!(parse(name).unwrap().to_string(), variant, "{name}");
        }
        assert_eq!(["Japanese", "Gomoku", "2", ""].map(parse), [None; 4]);
    }
}
