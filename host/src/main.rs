//! The `cabinet` command.

fn main() -> std::process::ExitCode {
    cabinet::cli::main()
}
