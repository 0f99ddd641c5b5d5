//! Receives problems from the Competitive Companion browser extension.
//!
//! A click on a problem's page sends one HTTP request to a port on this machine. `server.rs` accepts
//! it, `http.rs` parses it, and `click.rs` stores the problem as a solution with samples and settings.

mod click;
mod http;
mod server;

pub use click::{Batch, Effect, Received};
pub use server::{Port, Server};
