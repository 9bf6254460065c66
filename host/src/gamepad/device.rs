//! A pad that reports numbered switches and axes, and so needs a layout.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::layout::{Layout, Source};
use super::lesson::Lesson;
use super::state::Pad;
use cabinet_engine::content::Limit;
use cabinet_system::files::read_text;
use cabinet_system::stderr::note;

pub struct Device {
    pad: Pad,
    guid: String,
    name: String,
    /// Where the layouts are kept that people have taught.
    taught: Option<PathBuf>,
    knowledge: Knowledge,
}

enum Knowledge {
    Known(Layout),
    Learning(Lesson),
}

/// What a back end knows of a device.
pub struct Make<'a> {
    /// As SDL writes it.
    pub guid: String,
    pub name: &'a str,
    /// Mappings that may have it.
    pub database: &'a str,
    /// Where its axes are now.
    pub positions: Vec<(Source, f32)>,
}

impl Device {
    pub fn new(pad: Pad, Make { guid, name, database, positions }: Make<'_>, home: Option<&Path>) -> Self {
        let taught = home.map(|home| home.join("gamepads.txt"));
        let own = taught.iter().flat_map(|file| read_text(file, Limit::TEXT)).next().unwrap_or_default();
        let layout = Layout::find(&format!("{database}\n{}", own.text), &guid);
        Self {
            pad,
            guid,
            name: name.to_owned(),
            taught,
            knowledge: layout.map_or_else(|| Knowledge::Learning(Lesson::new(positions)), Knowledge::Known),
        }
    }

    pub fn hear(&mut self, source: Source, position: f32) {
        let lesson = match &mut self.knowledge {
            Knowledge::Known(Layout(bindings)) => {
                let mut moved: Vec<_> =
                    bindings.iter().zip(0..).filter(|(it, _)| it.1.source == source).collect();
                // One direction is let go before its opposite is pressed.
                moved.sort_by_key(|(it, _)| it.1.depth(position) > 0.0);
                return moved
                    .into_iter()
                    .for_each(|(it, index)| self.pad.push(index, it.0, it.1.depth(position)));
            }
            Knowledge::Learning(lesson) => lesson,
        };
        if !lesson.hear(source, position) {
            return;
        }
        self.pad.ask(lesson.question());
        if lesson.question().is_none() {
            let mapping = lesson.mapping(&self.guid, &self.name);
            if let Some(Err(error)) = self.taught.as_ref().map(|file| append(file, &mapping)) {
                note(format_args!("note: the gamepad's layout can't be kept: {error}"));
            }
            self.knowledge = Knowledge::Known(Layout::parse(&mapping));
        }
    }
}

fn append(file: &Path, line: &str) -> io::Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    write!(OpenOptions::new().create(true).append(true).open(file)?, "\n{line}\n")
}
