//! `mizi book build`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::show::headline;
use crate::cli::args::{EngineArgs, Use};
use crate::cli::job::{Interrupted, JobArgs, PoolArgs, progress_bar, resume};
use crate::cli::messages::tell;
use crate::engine::Options;
use crate::engine::book::{Book, BookTerms, BookText, Purpose};
use crate::game::{Canonical, OFFER_STONES, Size, Variant, format_moves};
use crate::learn::bookmaker::{BookBuilder, Method};
use crate::records::{openings, parse_points};
use crate::sys::recipe::Rerun;

const EXAMPLES: &str = "\
Examples:
  mizi book build --out mine.book --method ulcb --episodes 50000
  mizi book build --out offers.book --method explore --swap2 --rule renju --width 2
  mizi book build --out kagetsu.book --rule renju --from h8h9i9";

/// Learn a book by VI-ULCB or VI-Explore.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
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
    /// Any rule [default: outer-open, or freestyle with --swap2 or --from]
    #[arg(long, value_parser = crate::cli::args::rule_of_play)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15 [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// Start after these moves, such as h8i9j8 [default: the empty board]
    #[arg(long, value_name = "MOVES", conflicts_with = "swap2")]
    from: Option<String>,
    /// The number of stones at the horizon [default: 6 more than at the start]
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
    /// With one thread, the same seed gives the same book [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.engine.refuse_idle(Use::OneThread);
    let mut output = args.job.claim(args.engine.inputs())?;
    let read = |path: &Path| {
        let text = BookText::read(path)?;
        let recipe = serde_json::from_str(text.recipe().unwrap_or("{}"));
        Ok((
            recipe.with_context(|| format!("the recipe of {} is damaged", path.display()))?,
            text.part(|_, _| true),
        ))
    };
    let ((book, builder), recipe) =
        resume(&mut output, read, |rerun, book| args.plan(rerun, book))?;
    let recipe = serde_json::to_string(&recipe)?;
    tell(format!("A book of {}.", book.terms));
    let (pool, bar) = (args.pool.start()?, progress_bar(builder.episodes, false)?);
    let save = |book: &Book| {
        output.write(book.to_text(&recipe), BookText::MAX_BYTES)?;
        // Nobody reading is no reason to stop building.
        bar.suspend(|| writeln!(std::io::stdout(), "{}", headline(book)).ok());
        Ok(())
    };
    let built = builder.run(&book, &pool, |done| bar.set_position(done), save);
    bar.finish_and_clear();
    built?;
    Interrupted::check(&pool.stop, Interrupted::RESUME)
}

impl Args {
    fn plan(&self, rerun: &mut Rerun, earlier: Option<Book>) -> Result<(Book, BookBuilder)> {
        let from = self.from.as_deref().map(parse_points).transpose()?;
        let stones = from.as_ref().map_or(0, Vec::len);
        let terms = BookTerms {
            purpose: if self.swap2 { Purpose::Offers } else { Purpose::Moves },
            variant: self.rule.unwrap_or(if self.swap2 || from.is_some() {
                Variant::default()
            } else {
                Variant::OUTER_OPEN
            }),
            size: self.size.unwrap_or_default(),
            plies: self.plies.unwrap_or(if self.swap2 {
                OFFER_STONES
            } else {
                (stones + 6).min(BookTerms::MAX_PLIES)
            }),
            width: self.width.unwrap_or(4),
            nodes: self.nodes.unwrap_or(32_000),
            bonus: self.bonus.unwrap_or(0.3),
        };
        let book = earlier.unwrap_or(Book { terms, entries: BTreeMap::new() });
        let BookTerms { purpose, variant, size, plies, width, nodes, bonus } = book.terms;
        rerun.same("swap2", purpose == Purpose::Offers, self.swap2.then_some(true));
        rerun.same("rule", variant, self.rule);
        rerun.same("size", size, self.size);
        rerun.same("plies", plies, self.plies);
        rerun.same("width", width, self.width);
        rerun.same("nodes", nodes, self.nodes);
        rerun.same("bonus", bonus, self.bonus);
        book.terms.check()?;
        ensure!(stones < plies, "--from has {stones} stones, and the book ends at {plies}");
        from.iter()
            .try_for_each(|moves| openings::check(moves, variant, size).context("--from"))?;
        let from = from.map(|moves| Canonical::new(&moves, size));
        let start = book.start().or(from.as_ref()).cloned().unwrap_or_default();
        let named = |start: &Canonical| format!("[{}]", format_moves(start.moves(), " "));
        rerun.same("from", named(&start), from.as_ref().map(named));

        // The method only says where the effort goes, so a book may go on by another.
        self.method.iter().for_each(|_| _ = rerun.recipe.settings.remove("method"));
        let usual = if purpose == Purpose::Offers { Method::Explore } else { Method::Ulcb };
        let builder = BookBuilder {
            start,
            method: rerun.setting("method", self.method, usual),
            episodes: self.episodes.into(),
            time: self.time,
            options: Options::resumed(&self.engine.assignments, rerun)?,
            seed: rerun.setting("seed", self.seed, 0),
        };
        Ok((book, builder))
    }
}
