//! The names that records give their rules.

use crate::game::{OpeningRule, Rule, Variant};

/// How words start that mean renju: its names, and those of the opening rules that only it has.
const RENJU: [&str; 14] = [
    "renju",
    "rendju",
    "rif",
    "soos",
    "yama",
    "tara",
    "sakata",
    "jonsson",
    "рэндзю",
    "连珠",
    "連珠",
    "五子连珠",
    "有禁",
    "렌주",
];

/// `None` if the name does not settle the rule, as `Gomoku` alone does not.
pub fn parse(name: &str) -> Option<Variant> {
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).collect();
    let has = |starts: &[&str]| words.iter().any(|word| starts.iter().any(|s| word.starts_with(s)));
    let joined = words.concat();
    let (is_outer, has_swap2) = (joined.contains("outeropen"), joined.contains("swap2"));
    let is_exact = has(&["exact", "standard"]);

    let rule = if let Ok(rule) = name.trim().parse() {
        rule
    } else if has(&RENJU) {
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
        let outer = ["outer-open", "outer-open-exact"].map(|name| name.parse().unwrap());
        for variant in Rule::ALL.map(Variant::from).into_iter().chain(outer) {
            for variant in [variant, variant.with_swap2(true)] {
                assert_eq!(parse(&of(variant)), Some(variant));
            }
        }
    }

    #[test]
    fn an_opening_rule_of_renju_means_renju() {
        for name in ["RIF", "Soosõrv-8", "Taraguchi-10", "Yamaguchi", "Free renju", "Renju (RIF)"]
        {
            assert_eq!(parse(name), Some(Rule::Renju.into()), "{name}");
        }
        assert_eq!(["Japanese", "Gomoku", "2", ""].map(parse), [None; 4]);
    }
}
