//! Receives problems from the Competitive Companion browser extension.
//!
//! When the user clicks the extension's button on a problem's page (a "click"), it sends one HTTP
//! request to a port on this machine. `server.rs` accepts the request, `http.rs` parses it, and
//! `click.rs` stores the problem as a solution with samples and settings.

mod click;
mod http;
mod server;

pub use click::{Batch, Effect, Received};
pub use server::{Port, Server};
