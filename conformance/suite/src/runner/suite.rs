//! The vector files of a run: the embedded ones or a folder's, and their export.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use mobwire_vectors::{SCHEMA, SOURCES, VectorFile};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::filter::Filter;
use super::judge::Trial;
use crate::error::{Error, Result};
use crate::files::write_new;
use crate::input::read_file;
use crate::mods::Mods;
use crate::registry::Registry;

const SCHEMA_FILE: &str = "schema.json";

/// Stored cases.
pub struct Suite {
    /// Where they are from, unless they are the embedded ones.
    source: Option<String>,
    files: Vec<File>,
}

struct File {
    /// Relative to the suite's folder.
    path: PathBuf,
    /// What was read, if anything was.
    text: Option<Cow<'static, str>>,
    vectors: Cow<'static, VectorFile>,
}

impl Suite {
    /// mobwire's own vectors.
    pub fn embedded() -> Self {
        let files = SOURCES
            .iter()
            .zip(mobwire_vectors::files())
            .map(|(source, vectors)| File {
                path: source.path.into(),
                text: Some(source.text.into()),
                vectors: Cow::Borrowed(vectors),
            });
        Self {
            source: None,
            files: files.collect(),
        }
    }

    /// Every vector file at or below `root`.
    pub fn load(root: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for entry in candidates(root) {
            let entry = entry?;
            let (path, depth) = (entry.path(), entry.depth());
            let text = read_file(path).map_err(|error| Error::file(path, error))?;
            let relative = PathBuf::from_iter(path.iter().skip(path.iter().count() - depth.max(1)));
            if depth == 0 || !is_companion(&relative, &text) {
                let vectors = Cow::Owned(text.parse().map_err(|error| Error::file(path, error))?);
                files.push(File {
                    path: relative,
                    text: Some(text.into()),
                    vectors,
                });
            }
        }
        if files.is_empty() {
            return Err(Error::file(root, "holds no vector files (*.json)"));
        }
        Ok(Self {
            source: Some(format!("the vectors in {}", root.display())),
            files,
        })
    }

    /// The cases that are made from the mod files of `registry`, the same each time.
    pub fn of_mods(registry: &Registry) -> Result<Self> {
        let made = registry.mods().map(Mods::cases).transpose()?;
        let file = |vectors: VectorFile| File {
            // A name may hold `..` and empty parts, which must not lead out of a folder.
            path: format!(
                "{}.json",
                vectors.subject.replace("..", "__").replace("//", "/_/")
            )
            .into(),
            text: None,
            vectors: Cow::Owned(vectors),
        };
        Ok(Self {
            source: registry.mods().map(|mods| format!("the cases of {mods}")),
            files: made.into_iter().flatten().map(file).collect(),
        })
    }

    /// The cases of both.
    pub(super) fn and(mut self, other: Self) -> Self {
        if let Some(source) = other.source.filter(|_| !other.files.is_empty()) {
            self.source = Some(format!("{self} and {source}"));
        }
        self.files.extend(other.files);
        self
    }

    /// The files that [`load`](Self::load) reads, even if it then refuses one.
    pub fn paths(root: &Path) -> impl Iterator<Item = PathBuf> {
        candidates(root).flatten().map(DirEntry::into_path)
    }

    pub(super) fn is_embedded(&self) -> bool {
        self.source.is_none()
    }

    /// Every case.
    pub fn trials(&self) -> impl Iterator<Item = Trial<'_>> {
        self.files.iter().flat_map(|file| trials(&file.vectors))
    }

    /// Writes the cases that `filter` admits, and the schema. Returns the number of cases.
    pub fn export(&self, filter: &Filter, folder: &Path) -> Result<usize> {
        let mut outputs = vec![(PathBuf::from(SCHEMA_FILE), Cow::Borrowed(SCHEMA))];
        let mut count = 0;
        for file in &self.files {
            let admitted = trials(&file.vectors).filter(|trial| filter.admits_trial(trial));
            let cases: Vec<_> = admitted.map(|trial| trial.case.clone()).collect();
            count += cases.len();
            let text = match cases.len() {
                0 => continue,
                all if all == file.vectors.cases.len()
                    && let Some(text) = &file.text =>
                {
                    Cow::Borrowed(&**text)
                }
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

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => f.write_str(source),
            None => write!(f, "the vectors of mobwire {}", env!("CARGO_PKG_VERSION")),
        }
    }
}

fn trials(file: &VectorFile) -> impl Iterator<Item = Trial<'_>> {
    file.cases.iter().map(|case| Trial {
        kind: file.kind,
        subject: &file.subject,
        decode_only: file.decode_only,
        case,
    })
}

/// `root` if it is a file, and otherwise each `*.json` below it that is not hidden.
fn candidates(root: &Path) -> impl Iterator<Item = Result<DirEntry>> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    let shown = walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    shown.filter_map(move |entry| match entry {
        Ok(entry) if entry.depth() == 0 => (!entry.path().is_dir()).then_some(Ok(entry)),
        Ok(entry) => (entry.file_type().is_file() && is_json(entry.path())).then_some(Ok(entry)),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            let is_stray =
                error.depth() > 0 && (is_hidden(&path) || !path.exists() && !is_json(&path));
            // Only a link back up the tree has no cause of its own, and it leads to nothing new.
            let cause = error.into_io_error().filter(|_| !is_stray)?;
            Some(Err(Error::file(&path, cause)))
        }
    })
}

fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
}

/// A suite's folder also holds its schema, and the records of its captures.
fn is_companion(path: &Path, text: &str) -> bool {
    let is_named = |name: &str| path.iter().any(|part| part.eq_ignore_ascii_case(name));
    let has_cases = || {
        text.parse::<Value>()
            .is_ok_and(|file| file["cases"].is_array())
    };
    (is_named(SCHEMA_FILE) || is_named("captures")) && !has_cases()
}
