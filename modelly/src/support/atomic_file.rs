//! Files that appear whole or not at all, even if the process is killed or the power fails.

use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that is written under a temporary name, `NAME.RANDOM.draft`, until it is committed. If it
/// is dropped instead, the draft is deleted.
pub(crate) struct AtomicFile {
    draft: NamedTempFile,
    path: PathBuf,
}

impl AtomicFile {
    /// The draft is kept in `drafts`, a directory that is named relative to the file's own.
    pub fn create(path: &Path, drafts: &str) -> io::Result<Self> {
        let path = path::absolute(path)?;
        let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(io::ErrorKind::IsADirectory.into());
        };
        // The file is created here because `tempfile` would make it readable only by its owner.
        let draft = tempfile::Builder::new()
            .prefix(&[name, "".as_ref()].join(".".as_ref()))
            .suffix(".draft")
            .make_in(directory.join(drafts), |draft| File::create_new(draft))?;
        Ok(Self { draft, path })
    }

    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// Gives the draft its name, in place of any earlier file.
    pub fn commit(self) -> io::Result<()> {
        self.commit_by(|draft, path| Ok(draft.persist(path)?))
    }

    /// Gives the draft its name, and fails with `AlreadyExists` if that is taken.
    #[cfg(feature = "experiments")]
    pub fn commit_new(self) -> io::Result<()> {
        self.commit_by(|draft, path| Ok(draft.persist_noclobber(path)?))
    }

    fn commit_by(self, rename: fn(NamedTempFile, &Path) -> io::Result<File>) -> io::Result<()> {
        sync(self.file())?;
        rename(self.draft, &self.path)?;
        // The new name is on the disk only when its directory is. Windows and some network file
        // systems cannot sync a directory, and the file is whole either way, so errors are ignored.
        _ = File::open(self.path.with_file_name(".")).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

/// Flushes a file to the disk. It is not an error if the file system cannot do that, as on an SMB
/// share on macOS, but a full or failing disk is.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};

    match file.sync_all() {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        // On macOS these two have no `ErrorKind`.
        #[cfg(unix)]
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) => Ok(()),
        synced => synced,
    }
}
