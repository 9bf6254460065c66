//! Reads a replay's records, a gzip member at a time, and tells a file that was cut short from one that is damaged.

use std::io::{BufRead, Cursor, ErrorKind, Read, Seek, SeekFrom};

use anyhow::{Result, ensure};
use flate2::bufread::GzDecoder;
use memchr::memmem;
use serde::de::DeserializeOwned;

use crate::journal::{Allowance, closing_member};

/// Gzip's header, which no checksum covers.
const HEADER_BYTES: usize = 10;
/// A member's checksum and length.
const TRAILER_BYTES: usize = 8;
const TOO_MUCH: &str = "it unpacks to more than any match could have written";

/// Where a record starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub member: u64,
    within: u64,
}

pub struct Members<R> {
    file: R,
    start: u64,
    unpacked: Cursor<Vec<u8>>,
    allowance: Allowance,
}

impl<R: BufRead + Seek> Members<R> {
    /// From where the file stands.
    pub fn new(file: R) -> Self {
        Self { file, start: 0, unpacked: Cursor::default(), allowance: Allowance::default() }
    }

    /// From a place that an earlier reading gave.
    pub fn at(mut file: R, place: Place) -> Result<Self> {
        file.seek(SeekFrom::Start(place.member))?;
        let mut members = Self::new(file);
        members.unpack()?;
        members.unpacked.set_position(place.within);
        Ok(members)
    }

    /// `None` at the end. A last member that was only partly written is left out.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<(Place, T)>> {
        while self.unpacked.fill_buf()?.is_empty() {
            if !self.unpack()? {
                return Ok(None);
            }
        }
        let place = Place { member: self.start, within: self.unpacked.position() };
        let record = rmp_serde::from_read(&mut self.unpacked)?;
        ensure!(self.allowance.spend(1, (self.unpacked.position() - place.within) as usize), TOO_MUCH);
        Ok(Some((place, record)))
    }

    /// The latest record, which started there, has ended a round.
    pub fn end_round(&mut self, place: Place) -> Result<()> {
        ensure!(self.allowance.end_round((self.unpacked.position() - place.within) as usize), TOO_MUCH);
        Ok(())
    }

    /// Says whether there was a whole member.
    fn unpack(&mut self) -> Result<bool> {
        let (mut bytes, closing) = (Vec::new(), closing_member()?);
        let (header, last_trailer) = (&closing[..HEADER_BYTES], &closing[closing.len() - TRAILER_BYTES..]);
        (self.start, self.unpacked) = (self.file.stream_position()?, Cursor::default());
        let found = self.peek(HEADER_BYTES as u64)?;
        ensure!(header.starts_with(&found), "a piece of it has a wrong header");
        match GzDecoder::new(&mut self.file).take(Allowance::FREE_BYTES + 1).read_to_end(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                // Damage can make a member seem to run on to the end of the file.
                let rest = self.peek(Allowance::FREE_BYTES)?;
                let is_last =
                    memmem::rfind(&rest, header).is_none_or(|at| at == 0) && !rest.ends_with(last_trailer);
                ensure!(is_last, "a piece of it doesn't end where it should");
                return Ok(false);
            }
            read => ensure!(read? as u64 <= Allowance::FREE_BYTES, TOO_MUCH),
        }
        self.allowance.earn((self.file.stream_position()? - self.start) as usize);
        self.unpacked = Cursor::new(bytes);
        Ok(true)
    }

    /// The first bytes of the present member.
    fn peek(&mut self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(self.start))?;
        (&mut self.file).take(most).read_to_end(&mut bytes)?;
        self.file.seek_relative(-(bytes.len() as i64))?;
        Ok(bytes)
    }
}
