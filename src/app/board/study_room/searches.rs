//! The study's searches: how long each gets, and how the page shows what it finds.

use std::time::Duration;

use super::advice;
use crate::app::board::messages::{SearchKind, SearchView};
use crate::app::jobs::{Answer, Task};
use crate::app::message::{Message, say};
use crate::engine::search::{Attack, Limits};
use crate::game::{Color, format_moves};
use crate::records::findings::{Line, Worth};

pub fn terms_of(task: &Task) -> (SearchKind, Limits) {
    let within = |seconds| Limits::default().turn_time(Duration::from_secs_f32(seconds));
    match task {
        Task::Prove(_) => (SearchKind::Solve, within(60.0)),
        Task::Defences(_) => (SearchKind::Defences, within(20.0)),
        Task::Balance(..) => (SearchKind::Balance, within(4.0)),
        Task::Review(_) => (SearchKind::Review, within(0.4)),
        Task::Advise(_) => (SearchKind::Opening, Limits::default()),
        _ => (SearchKind::Analysis, Limits::default()),
    }
}

/// `side` is to move. A review has so far judged `done` moves, and found so many `faults`.
pub fn view_of(answer: Answer, side: Color, [done, faults]: [usize; 2]) -> SearchView {
    let said = |summary: Message| SearchView { summary: Some(summary), ..SearchView::default() };
    match answer {
        Answer::Lines(report) => {
            let (nodes, speed) = (report.nodes / 1000, report.nodes_per_second() / 1000);
            SearchView {
                lines: report.variations.iter().map(Line::from).collect(),
                ..said(say!("speed", thousands = nodes, speed = speed))
            }
        }
        Answer::Proof(None) => said(say!("no-proof")),
        Answer::Proof(Some(proved)) => {
            let proved = Line::from(&proved);
            let summary = proof_in_words(&proved, side);
            SearchView { lines: vec![proved], ..said(summary) }
        }
        Answer::Defences(all) => {
            let lost = all.iter().filter(|it| it.is_lost()).count();
            let mut lines: Vec<_> =
                all.iter().filter_map(|it| it.proved.as_ref()).map(Line::from).collect();
            lines.sort_by_key(|it| {
                it.proof().map(|it| if it.is_win() { (0, it.plies()) } else { (1, !it.plies()) })
            });
            let open = all.iter().filter(|it| it.proved.is_none()).map(|it| it.point).collect();
            SearchView { lines, open, ..said(say!("defences", lost = lost, all = all.len())) }
        }
        Answer::Balanced(stones, report) => {
            let placed = format_moves(&report.best().line[..stones.stones()], " ");
            SearchView {
                lines: report.variations.iter().map(Line::from).collect(),
                ..said(say!("balanced", moves = placed))
            }
        }
        Answer::Remark(_, left) => {
            let progress = Some(done as f32 / (done + left) as f32);
            SearchView { progress, ..said(say!("reviewing", left = left)) }
        }
        Answer::Advice(questions) => advice::view_of(&questions, side),
        Answer::Done | Answer::Rulings(_) | Answer::Turn(_) | Answer::Tried(_) => {
            said(say!("reviewed", moves = done, mistakes = faults))
        }
        Answer::Failed(reason) => said(reason),
    }
}

pub fn proof_in_words(line: &Line, side: Color) -> Message {
    let plies = line.proof().map_or(0, |it| it.plies());
    let proof = if line.wins() {
        say!("proof-win", plies = plies)
    } else {
        say!("proof-loss", plies = plies)
    };
    match line.worth {
        Worth::Proved(_, Some(Attack::Fours)) => say!("proved-fours", color = side, proof = proof),
        _ => say!("proved-threats", color = side, proof = proof),
    }
}
