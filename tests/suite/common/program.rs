//! The program, kept away from the folder in which a user's games are kept.

pub fn mizi() -> assert_cmd::Command {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("mizi");
    command.env("MIZI_GAMES", "off");
    command
}
