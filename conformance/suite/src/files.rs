//! Writing files without losing any.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use atomic_write_file::{AtomicWriteFile, OpenOptions};

use crate::error::{Error, Result};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Gives the file at `path` these contents, or leaves it as it was. Missing folders are made, a
/// link is followed, and an old file keeps its permissions.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    try_replace(path, contents.as_ref(), &AtomicWriteFile::options())
        .map_err(|error| Error::file(path, error))
}

/// The same, but only its owner can read the file, whoever could before.
pub fn replace_privately(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use atomic_write_file::unix::OpenOptionsExt as _;
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600).preserve_mode(false);
    }
    try_replace(path, contents.as_ref(), options).map_err(|error| Error::file(path, error))
}

fn try_replace(path: &Path, contents: &[u8], options: &OpenOptions) -> io::Result<()> {
    // Renaming would also get past a file's lack of write permission.
    match File::options().append(true).open(path) {
        Ok(mut stream) if is_stream(path) => return stream.write_all(contents),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let path = locate(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = options.open(path)?;
    file.write_all(contents)?;
    file.commit()
}

/// Writes files into `folder`, or none if that would replace one that differs.
pub(crate) fn write_new(folder: &Path, files: &[(PathBuf, impl AsRef<str>)]) -> Result {
    let mut missing = Vec::new();
    for (path, text) in files {
        let (path, text) = (folder.join(path), text.as_ref().as_bytes());
        match fs::read(&path) {
            Ok(old) if old == text => {}
            Ok(_) => {
                return Err(Error::file(
                    &path,
                    "exists with other contents; remove it, or choose another folder",
                ));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => missing.push((path, text)),
            Err(error) => return Err(Error::file(&path, error)),
        }
    }
    missing
        .iter()
        .try_for_each(|(path, text)| replace(path, text))
}

/// Refuses an output that is also an input or another output, under whatever name.
pub fn ensure_apart(inputs: &[&Path], outputs: &[&Path]) -> Result {
    for (index, output) in outputs.iter().enumerate().filter(|(_, it)| !is_stream(it)) {
        let is_same = |other: &&Path| match (output.is_file(), other.is_file()) {
            (true, true) => same_file::is_same_file(output, other).unwrap_or(false),
            _ => locate(output) == locate(other),
        };
        for (others, role) in [(inputs, "an input"), (&outputs[..index], "another output")] {
            if others.iter().any(is_same) {
                let why = format_args!("this output is also {role}; choose another file");
                return Err(Error::file(output, why));
            }
        }
    }
    Ok(())
}

/// A device, a pipe, or a descriptor such as `/dev/stdout`: it can be written, but not replaced.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|it| path.starts_with(it));
    is_descriptor
        || path
            .metadata()
            .is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Where `path` leads, whether or not anything is there yet.
fn locate(path: &Path) -> PathBuf {
    let mut path = path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    let located = path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.iter().chain(rest).collect())
    });
    located.unwrap_or(path)
}
