//! The command line.

fn main() -> std::process::ExitCode {
    mizi::cli::main()
}
