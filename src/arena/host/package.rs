//! A Gomocup entry: a zip with one or more programs at its root.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::game::{Rule, Size};
use crate::sys::files::{MEGABYTE, open_within};

/// Gomocup's limit.
const MAX_ZIP_BYTES: u64 = 256 * MEGABYTE;
const MAX_UNPACKED_BYTES: u64 = 2048 * MEGABYTE;
const MAX_FILES: usize = 20_000;
const LEAGUES: [&str; 4] = ["freestyle", "standard", "renju", "caro"];

fn open(path: &Path) -> Result<ZipArchive<File>> {
    let archive = ZipArchive::new(open_within(path, MAX_ZIP_BYTES)?);
    let archive = archive.with_context(|| format!("{} is not a zip", path.display()))?;
    ensure!(archive.len() <= MAX_FILES, "{} has over {MAX_FILES} files", path.display());
    Ok(archive)
}

/// The name of the program that plays this league, and its first bytes.
pub fn program(path: &Path, rule: Rule, size: Size) -> Result<(String, [u8; 2])> {
    let mut archive = open(path)?;
    let names = (0..archive.len()).map(|index| Ok(archive.by_index_raw(index)?.mangled_name()?));
    let names: Vec<_> = names.collect::<Result<_>>()?;
    let names: Vec<&str> = names.iter().filter_map(|name| name.to_str()).collect();
    let name = choose(&names, rule, size).with_context(|| {
        format!("{} has no pbrain-NAME.exe at its root, where the judge looks", path.display())
    })?;
    let mut start = [0; 2];
    archive.by_name(name)?.read_exact(&mut start).with_context(|| format!("cannot read {name}"))?;
    Ok((name.to_owned(), start))
}

/// The judge's choice: a `pbrain` before any other, then the closest fit to the league, then 64
/// bits. A `pbrain` with no extension, which only Unix runs, is the last resort.
fn choose<'a>(names: &[&'a str], rule: Rule, size: Size) -> Option<&'a str> {
    let league = if rule.is_caro() { "caro".to_owned() } else { rule.to_string() };
    let side = size.width().to_string();
    let rank = |name: &'a str| {
        let lower = name.to_ascii_lowercase();
        let (stem, is_exe) = lower.strip_suffix(".exe").map_or((&*lower, false), |it| (it, true));
        let is_pbrain = stem.starts_with("pbrain");
        let is_program = is_exe || (is_pbrain && !stem.contains('.'));
        let rank = (is_exe, is_pbrain, fit(stem, &league, &side), stem.contains("64"));
        (is_program && !name.contains(['/', '\\'])).then_some((rank, std::cmp::Reverse(name)))
    };
    names.iter().copied().filter_map(rank).max().map(|(_, name)| name.0)
}

/// From 4 for a name that ends in `_rule-size` down to 1 for one that names no league, and 0 for
/// another league's.
fn fit(stem: &str, league: &str, side: &str) -> u8 {
    let stem = ["_64", "-64", "64"].iter().find_map(|end| stem.strip_suffix(end)).unwrap_or(stem);
    let suffix = stem.rsplit_once('_').map_or("", |(_, suffix)| suffix);
    let is_side = |text: &str| ["15", "20"].contains(&text);
    match suffix.split_once('-') {
        Some((rule, size)) if LEAGUES.contains(&rule) && is_side(size) => {
            4 * u8::from(rule == league && size == side)
        }
        _ if LEAGUES.contains(&suffix) => 3 * u8::from(suffix == league),
        _ if is_side(suffix) => 2 * u8::from(suffix == side),
        _ => 1,
    }
}

/// Unpacks into `folder`, unless that has been done. Every entry becomes a plain file.
pub fn unpack(path: &Path, folder: &Path) -> Result<()> {
    if folder.exists() {
        return Ok(());
    }
    let staging =
        tempfile::tempdir_in(folder.parent().context("there is no folder to unpack in")?)?;
    let (mut archive, mut room) = (open(path)?, MAX_UNPACKED_BYTES);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.enclosed_name().context("a file's path leads out of the zip")?;
        if entry.is_dir() {
            fs::create_dir_all(staging.path().join(name))?;
            continue;
        }
        let target = staging.path().join(name);
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut options = File::options();
        // A zip that was made on Windows does not say what can be run.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        let mut file = options.write(true).create(true).truncate(true).open(target)?;
        let fits = entry.size() <= room;
        let bytes = io::copy(&mut entry.by_ref().take(if fits { room + 1 } else { 0 }), &mut file)?;
        ensure!(fits && bytes <= room, "it unpacks to over {} MB", MAX_UNPACKED_BYTES / MEGABYTE);
        room -= bytes;
    }
    // Another shard may have been quicker.
    fs::rename(staging.path(), folder)
        .or_else(|error| if folder.exists() { Ok(()) } else { Err(error.into()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_chosen_as_the_judge_does() {
        let names = [
            "setup.exe",
            "sub/pbrain-x_caro.exe",
            "pbrain-x.exe",
            "pbrain-x64.exe",
            "pbrain-x_20.exe",
            "PBRAIN-x_renju.EXE",
            "pbrain-x_renju-15_64.exe",
        ];
        let chosen = |rule, side| choose(&names, rule, Size::square(side).unwrap()).unwrap();
        assert_eq!(chosen(Rule::Renju, 15), "pbrain-x_renju-15_64.exe");
        assert_eq!(chosen(Rule::Renju, 20), "PBRAIN-x_renju.EXE");
        assert_eq!(chosen(Rule::Freestyle, 20), "pbrain-x_20.exe");
        assert_eq!(chosen(Rule::Caro, 15), "pbrain-x64.exe");
        assert_eq!(choose(&["a.txt", "sub/pbrain-a.exe"], Rule::Caro, Size::default()), None);
    }
}
