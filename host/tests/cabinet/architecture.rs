//! The shape of the code: what the engine links, and that no files import each other in a circle.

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
    let mut own = Module::default();
    for item in syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items {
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

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["host/src", "host/engine/src"] {
        let mut modules = BTreeMap::new();
        read(&repository().join(folder), Vec::new(), &mut modules);
        // A module's children may share the `impl` of its type, so uses of an ancestor don't count.
        let needs = |(own, module): (&Name, &Module)| {
            let homes = module.imports.iter().filter_map(|name| home(name, &modules));
            (
                own.join("::"),
                homes.filter(|home| !own.starts_with(home)).map(|home| home.join("::")).collect(),
            )
        };
        let mut left: BTreeMap<String, BTreeSet<String>> = modules.iter().map(needs).collect();
        assert!(left.values().filter(|needs| !needs.is_empty()).count() > 30);
        for _ in 0..left.len() {
            let before = left.clone();
            left.retain(|own, needs| {
                needs.iter().any(|it| before.contains_key(it)) && before.values().any(|it| it.contains(own))
            });
        }
        assert_eq!(Vec::from_iter(left.keys()), [""; 0], "in {folder}");
    }
}

#[test]
fn the_engine_links_no_window_network_command_line_or_allocator() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args("tree --offline -p cabinet-engine --edges normal --prefix none".split(' '))
        .current_dir(repository());
    let output = String::from_utf8(tree.output().unwrap().stdout).unwrap();
    let linked: Vec<_> = output.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(linked.contains(&"mlua"), "{output}");
    for name in ["winit", "wgpu", "tokio", "clap", "mimalloc", "cabinet-cervi"] {
        assert!(!linked.contains(&name), "{name}");
    }
}
