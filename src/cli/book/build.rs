//! `mizi book build`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::show::headline;
use crate::book::{Book, OFFER_STONES, Purpose, Terms};
use crate::cli::args::EngineArgs;
use crate::cli::event::{Interrupted, progress_bar};
use crate::cli::selfplay::CrewArgs;
use crate::engine::Options;
use crate::files::write_atomically;
use crate::game::{Size, Variant};
use crate::learn::book::Building;
use crate::learn::tabular::Method;

const EXAMPLES: &str = "\
Examples:
  mizi book build --out mine.book --method ulcb --episodes 50000
  mizi book build --out offers.book --method explore --swap2 --rule renju --width 2";

/// Learn a book by VI-ULCB or VI-Explore.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The book. If it exists it resumes, and keeps the rule, size and other terms that it has.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How episodes choose their moves [default: ulcb, or explore for Swap2 offers]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// Stop when the book has had this many episodes.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    episodes: u32,
    /// Start no episode after this long.
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Find even offers for Swap2, instead of good moves.
    #[arg(long)]
    swap2: bool,
    /// Any rule [default: outer-open, or freestyle with --swap2]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15 [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// The number of stones at the horizon [default: 6]
    #[arg(long, value_name = "N", conflicts_with = "swap2")]
    plies: Option<usize>,
    /// The moves to try in a position; every first move is tried [default: 4]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Nodes for each episode [default: 32000]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Bounds are this far from a mean reward, over the root of its visits [default: 0.3]
    #[arg(long)]
    bonus: Option<f64>,
    /// With one thread, the same seed gives the same book.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    crew: CrewArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let book = args.open()?;
    let usual = if book.terms.purpose == Purpose::Offers { Method::Explore } else { Method::Ulcb };
    let building = Building {
        method: args.method.unwrap_or(usual),
        episodes: args.episodes.into(),
        time: args.time,
        options: args.engine.apply_to(Options::default())?,
        seed: args.seed,
    };
    let (crew, bar) = (args.crew.assemble()?, progress_bar(building.episodes)?);
    let save = |book: &Book| {
        write_atomically(&args.out, book.to_text())?;
        // Nobody reading is no reason to stop building.
        bar.suspend(|| writeln!(std::io::stdout(), "{}", headline(book)).ok());
        Ok(())
    };
    let built = building.run(&book, &crew, |done| bar.set_position(done), save);
    bar.finish_and_clear();
    built?;
    Interrupted::check(&crew.stop, "run the same command to resume")
}

impl Args {
    fn open(&self) -> Result<Book> {
        if self.out.exists() {
            let book = Book::read(&self.out)?;
            let (held, path) = (book.terms, self.out.display());
            ensure!(
                self.override_on(held) == held,
                "{path} holds {held}; give those terms, or a new --out"
            );
            return Ok(book);
        }
        let terms = self.override_on(Terms {
            purpose: Purpose::Moves,
            variant: if self.swap2 { Variant::default() } else { Variant::OUTER_OPEN },
            size: Size::default(),
            plies: if self.swap2 { OFFER_STONES } else { 6 },
            width: 4,
            nodes: 32_000,
            bonus: 0.3,
        });
        terms.check()?;
        // A file that cannot be written is best known before the work.
        let book = Book { terms, entries: BTreeMap::new() };
        write_atomically(&self.out, book.to_text()).map(|()| book)
    }

    fn override_on(&self, terms: Terms) -> Terms {
        Terms {
            purpose: if self.swap2 { Purpose::Offers } else { terms.purpose },
            variant: self.rule.unwrap_or(terms.variant),
            size: self.size.unwrap_or(terms.size),
            plies: self.plies.unwrap_or(terms.plies),
            width: self.width.unwrap_or(terms.width),
            nodes: self.nodes.unwrap_or(terms.nodes),
            bonus: self.bonus.unwrap_or(terms.bonus),
        }
    }
}
