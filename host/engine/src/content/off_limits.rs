use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::system::System;

/// Files and folders that a bot may not read from, since they hold its rivals or the seed.
/// A whole class shares each set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OffLimits(Vec<Arc<BTreeSet<PathBuf>>>);

impl OffLimits {
    /// Those of these that exist.
    pub fn new<P: AsRef<Path>>(system: &dyn System, paths: impl IntoIterator<Item = P>) -> Self {
        Self(vec![Arc::new(paths.into_iter().filter_map(|path| system.real_path(path.as_ref())).collect())])
    }

    /// Adds those of another.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Whether a path is one of them, or lies within one.
    pub fn covers(&self, system: &dyn System, path: &Path) -> bool {
        system
            .real_path(path)
            .is_some_and(|path| path.ancestors().any(|it| self.0.iter().any(|set| set.contains(it))))
    }

    /// The same, or whether one lies within it.
    pub fn overlaps(&self, system: &dyn System, path: &Path) -> bool {
        let holds_one = |path: PathBuf| {
            self.0.iter().any(|set| set.range(path.clone()..).next().is_some_and(|it| it.starts_with(&path)))
        };
        self.covers(system, path) || system.real_path(path).is_some_and(holds_one)
    }
}
