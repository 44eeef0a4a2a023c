//! `mizi book show`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cli::position::read_game;
use crate::engine::book::{Book, BookMove, BookSource, BookTerms, BookText, Entry, Purpose};
use crate::game::{Canonical, Color, Point, Position, Size, Variant, diagram, format_moves};
use crate::pages::columns;
use crate::records::Hints;

const EXAMPLES: &str = "\
Examples:
  mizi book show
  mizi book show g2h7 --book mine.book
  mizi book show --swap2 --rule standard";

/// List a book's moves with their visits and bounds, and draw the map of first moves.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Moves such as g2h7, or a game in any form that `mizi solve` takes [default: the book's start]
    #[arg(conflicts_with = "swap2")]
    moves: Vec<String>,
    /// A book's file [default: the shipped one]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["swap2", "rule"])]
    book: Option<PathBuf>,
    /// Show the shipped Swap2 offers.
    #[arg(long)]
    swap2: bool,
    /// The rule of the shipped book [default: outer-open, or freestyle with --swap2]
    #[arg(long, value_parser = crate::cli::args::rule_of_play)]
    rule: Option<Variant>,
}

pub fn run(args: &Args) -> Result<()> {
    let book = args.open()?;
    let BookTerms { variant, size, .. } = book.terms;
    let line = read_game(&args.moves, None, Hints::stating(Some(variant), Some(size)))?.line;
    let moves = line.moves_in_turn();
    let moves = moves.context("a book knows only moves that take turns from Black's")?;
    let moves = book.start().filter(|_| moves.is_empty()).map_or(moves, |it| it.moves().to_vec());
    let body = match book.terms.purpose {
        Purpose::Offers if moves.is_empty() => list_offers(&book),
        _ => list_moves(&book, &moves)?,
    };
    Ok(write!(std::io::stdout(), "A book of {}.\n{}\n\n{body}", book.terms, headline(&book))?)
}

impl Args {
    fn open(&self) -> Result<Book> {
        if let Some(path) = &self.book {
            return Ok(BookText::read(path)?.part(|_, _| true));
        }
        let (purpose, usual) = if self.swap2 {
            (Purpose::Offers, Variant::default())
        } else {
            (Purpose::Moves, Variant::OUTER_OPEN)
        };
        let variant = self.rule.unwrap_or(usual);
        let book = BookSource::Shipped.find(purpose, variant, Size::default());
        book.map(|it| it.part(|_, _| true)).with_context(|| {
            format!("no such book is shipped for {variant}; `mizi book build` makes one")
        })
    }
}

pub fn headline(book: &Book) -> String {
    let Some(root) = book.start().and_then(|it| book.entries.get(it)) else {
        return "No episodes yet.".to_owned();
    };
    let finding = match book.terms.purpose {
        Purpose::Moves => format!("Black scores {}", root.score),
        Purpose::Offers => format!("{} are even offers", offers(book).count()),
    };
    format!("{} episodes, {} positions: {finding}.", root.visits, book.entries.len())
}

fn offers(book: &Book) -> impl Iterator<Item = (&Canonical, &Entry)> {
    book.entries.iter().filter(|(stones, entry)| Book::is_fit_to_offer(stones, entry))
}

fn list_offers(book: &Book) -> String {
    let head = ["Offer", "Visits", "Black's score"].map(str::to_owned);
    let rows = offers(book).map(|(stones, entry)| {
        [format_moves(stones.moves(), " "), entry.visits.to_string(), entry.score.to_string()]
    });
    columns([head].into_iter().chain(rows), &[1])
}

fn list_moves(book: &Book, moves: &[Point]) -> Result<String> {
    let BookTerms { variant, size, .. } = book.terms;
    // The canonical form forgets which of Black's stones was the first.
    if book.start().is_none_or(|it| it.moves() != moves) {
        variant.check_start(moves, size)?;
    }
    let position = Position::from_moves(variant.rule, size, moves)?;
    let (known, best) = (book.moves_after(moves), book.best_moves(moves, 0));
    ensure!(
        moves.is_empty() || !known.is_empty(),
        "the book has no moves after {}",
        format_moves(moves, "")
    );

    let board =
        if moves.is_empty() { first_move_map(&known, size) } else { diagram::draw(&position) };
    let mover = Color::after(moves.len());
    let mut rows = vec![["  Move".to_owned(), "Visits".to_owned(), format!("{mover}'s score")]];
    let mut seen = HashSet::new();
    for each in known.iter().filter(|each| seen.insert(Canonical::after(moves, each.point, size))) {
        let mark = if best.contains(each) { '*' } else { ' ' };
        rows.push([
            format!("{mark} {}", each.point),
            each.visits.to_string(),
            each.score.to_string(),
        ]);
    }
    Ok(board
        + "\n"
        + &columns(rows, &[1])
        + "\nMizi chooses among the moves marked *, and their mirror images.\n")
}

fn first_move_map(known: &[BookMove], size: Size) -> String {
    let cell = |point: Point| match known.iter().find(|each| each.point == point) {
        Some(each) => format!("{:3.0} ", each.score.value * 100.0),
        None => "  . ".to_owned(),
    };
    format!("Black's score in percent, by first move:\n\n{}", diagram::grid(size, 4, cell))
}
