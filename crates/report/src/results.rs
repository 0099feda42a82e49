//! An experiment's results, and its random seeds.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use npyz::WriterBuilder;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::browser::{IS_BROWSER, call_host};
use crate::figure::Figure;
use crate::protocol::{self, Request};

/// Collects an experiment's values, figures and arrays.
pub struct Report {
    request: Request,
    values: Map<String, Value>,
    solutions: Map<String, Value>,
    figures: Map<String, Value>,
    /// The last progress written, in thousandths.
    progress: Cell<u64>,
}

impl Report {
    pub(crate) fn new(request: Request) -> Self {
        Self {
            request,
            values: Map::new(),
            solutions: Map::new(),
            figures: Map::new(),
            progress: Cell::new(0),
        }
    }

    /// A seed that depends on the book's seed, the experiment's name and `stream`, and nothing else.
    ///
    /// Give each part of an experiment a stream of its own, so that changing one part leaves the
    /// others' draws alone. The seed fits an `i64`, which is what tch takes.
    pub fn seed(&self, stream: &str) -> u64 {
        let hash = blake3::hash(
            format!("{}/{}/{stream}", self.request.seed, self.request.name).as_bytes(),
        );
        u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes")) >> 1
    }

    /// Returns a random number generator seeded with the [`seed`](Self::seed) of `stream`.
    pub fn rng(&self, stream: &str) -> StdRng {
        StdRng::seed_from_u64(self.seed(stream))
    }

    /// Reports that `done` of `total` steps are complete. It is cheap enough to call at every step.
    ///
    /// An experiment is killed if its progress does not change within the progress timeout.
    pub fn progress(&self, done: usize, total: usize) {
        let thousandths = 1000 * done as u64 / total.max(1) as u64;
        if self.progress.replace(thousandths) == thousandths {
            return;
        }
        if IS_BROWSER {
            call_host("progress", &thousandths.to_string());
        } else {
            // Losing one update harms nothing, and a full disk is reported when results are saved.
            let _ = fs::write(&self.request.progress_path, thousandths.to_string());
        }
    }

    /// Reports `value` under `name`: a number, a flag, a string, or any list, map or struct of them.
    ///
    /// A NaN, an infinity or a `None` anywhere in it fails the experiment.
    pub fn value(&mut self, name: &str, value: impl Serialize) {
        assert!(!["params", "seed", "solutions"].contains(&name), "the name `{name}` is reserved");
        insert_unique(&mut self.values, name, serde_json::to_value(value));
    }

    /// Reports `value` as the answer to an exercise. Pages read it as `solutions.<name>`, and the student
    /// edition leaves it out.
    pub fn solution(&mut self, name: &str, value: impl Serialize) {
        insert_unique(&mut self.solutions, name, serde_json::to_value(value));
    }

    /// Reports `figure` under `name`. Its text and colours come from the page.
    pub fn figure(&mut self, name: &str, figure: impl Into<Figure>) {
        self.insert_figure(name, figure.into());
    }

    /// Not being generic, this compiles a figure's serialiser once, and not in each experiment.
    fn insert_figure(&mut self, name: &str, figure: Figure) {
        insert_unique(&mut self.figures, name, serde_json::to_value(figure));
    }

    /// Publishes `elements`, in row-major order with `shape`, at `book/results/<name>.npy`.
    pub fn publish_array<T: npyz::AutoSerialize>(
        &mut self,
        name: &str,
        shape: &[usize],
        elements: &[T],
    ) -> Result<()> {
        self.publish_file(&format!("{name}.npy"), |path| write_array(path, shape, elements))
    }

    /// Publishes `text` at `book/results/<file_name>`.
    pub fn publish_text(&mut self, file_name: &str, text: &str) -> Result<()> {
        self.publish_file(file_name, |path| Ok(fs::write(path, text)?))
    }

    /// Calls `write` with the path of the published file `name`, unless this runs in a browser.
    fn publish_file(&self, name: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let experiment = &self.request.name;
        ensure!(name.starts_with(experiment), "the name `{name}` must start with `{experiment}`");
        if IS_BROWSER {
            return Ok(());
        }
        fs::create_dir_all(protocol::PUBLISHED_DIRECTORY)?;
        write(&Path::new(protocol::PUBLISHED_DIRECTORY).join(name))
    }

    /// Saves `elements`, in row-major order with `shape`, as `name` for downstream experiments.
    pub fn share_array<T: npyz::AutoSerialize>(
        &mut self,
        name: &str,
        shape: &[usize],
        elements: &[T],
    ) -> Result<()> {
        if IS_BROWSER {
            return Ok(());
        }
        write_array(&self.shared_file(&format!("{name}.npy")), shape, elements)
    }

    /// Returns the path at which to write the file `name` for downstream experiments. Its content
    /// must be deterministic.
    pub fn shared_file(&self, name: &str) -> PathBuf {
        PathBuf::from(name)
    }

    /// Returns the content of [`protocol::RESULT_FILE`].
    pub(crate) fn into_json(mut self) -> Result<String> {
        if !self.solutions.is_empty() {
            self.values.insert("solutions".into(), self.solutions.into());
        }
        let Request { params, seed, .. } = self.request;
        let result = json!({ "params": params, "seed": seed, "values": self.values, "figures": self.figures });
        if let Some(path) = find_null_path(&result) {
            bail!("`{}` is NaN, infinite or missing: did the computation diverge?", &path[1..]);
        }
        Ok(serde_json::to_string(&result)?)
    }
}

fn insert_unique(map: &mut Map<String, Value>, name: &str, value: serde_json::Result<Value>) {
    let value = value.unwrap_or_else(|error| panic!("`{name}`: {error}"));
    assert!(map.insert(name.to_owned(), value).is_none(), "`{name}` is reported twice");
}

/// Returns the path of the first `null` in `value`. serde_json writes NaN and infinity as `null`.
fn find_null_path(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(i, item)| Some(format!("[{i}]{}", find_null_path(item)?))),
        Value::Object(map) => {
            map.iter().find_map(|(key, item)| Some(format!(".{key}{}", find_null_path(item)?)))
        }
        _ => None,
    }
}

fn write_array<T: npyz::AutoSerialize>(path: &Path, shape: &[usize], elements: &[T]) -> Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&n| n as u64).collect();
    let file = BufWriter::new(File::create(path)?);
    let mut writer =
        npyz::WriteOptions::<T>::new().default_dtype().shape(&shape).writer(file).begin_nd()?;
    elements.iter().try_for_each(|element| writer.push(element))?;
    Ok(writer.finish()?)
}
