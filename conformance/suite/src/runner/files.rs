//! The vector files of a run: the embedded ones or a folder's, and their export.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use mobwire_vectors::{SCHEMA, SOURCES, VectorFile};
use walkdir::{DirEntry, WalkDir};

use super::Filter;
use super::judge::Trial;
use crate::error::{Error, Result};
use crate::input::read_file;

const SCHEMA_FILE: &str = "schema.json";

pub struct Suite {
    files: Vec<File>,
}

struct File {
    /// Relative to the suite's folder.
    path: PathBuf,
    text: Cow<'static, str>,
    vectors: Cow<'static, VectorFile>,
}

impl Suite {
    pub fn embedded() -> Self {
        let files = SOURCES
            .iter()
            .zip(mobwire_vectors::files())
            .map(|(source, vectors)| File {
                path: source.path.into(),
                text: source.text.into(),
                vectors: Cow::Borrowed(vectors),
            });
        Self {
            files: files.collect(),
        }
    }

    /// Every vector file at or below `root`.
    pub fn load(root: &Path) -> Result<Self> {
        let mut files = Vec::new();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || may_hold_vectors(entry))
        {
            let entry = entry.map_err(|error| match error.io_error() {
                Some(cause) => Error::file(error.path().unwrap_or(root), cause),
                None => Error::usage(error),
            })?;
            if entry.file_type().is_dir() {
                continue;
            }
            let path = entry.path();
            let text = read_file(path).map_err(|error| Error::file(path, error))?;
            let vectors = text.parse().map_err(|error| Error::file(path, error))?;
            let path = path
                .iter()
                .skip(path.iter().count() - entry.depth().max(1))
                .collect();
            files.push(File {
                path,
                text: text.into(),
                vectors: Cow::Owned(vectors),
            });
        }
        if files.is_empty() {
            return Err(Error::file(root, "holds no vector files (*.json)"));
        }
        Ok(Self { files })
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial<'_>> {
        self.files.iter().flat_map(|file| trials(&file.vectors))
    }

    /// Writes the cases that `filter` admits, and the schema. Returns the number of cases.
    pub fn export(&self, filter: &Filter, folder: &Path) -> Result<usize> {
        let mut outputs = vec![(PathBuf::from(SCHEMA_FILE), Cow::Borrowed(SCHEMA))];
        let mut count = 0;
        for file in &self.files {
            let admitted = trials(&file.vectors).filter(|trial| filter.admits(&trial.name()));
            let cases: Vec<_> = admitted.map(|trial| trial.case.clone()).collect();
            count += cases.len();
            let text = match cases.len() {
                0 => continue,
                all if all == file.vectors.cases.len() => Cow::Borrowed(&*file.text),
                _ => VectorFile {
                    cases,
                    ..(*file.vectors).clone()
                }
                .to_string()
                .into(),
            };
            outputs.push((file.path.clone(), text));
        }
        write_new(folder, &outputs)?;
        Ok(count)
    }
}

/// Writes files into `folder`, or none if that would replace one that differs.
pub(super) fn write_new(folder: &Path, files: &[(PathBuf, Cow<'_, str>)]) -> Result {
    let files = || {
        files
            .iter()
            .map(|(path, text)| (folder.join(path), text.as_bytes()))
    };
    if let Some((path, _)) =
        files().find(|(path, text)| fs::read(path).is_ok_and(|old| old != *text))
    {
        return Err(Error::file(
            &path,
            "exists with other contents; remove it, or choose another folder",
        ));
    }
    files().try_for_each(|(path, text)| {
        let created = fs::create_dir_all(path.parent().unwrap_or(folder));
        created
            .and_then(|()| fs::write(&path, text))
            .map_err(|error| Error::file(&path, error))
    })
}

fn trials(file: &VectorFile) -> impl Iterator<Item = Trial<'_>> {
    file.cases.iter().map(|case| Trial {
        kind: file.kind,
        subject: &file.subject,
        decode_only: file.decode_only,
        case,
    })
}

/// The suite's own folder also holds its schema and the records of its captures.
fn may_hold_vectors(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let wanted = match entry.file_type().is_dir() {
        true => name != "captures",
        false => name.ends_with(".json") && name != SCHEMA_FILE,
    };
    wanted && !name.starts_with('.')
}
