//! A class's work as a course system delivers it: whose each part is, and which file is their bot.

mod canvas;
mod choice;
mod gradescope;
mod layout;
mod owner;
mod part;
mod unpacking;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cabinet_engine::SystemFault;
use cabinet_engine::content::{Limit, OffLimits};
use cabinet_engine::matches::SeatRequest;

use cabinet_system::Native;
use cabinet_system::archive::{Archive, shown};
use cabinet_system::bot_files;
use cabinet_system::files::read_text;
use cabinet_system::stderr::warn;
pub use choice::is_write_up;
use layout::{Bundle, Layout};
pub use owner::MOODLE_MARK;
use part::{Owner, Part};
use unpacking::TidyCopy;

/// What one student has handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// The course system's for them.
    pub id: Option<String>,
    /// Where it is, with a zip counting as a folder.
    pub file: PathBuf,
    /// How to seat its bot, or why it has none.
    pub bot: Result<SeatRequest, String>,
    /// What its author would write after `-p`, in the folder that holds the bot.
    pub own_path: Option<String>,
}

impl Submission {
    /// The submissions in a folder or a zip. Anything else is one, and so is a folder that is one bot.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let mut layout = Layout::default();
        if let Some(bundles) = layout.bundles_at(path)? {
            return bundles.into_iter().map(|bundle| Self::read(bundle, &layout)).collect();
        }
        let Part { owner: Owner { name, id, .. }, own_name, .. } = Part::of(path);
        let own_path = match main_file(path) {
            _ if !path.exists() => path.display().to_string(),
            main if main == path => typed(&own_name),
            main => typed_in_folder(&main),
        };
        Ok(vec![Self {
            name,
            id,
            file: path.to_owned(),
            bot: Ok(SeatRequest::named(path)),
            own_path: Some(own_path),
        }])
    }

    fn read(Bundle { mut parts, attempts, .. }: Bundle, layout: &Layout) -> Result<Self> {
        let in_words = |error: anyhow::Error| match attempts {
            1 => format!("{error:#}"),
            _ => format!("in the one of {attempts} attempts that counts, {error:#}"),
        };
        let found = SystemFault::sift(request(&parts, layout))?.map_err(in_words);
        let with_bot = parts.iter().position(|part| parts.len() > 1 && choice::may_hold_bot(&part.path));
        let Part { owner: Owner { name, id, .. }, path, .. } = parts.swap_remove(with_bot.unwrap_or(0));
        let own_path = found.as_ref().ok().map(|(_, own_path)| own_path.clone());
        Ok(Self {
            name,
            id,
            file: layout.unpacked.origin(&path),
            bot: found.map(|(request, _)| request),
            own_path,
        })
    }
}

/// With its author's path for it.
fn request(parts: &[Part], Layout { unpacked, starters }: &Layout) -> Result<(SeatRequest, String)> {
    if let Some(flaw) = parts.iter().find_map(|part| unpacked.flaw_in(&part.path)) {
        bail!("{flaw}");
    }
    let (first, is_alone) = (&parts[0].path, parts.len() == 1);
    let mut request = SeatRequest { is_copy: unpacked.origin(first) != *first, ..SeatRequest::default() };
    if is_alone && !first.is_dir() && !Archive::is_zip(first) && first.ends_with(&parts[0].own_name) {
        choice::check_loose(first)?;
        let class = first.with_file_name("");
        request.own_folder = request.is_copy.then(|| class.clone());
        return Ok((
            SeatRequest { who: first.clone(), apart_from: OffLimits::new(&Native, [class]), ..request },
            typed(&parts[0].own_name),
        ));
    }
    let is_starter = |main: &Path| {
        let text = |file: &Path| read_text(file, Limit::TEXT).ok().map(|it| it.text);
        let is_same = |starter: &PathBuf| {
            text(starter)
                .zip(text(main))
                .is_some_and(|(one, other)| one.split_whitespace().eq(other.split_whitespace()))
        };
        starters.iter().any(is_same) && !choice::passed_over(main).is_empty()
    };
    let has_starter = || choice::bot_in(first).is_ok_and(|bot| is_starter(&main_file(&bot)));
    let is_tidy = is_alone && first.is_dir() && !unpacking::needs_tidying(first) && !has_starter();
    let TidyCopy { folder, renamed } = if is_tidy {
        TidyCopy { folder: first.clone(), renamed: <_>::default() }
    } else {
        TidyCopy::new(parts)?
    };
    request.is_copy |= !is_tidy;
    let mut who = choice::bot_in(&folder)?;
    if !is_tidy && is_starter(&main_file(&who)) {
        fs::remove_file(main_file(&who))?;
        who = choice::bot_in(&folder)?;
    }
    let others = choice::passed_over(&main_file(&who)).into_iter().filter(|_| who.is_dir());
    for other in others.chain(bot_files::main_in(&folder).filter(|main| *main != main_file(&who))) {
        let Owner { name, id, .. } = &parts[0].owner;
        let name = id.as_ref().map_or(name.clone(), |id| format!("{name} ({id})"));
        let [name, main, other] = [name, typed(&main_file(&who)), typed(&other)].map(|it| shown(it.as_ref()));
        warn(format_args!("{name}: {main} plays, and not {other}"));
    }
    let own_path = match main_file(&who) {
        main if let Some(original) = renamed.get(&main) => typed(original),
        main => typed_in_folder(&main),
    };
    Ok((SeatRequest { who, own_folder: Some(folder), ..request }, own_path))
}

fn main_file(bot: &Path) -> PathBuf {
    bot_files::main_in(bot).or_else(|| bot_files::main_of(bot)).unwrap_or(bot.to_owned())
}

/// A folder stands for its bot only if a name marks that, since the author may have a second one there.
fn typed_in_folder(main: &Path) -> String {
    let is_marked = bot_files::main_in(&main.with_file_name("")).is_some_and(|it| it == main);
    if is_marked { ".".to_owned() } else { typed(main) }
}

/// A file's name, such that `-p` takes it for no side, flag or built-in bot.
fn typed(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_plain = !name.contains('=') && !name.starts_with(['-', ' ']) && name.contains('.');
    if is_plain { name.into_owned() } else { format!("./{name}") }
}
