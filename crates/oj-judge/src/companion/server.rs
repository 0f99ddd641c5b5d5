//! The server that accepts Competitive Companion's requests. It listens on loopback only.

use super::http::{self, Refusal, Request, Status};
use super::Received;
use crate::store::Layout;
use crate::terminal::{self, report, say};
use crate::text::printable;
use anyhow::{anyhow, Context, Result};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

#[derive(clap::Args)]
pub struct Port {
    /// The port; the extension sends to the default without being set up. 0 picks a free one
    #[arg(long, default_value_t = 10043)]
    port: u16,
}

/// Listens on both IPv4 and IPv6, since a browser may resolve `localhost` to either.
pub struct Server {
    v4: TcpListener,
    v6: Option<TcpListener>,
}

/// A callback that stores a problem and returns the text of the reply. Several threads may call it
/// at once.
type Store = dyn Fn(Received) -> Result<String> + Send + Sync;

impl Server {
    pub fn bind(&Port { port }: &Port) -> Result<Self> {
        // Read the judges' settings now, so that a mistake shows before the contest starts.
        Layout::find()?.judges()?.all()?;
        let taken = || format!("cannot listen on port {port}; try another with --port");
        let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(taken)?;
        let address = v4.local_addr()?;
        let v6 = match TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())) {
            // Another program has the port on IPv6, and could receive the problems instead.
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                return Err(error).context(taken())
            }
            // Not every machine has IPv6.
            bound => bound.ok(),
        };
        say(format_args!("listening on http://{address}"));
        Ok(Self { v4, v6 })
    }

    /// Serves requests, and passes each problem to `store`. It ends only if printing fails.
    pub fn run(self, store: Arc<Store>) -> Result<()> {
        if let Some(v6) = self.v6 {
            let store = store.clone();
            thread::Builder::new().spawn(move || accept_all(&v6, &store))?;
        }
        accept_all(&self.v4, &store)
    }
}

fn accept_all(listener: &TcpListener, store: &Arc<Store>) -> Result<()> {
    loop {
        terminal::check()?;
        let store = store.clone();
        // Each connection gets a thread, since a browser may open one and send nothing.
        let served = listener
            .accept()
            .and_then(|(stream, _)| thread::Builder::new().spawn(move || serve(&stream, &*store)));
        if let Err(error) = served {
            report(&anyhow!(error).context("cannot take a request"));
        }
    }
}

fn serve(stream: &TcpStream, store: &Store) {
    let Some(request) = http::read(stream).transpose() else { return };
    let problem = request.and_then(|request| problem_in(&request));
    match problem.and_then(|it| store(it).map_err(|error| Status::Failed.because(error))) {
        Ok(summary) => http::reply(stream, Status::Ok, &summary),
        Err(Refusal { status, reason }) => {
            let text = format!("{reason:#}");
            report(&reason.context("refused a request"));
            http::reply(stream, status, &text);
        }
    }
}

fn problem_in(request: &Request) -> Result<Received, Refusal> {
    if request.method != "POST" {
        let reason = anyhow!("expected a POST from Competitive Companion");
        return Err(Status::MethodNotAllowed.because(reason));
    }
    // Any open web page can post to loopback, so refuse those. An extension's origin has its own
    // scheme, such as `chrome-extension:`.
    let is_page = |origin: &&str| origin.starts_with("http") || *origin == "null";
    if let Some(page) = request.header("origin").filter(is_page).map(printable) {
        let reason = anyhow!("it came from a web page ({page:.200}), not from the extension");
        return Err(Status::Forbidden.because(reason));
    }
    Received::parse(&request.body).map_err(|error| Status::BadRequest.because(error))
}
