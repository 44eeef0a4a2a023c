//! An engine's program, found and checked before an event's folder is touched.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command::{anchored, existing_path, split};
use super::launcher::{BuildFile, Launcher};
use super::package;
use crate::arena::Event;
use crate::arena::event::Player;
use crate::brain::config::without_comment;
use crate::engine::Options;
use crate::sys::files::read_text;

/// The key under which a build holds the settings in a `mizi.conf` beside the program.
pub const CONF_FILE: &str = "mizi.conf";
const WINDOWS_MAGIC: [u8; 2] = *b"MZ";

pub struct Entry {
    /// For a zip, its paths are relative to where that will be unpacked.
    launcher: Launcher,
    package: Option<PathBuf>,
    is_built_in: bool,
}

impl Entry {
    /// Finds each engine that has not withdrawn, and records its build in `event`.
    pub fn find_all(event: &mut Event, base: &Path) -> Result<Vec<Self>> {
        event.engines.retain(|player| !player.withdrawn);
        let find = |player: &Player| {
            Self::find(player, event, base).with_context(|| format!("engine {}", player.name))
        };
        let entries = event.engines.iter().map(find).collect::<Result<Vec<_>>>()?;
        for (player, entry) in event.engines.iter_mut().zip(&entries) {
            player.build = entry.build()?;
        }
        Ok(entries)
    }

    fn find(player: &Player, event: &Event, base: &Path) -> Result<Self> {
        let mut entry = match &player.command {
            None => Self::built_in(player, base)?,
            Some(command) => Self::external(command, event, base)?,
        };
        let launcher = &mut entry.launcher;
        if let Some(dir) = &player.dir {
            launcher.dir = base.join(dir);
            ensure!(launcher.dir.is_dir(), "its dir, {}, is not a folder", launcher.dir.display());
        }
        let has_moved = launcher.dir != base;
        if has_moved {
            launcher.arguments.iter_mut().for_each(|word| *word = anchored(word, base));
        }
        for (key, value) in &player.options {
            let path = existing_path(value, base);
            // A log is the brain's output, and no part of its build.
            if let Some(path) = path.as_ref().filter(|it| it.is_file() && !key.contains("log")) {
                launcher.files.push(BuildFile::new(value, path)?);
            }
            let value =
                path.filter(|_| has_moved).map_or(value.clone(), |it| it.display().to_string());
            launcher.options.insert(key.clone(), value);
        }
        Ok(entry)
    }

    /// Its options can be checked now, instead of being refused in every game.
    fn built_in(player: &Player, base: &Path) -> Result<Self> {
        let program = std::env::current_exe()?;
        for (key, value) in &player.options {
            let names_file = ["net", "book"].iter().any(|name| key.eq_ignore_ascii_case(name))
                && !["shipped", "off", ""].iter().any(|word| value.eq_ignore_ascii_case(word));
            if names_file {
                let (given, beside) = (base.join(value), program.with_file_name(value));
                let path = if !given.exists() && beside.exists() { beside } else { given };
                Options::default().set(key, &path.to_string_lossy())?;
            } else if !["max_node", "max_depth", "log"].contains(&key.as_str()) {
                Options::default().set(key, value)?;
            }
        }
        let files = vec![BuildFile::new("mizi", &program)?];
        let launcher = Launcher { files, ..Launcher::new(program, vec!["brain".into()], base) };
        Ok(Self { launcher, package: None, is_built_in: true })
    }

    /// The program is looked for in `base`, and then on the `PATH`.
    fn external(command: &str, event: &Event, base: &Path) -> Result<Self> {
        let words =
            split(command, base).with_context(|| format!("{command:?} is not a command"))?;
        let (name, arguments, local) = (&words[0], words[1..].to_vec(), base.join(&words[0]));
        if local.is_file() && has_extension(&local, "zip") {
            let (program, start) = package::program(&local, event.rule.rule, event.size)?;
            let mut launcher = Launcher::new(program.into(), arguments, Path::new(""));
            launcher.wine = wine_for(start, name)?;
            launcher.files.push(BuildFile::new(name, &local)?);
            return Ok(Self { launcher, package: Some(local), is_built_in: false });
        }

        let wine = first_bytes(&local).map_or(Ok(None), |start| wine_for(start, name))?;
        let by_path = wine.as_ref().map(|_| local.clone()).or(which::which(&local).ok());
        let program =
            by_path.clone().or(which::which_in(name, std::env::var_os("PATH"), base).ok());
        let program =
            program.with_context(|| format!("cannot find a program {name} that can be run"))?;
        let script = arguments.iter().find(|word| base.join(word).is_file()).cloned();
        let mut launcher = Launcher { wine, ..Launcher::new(program.clone(), arguments, base) };

        let is_pbrain =
            program.file_name().is_some_and(|it| it.to_string_lossy().starts_with("pbrain"));
        let is_interpreter = !is_pbrain
            && (script.is_some()
                || (words.len() > 1
                    && which::which(program.file_name().unwrap_or_default()).is_ok()));
        if script.is_none() || !is_interpreter {
            launcher.files.push(BuildFile::new(name, &program)?);
        }
        if let Some(script) = &script {
            launcher.files.push(BuildFile::new(script, &base.join(script))?);
        }
        // A script stays where it was started, since it may name more files from there.
        let windows_program = script.map(|it| base.join(it)).filter(|it| has_extension(it, "exe"));
        if let Some(path) = by_path.filter(|_| !is_interpreter).or(windows_program) {
            launcher.dir =
                path.parent().map_or(base.to_owned(), |folder| folder.components().collect());
        }
        Ok(Self { launcher, package: None, is_built_in: false })
    }

    /// The checksum of each file that makes the engine what it is, and any `mizi.conf` in force.
    fn build(&self) -> Result<BTreeMap<String, String>> {
        let Launcher { files, program, .. } = &self.launcher;
        let mut build: BTreeMap<_, _> =
            files.iter().map(|file| (file.name.clone(), file.checksum.clone())).collect();
        let conf = program.with_file_name(CONF_FILE);
        let is_mizi = program.file_name().is_some_and(|it| it.to_string_lossy().contains("mizi"));
        if self.package.is_none() && (self.is_built_in || is_mizi) && conf.is_file() {
            let text = read_text(&conf)?;
            let lines = text.lines().map(without_comment);
            let settings: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
            build.extend((!settings.is_empty()).then(|| (CONF_FILE.into(), settings.join(", "))));
        }
        Ok(build)
    }

    /// Gives the brain `home`, for its unpacked zip and for the files that it saves.
    pub fn install(self, home: &Path) -> Result<Launcher> {
        let Self { mut launcher, package, is_built_in } = self;
        if is_built_in {
            return Ok(launcher);
        }
        let home = std::path::absolute(home)?;
        let folder = launcher.folder.insert(home.join("saved"));
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        if let Some(zip) = package {
            let unpacked = home.join(format!("zip-{}", launcher.files[0].checksum));
            package::unpack(&zip, &unpacked)
                .with_context(|| format!("cannot unpack {}", zip.display()))?;
            launcher.program = unpacked.join(&launcher.program);
            launcher.dir = unpacked.join(&launcher.dir);
        }
        Ok(launcher)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn first_bytes(path: &Path) -> Option<[u8; 2]> {
    let mut start = [0; 2];
    path.is_file().then(|| File::open(path).ok()?.read_exact(&mut start).ok())?.map(|()| start)
}

/// Wine's path, if a program that starts with these bytes needs it here.
fn wine_for(start: [u8; 2], name: &str) -> Result<Option<PathBuf>> {
    if cfg!(windows) || start != WINDOWS_MAGIC {
        return Ok(None);
    }
    let wine = which::which("wine").or_else(|_| which::which("wine64")).ok();
    wine.with_context(|| format!("{name} is for Windows, so it needs Wine to be installed"))
        .map(Some)
}
