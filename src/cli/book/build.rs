//! `mizi book build`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::show::headline;
use crate::cli::args::EngineArgs;
use crate::cli::event::{Interrupted, progress_bar};
use crate::cli::messages::tell;
use crate::cli::selfplay::PoolArgs;
use crate::engine::Options;
use crate::engine::book::{Book, BookTerms, Purpose};
use crate::game::{OFFER_STONES, Size, Variant};
use crate::learn::bookmaker::{BookBuilder, Method};
use crate::sys::files::{FileGuard, check_output, write_atomically};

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
    method: Option<MethodArg>,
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
    pool: PoolArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodArg {
    /// VI-ULCB: each side plays what might be best, so the effort goes to the main lines.
    Ulcb,
    /// VI-ULCB with a minimax for each bound, which drops a refuted line sooner. For deep books.
    Tight,
    /// As tight, but the first seven stones take turns among all the moves that may be sound.
    Wide,
    /// VI-Explore: every line is played equally often, and the measured game is then solved.
    Explore,
}

impl From<MethodArg> for Method {
    fn from(method: MethodArg) -> Self {
        match method {
            MethodArg::Ulcb => Self::Ulcb,
            MethodArg::Tight => Self::Tight,
            MethodArg::Wide => Self::Wide,
            MethodArg::Explore => Self::Explore,
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    check_output(&args.out, args.engine.inputs())?;
    let _guard = FileGuard::new(&args.out)?;
    let book = args.open()?;
    tell(format!("A book of {}.", book.terms));
    let usual = if book.terms.purpose == Purpose::Offers { Method::Explore } else { Method::Ulcb };
    let builder = BookBuilder {
        method: args.method.map_or(usual, Method::from),
        episodes: args.episodes.into(),
        time: args.time,
        options: args.engine.apply_to(Options::default())?,
        seed: args.seed,
    };
    let (pool, bar) = (args.pool.start()?, progress_bar(builder.episodes)?);
    let save = |book: &Book| {
        write_atomically(&args.out, book.to_text())?;
        // Nobody reading is no reason to stop building.
        bar.suspend(|| writeln!(std::io::stdout(), "{}", headline(book)).ok());
        Ok(())
    };
    let built = builder.run(&book, &pool, |done| bar.set_position(done), save);
    bar.finish_and_clear();
    built?;
    Interrupted::check(&pool.stop, "run the same command to resume")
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
        let terms = self.override_on(BookTerms {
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

    fn override_on(&self, terms: BookTerms) -> BookTerms {
        BookTerms {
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
