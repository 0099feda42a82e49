//! `export pdf` beside Chromium's print of the same book.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value};

use super::timing::measure_seconds;
use crate::suite::find_chromium;

/// Builds the book in `root`. Returns the wall seconds of our export and of Chromium, by language.
pub fn measure_printing(root: &Path) -> Result<(Value, Map<String, Value>)> {
    let chromium_path = find_chromium()?;
    let directory = tempfile::tempdir()?;
    let is_root = directory.path().metadata()?.uid() == 0;
    let run_xtask = |arguments: &[&str]| {
        measure_seconds(Command::new(env::current_exe()?).current_dir(root).args(arguments))
    };
    run_xtask(&["build"])?;
    let output_directory = directory.path().to_string_lossy();
    let export_arguments = ["export", "pdf", "--out", &output_directory];
    // One chapter first, which installs the tools.
    run_xtask(&[&export_arguments[..], &["preface"]].concat())?;
    let [mut our_times, mut chromium_times] = [Map::new(), Map::new()];
    for language in ["en", "zh"] {
        let seconds = run_xtask(&[&export_arguments[..], &["--language", language]].concat())?;
        our_times.insert(language.into(), seconds.into());
        let mut chromium = Command::new(&chromium_path);
        chromium.args(["--headless", "--disable-background-networking"]);
        // Chromium's sandbox refuses to start as root.
        chromium.args(is_root.then_some("--no-sandbox"));
        chromium.arg(format!("--print-to-pdf={output_directory}/chromium.pdf"));
        chromium.arg(root.join(format!("book/{language}/print.html")));
        chromium_times.insert(language.into(), measure_seconds(&mut chromium)?.into());
    }
    Ok((our_times.into(), chromium_times))
}
