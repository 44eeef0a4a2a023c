//! Imports run one way, at every depth: no folder's parts import each other in a circle, the main
//! folders keep their order, and no two files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each part of a folder may use only those before it. docs/architecture.md has the same order.
const ORDERS: [(&str, &str); 3] = [
    ("", "sys game engine brain records pages app api arena learn cli fuzz bin"),
    ("engine", "tactics eval search book store options facade"),
    ("app", "message explorer review puzzles jobs worker table board"),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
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
    let code = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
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
    let paths = regex_lite::Regex::new(r"\b((crate|super)(::\w+)+)[^:\w]").unwrap();
    let inline = paths.captures_iter(&code).map(|found| found[1].to_owned());
    trees
        .flat_map(|tree| leaves(&tree.replace([' ', '\n'], "")))
        .chain(inline)
        .map(absolute)
        .collect()
}

/// The file that defines `path`, behind any re-exports.
fn home(files: &BTreeMap<ModulePath, Vec<ModulePath>>, path: &[String]) -> ModulePath {
    let known = (0..=path.len()).rfind(|&length| files.contains_key(&path[..length])).unwrap();
    let (module, name) = (&path[..known], path.get(known));
    let source = files[module].iter().find(|source| source.last() == name && source[..] != *path);
    source.map_or(module.to_vec(), |source| home(files, source))
}

/// What each file imports, tests aside, since they may take their settings from any layer.
fn files() -> BTreeMap<ModulePath, Vec<ModulePath>> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for path in sources(&src).iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let name = path.strip_prefix(&src).unwrap().with_extension("");
        let names = name.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: ModulePath = names.filter(|name| name != "mod" && name != "lib").collect();
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let text = if module.last().is_some_and(|it| it.ends_with("tests")) { "" } else { &text };
        files.insert(module.clone(), imports(&module, text));
    }
    files
}

#[test]
fn no_part_of_a_folder_imports_from_a_later_one() {
    let files = files();
    // For each folder, each part that uses another.
    let mut uses: BTreeMap<String, BTreeSet<(String, String)>> = BTreeMap::new();
    for (file, paths) in &files {
        for other in paths.iter().map(|path| home(&files, path)) {
            if let Some(depth) = file.iter().zip(&other).position(|(a, b)| a != b) {
                uses.entry(file[..depth].join("/"))
                    .or_default()
                    .insert((file[depth].clone(), other[depth].clone()));
            }
        }
    }
    for (folder, order) in ORDERS {
        let place = |part: &str| order.split(' ').position(|it| it == part).expect(part);
        uses[folder]
            .iter()
            .for_each(|(from, to)| assert!(place(to) < place(from), "{from} uses {to}"));
    }
    // What is left once the parts at either end of a chain are taken away, again and again, is a circle.
    for pairs in uses.values_mut() {
        for _ in 0..pairs.len() {
            let all = pairs.clone();
            pairs.retain(|(from, to)| {
                all.iter().any(|it| it.0 == *to) && all.iter().any(|it| it.1 == *from)
            });
        }
    }
    uses.retain(|_, pairs| !pairs.is_empty());
    assert!(uses.is_empty(), "{uses:?}");
}

#[test]
fn no_two_files_import_each_other() {
    let files = files();
    let uses = |from: &ModulePath, to: &ModulePath| {
        files[from].iter().any(|path| home(&files, path) == *to)
    };
    let module = |path: &str| path.split("::").map(str::to_owned).collect();
    assert!(uses(&module("engine::facade::analysis"), &module("game::board")));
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
