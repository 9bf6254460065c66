//! What the user is told when a file of theirs is in Cabinet's way.

use std::path::Path;

use anyhow::Result;
use cabinet_engine::content::OwnFiles;

use crate::stderr::warn;

const NOT_OWN: &str = "is not as Cabinet wrote it";

/// For a file that is only read by people: the name, or one beside it if a file of theirs has that.
pub fn name_beside(own: &OwnFiles, name: &str) -> String {
    let free = own.free_name(name);
    if free != name {
        let [kept, new] = [name, &free].map(|it| own.path(it));
        warn(format_args!(
            "{} {NOT_OWN}, and is left as it is; the new one is {}",
            kept.display(),
            new.display()
        ));
    }
    free
}

/// For a file that works only under its name.
pub fn make_way(own: &OwnFiles, name: impl AsRef<Path>) -> Result<()> {
    if let Some(aside) = own.make_way(&name)? {
        warn(format_args!("{} {NOT_OWN}, and is kept as {}", own.path(name).display(), aside.display()));
    }
    Ok(())
}
