//! Whose a file or a folder is, by the names that course systems give them.

use std::path::{Path, PathBuf};

/// What `gh classroom clone` puts after the assignment's name.
const CLASSROOM_ENDING: &str = "submissions";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    pub name: String,
    /// Only a course system gives one.
    pub id: Option<String>,
}

impl Owner {
    /// With the name that its owner gave it, which for a folder is none.
    pub fn of(path: &Path) -> (Self, PathBuf) {
        let whole = path.file_name().is_none().then(|| path.canonicalize().ok()).flatten();
        let own_name = whole.as_deref().unwrap_or(path).file_name().unwrap_or_default();
        let text = own_name.to_string_lossy();
        let (name, id, own_name) = match moodle(&text).or_else(|| canvas(&text)) {
            Some((name, id, rest)) => (name.to_owned(), Some(id.to_owned()), rest.into()),
            None if path.is_dir() => (classroom(path).unwrap_or(&text).to_owned(), None, PathBuf::new()),
            None => {
                let stem = without_txt(Path::new(own_name)).with_extension("");
                (stem.to_string_lossy().into_owned(), None, own_name.into())
            }
        };
        (Self { name, id }, if path.is_dir() { PathBuf::new() } else { own_name })
    }

    /// Whether a course system has named this path, or a folder above it, after a student.
    pub fn is_in(path: &Path) -> bool {
        let is_named = |name: &str| moodle(name).or_else(|| canvas(name)).is_some();
        path.iter().any(|name| is_named(&name.to_string_lossy()))
            || path.ancestors().any(|it| classroom(it).is_some())
    }
}

/// `bot.lua` for `bot.lua.txt`, as some editors save it.
pub fn without_txt(path: &Path) -> PathBuf {
    let ends_in =
        |path: &Path, ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let inner = path.with_extension("");
    let is_code = ["lua", "py", "yaml"].iter().any(|ending| ends_in(&inner, ending));
    if ends_in(path, "txt") && is_code { inner } else { path.to_owned() }
}

/// `Ana Silva_4711_assignsubmission_file_bot.lua`, or a folder with no `bot.lua`.
fn moodle(text: &str) -> Option<(&str, &str, String)> {
    let (student, rest) = text.split_once("_assignsubmission_")?;
    let (name, id) = student.rsplit_once('_')?;
    let own_name = rest.split_once('_').map(|(_, own)| own).filter(|own| !own.is_empty());
    Some((name, id, own_name.unwrap_or(rest).to_owned()))
}

/// `silvaana_4711_90210_bot.lua`, with `LATE` after the name if it was, and as `bot-1.lua` if it was sent again.
/// Text and links come as `silvaana_4711_text.html`.
fn canvas(text: &str) -> Option<(&str, &str, String)> {
    let is_number =
        |part: &str, digits| part.len() >= digits && part.bytes().all(|byte| byte.is_ascii_digit());
    let (name, rest) = text.split_once('_')?;
    let (id, rest) =
        rest.strip_prefix("LATE_").or(rest.strip_prefix("late_")).unwrap_or(rest).split_once('_')?;
    let own_name = match rest.split_once('_') {
        Some((upload, own_name)) if is_number(upload, 3) => own_name,
        _ if ["text.html", "link.html"].contains(&rest) => rest,
        _ => return None,
    };
    let first_name = own_name.rsplit_once('.').and_then(|(stem, ending)| {
        let (stem, again) = stem.rsplit_once('-')?;
        (is_number(again, 1) && again.len() <= 2).then(|| format!("{stem}.{ending}"))
    });
    is_number(id, 2).then(|| (name, id, first_name.unwrap_or(own_name.to_owned())))
}

/// `hw3-submissions/hw3-asilva`
fn classroom(path: &Path) -> Option<&str> {
    let assignment = path.parent()?.file_name()?.to_str()?.strip_suffix(CLASSROOM_ENDING)?;
    path.file_name()?
        .to_str()?
        .strip_prefix(assignment)
        .filter(|name| assignment.ends_with('-') && !name.is_empty())
}
