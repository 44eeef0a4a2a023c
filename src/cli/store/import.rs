//! `mizi store import`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use super::FileArgs;
use crate::app::explorer::Importer;
use crate::cli::batch::{Batch, counted};
use crate::cli::job::{Interrupted, progress_bar, stop_on_ctrl_c};
use crate::cli::messages::tell;
use crate::cli::position::{ReadArgs, describe};
use crate::engine::store::{FileKind, Sqlite, yixin};
use crate::records::Source;

/// Add games, libraries, Yixin's .db files or other stores. A game that is there already counts once.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi store import renju.xml.gz my-games/\n  mizi store import rapfi.db --store study.sqlite"
)]
pub struct Args {
    /// Files of any format that `mizi convert` reads, folders of them, or - for stdin.
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<String>,
    /// Take a record even if some of its text could not be decoded.
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    file: FileArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (sources, path, hints) =
        (Batch::sources(&args.sources)?, args.file.path()?, args.read.hints());
    let (mut importer, stop) = (Importer::open(&path)?, stop_on_ctrl_c()?);
    let (mut batch, mut terms, bar) =
        (Batch::default(), BTreeSet::new(), progress_bar(sources.len() as u64, true)?);
    let mut import = |source: &Source| match (source, kind_of(source, &path)?) {
        (Source::File(file), FileKind::Sqlite) => {
            batch.attempt(Sqlite::open(file)).map_or(Ok(()), |other| importer.add_store(&other))
        }
        (Source::File(file), FileKind::Yixin) => {
            let added = yixin::import(
                &importer.store,
                file,
                hints.encoding,
                |yixin::Losses { positions, texts }| {
                    ensure!(
                        texts == 0 || args.lossy,
                        "its text is not UTF-8: name the charset with --encoding, such as gbk"
                    );
                    (positions > 0).then(|| {
                        tell(format!(
                            "{source}: left out {positions} of a rule or size that Mizi lacks."
                        ))
                    });
                    Ok(())
                },
            );
            importer.positions += batch.attempt(added).unwrap_or(0);
            Ok(())
        }
        _ => batch.read(source, None, hints, &stop, |record, _| {
            if let Err(mangled) = record.check_text(|_| !args.lossy) {
                return Ok(Err(mangled));
            }
            terms.insert(describe(record.terms));
            bar.set_message(counted(importer.games, "game"));
            match Importer::is_library(&record) {
                true => importer.add_library(&record).map(Ok),
                false => Importer::game_of(&record)
                    .map_or_else(|bad| Ok(Err(bad)), |it| importer.add_game(it).map(Ok)),
            }
        }),
    };
    let mut wanted = bar.wrap_iter(sources.iter()).take_while(|_| !stop.is_stopped());
    let imported = wanted.try_for_each(&mut import);
    let finished = imported.and(importer.finish());
    bar.finish_and_clear();
    finished?;

    terms.iter().for_each(|terms| tell(format!("Read as {terms}.")));
    let (added, repeated) = (counted(importer.added, "game"), importer.games - importer.added);
    let positions = counted(importer.positions, "position");
    writeln!(
        std::io::stdout(),
        "Added {added} and {positions} to {}. Repeated games: {repeated}.",
        path.display()
    )?;
    Interrupted::check(&stop, Interrupted::RESUME).and(batch.check())
}

fn kind_of(source: &Source, store: &Path) -> Result<FileKind> {
    let Source::File(path) = source else { return Ok(FileKind::Other) };
    ensure!(
        path.canonicalize().ok() != Some(store.canonicalize()?),
        "{source} is the store itself"
    );
    Ok(FileKind::of(path))
}
