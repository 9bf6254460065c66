//! From a file to a table of functions.
#![expect(unsafe_code)]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;
use std::mem::MaybeUninit;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::abi::{self, Table};
use object::{Object, ObjectSegment};

/// Loads a library's bytes, which were read from this path.
pub fn load(bytes: &[u8], path: &Path) -> Result<&'static Table> {
    let symbol = entry_point(bytes, path)?;
    // A library that is overwritten while loaded crashes the process, and a reused path may give
    // the old code, so load a private copy under a new name.
    let mut copy = tempfile::Builder::new().prefix("cabinet-").suffix(DLL_SUFFIX).tempfile()?;
    copy.write_all(bytes)?;
    let copy = copy.into_temp_path();
    // SAFETY: a plugin is trusted code that keeps the ABI's contract, and every version of the
    // table starts with its version and size. The library is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(copy.as_os_str())?));
        let table = library.get::<unsafe extern "C" fn() -> *const Table>(symbol.as_str())?();
        ensure!(!table.is_null(), "it offers no table");
        let [version, size] = table.cast::<[u32; 2]>().read();
        ensure!(
            version == abi::VERSION,
            "it has ABI version {version}, and this Cabinet needs {}",
            abi::VERSION
        );
        ensure!(
            size as usize >= abi::FIRST_TABLE_SIZE,
            "its table of {size} bytes is too short for ABI version {version}"
        );
        // An older plugin's table is shorter, and the functions that it lacks stay `None`.
        let mut padded = MaybeUninit::<Table>::zeroed();
        padded.as_mut_ptr().cast::<u8>().copy_from(table.cast(), size_of::<Table>().min(size as usize));
        Ok(Box::leak(Box::new(padded.assume_init())))
    }
}

/// The name of the function that gives the table, once the headers show that the file is whole.
fn entry_point(bytes: &[u8], path: &Path) -> Result<String> {
    ensure!(object::FileKind::parse(bytes).is_ok(), "it is not a shared library");
    let file = object::File::parse(bytes).context("it is truncated or damaged")?;
    ensure!(file.segments().all(|segment| segment.data().is_ok()), "it is truncated or damaged");
    let mut offered = exported_names(&file)?;
    offered.retain(|name| name.starts_with(abi::SYMBOL_PREFIX));
    // A game that is built on another exports both, and then the file's name decides.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let own = format!("{}{}", abi::SYMBOL_PREFIX, stem.strip_prefix(DLL_PREFIX).unwrap_or(&stem));
    match offered.as_slice() {
        [] => bail!("it is not a Cabinet plugin: it exports no {}NAME function", abi::SYMBOL_PREFIX),
        [only] => Ok(only.clone()),
        _ if offered.contains(&own) => Ok(own),
        _ => bail!("it exports several games, and none as {own}"),
    }
}

fn exported_names(file: &object::File<'_>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for export in file.exports()? {
        if let object::NameOrOrdinal::Name(name) = export?.name() {
            // Mach-O puts an underscore before every name.
            names.push(String::from_utf8_lossy(name).trim_start_matches('_').to_owned());
        }
    }
    Ok(names)
}
