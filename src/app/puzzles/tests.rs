use rayon::prelude::*;

use super::*;
use crate::engine::tactics::{AttackKind, Proof, checked_proof};

#[test]
fn every_shipped_puzzle_is_won_by_its_move_against_every_legal_defence() {
    let puzzles = Posed::read_all(SHIPPED).unwrap();
    assert!(puzzles.len() >= 300 && puzzles.len() == SHIPPED.lines().count());
    assert!((1..=GRADES).all(|grade| puzzles.iter().any(|it| it.grade == Some(grade))));
    puzzles.par_iter().for_each(|Posed { id, position, line, .. }| {
        let (attacker, mut after) = (position.side_to_move(), position.clone());
        after.play(line[0]).unwrap();
        assert!(after.outcome().is_none(), "{id}");
        let kinds =
            [AttackKind::Fours, AttackKind::Threats, AttackKind::Quiet(1), AttackKind::Quiet(3)];
        let proof =
            kinds.into_iter().find_map(|kind| checked_proof(&after, attacker, kind, 400_000));
        assert!(matches!(proof, Some(Proof::Loss(_))), "{id} is not proved");
        line[1..].iter().for_each(|&point| after.play(point).unwrap());
        assert_eq!(after.outcome().and_then(|it| it.winner()), Some(attacker), "{id}");
    });
}
