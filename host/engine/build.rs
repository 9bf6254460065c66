//! Compiles Lua 5.4 with the changes in `lua/`.
#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "they are denied to the engine, not to its build"
)]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// As in `Cargo.toml`, which is what has Cargo download it.
const PACKAGE: &str = "lua-src = '=551.1.1'";
const RELEASE: &str = "lua-5.4.9";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=lua");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?);
    let patched = out.join("patched");
    fs::create_dir_all(&patched)?;
    for entry in lua_sources(&out)?.read_dir()? {
        let entry = entry?;
        fs::write(patched.join(entry.file_name()), fs::read(entry.path())?)?;
    }
    // Git may have checked it out with Windows' line ends.
    let patches = format!("\n{}", fs::read_to_string("lua/lua.patch")?.replace('\r', "").trim_end());
    for patch in patches.split("\n--- ").skip(1) {
        let file = patched.join(patch.lines().next().unwrap_or_default());
        let patch = format!("--- {patch}\n");
        fs::write(&file, diffy::apply(&fs::read_to_string(&file)?, &diffy::Patch::from_str(&patch)?)?)?;
    }

    let mut build = cc::Build::new();
    if env::var("CARGO_CFG_TARGET_OS")? == "emscripten" {
        // Lua's errors are long jumps, which have to be of the same kind as Rust's unwinding.
        build.flag("-fwasm-exceptions").flag("-sSUPPORT_LONGJMP=wasm");
    } else if env::var_os("CARGO_CFG_UNIX").is_some() {
        build.define("LUA_USE_POSIX", None);
    }
    build.file("lua/cabinet.c").include(&patched).opt_level(2).debug(false).warnings(false);
    // So that the libraries inline the API.
    build.flag_if_supported("-fno-semantic-interposition");
    // So that each of the interpreter's instructions keeps its own jump to the next.
    build.flag_if_supported("-fno-crossjumping").flag_if_supported("-fno-gcse");
    Ok(build.link_lib_modifier("+whole-archive").try_compile("lua")?)
}

/// `lua-src` doesn't tell where its files are, so Cargo is asked about a package that needs only it.
fn lua_sources(out: &Path) -> Result<PathBuf> {
    let manifest = out.join("Cargo.toml");
    let package = "[workspace]\n[package]\nname = 'probe'\nedition = '2024'\n[lib]\npath = 'none.rs'";
    fs::write(&manifest, format!("{package}\n[dependencies]\n{PACKAGE}\n"))?;
    let answer = Command::new(env::var_os("CARGO").ok_or("no CARGO")?)
        .args(["metadata", "--offline", "--format-version=1", "--manifest-path"])
        .arg(&manifest)
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&answer.stdout)
        .map_err(|_| format!("cannot find Lua's sources: {}", String::from_utf8_lossy(&answer.stderr)))?;
    let lua = metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == "lua-src");
    let manifest = lua.and_then(|it| it["manifest_path"].as_str()).ok_or("Cargo doesn't list lua-src")?;
    Ok(Path::new(manifest).with_file_name(RELEASE))
}
