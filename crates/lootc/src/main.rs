//! The `lootc` command.

fn main() -> std::process::ExitCode {
    lootc::cli::main()
}
