//! Makes entrants' names short and distinct, keeping what tells them apart.

use std::path::PathBuf;

use cabinet_engine::wording::abridged;

use crate::submissions::Submission;

/// Leaves room for a number within the longest name that a player may have.
const LONGEST_NAME: usize = 56;
/// Long names that start with this many of the same characters share a title, and not just a first name.
const SHORTEST_TITLE: usize = 16;

/// Each goes with its side. It plays every side if it has none.
pub type Entry = (Submission, Option<String>);

/// Sorts them too, since the order of naming, which may be a shell's, must not change the draw.
pub fn settle(entries: &mut [Entry]) {
    drop_titles(entries);
    tell_namesakes_apart(entries);
    entries.iter_mut().for_each(|(it, _)| it.name = abridged(&it.name, LONGEST_NAME));
    entries.sort_by_cached_key(|(it, side)| (it.name.clone(), side.clone(), it.file.clone()));
    number_namesakes(entries);
}

/// Calls `Computer Science 101 - ... - Ana` just `Ana`, among others with that title.
fn drop_titles(entries: &mut [Entry]) {
    let names: Vec<Vec<char>> = entries.iter().map(|(it, _)| it.name.chars().collect()).collect();
    for ((submission, _), name) in entries.iter_mut().zip(&names) {
        let shared =
            |other: &Vec<char>| name.iter().zip(other).take_while(|(one, other)| one == other).count();
        let kin = names.iter().filter(|other| shared(other) >= SHORTEST_TITLE);
        if kin.clone().any(|other| other.len() > LONGEST_NAME) && kin.clone().any(|other| other != name) {
            let common = &name[..kin.map(shared).min().unwrap_or(0).min(name.len() - 1)];
            let title = common.iter().rposition(|letter| !letter.is_alphanumeric()).map_or(0, |end| end + 1);
            submission.name = name[title..].iter().collect();
        }
    }
}

/// Adds a course system's id, or calls `old/bot.lua` and `new/bot.lua` `old/bot` and `new/bot`.
fn tell_namesakes_apart(entries: &mut [Entry]) {
    let named: Vec<(String, PathBuf)> =
        entries.iter().map(|(it, _)| (it.name.clone(), it.file.clone())).collect();
    for (Submission { name, id, file, .. }, _) in entries {
        if named.iter().any(|other| other.0 == *name && other.1 != *file) {
            let mut folders = file.iter().rev().skip(1).filter(|folder| *folder != name.as_str());
            match (id, folders.next()) {
                (Some(id), _) => *name = format!("{name} ({id})"),
                (None, Some(folder)) => *name = format!("{}/{name}", folder.display()),
                (None, None) => {}
            }
        }
    }
}

/// Calls the second `ana` of a side `ana (2)`, or the next such name that nobody has.
fn number_namesakes(entries: &mut [Entry]) {
    for index in 0..entries.len() {
        let (Submission { name, .. }, side) = &entries[index];
        let shares_side = |other: &Option<String>| side.is_none() || other.is_none() || other == side;
        if entries[..index].iter().any(|(other, side)| other.name == *name && shares_side(side)) {
            let is_free = |name: &String| entries.iter().all(|(other, _)| other.name != *name);
            let free = (2..).map(|number| format!("{name} ({number})")).find(is_free);
            entries[index].0.name = free.expect("there are more numbers than entrants");
        }
    }
}
