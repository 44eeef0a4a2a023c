//! What a brain can say.

use super::Dialect;
use crate::engine::search::Variation;
use crate::engine::tactics::Proof;
use crate::engine::{MAX_THREADS, Report};
use crate::game::{Action, Color, OpeningRule, Point, Size, Swap2, format_moves};

/// Managers show a message on one line, and some read it into a small buffer.
const MAX_MESSAGE_CHARS: usize = 240;
const MAX_LINE_MOVES: usize = 24;
/// Yixin-Board's largest choice of hash size, as a power of two of kilobytes: 16 GB.
const MAX_HASH_LOG2_KB: u32 = 24;
/// What a value multiplies the log-odds by. The second is what pygomo-lib divides by.
const YIXIN_SCALE: f32 = 200.0;
const UCI_LIKE_SCALE: f32 = 400.0;

pub enum Reply<'a> {
    Ok,
    Move(Point),
    Moves(&'a [Point]),
    /// Has Yixin-Board mark a move as lost.
    Loses(Point),
    Swap2(&'a Swap2),
    /// Yixin-Board's form of it, after this many `stones`.
    Swap2Step {
        answer: &'a Swap2,
        stones: usize,
    },
    /// The same for Soosyrv.
    SoosyrvStep {
        actions: &'a [Action],
        stones: usize,
    },
    /// The answer to `OPENING`.
    Actions(&'a [Action]),
    OpeningRule(OpeningRule),
    About,
    Error(&'a str),
    Unknown(&'a str),
    Message(&'a str),
    Debug(&'a str),
    /// What follows `MESSAGE DATABASE`. Only Yixin-Board gets a comment's own lines and letters.
    #[cfg(feature = "cli")]
    Database(&'a str),
    /// The account of a search that comes before its move: a line for each variation.
    Summary(&'a Report, Size),
    /// The same, or an interim result, in the form of Rapfi's `ucilike` messages.
    UciLike(&'a Report),
    /// The answer to `yxshowinfo`.
    Capabilities,
    Forbidden(&'a [Point]),
    /// An interim result for Yixin-Board, with the tables of its fork if `is_detailed`.
    Live {
        report: &'a Report,
        is_detailed: bool,
    },
}

impl Reply<'_> {
    /// Whole lines, each ending in `\n`.
    pub fn render(&self, dialect: Dialect) -> String {
        let lines = match *self {
            Self::Ok => vec!["OK".to_owned()],
            Self::Move(point) => vec![coordinates(point, dialect)],
            Self::Swap2(Swap2::Swap) => vec!["SWAP".to_owned()],
            Self::Swap2(Swap2::Place(points)) => return Self::Moves(points).render(dialect),
            Self::Loses(point) => {
                vec![format!("MESSAGE REALTIME LOSE {}", coordinates(point, dialect))]
            }
            Self::Moves(points) => {
                let points = points.iter().map(|&point| coordinates(point, dialect));
                vec![points.collect::<Vec<_>>().join(" ")]
            }
            Self::Swap2Step { answer, stones } => swap2_step(answer, stones, dialect),
            Self::SoosyrvStep { actions, stones } => soosyrv_step(actions, stones, dialect),
            Self::Actions(turn) => {
                vec![format!("ACTIONS {}", super::actions::write(turn.iter().copied()))]
            }
            Self::OpeningRule(rule) => vec![format!("OPENINGRULE {rule}")],
            Self::About => vec![format!(
                r#"name="Mizi", version="{}", author="The Mizi authors""#,
                env!("CARGO_PKG_VERSION")
            )],
            Self::Error(text) => vec![tagged("ERROR", text)],
            Self::Unknown(word) => vec![tagged("UNKNOWN command", word)],
            Self::Message(text) => vec![tagged("MESSAGE", text)],
            Self::Debug(text) => vec![tagged("DEBUG", text)],
            #[cfg(feature = "cli")]
            Self::Database(text) if dialect == Dialect::Yixin => {
                vec![format!(
                    "MESSAGE DATABASE {}",
                    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), " ")
                )]
            }
            #[cfg(feature = "cli")]
            Self::Database(text) => vec![tagged("MESSAGE DATABASE", text)],
            Self::Summary(report, size) => {
                report.variations.iter().map(|v| summary(v, report, size, dialect)).collect()
            }
            Self::UciLike(report) => {
                // A client takes the last line for the result, so of several the best comes again.
                let count = report.variations.len();
                let ranks = (0..count).chain((count > 1).then_some(0));
                ranks.map(|rank| uci_like(report, rank)).collect()
            }
            Self::Capabilities => vec![
                format!("MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}"),
                format!("MESSAGE INFO MAX_HASH_SIZE {MAX_HASH_LOG2_KB}"),
            ],
            Self::Forbidden(points) => {
                let pairs = points.iter().map(|point| dialect.order((point.x(), point.y())));
                let digits: String = pairs.map(|(a, b)| format!("{a:02}{b:02}")).collect();
                vec![format!("FORBID {digits}.")]
            }
            Self::Live { report, is_detailed } => live(report, is_detailed),
        };
        lines.join("\n") + "\n"
    }
}

fn coordinates(point: Point, dialect: Dialect) -> String {
    let (first, second) = dialect.order((point.x(), point.y()));
    format!("{first},{second}")
}

pub(super) fn tagged(tag: &str, text: &str) -> String {
    format!("{tag} {}", printable(text))
}

/// Quoted input must not be able to start a line of its own.
pub(super) fn printable(text: &str) -> String {
    let plain = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
    text.chars().take(MAX_MESSAGE_CHARS).map(plain).collect()
}

/// `YES` is a swap: to Black after three stones, and to White after four.
fn soosyrv_step(actions: &[Action], stones: usize, dialect: Dialect) -> Vec<String> {
    let place = |point: Point| coordinates(point, dialect).replace(',', " ");
    let points = actions.iter().filter_map(|it| it.at()).map(place);
    let lines = match *actions {
        [Action::Take(color)] => {
            vec![format!(
                "SWAP{} {}",
                stones - 2,
                if color == Color::after(stones) { "NO" } else { "YES" }
            )]
        }
        [Action::Stone(_, point), Action::Declare(count)] => {
            vec![format!("MOVE4 {} {count}", place(point))]
        }
        [Action::Pick(point)] => vec![format!("MOVE5C {}", place(point))],
        [Action::Offer(_), ..] => {
            let words = ["REFRESH".to_owned()].into_iter().chain(points).chain(["DONE".to_owned()]);
            words.map(|word| format!("MOVE5 {word}")).collect()
        }
        _ => (1..).zip(points).map(|(number, point)| format!("MOVE{number} {point}")).collect(),
    };
    lines.into_iter().map(|line| format!("MESSAGE SOOSORV {line}")).collect()
}

/// `YES` takes Black, and `NO` White.
fn swap2_step(answer: &Swap2, stones: usize, dialect: Dialect) -> Vec<String> {
    let choice = |word| vec![format!("MESSAGE SWAP2 SWAP{} {word}", stones / 2)];
    let placement = |(number, point): (usize, &Point)| {
        let (first, second) = dialect.order((point.x(), point.y()));
        format!("MESSAGE SWAP2 MOVE{number} {first} {second}")
    };
    match answer {
        Swap2::Swap => choice("YES"),
        Swap2::Place(points) if points.len() == 1 => choice("NO"),
        Swap2::Place(points) => (stones + 1..).zip(points).map(placement).collect(),
    }
}

fn uci_like(report: &Report, rank: usize) -> String {
    let variation = &report.variations[rank];
    let line = &variation.line[..variation.line.len().min(MAX_LINE_MOVES)];
    format!(
        "MESSAGE depth {}-{} multipv {} ev {} n {} n/ms {} tm {} pv {}",
        variation.depth,
        variation.line.len().max(variation.depth as usize),
        rank + 1,
        evaluation(variation, UCI_LIKE_SCALE),
        report.nodes,
        report.nodes_per_second() / 1000,
        report.elapsed.as_millis(),
        format_moves(line, " ").to_ascii_uppercase(),
    )
}

fn summary(variation: &Variation, report: &Report, size: Size, dialect: Dialect) -> String {
    // Yixin-Board labels its rows from the bottom.
    let label = |point: &Point| match dialect {
        Dialect::Piskvork => *point,
        Dialect::Yixin => Point::at(point.x(), size.height() - 1 - point.y()),
    };
    let line: Vec<Point> = variation.line.iter().take(MAX_LINE_MOVES).map(label).collect();
    format!(
        "MESSAGE win rate {:.1}%{} | depth {} | nodes {} | playouts {} | speed {} n/s | time {} ms | by {} | line {}",
        variation.win_rate * 100.0,
        variation.proof.map_or(String::new(), |proof| format!(", {proof}")),
        variation.depth,
        report.nodes,
        report.playouts,
        report.nodes_per_second(),
        report.elapsed.as_millis(),
        variation.source,
        format_moves(&line, " "),
    )
}

fn live(report: &Report, is_detailed: bool) -> Vec<String> {
    let line = |variation: &Variation| {
        let moves = variation.line.iter().take(MAX_LINE_MOVES);
        moves.map(|&point| coordinates(point, Dialect::Yixin)).collect::<Vec<_>>().join(" ")
    };
    let mut lines = vec![
        "MESSAGE REALTIME REFRESH".to_owned(),
        format!("MESSAGE REALTIME BEST {}", coordinates(report.best_move(), Dialect::Yixin)),
        format!("MESSAGE REALTIME VAL {}", value(report.best(), YIXIN_SCALE)),
        format!("MESSAGE REALTIME PV {}", line(report.best())),
    ];
    for (index, variation) in report.variations.iter().enumerate().filter(|_| is_detailed) {
        lines.extend([
            format!("INFO PV {index}"),
            format!("INFO NUMPV {}", report.variations.len()),
            format!("INFO DEPTH {}", variation.depth),
            format!("INFO EVAL {}", evaluation(variation, YIXIN_SCALE)),
            format!("INFO WINRATE {:.4}", variation.win_rate),
            format!("INFO BESTLINE {}", line(variation)),
            "INFO PV DONE".to_owned(),
        ]);
    }
    lines
}

/// The value, or for a proof its length.
fn evaluation(variation: &Variation, scale: f32) -> String {
    match variation.proof {
        Some(Proof::Win(plies)) => format!("+M{plies}"),
        Some(Proof::Loss(plies)) => format!("-M{plies}"),
        None => value(variation, scale).to_string(),
    }
}

/// The win rate that Yixin-Board's `evaluation` stands for.
pub fn win_rate_of(evaluation: i32) -> f32 {
    1.0 / (1.0 + (-(evaluation as f32) / YIXIN_SCALE).exp())
}

/// `scale` times the log-odds, and 10,000 for a proof.
fn value(variation: &Variation, scale: f32) -> i32 {
    let odds = variation.win_rate / (1.0 - variation.win_rate);
    (scale * odds.ln()).clamp(-10_000.0, 10_000.0) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No position is sure to make the engine add two stones, so no transcript can hold this.
    #[test]
    fn two_added_stones_are_yixins_fourth_and_fifth_with_the_row_first() {
        let answer = &Swap2::Place(vec![Point::at(1, 2), Point::at(3, 4)]);
        assert_eq!(
            Reply::Swap2Step { answer, stones: 3 }.render(Dialect::Yixin),
            "MESSAGE SWAP2 MOVE4 2 1\nMESSAGE SWAP2 MOVE5 4 3\n"
        );
    }
}
