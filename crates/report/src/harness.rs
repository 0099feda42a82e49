//! The `main` of every experiment.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::{env, thread};

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::browser::{INPUT_FILES, IS_BROWSER, call_host, install_panic_hook};
use crate::deserialize::{ParamsCheck, check_params, deserialize_params};
use crate::inputs::{begin_declarations, serialize_upstream_reads, take_declarations};
use crate::normalize::normalize_params;
use crate::protocol::{
    self, BrowserReply, BrowserRequest, Dependencies, ErrorLocation, Invalid, Request,
};
use crate::results::Report;
use crate::schema::probe_schema;

/// Runs `body` as an experiment whose parameters need no validation beyond their types.
pub fn experiment<P: DeserializeOwned>(
    body: impl FnOnce(P, &mut Report) -> Result<()>,
) -> ExitCode {
    checked_experiment(Ok, body)
}

/// Runs `body` on the value that `validate` returns for the parameters.
///
/// `validate` is for rules that involve several keys, and for parsing input files. It runs before any
/// experiment does, so it must be quick and cannot read other experiments' outputs.
pub fn checked_experiment<P: DeserializeOwned, Checked>(
    validate: impl FnOnce(P) -> Result<Checked, Invalid>,
    body: impl FnOnce(Checked, &mut Report) -> Result<()>,
) -> ExitCode {
    let prepare = |params: &Value| -> Result<Body, Invalid> {
        let checked = validate(deserialize_params(params)?)?;
        Ok(Box::new(|report| body(checked, report)))
    };
    run_harness(Experiment { check_params: check_params::<P>, prepare: Box::new(prepare) })
}

/// An experiment's body, with its validated parameters.
type Body<'a> = Box<dyn FnOnce(&mut Report) -> Result<()> + 'a>;
/// Deserialises and validates a parameter table.
type Preparation<'a> = Box<dyn FnOnce(&Value) -> Result<Body<'a>, Invalid> + 'a>;

/// An experiment with its types erased, so that the harness is compiled once for all experiments.
struct Experiment<'a> {
    check_params: ParamsCheck,
    prepare: Preparation<'a>,
}

impl<'a> Experiment<'a> {
    /// Returns the body for the parameters of `request`, and the dependencies that they declare.
    fn prepare_body(self, request: &Request) -> Result<(Body<'a>, Dependencies), Invalid> {
        begin_declarations(request);
        let body = (self.prepare)(&request.params)?;
        // Normalising deserialises the parameters again, so it too needs the request.
        let normalized_params = normalize_params(&request.params, self.check_params).to_string();
        Ok((body, Dependencies { normalized_params, ..take_declarations() }))
    }
}

fn run_harness(experiment: Experiment) -> ExitCode {
    if IS_BROWSER {
        install_panic_hook();
        let reply = handle_browser_request(experiment);
        call_host("response", &serde_json::json!(reply).to_string());
        return ExitCode::SUCCESS;
    }
    match handle_request(experiment) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn handle_request(experiment: Experiment) -> Result<()> {
    let (command, request) = read_arguments()?;
    let prepared = experiment.prepare_body(&request);
    if command == "describe" {
        return write_description(prepared.map(|(_, dependencies)| dependencies));
    }
    let (body, dependencies) = prepared.map_err(|invalid| anyhow!(invalid.message))?;
    ensure!(
        dependencies == request.dependencies,
        "an input file changed during the build; build again"
    );
    let reads_path = request.progress_path.with_file_name(protocol::UPSTREAM_READS_FILE);
    let mut report = Report::new(request);
    #[cfg(feature = "libtorch")]
    initialize_libtorch(report.seed("libtorch"));
    body(&mut report)?;
    fs::write(reads_path, serialize_upstream_reads()?)?;
    Ok(fs::write(protocol::RESULT_FILE, report.into_json()?)?)
}

fn handle_browser_request(experiment: Experiment) -> BrowserReply {
    let (request, should_run) = receive_browser_request();
    if !should_run {
        let schema = probe_schema(&request.params, experiment.check_params);
        return Ok(serde_json::json!(schema).to_string());
    }
    let (body, _) = experiment.prepare_body(&request)?;
    let mut report = Report::new(request);
    body(&mut report).and_then(|()| report.into_json()).map_err(|error| Invalid {
        location: ErrorLocation::Key(Vec::new()),
        message: format!("{error:#}"),
    })
}

/// Returns the worker's request and whether it is to be run, and stores its input files.
fn receive_browser_request() -> (Request, bool) {
    let BrowserRequest { request, files, should_run } =
        serde_json::from_str(&call_host("request", "")).expect("page-updater wrote the request");
    INPUT_FILES.set(files);
    (request, should_run)
}

/// Returns the command (`describe` or `run`) and the request that the command line names.
fn read_arguments() -> Result<(OsString, Request)> {
    let [_, command, request_path] = &env::args_os().collect::<Vec<_>>()[..] else {
        bail!("start experiments with `cargo xtask run <experiment>`");
    };
    let request: Request = serde_json::from_slice(&fs::read(request_path)?)?;
    exit_with_parent(request.parent_lock_path.clone());
    Ok((command.clone(), request))
}

fn write_description(description: Result<Dependencies, Invalid>) -> Result<()> {
    Ok(fs::write(protocol::DESCRIPTION_FILE, serde_json::to_vec(&description)?)?)
}

/// Makes tch deterministic, even in an experiment that never calls `tch::manual_seed`.
#[cfg(feature = "libtorch")]
fn initialize_libtorch(seed: u64) {
    tch::set_num_threads(1);
    tch::manual_seed(seed as i64);
}

/// Exits this process when the lock on `parent_lock_path` is released. The operating system
/// releases it when the parent exits, even on SIGKILL.
fn exit_with_parent(parent_lock_path: PathBuf) {
    thread::spawn(move || {
        if File::open(parent_lock_path).and_then(|file| file.lock_shared()).is_ok() {
            process::exit(1);
        }
    });
}
