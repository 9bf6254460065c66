//! Tries out all that a pack holds, without installing it.

use std::path::Path;

use anyhow::Result;
use cabinet_engine::matches::MatchFile;

use super::conformance::conformance;
use super::{Conditions, Verdict};
use cabinet_system::pack::{KINDS, Pack, games_in};
use cabinet_system::{Catalogue, Installation, Native};

impl Conditions {
    /// A verdict on the pack as a whole, and then one on each thing in it.
    pub fn pack(&self, path: &Path, catalogue: &Catalogue) -> Vec<Verdict> {
        let mut parts = Vec::new();
        let whole = Verdict::on(&path.to_string_lossy(), "refused", |verdict| {
            parts = self.judge_pack(&Pack::read(path)?, catalogue, verdict)?;
            Ok(())
        });
        [whole].into_iter().chain(parts).collect()
    }

    fn judge_pack(&self, pack: &Pack, catalogue: &Catalogue, verdict: &mut Verdict) -> Result<Vec<Verdict>> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join(&pack.name);
        pack.unpack(&folder)?;
        let pack_folder = Some(scratch.path().to_owned());
        let catalogue = Catalogue::new(Installation { pack_folder, ..catalogue.installation().clone() });
        (verdict.summary, verdict.warnings) = ("a pack".to_owned(), pack.strays().collect());
        let (mut parts, games) = (Vec::new(), catalogue.all().0);
        for path in games_in(&folder) {
            let subject = path.to_string_lossy();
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
                for (name, path) in plugin.content.in_folder(kind, &folder) {
                    match plugin.content.pack_of(kind, &name) {
                        Some(_) => {
                            let subject = path.to_string_lossy().into_owned();
                            parts.push(Verdict { subject, ..self.named(plugin, kind, name) });
                        }
                        None => verdict
                            .warnings
                            .push(format!("its {} {name} would be hidden by another", kind.noun())),
                    }
                }
            }
        }
        let match_files = pack.match_files().map(|path| folder.join(path));
        parts.extend(
            match_files.map(|path| self.match_file(&path, MatchFile::read(&Native, &path), &catalogue)),
        );
        // The scratch folder means nothing to the reader.
        let prefix = scratch.path().join("").to_string_lossy().into_owned();
        for Verdict { subject, problems, warnings, .. } in &mut parts {
            problems
                .iter_mut()
                .chain(warnings)
                .chain([subject])
                .for_each(|text| *text = text.replace(&prefix, ""));
        }
        Ok(parts)
    }
}
