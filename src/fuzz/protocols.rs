//! Whatever a manager sends, each reply has to be one that it can read.

use std::time::Duration;

use super::{light_options, may_name_a_file};
use crate::brain::protocol::gtp::Dialect as GtpDialect;
use crate::brain::protocol::{Dialect, Reply};
use crate::brain::session::Session;
use crate::brain::{gtp, input};
use crate::engine::search::Limits;
use crate::game::{Size, Variant};

/// Piskvork's lines, and Yixin-Board's.
pub fn piskvork(script: &[u8]) {
    if may_name_a_file(&String::from_utf8_lossy(script)) {
        return;
    }
    // Reading to the end first tells every search to move at once.
    let mut requests = Vec::new();
    input::read(script, |request| {
        requests.push(request);
        true
    });
    let mut session = Session::new(light_options(), Vec::new(), check_reply);
    _ = requests.into_iter().try_for_each(|request| session.handle(request));
}

fn check_reply(reply: &Reply<'_>, dialect: Dialect) {
    let text = reply.render(dialect);
    assert!(text.ends_with('\n') && !text.starts_with("MESSAGE the search failed"), "{text:?}");
    for line in text.lines() {
        let starts_well = line.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
        assert!(starts_well || matches!(reply, Reply::About), "{line:?}");
        assert!(is_plain(line), "{line:?}");
    }
}

pub fn gtp(script: &[u8]) {
    let variant =
        if script.len().is_multiple_of(2) { Variant::OUTER_OPEN } else { Variant::default() };
    let terms = |dialect| {
        let limits = Limits::default().nodes(1);
        gtp::GtpSettings { dialect, variant, size: Size::default(), lag: Duration::ZERO, limits }
    };
    gtp::converse(
        terms(GtpDialect::Relay),
        light_options(),
        script,
        |reply| {
            let is_one_line = reply.strip_suffix('\n').is_some_and(is_plain);
            assert!(reply.starts_with(['=', '?']) && is_one_line, "{reply:?}");
        },
        |_| {},
    );
    gtp::converse(
        terms(GtpDialect::Standard),
        light_options(),
        script,
        |reply| {
            let is_text = |line: &str| !line.is_empty() && is_plain(line);
            let is_whole =
                reply.strip_suffix("\n\n").is_some_and(|text| text.split('\n').all(is_text));
            assert!(reply.starts_with(['=', '?']) && is_whole, "{reply:?}");
        },
        |_| {},
    );
}

fn is_plain(line: &str) -> bool {
    line.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}
