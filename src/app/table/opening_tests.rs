//! Every opening rule against a referee that follows its text line by line.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::*;
use crate::game::Color::{Black, White};
use crate::game::naive::rng;
use crate::game::{Action, Color, Point, Size};
use crate::records::{Hints, Notes, Source};

/// The player who starts, and the other.
const P1: Color = Black;
const P2: Color = White;

enum Stop {
    Illegal,
    /// The actions are legal, and this player is next.
    Awaits(Color),
    Drawn,
}

struct Referee<'a> {
    actions: std::slice::Iter<'a, Action>,
    stones: Vec<[i32; 2]>,
    black: Color,
}

/// From h8.
fn offset(point: Point) -> [i32; 2] {
    [point.x() as i32 - 7, point.y() as i32 - 7]
}

fn require(holds: bool) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Illegal) }
}

impl Referee<'_> {
    fn next(&mut self, player: Color) -> Result<Action, Stop> {
        self.actions.next().copied().ok_or(Stop::Awaits(player))
    }

    fn to_move(&self) -> Color {
        if self.stones.len().is_multiple_of(2) { self.black } else { !self.black }
    }

    fn put(&mut self, action: Action, reach: std::ops::RangeInclusive<i32>) -> Result<(), Stop> {
        let Action::Stone(color, point) = action else { return Err(Stop::Illegal) };
        let at = offset(point);
        require(color == Color::after(self.stones.len()) && !self.stones.contains(&at))?;
        self.stones.push(at);
        require(reach.contains(&at[0].abs().max(at[1].abs())))
    }

    fn stone(&mut self, player: Color, reach: std::ops::RangeInclusive<i32>) -> Result<(), Stop> {
        self.next(player).and_then(|action| self.put(action, reach))
    }

    fn take(&mut self, player: Color, action: Action) -> Result<(), Stop> {
        let Action::Take(color) = action else { return Err(Stop::Illegal) };
        self.black = if color == Black { player } else { !player };
        Ok(())
    }

    fn may_swap(&mut self, player: Color) -> Result<(), Stop> {
        self.next(player).and_then(|action| self.take(player, action))
    }

    fn declare(&mut self, player: Color, most: u8) -> Result<u8, Stop> {
        let Action::Declare(count) = self.next(player)? else { return Err(Stop::Illegal) };
        require(count >= 1 && count <= most).map(|()| count)
    }

    fn offer_and_pick(&mut self, count: u8) -> Result<(), Stop> {
        let images = |[x, y]: [i32; 2]| {
            [[x, y], [y, x], [-x, y], [y, -x], [x, -y], [-y, x], [-x, -y], [-y, -x]]
        };
        let keeps = |stones: &[[i32; 2]], turn: usize| {
            (0..4).all(|ply| {
                [stones[ply % 2], stones[ply % 2 + 2]].contains(&images(stones[ply])[turn])
            })
        };
        let mut offers = Vec::new();
        for _ in 0..count {
            let Action::Offer(point) = self.next(self.black)? else { return Err(Stop::Illegal) };
            let at = offset(point);
            let clashes =
                (0..8).any(|turn| keeps(&self.stones, turn) && offers.contains(&images(at)[turn]));
            require(!clashes && !self.stones.contains(&at))?;
            offers.push(at);
        }
        let Action::Pick(point) = self.next(!self.black)? else { return Err(Stop::Illegal) };
        self.stones.push(offset(point));
        require(offers.contains(&offset(point)))
    }

    fn follow(&mut self, rule: &str) -> Result<(), Stop> {
        let (name, number) = rule
            .rsplit_once('-')
            .and_then(|(name, n)| Some((name, n.parse().ok()?)))
            .unwrap_or((rule, 0));
        match name {
            "rif" | "yamaguchi" | "soosyrv" => {
                (0..3).try_for_each(|reach| self.stone(P1, 0..=reach))?;
                let mut count = if name == "yamaguchi" { self.declare(P1, 20)? } else { 2 };
                self.may_swap(P2)?;
                self.stone(!self.black, 0..=7)?;
                if name == "soosyrv" {
                    count = self.declare(!self.black, number)?;
                    self.may_swap(self.black)?;
                }
                self.offer_and_pick(count)
            }
            "tarannikov" | "taraguchi" => {
                for reach in 0..5 {
                    let placer = self.to_move();
                    self.stone(placer, 0..=reach)?;
                    match self.next(!placer)? {
                        Action::Propose if name == "taraguchi" && reach == 3 => {
                            return self.offer_and_pick(number);
                        }
                        action => self.take(!placer, action)?,
                    }
                }
                Ok(())
            }
            "pro" | "long-pro" => {
                self.stone(P1, 0..=0)?;
                self.stone(P2, 0..=7)?;
                self.stone(P1, if name == "pro" { 3..=7 } else { 4..=7 })
            }
            _ => {
                (0..3).try_for_each(|_| self.stone(P1, 0..=7))?;
                self.may_swap(P2)
            }
        }
    }
}

/// Fewer than nine stones are ever placed, so there are no fives or fouls to judge.
fn judge(rule: &str, is_renju: bool, actions: &[Action]) -> Stop {
    let mut referee = Referee { actions: actions.iter(), stones: Vec::new(), black: P1 };
    if let Err(stop) = referee.follow(rule) {
        return stop;
    }
    let (mut side, mut passes) = (Color::after(referee.stones.len()), 0);
    for &action in referee.actions {
        match action {
            _ if is_renju && passes == 2 => return Stop::Illegal,
            Action::Stone(_, at) if !referee.stones.contains(&offset(at)) => {
                referee.stones.push(offset(at));
                passes = 0;
            }
            Action::Pass(_) => passes += 1,
            _ => return Stop::Illegal,
        }
        side = !side;
    }
    if is_renju && passes == 2 {
        Stop::Drawn
    } else {
        Stop::Awaits(if side == Black { referee.black } else { !referee.black })
    }
}

fn random_action(turns: &Turns, rng: &mut impl Rng) -> Action {
    // Points near the centre, and on its axes, meet the zones' edges and the symmetries.
    let reach = rng.random_range(0..=5);
    let mut away =
        || (7 + rng.random_range(-reach..=reach) * i32::from(rng.random_bool(0.7))) as usize;
    let (at, side) = (Point::at(away(), away()), turns.position().side_to_move());
    let offered = turns.game.offers().collect::<Vec<_>>().choose(rng).copied().unwrap_or(at);
    let (take, declare) = (
        Action::Take(Color::after(rng.random_range(0..2))),
        Action::Declare(rng.random_range(0..=21)),
    );
    let all = [
        Action::Stone(side, at),
        Action::Offer(at),
        Action::Offer(at),
        Action::Pick(at),
        Action::Pick(offered),
    ];
    *[&all[..], &[take, declare, Action::Propose, Action::Decline, Action::Pass(side)]]
        .concat()
        .choose(rng)
        .unwrap()
}

#[test]
fn random_games_agree_with_the_rules_text_through_undo_saving_and_reloading() {
    let rules = [
        "rif",
        "yamaguchi",
        "soosyrv-8",
        "soosyrv-4",
        "tarannikov",
        "taraguchi-10",
        "taraguchi-2",
        "pro",
        "long-pro",
        "swap",
    ];
    let mut finished = [0; 10];
    for seed in 0..300 {
        let (rng, rule) = (&mut rng(seed), rules[seed as usize % rules.len()]);
        let mut turns = Turns::new(rule.parse().unwrap(), Size::default(), P1);
        let is_renju = seed % 10 < 7;
        for _ in 0..800 {
            let (action, mut actions) =
                (random_action(&turns, rng), Vec::from_iter(turns.game.actions()));
            if rng.random_bool(0.01) {
                turns.undo(Span::Actions(1)).ok();
            } else if rng.random_bool(0.01) {
                turns = ScoreSheet::parse(&ScoreSheet::new(turns, None, Duration::ZERO).to_json())
                    .unwrap()
                    .turns;
                assert!(turns.game.actions().eq(actions));
            } else if turns.position().moves().len() < 6 {
                actions.push(action);
                let is_legal = !matches!(judge(rule, is_renju, &actions), Stop::Illegal);
                assert_eq!(turns.enter(action).is_ok(), is_legal, "{rule}: {actions:?}");
                assert_eq!(turns.game.actions().len(), actions.len() - usize::from(!is_legal));
            }
            let actions = Vec::from_iter(turns.game.actions());
            let awaited = if let Stop::Awaits(player) = judge(rule, is_renju, &actions) {
                Some(player)
            } else {
                None
            };
            assert_eq!(turns.game.mover(), awaited, "{rule}: {actions:?}");
        }
        finished[seed as usize % rules.len()] += usize::from(turns.game.is_settled());

        let saved = ScoreSheet::new(turns.clone(), None, Duration::ZERO).to_saved();
        let sgf = Source::Text(saved.record().unwrap().to_sgf());
        let line = sgf
            .read_one(1, Hints::default(), &mut Notes::default())
            .unwrap()
            .0
            .main_line()
            .unwrap();
        let replayed = line.replay_opening(usize::MAX, |_, _| {}).unwrap();
        assert_eq!(
            (line.terms.variant, replayed.is_settled()),
            (turns.game.variant(), turns.game.is_settled())
        );
        assert!(
            replayed.actions().eq(turns.game.actions().take(replayed.actions().len())),
            "{rule}"
        );
        assert_eq!(replayed.seat_of(Black), turns.game.seat_of(Black));
    }
    assert!(finished.iter().all(|&count| count >= 20), "{finished:?}");
}
