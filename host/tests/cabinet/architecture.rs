//! The shape of the code: what the layers link, and that no modules import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use syn::{Item, UseTree, Visibility};

use crate::support::repository;

type Name = Vec<String>;

#[derive(Default)]
struct Module {
    imports: Vec<Name>,
    exports: Vec<Name>,
}

fn read(folder: &Path, module: Name, modules: &mut BTreeMap<Name, Module>) {
    let file =
        folder.join(if module.is_empty() { "lib".into() } else { module.join("/") }).with_extension("rs");
    let (mut own, text) = (Module::default(), std::fs::read_to_string(file).unwrap());
    // Paths that are written out where they are used.
    let code = text.split("#[cfg(test)]").next().unwrap().lines();
    for line in code.filter(|line| !line.trim_start().starts_with("//") && !line.contains("use ")) {
        for path in line.split(" crate::").chain(line.split("(crate::")).filter(|it| !line.starts_with(it)) {
            let path = path.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).next().unwrap();
            own.imports.push(path.split("::").take(2).map(str::to_owned).collect());
        }
    }
    for item in syn::parse_file(&text).unwrap().items {
        match item {
            Item::Mod(child) if child.content.is_none() && child.attrs.is_empty() => {
                read(folder, [module.clone(), vec![child.ident.to_string()]].concat(), modules)
            }
            Item::Use(item) if matches!(item.vis, Visibility::Inherited) => {
                flatten(&item.tree, module.clone(), &mut own.imports)
            }
            Item::Use(item) => flatten(&item.tree, module.clone(), &mut own.exports),
            _ => {}
        }
    }
    modules.insert(module, own);
}

fn flatten(tree: &UseTree, mut path: Name, names: &mut Vec<Name>) {
    match tree {
        UseTree::Path(step) => {
            match step.ident.to_string().as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name.to_owned()),
            }
            flatten(&step.tree, path, names)
        }
        UseTree::Name(leaf) => names.push([path, vec![leaf.ident.to_string()]].concat()),
        UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, path.clone(), names)),
        UseTree::Rename(_) | UseTree::Glob(_) => {}
    }
}

/// The module that defines a name, unless another crate does.
fn home<'a>(name: &[String], modules: &'a BTreeMap<Name, Module>) -> Option<&'a Name> {
    let (path, module) = modules.get_key_value(name).or(modules.get_key_value(&name[..name.len() - 1]))?;
    let mut passed_on = module.exports.iter().chain(&module.imports);
    match passed_on.find(|other| path != name && other.last() == name.last() && *other != name) {
        Some(other) => home(other, modules),
        None => Some(path),
    }
}

/// Those that are in a circle, or between two.
fn in_circles(mut needs: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    for _ in 0..needs.len() {
        let before = needs.clone();
        needs.retain(|own, needed| {
            needed.iter().any(|it| before.contains_key(it)) && before.values().any(|it| it.contains(own))
        });
    }
    needs.into_keys().collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for folder in ["sdk", "host", "host/engine", "host/room", "host/system", "host/tournament"] {
        let (mut modules, mut needs) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
        read(&repository().join(folder).join("src"), Vec::new(), &mut modules);
        for (own, module) in &modules {
            for home in module.imports.iter().filter_map(|name| home(name, &modules)) {
                // It counts between the two siblings that hold them. A child may share its parent's `impl`.
                if let Some(depth) = own.iter().zip(home).position(|(own, home)| own != home) {
                    needs.entry(own[..=depth].join("::")).or_default().insert(home[..=depth].join("::"));
                }
            }
        }
        assert!(needs.len() > 5, "in {folder}");
        assert_eq!(in_circles(needs), [""; 0], "in {folder}");
    }
}

#[test]
fn the_engine_links_no_system_and_the_room_no_window_or_socket() {
    let front_ends = ["winit", "wgpu", "hyper", "mio", "clap", "mimalloc", "cabinet-cervi", "cabinet-system"];
    let system = ["libloading", "getrandom", "tempfile", "tokio"];
    for (package, banned) in
        [("cabinet-engine", [&front_ends[..], &system].concat()), ("cabinet-room", front_ends.into())]
    {
        let mut tree = Command::new(env!("CARGO"));
        tree.args("tree --offline --edges normal --prefix none -p".split(' ')).arg(package);
        let output = String::from_utf8(tree.current_dir(repository()).output().unwrap().stdout).unwrap();
        let linked: Vec<_> = output.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(linked.contains(&"mlua"), "{output}");
        assert_eq!(banned.into_iter().find(|name| linked.contains(name)), None, "in {package}");
    }
}
