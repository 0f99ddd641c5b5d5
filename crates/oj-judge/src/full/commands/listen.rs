//! `listen`

use crate::full::store::http::{self, Refusal, Request, Status};
use crate::full::store::Received;
use crate::session::lock;
use crate::terminal::{self, report, say};
use crate::text::printable;
use anyhow::{anyhow, Context, Result};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Mutex;
use std::thread;

/// Keeps two requests from editing the project at once.
static TURN: Mutex<()> = Mutex::new(());

#[derive(clap::Args)]
pub struct Args {
    /// The port; the extension sends to the default without being set up. 0 picks a free one
    #[arg(long, default_value_t = 10043)]
    port: u16,
}

pub fn run(args: &Args) -> Result<()> {
    // A mistake in the project's settings is better found before the contest starts.
    crate::full::store::Layout::find()?.judges()?.all()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port));
    let listener = listener
        .with_context(|| format!("cannot listen on port {}; try another with --port", args.port))?;
    say(format_args!("listening on http://{}", listener.local_addr()?));
    say("click Competitive Companion on a problem's or a contest's page; Ctrl-C stops");
    loop {
        terminal::check()?;
        // Each has a thread, since a browser may open a connection and send nothing.
        let served = listener
            .accept()
            .and_then(|(stream, _)| thread::Builder::new().spawn(move || serve(&stream)));
        if let Err(error) = served {
            report(&anyhow!(error).context("cannot take a request"));
        }
    }
}

fn serve(stream: &TcpStream) {
    let Some(request) = http::read(stream).transpose() else { return };
    match request.and_then(|request| store(&request)) {
        Ok(summary) => http::reply(stream, Status::Ok, &summary),
        Err(Refusal { status, reason }) => {
            let text = format!("{reason:#}");
            report(&reason.context("refused a request"));
            http::reply(stream, status, &text);
        }
    }
}

fn store(request: &Request) -> Result<String, Refusal> {
    if request.method != "POST" {
        let reason = anyhow!("expected a POST from Competitive Companion");
        return Err(Status::MethodNotAllowed.because(reason));
    }
    // Any page that is open can post to loopback. An extension's origin has a scheme of its own.
    let is_page = |origin: &&str| origin.starts_with("http") || *origin == "null";
    if let Some(page) = request.header("origin").filter(is_page).map(printable) {
        let reason = anyhow!("it came from a web page ({page:.200}), not from the extension");
        return Err(Status::Forbidden.because(reason));
    }
    let problem = Received::parse(&request.body);
    let problem = problem.map_err(|error| Status::BadRequest.because(error))?;
    let _turn = lock(&TURN);
    let summary = problem.store().map_err(|error| Status::Failed.because(error))?;
    say(&summary);
    Ok(summary)
}
