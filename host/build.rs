//! What the program carries besides its code.

use std::env;
use std::error::Error;

/// As on Linux and macOS. A deep script needs more than Windows' one or two mebibytes.
const STACK_BYTES: u32 = 8 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    // `include_dir!` doesn't notice a new file.
    for folder in ["../sdk/src", "templates", "web/public", "windows"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let flag = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{STACK_BYTES}");
        #[cfg(any(windows, feature = "windows-icon"))]
        embed_resource::compile("windows/cabinet.rc", embed_resource::NONE).manifest_optional()?;
    }
    Ok(())
}
