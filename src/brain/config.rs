//! Options from `mizi.conf` and the command line. Piskvork can pass no arguments, hence the file.

use crate::engine::Options;
use crate::sys::files::{MEGABYTE, decode_text, read_bytes};

const FILE_NAME: &str = "mizi.conf";
const MAX_BYTES: u64 = MEGABYTE;
/// A file that is not a configuration at all should not flood the manager.
const MAX_FILE_WARNINGS: usize = 20;

/// The file beside the executable, then `arguments`. What is wrong is skipped and put in `warnings`.
pub fn load(arguments: &[String], warnings: &mut Vec<String>) -> Options {
    let mut options = Options::default();
    let path = std::env::current_exe().map(|exe| exe.with_file_name(FILE_NAME));
    match path.ok().filter(|path| path.exists()).map(|path| read_bytes(&path, MAX_BYTES)) {
        Some(Ok(bytes)) => warnings.extend(apply_file(&mut options, &decode_text(&bytes))),
        Some(Err(error)) => warnings.push(format!("{error:#}")),
        None => {}
    }
    let faults = arguments.iter().filter_map(|argument| options.assign(argument).err());
    warnings.extend(faults.map(|error| format!("skipped --option: {error}")));
    options
}

/// Applies every line that is right, and returns warnings about the first that are wrong.
pub fn apply_file(options: &mut Options, text: &str) -> Vec<String> {
    let apply = |(index, line): (usize, &str)| {
        let line = without_comment(line);
        let error = (!line.is_empty()).then(|| options.assign(line))?.err()?;
        Some(format!("skipped {FILE_NAME} line {}: {error}", index + 1))
    };
    let mut faults = text.lines().enumerate().filter_map(apply);
    let warnings = faults.by_ref().take(MAX_FILE_WARNINGS).collect();
    faults.for_each(drop);
    warnings
}

/// A `#` within a word, as in a path, starts no comment.
pub fn without_comment(line: &str) -> &str {
    let starts_word =
        |&index: &usize| line[..index].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.match_indices(['#', ';']).map(|(index, _)| index).find(starts_word);
    line[..comment.unwrap_or(line.len())].trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_lines_are_named_and_the_rest_apply() {
        let text = "# mine\n\nSeed = 7 # lucky\nmemory lots\nnet\t\"C:\\C#\\a b.txt\"\nspeed 9\n";
        let mut options = Options::default();
        let warnings = apply_file(&mut options, text);
        assert_eq!(options.search.seed, 7);
        assert_eq!(warnings[0], "skipped mizi.conf line 4: option memory takes 1 to 1048576");
        assert!(warnings[1].starts_with("skipped mizi.conf line 5: cannot read C:\\C#\\a b.txt: "));
        assert_eq!(warnings[2..], ["skipped mizi.conf line 6: there is no option \"speed\""]);
    }
}
