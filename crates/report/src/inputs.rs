//! Fields of `Params` that read something else: a file, a directory, or another experiment's outputs.
//!
//! Deserialising such a field records the read, so the parameters' type is the declaration.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::{fs, io};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::encoding::decode_utf8;
use crate::input_files::{list_files, read_file, visit_files};

use crate::protocol::{
    self, Dependencies, DirectoryDescription, ErrorLocation, Invalid, Request, UpstreamRead,
};

thread_local! {
    /// The request being deserialised, and the dependencies that its fields have declared.
    static PARSE_STATE: RefCell<(Request, Dependencies)> = RefCell::default();
}

/// The parts of upstream outputs that this process has read, with each one's experiment.
static UPSTREAM_READS: Mutex<BTreeSet<(&str, UpstreamRead)>> = Mutex::new(BTreeSet::new());

/// Returns the content of [`protocol::UPSTREAM_READS_FILE`].
pub(crate) fn serialize_upstream_reads() -> Result<Vec<u8>> {
    Ok(serde_json::to_vec(&*UPSTREAM_READS.lock().expect("no thread panics with the lock"))?)
}

/// Starts to record the dependencies that deserialising the parameters of `request` declares.
pub(crate) fn begin_declarations(request: &Request) {
    PARSE_STATE.set((request.clone(), Dependencies::default()));
}

/// Returns the dependencies declared since [`begin_declarations`].
pub(crate) fn take_declarations() -> Dependencies {
    PARSE_STATE.take().1
}

/// A text file that a parameter names, relative to the book's root.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct InputFile {
    /// The path as it was written.
    pub path: String,
    /// The content, without a byte-order mark.
    pub text: String,
}

impl InputFile {
    /// Returns an error with `message` at `line` of this file, counted from 1.
    pub fn invalid(&self, line: usize, message: impl ToString) -> Invalid {
        Invalid {
            location: ErrorLocation::Line(self.path.clone(), line),
            message: message.to_string(),
        }
    }
}

impl TryFrom<String> for InputFile {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        PARSE_STATE.with_borrow_mut(|(request, dependencies)| {
            let bytes = read_file(&request.root.join(&path))
                .map_err(|error| format!("cannot read {path}: {error}"))?;
            let mut text = decode_utf8(bytes).map_err(|error| format!("{path}:{error}"))?;
            dependencies.files.insert(path.clone(), protocol::hash_content(text.as_bytes()));
            text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
            Ok(Self { path, text })
        })
    }
}

/// A directory that a parameter names, relative to the book's root.
///
/// The cache key has the names and contents of its files. It does not have the directory's own
/// path, which is therefore hidden from the experiment.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct InputDirectory {
    full_path: PathBuf,
    file_names: Vec<PathBuf>,
    /// The hash that every pass over the files must give.
    hash: OnceLock<String>,
    /// Where passes report their progress, while there is no `Report` to do so.
    progress_path: Option<PathBuf>,
}

impl InputDirectory {
    /// Declares the directory `path`, and returns it with the summary that `validate` makes of it.
    ///
    /// This is for the deserialiser of a type that checks the files. `validate` is called before
    /// any experiment runs, and only if the files, the parameters or the code have changed.
    pub fn open<Summary: Serialize + DeserializeOwned>(
        path: &str,
        validate: impl FnOnce(&Self) -> io::Result<Summary>,
    ) -> Result<(Self, Summary), String> {
        Self::declare(path, validate).map_err(|error| format!("cannot use {path}: {error}"))
    }

    fn declare<Summary: Serialize + DeserializeOwned>(
        path: &str,
        validate: impl FnOnce(&Self) -> io::Result<Summary>,
    ) -> io::Result<(Self, Summary)> {
        if path.is_empty() {
            return Err(io::Error::other("the path is empty"));
        }
        let (request, declared) = PARSE_STATE.with_borrow(Clone::clone);
        let full_path = request.root.join(path);
        let file_names = list_files(&full_path)?.into_iter().map(|(name, _)| name).collect();
        let progress_path = Some(request.progress_path);
        let mut directory = Self { full_path, file_names, hash: OnceLock::new(), progress_path };

        let summary_type = std::any::type_name::<Summary>();
        let known = declared.directories.get(path).or(request.dependencies.directories.get(path));
        let mut summaries = known.map(|known| known.summaries.clone()).unwrap_or_default();
        if let Some(known) = known {
            directory.hash = known.hash.clone().into();
        }
        if !summaries.contains_key(summary_type) {
            summaries.insert(summary_type.into(), serde_json::to_string(&validate(&directory)?)?);
        }
        if directory.hash.get().is_none() {
            directory.read_files(|_, _| Ok(()))?;
        }
        directory.progress_path = None;

        let summary = serde_json::from_str(&summaries[summary_type])?;
        let hash = directory.hash.get().cloned().expect("a pass over the files sets the hash");
        PARSE_STATE.with_borrow_mut(|(_, dependencies)| {
            dependencies.directories.insert(path.into(), DirectoryDescription { hash, summaries })
        });
        Ok((directory, summary))
    }

    /// The sorted relative paths of its files, those in subdirectories included and hidden ones not.
    pub fn file_names(&self) -> &[PathBuf] {
        &self.file_names
    }

    /// Calls `visit` with each file's index in [`file_names`](Self::file_names) and its content.
    /// An error that `visit` returns is prefixed with the file's name.
    pub fn read_files(
        &self,
        mut visit: impl FnMut(usize, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let file_count = self.file_names.len();
        let hash = visit_files(&self.full_path, &self.file_names, |index, bytes| {
            if let Some(path) = &self.progress_path
                && index % file_count.div_ceil(1000) == 0
            {
                // A lost update only delays the progress bar.
                let _ = fs::write(path, (1000 * index / file_count).to_string());
            }
            visit(index, bytes)
        })?;
        if *self.hash.get_or_init(|| hash.clone()) != hash {
            return Err(io::Error::other("an input file changed during the build; build again"));
        }
        Ok(())
    }
}

impl TryFrom<String> for InputDirectory {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        Ok(Self::open(&path, |_| Ok(()))?.0)
    }
}

/// What another experiment produced. See [`upstream!`](crate::upstream).
#[derive(Clone, Debug)]
pub struct Outputs {
    experiment: &'static str,
    directory: PathBuf,
}

impl Outputs {
    /// Records that the experiment being described reads this one.
    #[doc(hidden)]
    pub fn declare(experiment: &'static str) -> Self {
        PARSE_STATE.with_borrow_mut(|(request, dependencies)| {
            dependencies.experiments.insert(experiment.to_owned());
            let directory = request.upstream.get(experiment).cloned().unwrap_or_default();
            Self { experiment, directory }
        })
    }

    /// Returns the value that it reported as `name`.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.read_value(&format!("/values/{name}"))
    }

    /// Returns its parameter `name`.
    pub fn param<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.read_value(&format!("/params/{name}"))
    }

    /// Returns the path of the file `name` that it wrote to [`Report::shared_file`](crate::Report::shared_file).
    pub fn file(&self, name: &str) -> PathBuf {
        self.record_read(UpstreamRead::File(name.to_owned()));
        self.directory.join(name)
    }

    /// Returns the shape and the elements of the array `name` that it shared or published.
    pub fn array<T: npyz::Deserialize>(&self, name: &str) -> Result<(Vec<usize>, Vec<T>)> {
        let file = format!("{name}.npy");
        let bytes = fs::read(self.file(&file))
            .or_else(|_| fs::read(self.file(&format!("{}/{file}", protocol::PUBLISHED_DIRECTORY))))
            .with_context(|| format!("`{}` wrote no array `{name}`", self.experiment))?;
        let array = npyz::NpyFile::new(&bytes[..])?;
        Ok((array.shape().iter().map(|&n| n as usize).collect(), array.into_vec()?))
    }

    fn read_value<T: DeserializeOwned>(&self, pointer: &str) -> Result<T> {
        let value = self.read_json(pointer).and_then(|json| Ok(T::deserialize(&json)?));
        value.with_context(|| format!("cannot read {pointer} of `{}`", self.experiment))
    }

    fn read_json(&self, pointer: &str) -> Result<Value> {
        self.record_read(UpstreamRead::Value(pointer.to_owned()));
        let bytes = fs::read(self.directory.join(protocol::RESULT_FILE))?;
        let result: Value = serde_json::from_slice(&bytes)?;
        result.pointer(pointer).cloned().context("it was not reported")
    }

    fn record_read(&self, read: UpstreamRead) {
        let mut reads = UPSTREAM_READS.lock().expect("no thread panics with the lock");
        reads.insert((self.experiment, read));
    }
}

/// Defines a type that stands for another experiment's [`Outputs`].
///
/// A `#[serde(skip)]` field of that type in `Params` makes the other experiment run first, and this
/// one run again whenever a value, parameter or file that it read from the other changes.
///
/// ```
/// report::upstream!(Judge = "judge");
///
/// #[derive(serde::Deserialize)]
/// struct Params {
///     #[serde(skip)]
///     judge: Judge,
/// }
/// ```
#[macro_export]
macro_rules! upstream {
    ($visibility:vis $name:ident = $experiment:literal) => {
        #[doc = concat!("The outputs of the experiment `", $experiment, "`.")]
        $visibility struct $name($crate::Outputs);

        impl Default for $name {
            fn default() -> Self {
                Self($crate::Outputs::declare($experiment))
            }
        }

        impl std::ops::Deref for $name {
            type Target = $crate::Outputs;

            fn deref(&self) -> &$crate::Outputs {
                &self.0
            }
        }
    };
}
