//! Tries out all that a pack or a game's folder holds, without installing it.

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
            let judge =
                |game| Ok(Vec::from_iter(conformance(&game)?.chain(self.bots_and_mods(&game, &modes))));
            match catalogue.load(&path).and_then(judge) {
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
        parts.extend(self.modes(&modes, errors, &pack.name));
        for path in pack.match_files().filter(|path| path.iter().count() > 1).map(|path| folder.join(path)) {
            parts.push(self.match_file(&path, MatchFile::read(&Native, &path), catalogue));
        }
        for Verdict { subject, problems, warnings, .. } in &mut parts {
            problems.iter_mut().chain(warnings).chain([subject]).for_each(|text| *text = trial.tidied(text));
        }
        Ok(parts)
    }

    /// A verdict on each bot, mod and mode in the folder of a game in Lua. Its arenas are part of its conformance.
    pub fn game_folder(&self, game: &Arc<Plugin>, folder: &Path, catalogue: &Catalogue) -> Vec<Verdict> {
        let (modes, errors) = catalogue.modes_in(folder);
        self.bots_and_mods(game, &modes).chain(self.modes(&modes, errors, &label_of(folder))).collect()
    }

    fn bots_and_mods(&self, game: &Arc<Plugin>, modes: &[Playable]) -> impl Iterator<Item = Verdict> {
        [Kind::Bot, Kind::Mod].into_iter().flat_map(move |kind| {
            let names = game.content.names_in_game_folder(kind).into_iter();
            names.map(move |name| self.in_pack(game, modes, kind, &name))
        })
    }

    fn modes(
        &self,
        modes: &[Playable],
        errors: Vec<anyhow::Error>,
        owner: &str,
    ) -> impl Iterator<Item = Verdict> {
        let unread = errors.into_iter().map(move |error| Verdict::on(owner, "a mode", |_| Err(error)));
        unread.chain(modes.iter().map(|mode| self.table(mode, mode.file.label())))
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
