//! The crate embeds these folders, and `include_dir!` doesn't notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=../../games");
    println!("cargo::rerun-if-changed=../../scripts");
    println!("cargo::rerun-if-changed=../../arenas");
}
