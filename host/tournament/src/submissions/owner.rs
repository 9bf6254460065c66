//! Whose a file or a folder is, by the names that course systems give them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use cabinet_engine::content::Limit;
use cabinet_system::files::read_text;

use super::choice::without_txt;
use super::part::{Owner, Part, is_number};
use super::{canvas, choice, gradescope};

/// What Moodle puts after each name.
pub const MOODLE_MARK: &str = "_assignsubmission_";
/// What `gh classroom clone` puts after the assignment's name.
const CLASSROOM_ENDING: &str = "submissions";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

impl Owner {
    /// Whether a course system has named this path, or a folder above it.
    pub fn is_in(path: &Path) -> bool {
        let is_named = |name: &str| name == gradescope::METADATA || by_name(name).is_some();
        path.iter().any(|name| is_named(&name.to_string_lossy()))
            || path.ancestors().any(|it| classroom(it).is_some())
    }
}

impl Part {
    pub fn of(path: &Path) -> Self {
        let name = name_of(path);
        let known = by_name(&name.to_string_lossy()).map(|part| part.with_receipt(path));
        known
            .or_else(|| {
                classroom(path).filter(|_| path.is_dir()).map(|name| Self::new(Owner::known(name, None), ""))
            })
            .unwrap_or_else(|| Self::plain(path))
            .at(path)
    }

    /// Those of one folder, which together tell more than each alone.
    pub fn all(paths: &[PathBuf]) -> Vec<Self> {
        let mut parts: Vec<_> = paths.iter().map(|path| Self::of(path)).collect();
        let lookalikes = ids_unlike_canvass(&parts);
        for part in parts.iter_mut().filter(|it| it.upload > 0 && lookalikes.contains(&it.owner.id)) {
            *part = Self::plain(&part.path).at(&part.path);
        }
        complete_user_names(&mut parts);
        parts
    }

    fn at(self, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            own_name: if path.is_dir() { PathBuf::new() } else { self.own_name },
            ..self
        }
    }

    fn plain(path: &Path) -> Self {
        let own_name = name_of(path);
        let name = if path.is_dir() { own_name.clone() } else { without_txt(&own_name).with_extension("") };
        Self {
            owner: Owner { name: name.to_string_lossy().into_owned(), ..Owner::default() },
            own_name,
            ..Self::default()
        }
    }

    /// Blackboard's starts with `Name: Ana Silva (asilva)`.
    fn with_receipt(self, path: &Path) -> Self {
        let name = name_of(path).to_string_lossy().into_owned();
        let receipt = blackboard_parts(&name)
            .map(|(start, time, _)| path.with_file_name(format!("{start}_attempt_{time}.txt")));
        let text = receipt.and_then(|file| read_text(&file, Limit::TEXT).ok()).unwrap_or_default().text;
        let named = text
            .lines()
            .next()
            .and_then(|line| line.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once(" ("));
        Self { owner: named.map_or(self.owner, |(name, user)| Owner::known(name, Some(user))), ..self }
    }
}

/// Canvas has one name for each id, and no class has one name for all its bots, as `cs_101_7745_ana.lua` would make it.
fn ids_unlike_canvass(parts: &[Part]) -> HashSet<Option<String>> {
    let of_canvas = || parts.iter().filter(|it| it.upload > 0 && it.owner.name != canvas::ANONYMOUS);
    let mut names = HashMap::<_, HashSet<_>>::new();
    of_canvas().for_each(|it| _ = names.entry(&it.owner.id).or_default().insert(&it.owner.name));
    let bots = of_canvas()
        .filter(|it| choice::bots_in(&it.path) > 0)
        .map(|it| if it.path.is_dir() { &it.path } else { &it.own_name });
    let are_all_alike = HashSet::<_>::from_iter(names.values().flatten()).len() == 1
        && HashSet::<_>::from_iter(bots).len() > 1;
    names.iter().filter(|(_, names)| are_all_alike || names.len() > 1).map(|(id, _)| (*id).clone()).collect()
}

/// With no receipt, Blackboard's user name is what follows the assignment's, which all the files start with.
fn complete_user_names(parts: &mut [Part]) {
    let start = |part: &Part| Some(blackboard_parts(part.path.file_name()?.to_str()?)?.0.to_owned());
    let starts: BTreeSet<_> = parts.iter().filter_map(start).collect();
    let Some((first, last)) = starts.first().zip(starts.last()).filter(|(first, last)| first != last) else {
        return;
    };
    let shared = first
        .split_inclusive('_')
        .zip(last.split_inclusive('_'))
        .take_while(|(one, other)| one == other && one.ends_with('_'));
    let assignment: usize = shared.map(|(word, _)| word.len()).sum();
    for part in parts.iter_mut().filter(|it| assignment > 0 && it.owner.id.as_ref() == Some(&it.owner.name)) {
        if let Some(start) = start(part).filter(|start| start.len() - assignment > part.owner.name.len()) {
            part.owner = Owner::known(&start[assignment..], Some(&start[assignment..]));
        }
    }
}

fn name_of(path: &Path) -> PathBuf {
    let whole = path.file_name().is_none().then(|| path.canonicalize().ok()).flatten();
    whole.as_deref().unwrap_or(path).file_name().unwrap_or_default().into()
}

fn by_name(text: &str) -> Option<Part> {
    [moodle, blackboard, brightspace, canvas::part].iter().find_map(|read| read(text))
}

/// `Ana Silva_4711_assignsubmission_file_bot.lua`, or a folder with no `bot.lua`. A group may have no number.
fn moodle(text: &str) -> Option<Part> {
    let (student, rest) = text.split_once(MOODLE_MARK)?;
    let numbered = student.rsplit_once('_').filter(|(_, id)| is_number(id));
    let owner = numbered.map_or(Owner::known(student, None), |(name, id)| Owner::known(name, Some(id)));
    let own_name = rest.split_once('_').map(|(_, own)| own).filter(|own| !own.is_empty());
    Some(Part::new(owner, own_name.unwrap_or(rest)))
}

/// `Homework 3_asilva_attempt_2026-10-14-12-00-00_bot.lua`. Each attempt has a receipt, which ends `-00.txt`.
fn blackboard(text: &str) -> Option<Part> {
    let (start, time, rest) = blackboard_parts(text)?;
    let (user, own_name) = (start.rsplit_once('_')?.1, rest.strip_prefix('_'));
    let part = Part::new(Owner::known(user, Some(user)), own_name.unwrap_or("receipt.txt"));
    Some(Part { attempt: time.replace('-', "").parse().ok()?, is_receipt: own_name.is_none(), ..part })
}

fn blackboard_parts(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, rest) = text[at + mark.len()..].split_at_checked("2026-10-14-12-00-00".len())?;
        time.split('-').all(is_number).then(|| (&text[..at], time, rest))
    })
}

/// `117493-618463 - Ana Silva - Oct 14, 2026 208 PM - bot.lua`, or a folder with no `bot.lua`.
fn brightspace(text: &str) -> Option<Part> {
    let fields: Vec<_> = text.split(" - ").collect();
    let (id, _) =
        fields[0].split_once('-').filter(|(id, assignment)| is_number(id) && is_number(assignment))?;
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20") && is_number(word);
    let date =
        (2..fields.len()).find(|&at| fields[at].split(|it: char| !it.is_alphanumeric()).any(is_year))?;
    let part =
        Part::new(Owner::known(&fields[1..date].join(" - "), Some(id)), &fields[date + 1..].join(" - "));
    // Attempts that can't be put in order stay together, and are refused if their bots differ.
    Some(Part { attempt: minute(fields[date]).unwrap_or(0), ..part })
}

/// `Oct 14, 2026 208 PM` or `14 October 2026 1408`, as 202610141408.
fn minute(date: &str) -> Option<u64> {
    let date = date.to_lowercase();
    let words: Vec<_> =
        date.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let month = MONTHS.iter().position(|month| words.iter().any(|word| word.starts_with(month)))? as u64 + 1;
    let numbers: Vec<_> = words.iter().copied().filter(|word| is_number(word)).collect();
    let [day, year, clock @ ..] = &numbers[..] else { return None };
    let [day, year, clock] =
        [day.parse().ok()?, year.parse().ok()?, clock.concat().parse::<u16>().ok()?].map(u64::from);
    let clock = match words.last().copied() {
        Some("am") => clock % 1200,
        Some("pm") => clock % 1200 + 1200,
        _ => clock,
    };
    Some(((year * 100 + month) * 100 + day) * 10_000 + clock)
}

/// `hw3-submissions/hw3-asilva`
fn classroom(path: &Path) -> Option<&str> {
    let assignment = path.parent()?.file_name()?.to_str()?.strip_suffix(CLASSROOM_ENDING)?;
    path.file_name()?
        .to_str()?
        .strip_prefix(assignment)
        .filter(|name| assignment.ends_with('-') && !name.is_empty())
}
