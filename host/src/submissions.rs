//! A class's work as a course system delivers it: whose each part is, and which file is their bot.

mod choice;
mod layout;
mod owner;
mod unpacking;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cabinet_engine::content::CannotWrite;
use cabinet_engine::matches::SeatRequest;

use crate::archive::Archive;
use layout::{Bundle, Layout};
use owner::Owner;

/// What one student has handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// The course system's number for them.
    pub id: Option<String>,
    /// Where it is, with a zip counting as a folder.
    pub file: PathBuf,
    /// How to seat its bot, or why it has none.
    pub bot: Result<SeatRequest, String>,
}

impl Submission {
    /// The submissions in a folder or a zip. Anything else is one, and so is a folder that is one bot.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let mut layout = Layout::default();
        match layout.bundles_at(path)? {
            Some(bundles) => bundles.into_iter().map(|bundle| Self::read(bundle, &layout)).collect(),
            None => {
                let Owner { name, id } = Owner::of(path).0;
                Ok(vec![Self { name, id, file: path.to_owned(), bot: Ok(SeatRequest::named(path)) }])
            }
        }
    }

    /// What its author would write after `-p`, in the folder that holds the bot.
    pub fn own_path(&self) -> Option<&Path> {
        let SeatRequest { who, is_named, .. } = self.bot.as_ref().ok()?;
        match (is_named, who.is_dir()) {
            (true, _) => Some(who),
            (false, true) => Some(Path::new(".")),
            (false, false) => who.file_name().map(Path::new),
        }
    }

    fn read(bundle: Bundle, layout: &Layout) -> Result<Self> {
        let bot = match request(&bundle, layout) {
            Err(error) if error.is::<CannotWrite>() => return Err(error),
            found => found.map_err(|error| format!("{error:#}")),
        };
        let (Owner { name, id }, file) = (bundle.owner, layout.unpacked.origin(&bundle.parts[0].path));
        Ok(Self { name, id, file, bot })
    }
}

fn request(Bundle { parts, .. }: &Bundle, Layout { unpacked, .. }: &Layout) -> Result<SeatRequest> {
    if let Some(flaw) = parts.iter().find_map(|part| unpacked.flaw_in(&part.path)) {
        bail!("{flaw}");
    }
    let (first, is_alone) = (&parts[0].path, parts.len() == 1);
    let mut request = SeatRequest { is_copy: unpacked.origin(first) != *first, ..SeatRequest::default() };
    if is_alone && !first.is_dir() && !Archive::is_zip(first) && first.ends_with(&parts[0].own_name) {
        choice::check_loose(first)?;
        let class = first.with_file_name("");
        request.own_folder = request.is_copy.then(|| class.clone());
        return Ok(SeatRequest { who: first.clone(), apart_from: vec![class], ..request });
    }
    let is_tidy = is_alone && first.is_dir() && !unpacking::needs_tidying(first);
    let folder = if is_tidy { first.clone() } else { unpacking::tidy_copy(parts)? };
    request.is_copy |= !is_tidy;
    Ok(SeatRequest { who: choice::bot_in(&folder)?, own_folder: Some(folder), ..request })
}
