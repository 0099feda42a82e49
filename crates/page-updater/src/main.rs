//! The WebAssembly module that renders a page again with the reader's parameters.
//!
//! It does all the work between the editor's text fields and the page's HTML, apart from running
//! the experiments, which are modules of their own. `theme/static/rerun/` calls it from a worker.

mod changes;
mod fields;
mod host;
mod markdown;
mod session;

use std::cell::RefCell;

use report::browser::{call_host, install_panic_hook};

use session::Session;

thread_local! {
    static SESSION: RefCell<Option<Session>> = RefCell::default();
}

/// Fetches one request from the worker's script, and sends the response.
#[unsafe(no_mangle)]
extern "C" fn handle_request() {
    install_panic_hook();
    let request = call_host("request", "");
    call_host(
        "response",
        &SESSION.with_borrow_mut(|session| Session::format_response(session, &request)),
    );
}

fn main() {}
