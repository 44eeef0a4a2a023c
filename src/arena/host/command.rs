//! An engine's command line: its words, its name, and the files that it names.

use std::path::{Path, PathBuf};

/// The program and arguments of `command`. A path with spaces needs no quotes if it stands alone.
pub fn split(command: &str, base: &Path) -> Option<Vec<String>> {
    if base.join(command).is_file() {
        return Some(vec![command.to_owned()]);
    }
    let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
    shlex::split(&escaped).filter(|words| !words.is_empty())
}

fn words(command: &str) -> Vec<String> {
    shlex::split(&command.replace('\\', "/")).unwrap_or_default()
}

fn naming_word(words: &[String]) -> Option<&String> {
    let brain = words.iter().rfind(|word| word.contains("pbrain-"));
    brain.or(words.iter().rfind(|word| word.contains('/')))
}

fn stem(word: &str) -> String {
    let stem = Path::new(word).file_stem().unwrap_or_default();
    stem.to_string_lossy().trim_start_matches("pbrain-").to_owned()
}

/// `wine engines/pbrain-rapfi.exe` is `rapfi`. Event folders know an unnamed engine by this.
pub fn name_of(command: &str) -> String {
    let words = words(command);
    stem(naming_word(&words).or(words.first()).map_or(command, String::as_str))
}

/// The script's name, if [`name_of`] would give only that of its interpreter.
pub fn script_name(command: &str) -> Option<String> {
    let words = words(command);
    let (interpreter, arguments) = words.split_first()?;
    let is_interpreter = naming_word(&words).is_none_or(|word| word == interpreter)
        && !interpreter.contains("pbrain-");
    let script = arguments.iter().find(|word| !word.starts_with('-') && !word.contains('='))?;
    (is_interpreter && (script.contains('.') || !interpreter.contains('/'))).then(|| stem(script))
}

/// What `word` names in `base`, if that is a file, or a folder that is written as a path.
pub fn existing_path(word: &str, base: &Path) -> Option<PathBuf> {
    let path = base.join(word);
    (path.is_file() || (path.is_dir() && word.contains(std::path::is_separator))).then_some(path)
}

/// `word` with the path in it made absolute, whether that is all of it or follows a `=`.
pub fn anchored(word: &str, base: &Path) -> String {
    let starts = [0].into_iter().chain(word.match_indices('=').map(|(at, _)| at + 1));
    let mut forms = starts.filter_map(|start| {
        Some(format!("{}{}", &word[..start], existing_path(&word[start..], base)?.display()))
    });
    forms.next().unwrap_or_else(|| word.to_owned())
}
