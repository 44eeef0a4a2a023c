//! Imports run one way: a module uses only those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The first name of each path from the crate's root, in a file `depth` modules deep.
fn roots_named(code: &str, depth: usize) -> Vec<String> {
    let name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    ["crate::".to_owned(), "super::".repeat(depth)]
        .iter()
        .flat_map(|root| code.split(root).skip(1).map(name))
        .collect()
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let layers: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert!(layers.len() > 10, "{layers:?}");
    for (index, layer) in layers.iter().enumerate() {
        for path in sources(&src.join(layer)).iter().filter(|path| !path.ends_with("tests.rs")) {
            let text = fs::read_to_string(path).unwrap();
            // Tests may take their settings from any layer.
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let depth = path.strip_prefix(&src).unwrap().iter().count()
                - usize::from(path.ends_with("mod.rs"));
            for used in roots_named(code, depth) {
                assert!(
                    layers[..=index].contains(&used.as_str()),
                    "{} uses {used:?}",
                    path.display()
                );
            }
        }
    }
}
