//! The questions of an opening rule and their answers, as `mizi analyze` shows them.

use serde_json::{Value, json};

use crate::engine::{Plan, Question};
use crate::game::{Action, Color, Step};
use crate::records::findings::rounded;

fn topic(step: Step) -> (&'static str, &'static str) {
    match step {
        Step::Stone(_) => ("stone", "what to place"),
        Step::Choice(_) => ("side", "which side to take"),
        Step::Declaration(_) => ("number", "which number to declare"),
        Step::Offers(_) => ("offers", "the best distinct fifth moves"),
        Step::Pick => ("pick", "which offer to pick"),
    }
}

/// The decider's expected score and Black's win rate, unless the plan's end has had no search.
fn rates(plan: &Plan, holder: Color) -> Option<[f32; 2]> {
    plan.reply.as_ref().map(|_| [plan.score(holder), plan.black])
}

pub fn table(questions: &[Question]) -> String {
    let mut text = String::new();
    for Question { before, holder, step, options } in questions {
        let after = match &before[..] {
            [] => String::new(),
            _ => format!(", after {}", Action::words(before.clone(), Color::Black).join(" ")),
        };
        text += &format!("For the player of {holder}, {}{after}:\n", topic(*step).1);
        for (rank, plan) in (1..).zip(options) {
            let worth =
                rates(plan, *holder).map_or(format!("{:>26}", "unsearched"), |[score, black]| {
                    format!("scores {:4.1}%, Black {:4.1}%", score * 100.0, black * 100.0)
                });
            let shown = plan
                .actions
                .iter()
                .filter(|it| plan.actions.len() == 1 || !matches!(it, Action::Offer(_)));
            text += &format!(
                "{rank:2}. {worth:26}  {}\n",
                shown.map(Action::to_string).collect::<Vec<_>>().join(" ")
            );
        }
    }
    text
}

pub fn to_json(questions: &[Question]) -> Value {
    let question = |Question { before, holder, step, options }: &Question| {
        let option = |plan: &Plan| {
            let [score, black] =
                [0, 1].map(|index| rates(plan, *holder).map(|it| rounded(it[index])));
            json!({ "actions": plan.actions, "score": score, "black_win_rate": black })
        };
        json!({ "about": topic(*step).0, "after": before, "holder": holder, "options": options.iter().map(option).collect::<Value>() })
    };
    questions.iter().map(question).collect()
}
