//! Tries out all that a pack holds, without installing it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{MatchFile, Playable};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::wording::label_of;

use super::conformance::conformance;
use super::{Conditions, Verdict};
use cabinet_system::pack::{KINDS, Pack, games_in};
use cabinet_system::{Catalogue, Native, Unpacked};

impl Conditions {
    /// A verdict on the pack as a whole, and then one on each thing in it.
    pub fn pack(&self, path: &Path, catalogue: &Catalogue) -> Vec<Verdict> {
        let mut parts = Vec::new();
        let whole = Verdict::on(&label_of(path), "refused", |verdict| {
            parts = self.judge_pack(&Pack::read(path)?, catalogue, verdict)?;
            Ok(())
        });
        [whole].into_iter().chain(parts).collect()
    }

    fn judge_pack(&self, pack: &Pack, catalogue: &Catalogue, verdict: &mut Verdict) -> Result<Vec<Verdict>> {
        let trial = Unpacked::new(pack, catalogue)?;
        let (Unpacked { folder, catalogue, .. }, (modes, errors)) = (&trial, trial.modes());
        (verdict.summary, verdict.warnings) = ("a pack".to_owned(), pack.strays().collect());
        let (mut parts, games) = (Vec::new(), catalogue.all().0);
        for path in games_in(folder) {
            let subject = label_of(&path);
            match catalogue.load(&path).and_then(|game| Ok(Vec::from_iter(conformance(&game)?))) {
                Ok(verdicts) => parts.extend(
                    verdicts
                        .into_iter()
                        .map(|it| Verdict { subject: format!("{subject}: {}", it.subject), ..it }),
                ),
                Err(error) => parts.push(Verdict::on(&subject, "refused", |_| Err(error))),
            }
        }
        for game in pack.games() {
            let Some(plugin) = games.iter().find(|plugin| plugin.info.name == game) else {
                verdict
                    .warnings
                    .push(format!("the game {game:?} is not installed, so its files were not tried"));
                continue;
            };
            for kind in KINDS {
                for (name, path) in plugin.content.in_folder(kind, folder) {
                    match plugin.content.pack_of(kind, &name) {
                        Some(_) => {
                            let subject = label_of(&path);
                            parts.push(Verdict { subject, ..self.in_pack(plugin, &modes, kind, &name) });
                        }
                        None => verdict
                            .warnings
                            .push(format!("its {} {name} would be hidden by another", kind.noun())),
                    }
                }
            }
        }
        parts.extend(errors.into_iter().map(|error| Verdict::on(&pack.name, "a mode", |_| Err(error))));
        parts.extend(modes.iter().map(|mode| self.table(mode, mode.file.label())));
        for path in pack.match_files().filter(|path| path.iter().count() > 1).map(|path| folder.join(path)) {
            parts.push(self.match_file(&path, MatchFile::read(&Native, &path), catalogue));
        }
        for Verdict { subject, problems, warnings, .. } in &mut parts {
            problems.iter_mut().chain(warnings).chain([subject]).for_each(|text| *text = trial.tidied(text));
        }
        Ok(parts)
    }

    /// A thing is tried in the modes that name it. With none, it has to work alone, or else in one of the game's.
    fn in_pack(&self, game: &Arc<Plugin>, modes: &[Playable], kind: Kind, name: &str) -> Verdict {
        let modes = modes.iter().filter(|mode| mode.game.info.name == game.info.name);
        let (own, others): (Vec<_>, Vec<_>) = modes.partition(|mode| mode.file.names(kind, name));
        let mut in_own = own.iter().map(|mode| self.named(mode, kind, name));
        if let Some(first) = in_own.next() {
            return if first.ok { in_own.find(|it| !it.ok).unwrap_or(first) } else { first };
        }
        let alone = self.named(&game.clone().into(), kind, name);
        let mut in_others = others.iter().filter(|_| !alone.ok).map(|mode| self.named(mode, kind, name));
        in_others.find(|it| it.ok).unwrap_or(alone)
    }
}
