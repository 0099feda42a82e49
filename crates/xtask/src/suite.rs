//! `cargo xtask test`: every check that the project has, quickest first.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Package, Target};
use clap::ValueEnum;
use itertools::Itertools;
use mdbook_press::files::read_directory;
use mdbook_press::process::ChildProcess;
use mdbook_press::workspace::{links_native_libraries, read_metadata};

use crate::cli::Stage;
use crate::toolbox::{create_tool_command, install_native_libraries, install_set};

/// The packages that builds compile in the `dev` profile. All others use `release`.
const ENGINE_PACKAGES: [&str; 6] =
    ["xtask", "mdbook-press", "page-renderer", "page-updater", "figures", "tool-installer"];
/// The test targets that need the real book.
const BOOK_TESTS: &str = "--test book --test compatibility";
/// The scripts for pandoc, and the settings of their linter and formatter.
const LUA_DIRECTORY: &str = "crates/mdbook-press/src/export/pandoc";

/// Runs `stages` on the checkout in `root`, or all stages if `stages` is empty.
pub fn run_test_stages(root: &Path, stages: &[Stage]) -> Result<()> {
    let stages = if stages.is_empty() { Stage::value_variants() } else { stages };
    if stages.contains(&Stage::Browser) {
        // Otherwise the browser tests would fail only at the end.
        find_chromium()?;
    }
    if stages.iter().any(|stage| [Stage::Build, Stage::Book].contains(stage)) {
        which::which("pdftotext").context(
            "the export tests need Poppler. Install it (on Debian: `apt-get install poppler-utils`).",
        )?;
    }
    install_native_libraries(root)?;
    let metadata = read_metadata(root)?;
    let (native_packages, portable_packages) = metadata
        .packages
        .iter()
        .filter(|package| !ENGINE_PACKAGES.contains(&package.name.as_str()))
        .partition(|package| links_native_libraries(&metadata, package));
    // Separate cargo calls, as in a build, so that dependencies get the same features.
    let release_groups = [portable_packages, native_packages];

    let run_line = |line: &str| {
        let mut words = line.split(' ');
        let mut command = create_tool_command(root, "checks", words.next().unwrap_or_default())?;
        run_check(line, command.args(words))
    };
    if stages.iter().any(|stage| [Stage::Lint, Stage::Browser].contains(stage)) {
        run_line("npm ci --no-audit --no-fund")?;
    }
    for &stage in stages {
        if stage == Stage::Unit {
            // One test compares the Rust training loop with PyTorch's.
            install_set(root, "pytorch")?;
        }
        list_command_lines(stage, &release_groups).iter().try_for_each(|line| run_line(line))?;
    }
    Ok(())
}

fn run_check(description: &str, command: &mut Command) -> Result<()> {
    eprintln!("{:>12} {description}", "Testing");
    let started_at = Instant::now();
    ensure!(ChildProcess::spawn(command)?.wait()?.success(), "`{description}` failed");
    eprintln!("{:>12} in {} s", "Passed", started_at.elapsed().as_secs());
    Ok(())
}

fn list_command_lines(stage: Stage, release_groups: &[Vec<&Package>]) -> Vec<String> {
    let engine = ENGINE_PACKAGES.iter().map(|name| format!("-p {name}")).join(" ");
    let format_clippy = |selection: &str| format!("cargo clippy {selection} -- -D warnings");
    match stage {
        Stage::Lint => {
            let mut lines = vec![
                "cargo fmt --all --check".into(),
                "cargo xtask check".into(),
                "npm run lint".into(),
                "actionlint".into(),
                "ruff check --no-cache bench".into(),
                "ruff format --no-cache --check bench".into(),
                "mypy --config-file bench/pyproject.toml --cache-dir target/mypy bench".into(),
                format!("selene --config {LUA_DIRECTORY}/selene.toml {LUA_DIRECTORY}"),
                format!("stylua --check --config-path {LUA_DIRECTORY}/stylua.toml {LUA_DIRECTORY}"),
                format_clippy(&format!("{engine} --all-targets")),
                format_clippy(&format!("{engine} {BOOK_TESTS}")),
                format_clippy("--profile setup -p tool-installer --features solver"),
            ];
            let selections = release_groups.iter().map(|group| format_package_options(group));
            lines.extend(
                selections.map(|options| format_clippy(&format!("{options} --all-targets"))),
            );
            lines
        }
        Stage::Unit => {
            release_groups.iter().flat_map(|group| list_unit_test_lines(group)).collect()
        }
        Stage::Build => vec![format!("cargo test {engine}")],
        Stage::Book => vec![
            "cargo xtask build".into(),
            "mdbook build".into(),
            "mdbook test".into(),
            format!("cargo test {engine} {BOOK_TESTS}"),
        ],
        Stage::Browser => vec!["cargo xtask build".into(), "npm test".into()],
    }
}

fn format_package_options(packages: &[&Package]) -> String {
    format!("--release {}", packages.iter().map(|package| format!("-p {}", package.name)).join(" "))
}

/// Returns the commands that test `packages`. They name their targets, because cargo would
/// otherwise compile a test harness for every experiment and every snippet, with tests or not.
fn list_unit_test_lines(packages: &[&Package]) -> [String; 2] {
    let format_option = |target: &Target| match target {
        _ if target.is_test() => Some(format!(" --test {}", target.name)),
        _ if target.is_bin() && has_unit_tests(target) => Some(format!(" --bin {}", target.name)),
        _ => None,
    };
    let targets = packages.iter().flat_map(|package| &package.targets);
    let target_options: String = targets.filter_map(format_option).unique().collect();
    let command = format!("cargo test {}", format_package_options(packages));
    [format!("{command} --lib{target_options}"), format!("{command} --doc")]
}

/// Returns whether the source of the binary `target` has a test. If unreadable, it counts as so.
fn has_unit_tests(target: &Target) -> bool {
    let path = target.src_path.as_std_path();
    let sources = match path.parent().filter(|_| path.ends_with("main.rs")) {
        Some(directory) => read_directory(directory).ok().map(|files| files.into_values().concat()),
        None => fs::read(path).ok(),
    };
    sources.is_none_or(|bytes| String::from_utf8_lossy(&bytes).contains("#[test]"))
}

/// Returns the path of the browser that `CHROME` names, or else of one on `PATH`.
pub fn find_chromium() -> Result<PathBuf> {
    let default_names = ["chromium", "chromium-browser", "google-chrome", "chrome"].map(Into::into);
    let names = env::var_os("CHROME").map_or(default_names.into(), |name| vec![name]);
    names.iter().find_map(|name| which::which(name).ok()).context(
        "this needs Chromium. Install it (on Debian: `apt-get install chromium fonts-noto-cjk`),\n\
         or set CHROME to the path of Chromium or Chrome.",
    )
}
