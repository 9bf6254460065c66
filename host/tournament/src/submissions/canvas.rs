//! The names in Canvas's download: `NAME_[LATE_]ID_UPLOAD_FILE`.

use super::part::{Owner, Part, is_number};

/// With anonymous grading, everybody's name. `LATE` then comes first, and the id has letters.
pub const ANONYMOUS: &str = "anon";
const UUID_LENGTH: usize = 36;

/// A group's name may hold `_`. Text and links come as `silvaana_4711_text.html`.
pub fn part(text: &str) -> Option<Part> {
    let words: Vec<_> = text.split('_').collect();
    let name_before = |id: usize| {
        words[..id].iter().copied().filter(|it| !["LATE", "late"].contains(it)).collect::<Vec<_>>().join("_")
    };
    let is_id = |at: usize| (is_number(words[at]) && words[at].len() >= 2) || name_before(at) == ANONYMOUS;
    let is_upload = |at: usize| at + 1 < words.len() && words[at].len() >= 3 && is_number(words[at]);
    let is_text = |at: usize| at + 1 == words.len() && ["text.html", "link.html"].contains(&words[at]);
    let first = (1..words.len() - 1).find(|&at| is_id(at) && (is_upload(at + 1) || is_text(at + 1)))?;
    // In `group_12_4713_90214_bot.lua` the name ends in a number.
    let is_of_group = words[first].len() < 3
        && is_number(words[first])
        && is_upload(first + 2)
        && words[first + 2].len() >= words[first + 1].len();
    let id = first + usize::from(is_of_group);
    let owner = Owner::known(&name_before(id), Some(words[id]));
    if is_text(id + 1) {
        return Some(Part::new(owner, words[id + 1]));
    }
    let (given, upload) = (words[id + 2..].join("_"), words[id + 1].parse().ok().filter(|&it| !is_date(it))?);
    let first_name = without_suffix(&given);
    let part = Part::new(owner, first_name.as_ref().unwrap_or(&given));
    Some(Part { other_name: first_name.map(|_| given.into()), upload, ..part })
}

/// A name that is uploaded again gets `-1` before its first ending, and after several times a UUID.
fn without_suffix(name: &str) -> Option<String> {
    let (stem, endings) = name.split_at(name.find('.').unwrap_or(name.len()));
    let is_uuid = |it: &str| {
        it.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && it.chars().all(|it| it == '-' || it.is_ascii_hexdigit())
    };
    let by_uuid = stem
        .len()
        .checked_sub(UUID_LENGTH)
        .and_then(|at| stem.split_at_checked(at))
        .filter(|(_, end)| is_uuid(end));
    let by_count =
        || stem.rsplit_once('-').filter(|(_, count)| is_number(count) && count.len() <= 2).map(|it| it.0);
    let first = by_uuid.and_then(|(start, _)| start.strip_suffix('-')).or_else(by_count)?;
    Some(format!("{first}{endings}"))
}

/// As in `cs_101_20231001_ana.lua`, which somebody has named by hand.
fn is_date(number: u64) -> bool {
    (2000..2050).contains(&(number / 10_000))
        && (1..=12).contains(&(number / 100 % 100))
        && (1..=31).contains(&(number % 100))
}
