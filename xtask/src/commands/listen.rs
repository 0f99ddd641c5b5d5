//! `cargo xtask listen`

use crate::companion::Received;
use crate::text::{printable, report, say};
use crate::workspace::Workspace;
use anyhow::{anyhow, Context, Result};
use oxhttp::model::header::{HeaderValue, CONTENT_TYPE, ORIGIN};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const BODY_LIMIT_MIB: u64 = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The port; the extension sends to the default without being set up. 0 picks a free one
    #[arg(long, default_value_t = 10043)]
    port: u16,
}

pub fn run(args: Args) -> Result<()> {
    // The lock keeps two requests from editing one solution at once.
    let workspace = Mutex::new(Workspace::find()?);
    let cannot_listen = || format!("cannot listen on port {}; try another with --port", args.port);
    // The server does not tell its address, so port 0 is settled here.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .and_then(|listener| listener.local_addr())
        .with_context(cannot_listen)?;
    let server = oxhttp::Server::new(move |request| respond(request, &workspace))
        .bind(address)
        .with_global_timeout(Duration::from_secs(3))
        .with_max_concurrent_connections(32)
        .spawn()
        .with_context(cannot_listen)?;
    say(format_args!("listening on http://{address}"));
    say("click Competitive Companion on a BOJ problem's page; Ctrl-C stops");
    Ok(server.join()?)
}

struct Refusal {
    status: StatusCode,
    reason: anyhow::Error,
}

fn refuse(status: StatusCode, reason: anyhow::Error) -> Refusal {
    Refusal { status, reason }
}

fn respond(request: &mut Request<Body>, workspace: &Mutex<Workspace>) -> Response<Body> {
    let stored = receive(request).and_then(|problem| {
        let workspace = workspace.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = problem.store(&workspace);
        stored.map_err(|error| refuse(StatusCode::INTERNAL_SERVER_ERROR, error))
    });
    let (status, text) = match stored {
        Ok(summary) => {
            say(&summary);
            (StatusCode::OK, summary)
        }
        Err(Refusal { status, reason }) => {
            report(&reason);
            (status, format!("{reason:#}"))
        }
    };
    let mut response = Response::new(Body::from(text + "\n"));
    *response.status_mut() = status;
    let plain = HeaderValue::from_static("text/plain; charset=utf-8");
    response.headers_mut().insert(CONTENT_TYPE, plain);
    response
}

fn receive(request: &mut Request<Body>) -> Result<Received, Refusal> {
    if request.method() != Method::POST {
        let reason = anyhow!("expected a POST from Competitive Companion");
        return Err(refuse(StatusCode::METHOD_NOT_ALLOWED, reason));
    }
    // Any page that is open can post to loopback. An extension's origin has a scheme of its own.
    let origin = request.headers().get(ORIGIN).map(HeaderValue::as_bytes);
    if let Some(page) = origin.filter(|it| it.starts_with(b"http") || it == b"null") {
        let page = printable(&String::from_utf8_lossy(page));
        let reason = anyhow!("the request came from a web page ({page}), not from the extension");
        return Err(refuse(StatusCode::FORBIDDEN, reason));
    }
    let json = read_body(request.body_mut())?;
    Received::parse(&json).map_err(|error| refuse(StatusCode::BAD_REQUEST, error))
}

fn read_body(body: &mut Body) -> Result<Vec<u8>, Refusal> {
    let limit = BODY_LIMIT_MIB << 20;
    if body.len().is_none_or(|announced| announced <= limit) {
        let mut bytes = Vec::new();
        let read = body.take(limit + 1).read_to_end(&mut bytes);
        let read = read.context("cannot read the request");
        if read.map_err(|error| refuse(StatusCode::BAD_REQUEST, error))? as u64 <= limit {
            return Ok(bytes);
        }
    }
    let reason = anyhow!("the body is too large; the limit is {BODY_LIMIT_MIB} MiB");
    Err(refuse(StatusCode::PAYLOAD_TOO_LARGE, reason))
}
