//! Makes entrants' names short and distinct, keeping what tells them apart.

use std::collections::{HashMap, HashSet};

use cabinet_engine::wording::abridged;

use crate::submissions::Submission;

/// Leaves room for a number within the longest name that a player may have.
const LONGEST_NAME: usize = 56;
/// Long names that start with this many of the same characters share a title, and not just a first name.
const SHORTEST_TITLE: usize = 16;

/// Each goes with its side. It plays every side if it has none.
pub type NamedBot = (Submission, Option<String>);

/// Sorts them too, since the order of naming, which may be a shell's, must not change the draw.
pub fn settle(entries: &mut [NamedBot]) {
    drop_titles(entries);
    qualify_namesakes(entries);
    entries.sort_by_cached_key(|(it, side)| (it.name.clone(), side.clone(), it.file.clone()));
    number_namesakes(entries);
}

/// Keeps their order.
pub fn tell_apart(entries: &mut [NamedBot]) {
    qualify_namesakes(entries);
    number_namesakes(entries);
}

/// Calls `Computer Science 101 - ... - Ana` just `Ana`, among others with that title.
fn drop_titles(entries: &mut [NamedBot]) {
    let mut names: Vec<(Vec<char>, _)> =
        entries.iter_mut().map(|(it, _)| (it.name.chars().collect(), it)).collect();
    names.sort_by(|one, other| one.0.cmp(&other.0));
    let shared =
        |one: &[char], other: &[char]| one.iter().zip(other).take_while(|(one, other)| one == other).count();
    for kin in names.chunk_by_mut(|one, next| shared(&one.0, &next.0) >= SHORTEST_TITLE) {
        let (first, last) = (&kin[0].0, &kin[kin.len() - 1].0);
        if first != last && kin.iter().any(|(name, _)| name.len() > LONGEST_NAME) {
            let common = shared(first, last);
            for (name, submission) in kin {
                let title =
                    name[..common.min(name.len() - 1)].iter().rposition(|letter| !letter.is_alphanumeric());
                submission.name = name[title.map_or(0, |end| end + 1)..].iter().collect();
            }
        }
    }
}

/// Adds a course system's id, or calls `old/bot.lua` and `new/bot.lua` `old/bot` and `new/bot`.
fn qualify_namesakes(entries: &mut [NamedBot]) {
    let mut owners = HashMap::<_, HashSet<_>>::new();
    for (it, _) in &*entries {
        owners.entry(it.name.clone()).or_default().insert((it.file.clone(), it.id.clone()));
    }
    for (Submission { name, id, file, .. }, _) in entries {
        if owners[name].len() > 1 {
            let mut folders = file.iter().rev().skip(1).filter(|folder| *folder != name.as_str());
            match (id, folders.next()) {
                (Some(id), _) => *name = format!("{name} ({id})"),
                (None, Some(folder)) => *name = format!("{}/{name}", folder.display()),
                (None, None) => {}
            }
        }
        *name = abridged(name, LONGEST_NAME);
    }
}

/// Calls the second `ana` of a side `ana (2)`, or the next such name that nobody has.
fn number_namesakes(entries: &mut [NamedBot]) {
    let given: HashSet<_> = entries.iter().map(|(it, _)| it.name.clone()).collect();
    let mut seen = HashMap::<String, (Vec<Option<String>>, _)>::new();
    for (Submission { name, .. }, side) in entries {
        let (sides, numbers) = seen.entry(name.clone()).or_insert((Vec::new(), 2..));
        if sides.iter().any(|other| side.is_none() || other.is_none() || other == side) {
            let free = numbers.map(|number| format!("{name} ({number})")).find(|it| !given.contains(it));
            *name = free.expect("there are more numbers than entrants");
        } else {
            sides.push(side.clone());
        }
    }
}
