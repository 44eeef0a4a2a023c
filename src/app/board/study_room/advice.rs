//! The answers to an opening rule's questions, as the page shows them.

use crate::app::board::messages::SearchView;
use crate::app::message::{Message, say};
use crate::engine::search::{Source, Variation};
use crate::engine::{Plan, Question};
use crate::game::{Action, Color, Point, Step};
use crate::records::findings::Line;

/// The last question that places anything gives the lines, each with the win rate of `side`.
pub fn view_of(questions: &[Question], side: Color) -> SearchView {
    let placing =
        questions.iter().rfind(|it| !matches!(it.step, Step::Choice(_) | Step::Declaration(_)));
    let summary = placing.map(|question| match question.step {
        Step::Offers(_) => say!("listed-fifths"),
        Step::Pick => say!("listed-offers"),
        _ => say!("listed-stones"),
    });
    let lines = placing.iter().flat_map(|it| &it.options).map(|plan| line_of(plan, side)).collect();
    let decided =
        questions.iter().filter(|&it| placing.is_none_or(|placing| !std::ptr::eq(it, placing)));
    SearchView {
        summary,
        lines,
        advice: decided.filter_map(best_answer).collect(),
        ..SearchView::default()
    }
}

fn best_answer(Question { holder, options, .. }: &Question) -> Option<Message> {
    let plan = options.first().filter(|plan| plan.reply.is_some())?;
    Some(advised(*holder, plan.actions[0], plan.score(*holder)))
}

pub fn advised(holder: Color, action: Action, score: f32) -> Message {
    say!("advice", color = holder, turn = Message::of_turn(&[action]), percent = percent(score))
}

pub fn percent(score: f32) -> String {
    format!("{:.0}", score * 100.0)
}

fn line_of(plan: &Plan, side: Color) -> Line {
    let stones: Vec<Point> = match plan.actions[..] {
        [Action::Offer(point)] => vec![point],
        _ => plan.actions.iter().filter_map(|it| it.point()).collect(),
    };
    let Some(reply) = &plan.reply else { return Line::unsearched(stones) };
    let rate = if side == Color::Black { plan.black } else { 1.0 - plan.black };
    Line::from(&Variation::estimated(
        [stones, reply.line.clone()].concat(),
        2.0 * rate - 1.0,
        Source::Mcts,
    ))
}
