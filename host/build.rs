//! The binary embeds these folders, and `include_dir!` doesn't notice a new file.

fn main() {
    for folder in ["../sdk/src", "templates", "web/public"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
