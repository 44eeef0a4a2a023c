//! Rule cases labelled by the authors of other engines, and fouls from Gomocup games.

use mizi::{Color, Outcome, Point, Position, Rule, Setup, Size};
use serde_json::Value;

use crate::common::outside_data;

fn cases(name: &str) -> Vec<Value> {
    let path = outside_data(name);
    let text = std::fs::read_to_string(path).unwrap();
    assert!(!text.is_empty());
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn points(case: &Value, key: &str) -> Vec<Point> {
    mizi::parse_moves(case[key].as_str().unwrap()).unwrap()
}

fn position(case: &Value, rule: Rule) -> Position {
    let side = if case["side"] == "white" { Color::White } else { Color::Black };
    let setup =
        Setup { black: points(case, "black"), white: points(case, "white"), blocked: vec![], side };
    Position::from_setup(rule, Size::default(), &setup).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn forbidden_points() {
    for case in
        ["rules/forbidden.jsonl", "rules/fouls-from-games.jsonl"].into_iter().flat_map(cases)
    {
        let position = position(&case, Rule::Renju);
        let (forbidden, legal) = (points(&case, "forbidden"), points(&case, "legal"));
        for point in position.size().points() {
            if forbidden.contains(&point) || legal.contains(&point) || case["complete"] == true {
                assert_eq!(
                    position.is_forbidden(point),
                    forbidden.contains(&point),
                    "{point} in {case}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn caro_wins() {
    for case in cases("rules/caro-wins.jsonl") {
        let mut position = position(&case, Rule::CaroExact);
        position.play(points(&case, "move")[0]).unwrap();
        assert_eq!(
            matches!(position.outcome(), Some(Outcome::Five(_))),
            case["wins"] == true,
            "{case}"
        );
    }
}
