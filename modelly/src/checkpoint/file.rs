//! The envelope: a signature, the format, the length and the CRC-32 of the contents, and the contents.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::format::format_1::OldSnapshot;
use super::format::{Loaded, Snapshot, damaged};
use crate::error::ErrorKind;
use crate::support::AtomicFile;

/// The line ends tell a copy that was made as text.
const SIGNATURE: [u8; 10] = *b"modelly\r\n\x1a";
const FORMAT: u32 = 2;
const HEADER: u64 = 26;

pub(super) fn refusal(path: &Path, problem: String) -> ErrorKind {
    let path = path.to_owned();
    ErrorKind::BadCheckpoint { path, problem }
}

fn failure(path: &Path, error: &io::Error) -> ErrorKind {
    ErrorKind::File {
        path: path.to_owned(),
        kind: error.kind(),
        message: error.to_string(),
    }
}

pub(super) fn write(path: &Path, snapshot: &Snapshot) -> Result<(), ErrorKind> {
    replace(path, snapshot).map_err(|error| failure(path, &error))
}

fn replace(path: &Path, snapshot: &Snapshot) -> io::Result<()> {
    let draft = AtomicFile::create(path, ".")?;
    let mut file = draft.file();
    // The header is written last, when the length and the checksum are known.
    file.seek(SeekFrom::Start(HEADER))?;
    encode(snapshot, file)?;
    let length = file.stream_position()? - HEADER;
    file.seek(SeekFrom::Start(HEADER))?;
    let checksum = checksum_of(&mut BufReader::with_capacity(64 << 10, file))?;
    file.rewind()?;
    file.write_all(
        &[
            &SIGNATURE[..],
            &FORMAT.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
        ]
        .concat(),
    )?;

    draft.commit()
}

fn encode(snapshot: &Snapshot, file: &File) -> io::Result<()> {
    let mut contents = Contents {
        file: BufWriter::with_capacity(64 << 10, file),
        result: Ok(()),
    };
    postcard::to_io(snapshot, &mut contents).expect("every length is known");
    contents.result.and_then(|()| contents.file.flush())
}

/// Keeps the first error of writing, which postcard would replace with one that hides the cause.
struct Contents<'a> {
    file: BufWriter<&'a File>,
    result: io::Result<()>,
}

impl Write for Contents<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.result.is_ok() {
            self.result = self.file.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn read(path: &Path) -> Result<Snapshot, ErrorKind> {
    let contents = checked_contents(path).map_err(|error| failure(path, &error))?;
    let snapshot = contents.and_then(|(format, bytes)| match format {
        1 => decode(&bytes).and_then(OldSnapshot::migrate),
        _ => decode(&bytes),
    });
    snapshot.map_err(|problem| refusal(path, problem))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Loaded<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((contents, [])) => Ok(contents),
        _ => Err(damaged("its contents cannot be read")),
    }
}

/// The format and the contents. Nothing is kept in memory until the whole file has passed its checksum.
fn checked_contents(path: &Path) -> io::Result<Loaded<(u32, Vec<u8>)>> {
    const FOREIGN: &str = "is not a modelly checkpoint";

    // Before it is opened, since opening a pipe would wait.
    if !path.metadata()?.is_file() {
        return Ok(Err(FOREIGN.to_owned()));
    }
    let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
    let size = file.get_ref().metadata()?.len();
    if size < HEADER {
        return Ok(Err(format!("{FOREIGN}, or is cut short")));
    }
    if take(&mut file)? != SIGNATURE {
        return Ok(Err(FOREIGN.to_owned()));
    }
    let format = u32::from_le_bytes(take(&mut file)?);
    let length = u64::from_le_bytes(take(&mut file)?);
    let checksum = u32::from_le_bytes(take(&mut file)?);
    Ok(Err(if format > FORMAT {
        format!("has format {format}, which needs a later release of modelly")
    } else if size - HEADER < length {
        format!(
            "is cut short: it has {} of its {length} bytes",
            size - HEADER
        )
    } else if format == 0 || size - HEADER > length || checksum_of(&mut file)? != checksum {
        damaged("it fails its checksum")
    } else {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(HEADER))?;
        return file.read_to_end(&mut bytes).map(|_| Ok((format, bytes)));
    }))
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// The CRC-32 of the rest of a file.
pub(crate) fn checksum_of(file: &mut impl BufRead) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let read = bytes.len();
        file.consume(read);
    }
    Ok(hasher.finalize())
}
