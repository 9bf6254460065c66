//! Unpacks a replay's gzip members, and tells a file that was cut short from one that is damaged.

use std::io::{ErrorKind, Read};

use anyhow::{Result, ensure};
use flate2::bufread::GzDecoder;
use memchr::memmem;

use crate::journal::closing_member;

pub const MOST_BYTES: u64 = 256 << 20;

/// Gzip's header, which no checksum covers, and which is the same for every member.
const HEADER_BYTES: usize = 10;
/// A member's checksum and length.
const TRAILER_BYTES: usize = 8;

/// A last member that was only partly written is left out.
pub fn unpack(mut members: &[u8]) -> Result<Vec<u8>> {
    let (mut bytes, closing) = (Vec::new(), closing_member()?);
    let (header, last_trailer) = (&closing[..HEADER_BYTES], &closing[closing.len() - TRAILER_BYTES..]);
    while !members.is_empty() {
        ensure!(
            members.starts_with(header) || header.starts_with(members),
            "a piece of it has a wrong header"
        );
        let (whole, unread) = (bytes.len(), members);
        match GzDecoder::new(&mut members).take(MOST_BYTES + 1 - whole as u64).read_to_end(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                // Damage can make a member seem to run on to the end of the file.
                let is_last = memmem::find(&unread[1..], header).is_none() && !unread.ends_with(last_trailer);
                ensure!(is_last, "a piece of it doesn't end where it should");
                bytes.truncate(whole);
                break;
            }
            read => _ = read?,
        }
        ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 256 MiB");
    }
    Ok(bytes)
}
