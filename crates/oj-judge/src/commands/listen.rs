//! The `listen` command: stores the problems that Competitive Companion sends.

use crate::companion::{Port, Server};
use crate::session::lock;
use crate::store::Layout;
use crate::terminal::say;
use anyhow::Result;
use std::sync::{Arc, Mutex};

/// Keeps two requests from editing the project at once.
static PROJECT_LOCK: Mutex<()> = Mutex::new(());

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    port: Port,
}

pub fn run(args: &Args) -> Result<()> {
    let server = Server::bind(&args.port)?;
    say("click Competitive Companion on a problem's or a contest's page; Ctrl-C stops");
    server.run(Arc::new(|problem| {
        let _guard = lock(&PROJECT_LOCK);
        let layout = Layout::find()?;
        let summary = problem.store(&layout, &problem.locate(&layout)?)?.summary;
        say(&summary);
        Ok(summary)
    }))
}
