//! From a file to a table of functions.
#![expect(unsafe_code)]

use std::collections::btree_map::{BTreeMap, Entry};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::abi::{self, Table};
use libloading::Library;
use object::{Object, ObjectSegment};

/// By the digest of the library's bytes and the name of its entry point. Nothing is ever unloaded.
static LOADED: Mutex<BTreeMap<(u128, String), &'static Table>> = Mutex::new(BTreeMap::new());

/// Loads a library's bytes, which were read from this path, unless the same ones are loaded already.
pub fn load(bytes: &[u8], digest: u128, path: &Path, scratch_folders: &[PathBuf]) -> Result<&'static Table> {
    let symbol = entry_point(bytes, path)?;
    match LOADED.lock().unwrap_or_else(PoisonError::into_inner).entry((digest, symbol.clone())) {
        Entry::Occupied(known) => Ok(known.get()),
        Entry::Vacant(new) => Ok(new.insert(table(private_copy(bytes, scratch_folders)?, &symbol)?)),
    }
}

/// A library that is overwritten while loaded crashes the process, and a reused path may give the
/// old code. Any one folder may be read-only, or forbid running what is in it.
fn private_copy(bytes: &[u8], scratch_folders: &[PathBuf]) -> Result<Library> {
    #[cfg(target_os = "linux")]
    let first = copy_in_memory(bytes);
    #[cfg(not(target_os = "linux"))]
    let first = crate::cleanup::temporary_folder().and_then(|folder| copy_in_folder(bytes, folder.path()));
    scratch_folders
        .iter()
        .fold(first, |earlier, folder| earlier.or_else(|cause| copy_in_folder(bytes, folder).or(Err(cause))))
}

#[cfg(target_os = "linux")]
fn copy_in_memory(bytes: &[u8]) -> Result<Library> {
    use std::os::fd::IntoRawFd;

    let mut copy =
        std::fs::File::from(rustix::fs::memfd_create("cabinet-plugin", rustix::fs::MemfdFlags::CLOEXEC)?);
    copy.write_all(bytes)?;
    // It stays open, so that no later copy has the same path.
    open(Path::new(&format!("/proc/self/fd/{}", copy.into_raw_fd())))
}

fn copy_in_folder(bytes: &[u8], folder: &Path) -> Result<Library> {
    let mut copy = tempfile::Builder::new().prefix("cabinet-").suffix(DLL_SUFFIX).tempfile_in(folder)?;
    copy.write_all(bytes)?;
    open(&copy.into_temp_path())
}

fn open(copy: &Path) -> Result<Library> {
    // SAFETY: a plugin is trusted code.
    Ok(unsafe { Library::new(copy.as_os_str()) }?)
}

fn table(library: Library, symbol: &str) -> Result<&'static Table> {
    let library = Box::leak(Box::new(library));
    // SAFETY: a plugin is trusted code that keeps the ABI's contract, and every version of the
    // table starts with its version and size. The library is never unloaded.
    unsafe {
        let table = library.get::<unsafe extern "C" fn() -> *const Table>(symbol.as_bytes())?();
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
