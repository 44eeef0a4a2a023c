//! The brain that managers launch.

fn main() -> std::process::ExitCode {
    mizi::brain::main(std::env::args_os().skip(1), mizi::LIBRARIES)
}
