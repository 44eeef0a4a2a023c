//! No false proof: a checker that knows only the naive rules plays every legal defence.
//!
//! The solver supplies the attacker's moves and nothing else. Which defences exist, what wins and
//! what is a foul are all the checker's own findings.

use std::collections::HashSet;

use super::*;
use crate::game::naive::{Grid, position, random_game};
use crate::game::{Position, Rule, Setup, Size, parse_moves};

struct ByThreat;

impl MoveOrder for ByThreat {
    fn rate(&mut self, board: &Board, points: &Bitboard, mut rated: impl FnMut(Point, i32)) {
        let threat = |point, color| board.threat(point, color) as i32;
        points
            .iter()
            .for_each(|p| rated(p, 2 * threat(p, board.side()) + threat(p, !board.side())));
    }
}

struct Unmetered;

impl Meter for Unmetered {
    fn spend(&mut self, _: u32) {}

    fn is_spent(&self) -> bool {
        false
    }
}

struct Checker<'a> {
    /// Follows the grid, only so that the solver can be asked for its move.
    board: Board,
    table: &'a SolverTable,
    attacker: Color,
    /// The stones added since the start, and the sets of them already shown to win.
    added: Vec<(Point, usize)>,
    verified: HashSet<Vec<(Point, usize)>>,
}

impl Checker<'_> {
    fn play(
        &mut self,
        grid: &mut Grid,
        point: Point,
        check: fn(&mut Self, &mut Grid) -> bool,
    ) -> bool {
        let side = self.board.side();
        self.added.push((point, side.index()));
        let mut stones = self.added.clone();
        stones.sort_unstable();
        self.board.make(point);
        let holds =
            self.verified.contains(&stones) || grid.with(point, side, |grid| check(self, grid));
        self.board.unmake();
        self.added.pop();
        if holds {
            self.verified.insert(stones);
        }
        holds
    }

    fn attacker_wins(&mut self, grid: &mut Grid) -> bool {
        let (order, meter) = (ByThreat, &mut Unmetered);
        let mut solver = Solver::new(&mut self.board, self.table, order, meter);
        // A defence that the proof dismissed has no entry, and has to fall to fours alone.
        solver.prove(self.attacker, AttackKind::Fours, 100_000);
        let Some(point) = self.table.winning_move(&self.board) else { return false };
        grid.is_five_point(point, self.attacker)
            || (!grid.is_foul(point, self.attacker) && self.play(grid, point, Self::defender_loses))
    }

    fn defender_loses(&mut self, grid: &mut Grid) -> bool {
        let (attacker, defences) = (self.attacker, grid.empty_points());
        let fives = grid.five_points(attacker);
        let leaves_a_five =
            |grid: &mut Grid| fives.iter().any(|&five| grid.is_five_point(five, attacker));
        !defences.is_empty()
            && grid.five_points(!attacker).is_empty()
            && defences.into_iter().all(|defence| {
                grid.with(defence, !attacker, leaves_a_five)
                    || grid.is_foul(defence, !attacker)
                    || self.play(grid, defence, Self::attacker_wins)
            })
    }
}

/// Solves `game` for `attacker`, and checks the proof if there is one.
pub fn checked_proof(
    game: &Position,
    attacker: Color,
    kind: AttackKind,
    nodes: u64,
) -> Option<Proof> {
    let (mut board, table) = (game.board().clone(), SolverTable::new(4 << 20));
    let (order, meter) = (ByThreat, &mut Unmetered);
    let mut solver = Solver::new(&mut board, &table, order, meter);
    let proof = solver.prove(attacker, kind, nodes).proof()?;
    let proof = solver.shorten(proof, kind, nodes / 4);

    let mut replay = game.clone();
    solver.line(attacker).into_iter().for_each(|point| replay.play(point).unwrap());
    assert_eq!(replay.outcome().and_then(|outcome| outcome.winner()), Some(attacker), "{game:?}");

    let grid = &mut Grid::of(&board);
    let mut checker =
        Checker { board, table: &table, attacker, added: Vec::new(), verified: HashSet::new() };
    let holds =
        if proof.is_win() { checker.attacker_wins(grid) } else { checker.defender_loses(grid) };
    assert!(holds, "false proof: {proof} by {kind:?} in {game:?}");
    Some(proof)
}

/// Checks `count` proofs that take more than a three and a four, of wins and losses under every rule.
fn check_seeded_proofs(count: usize) {
    let (mut by_rule, mut losses, mut quiet) = ([0; Rule::ALL.len()], 0, 0);
    for seed in 0_usize.. {
        if by_rule.iter().sum::<usize>() == count {
            println!(
                "{seed} positions; proofs by rule {by_rule:?}; {losses} losses; {quiet} with a quiet move"
            );
            break;
        }
        let rule = (0..by_rule.len()).min_by_key(|&rule| by_rule[rule]).unwrap();
        let size = Size::new(8 + seed % 4, 8 + seed / 4 % 3).unwrap();
        let game = random_game(Rule::ALL[rule], size, 10 + seed % 29, seed as u64);
        let attacker = if seed % 7 < 5 { game.side_to_move() } else { !game.side_to_move() };
        let by_threats = checked_proof(&game, attacker, AttackKind::Threats, 2_000);
        let by_quiet = (by_threats.is_none() && seed % 5 == 0)
            .then(|| checked_proof(&game, attacker, AttackKind::Quiet(1), 20_000));
        if let Some(proof) = by_threats.or(by_quiet.flatten()).filter(|proof| proof.plies() > 4) {
            by_rule[rule] += 1;
            losses += usize::from(!proof.is_win());
            quiet += usize::from(by_threats.is_none());
        }
    }
    assert!(losses > count / 50 && quiet > count / 100, "{losses} losses, {quiet} quiet");
}

#[test]
fn proofs_hold_against_every_legal_defence() {
    check_seeded_proofs(400);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_proofs_hold_against_every_legal_defence() {
    check_seeded_proofs(10_000);
}

#[test]
fn a_line_goes_on_through_fours_that_the_quick_search_finds_only_once() {
    let points = |text| parse_moves(text).unwrap();
    let setup = Setup {
        black: points("a1 e2 h2 f3 b4 d4 e4 i4 a5 e6 a7 b7 h7 i8 c9 f9"),
        white: points("b1 e1 h1 b2 a3 c3 g3 a4 h4 b5 d6 i7 e9 g10 i10"),
        blocked: Vec::new(),
        side: Color::White,
    };
    let game = Position::from_setup(Rule::Renju, Size::new(9, 10).unwrap(), &setup).unwrap();
    assert_eq!(
        checked_proof(&game, Color::Black, AttackKind::Threats, 2_000),
        Some(Proof::Loss(20))
    );
}

#[test]
fn the_checker_rejects_a_false_proof() {
    // h8 makes a double three, but White's fours on row 3 win first.
    let game = position(Rule::Freestyle, "f8 g8 h6 h7 a3", "b3 c3 d3 e4 e5 e6", Color::Black);
    let (board, table) = (game.board().clone(), SolverTable::new(1 << 20));
    let goal =
        Goal { attacker: Color::Black, kind: AttackKind::Threats, last_ply: Goal::NO_DEADLINE };
    table.store(board.hash(), goal, State::Won { end: 16, best: "h8".parse().ok() }, 0);
    let grid = &mut Grid::of(&board);
    let mut checker = Checker {
        board,
        table: &table,
        attacker: Color::Black,
        added: Vec::new(),
        verified: HashSet::new(),
    };
    assert!(!checker.attacker_wins(grid));
}

#[test]
fn white_wins_by_making_the_block_a_foul() {
    let proof = |rule| {
        let mut game = position(rule, "f8 g8 h6 h7 m13", "i9 j10 k11 a1 a15", Color::White);
        game.play("l12".parse().unwrap()).unwrap();
        checked_proof(&game, Color::White, AttackKind::Fours, 1000)
    };
    assert_eq!([Rule::Renju, Rule::Freestyle].map(proof), [Some(Proof::Loss(2)), None]);
}
