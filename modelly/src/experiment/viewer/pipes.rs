//! Queries on standard input, and replies on standard output.

use std::io::{self, BufRead, Write};
use std::path::Path;

use super::{Reply, Session};
use crate::experiment::error::{AtPath, Result};

/// It begins each reply, as in RFC 7464, which tells a reply from anything that the model prints.
pub(super) const MARK: u8 = 0x1e;

pub(crate) fn converse(session: &Session<'_>) -> Result<()> {
    for line in io::stdin().lock().split(b'\n') {
        session.answer(&line.at(Path::new("standard input"))?);
    }
    Ok(())
}

pub(super) fn transmit(line: &str) {
    write(&[&[MARK], line.as_bytes(), b"\n"].concat());
}

pub(crate) fn send_file(name: &str, contents: &[u8]) {
    // While this is held, nothing that another thread prints can come between the two.
    let _output = io::stdout().lock();
    let bytes = contents.len();
    Reply::File { name, bytes }.send();
    write(contents);
}

fn write(message: &[u8]) {
    let mut output = io::stdout();
    if output
        .write_all(message)
        .and_then(|()| output.flush())
        .is_err()
    {
        // Whoever asked has gone, so the rest of the work would be wasted.
        std::process::exit(1);
    }
}
