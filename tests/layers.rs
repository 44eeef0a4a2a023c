//! Imports run one way: a module uses only those that `lib.rs` declares before it, and no
//! two files import each other.

use std::collections::BTreeMap;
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

type ModulePath = Vec<String>;

/// Each full path that a `use` tree such as `a::{b, c::d}` names.
fn leaves(tree: &str) -> Vec<String> {
    let Some(close) = tree.find('}') else {
        return tree.split(',').filter(|path| !path.is_empty()).map(str::to_owned).collect();
    };
    let open = tree[..close].rfind('{').unwrap();
    let start = tree[..open].rfind([',', '{']).map_or(0, |at| at + 1);
    let inner = leaves(&tree[open + 1..close]);
    let inner: Vec<_> = inner.iter().map(|leaf| format!("{}{leaf}", &tree[start..open])).collect();
    leaves(&format!("{}{}{}", &tree[..start], inner.join(","), &tree[close + 1..]))
}

/// The paths, from the crate's root, that `module` imports or re-exports outside its tests.
fn imports(module: &[String], text: &str) -> Vec<ModulePath> {
    let code = format!("\n{}", text.split("#[cfg(test)]\nmod tests {").next().unwrap());
    let code = code.replace("\npub use ", "\nuse ");
    let trees = code.split("\nuse ").skip(1).map(|rest| rest.split(';').next().unwrap());
    let absolute = |leaf: String| {
        let mut path = module.to_vec();
        for name in leaf.split("::") {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(name.to_owned()),
            }
        }
        path
    };
    trees.flat_map(|tree| leaves(&tree.replace([' ', '\n'], ""))).map(absolute).collect()
}

/// The file that defines `path`, behind any re-exports.
fn home(files: &BTreeMap<ModulePath, Vec<ModulePath>>, path: &[String]) -> ModulePath {
    let known = (0..=path.len()).rfind(|&length| files.contains_key(&path[..length])).unwrap();
    let (module, name) = (&path[..known], path.get(known));
    let source = files[module].iter().find(|source| source.last() == name && source[..] != *path);
    source.map_or(module.to_vec(), |source| home(files, source))
}

#[test]
fn no_two_files_import_each_other() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for path in sources(&src).iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let name = path.strip_prefix(&src).unwrap().with_extension("");
        let names = name.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: ModulePath = names.filter(|name| name != "mod" && name != "lib").collect();
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        files.insert(module.clone(), imports(&module, &text));
    }
    let uses = |from: &ModulePath, to: &ModulePath| {
        files[from].iter().any(|path| home(&files, path) == *to)
    };
    let module = |path: &str| path.split("::").map(str::to_owned).collect();
    assert!(uses(&module("engine::swap2"), &module("game::board")));
    let mut mutual = Vec::new();
    for (file, paths) in &files {
        let others = paths.iter().map(|path| home(&files, path));
        let others = others.filter(|other| file < other && uses(other, file));
        mutual.extend(others.map(|other| format!("{} and {}", file.join("/"), other.join("/"))));
    }
    mutual.sort();
    mutual.dedup();
    assert!(mutual.is_empty(), "{mutual:#?}");
}
