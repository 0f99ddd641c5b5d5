//! Reads one HTTP request from a connection, and writes its reply.
//!
//! The small server crates refuse long cookies, and answer a malformed request without telling
//! their caller. The extension never shows a reply, so the user would see no error. That is why
//! only the parsing is left to a crate.

use anyhow::{anyhow, bail, ensure, Context, Result};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const HEAD_LIMIT_MIB: u64 = 2;
const BODY_LIMIT_MIB: u64 = 8;
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Request {
    pub method: String,
    headers: Vec<Header>,
    pub body: Vec<u8>,
}

struct Header {
    name: String,
    value: String,
}

/// The HTTP status and the reason with which a request is rejected.
pub struct Refusal {
    pub status: Status,
    pub reason: anyhow::Error,
}

#[derive(Clone, Copy)]
pub enum Status {
    Ok,
    BadRequest,
    Forbidden,
    MethodNotAllowed,
    TooLarge,
    Failed,
}

impl Status {
    pub fn because(self, reason: anyhow::Error) -> Refusal {
        Refusal { status: self, reason }
    }

    fn line(self) -> &'static str {
        match self {
            Self::Ok => "200 OK",
            Self::BadRequest => "400 Bad Request",
            Self::Forbidden => "403 Forbidden",
            Self::MethodNotAllowed => "405 Method Not Allowed",
            Self::TooLarge => "413 Content Too Large",
            Self::Failed => "500 Internal Server Error",
        }
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.map(|header| header.value.as_str())
    }
}

/// Reads a request. Returns `None` if the client sends nothing at all.
pub fn read(mut stream: &TcpStream) -> Result<Option<Request>, Refusal> {
    let malformed =
        |error: anyhow::Error| Status::BadRequest.because(error.context("cannot read the request"));
    stream.set_read_timeout(Some(PATIENCE)).map_err(|error| malformed(error.into()))?;
    let mut reader = BufReader::new(stream);
    if reader.fill_buf().unwrap_or_default().is_empty() {
        return Ok(None);
    }
    let mut request = read_head(&mut reader).map_err(malformed)?;
    if request.header("expect").is_some() {
        // If the client has disconnected, reading the body reports that.
        let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
    }
    let body = read_body(&request, &mut reader).map_err(malformed)?;
    let too_large = || anyhow!("the body is too large; the limit is {BODY_LIMIT_MIB} MiB");
    request.body = body.ok_or_else(|| Status::TooLarge.because(too_large()))?;
    Ok(Some(request))
}

/// Sends the reply. Errors are ignored, since the extension does not wait for it.
pub fn reply(mut stream: &TcpStream, status: Status, text: &str) {
    let response = format!(
        "HTTP/1.1 {}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\
         Connection: close\r\n\r\n{text}\n",
        status.line(),
        text.len() + 1
    );
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
    // Closing with some of the request unread would make the client lose the reply.
    let _ = io::copy(&mut stream.take(8 * (BODY_LIMIT_MIB << 20)), &mut io::sink());
}

fn read_head(reader: &mut impl BufRead) -> Result<Request> {
    let mut reader = reader.take(HEAD_LIMIT_MIB << 20);
    let (mut head, mut lines) = (Vec::new(), 0);
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        let read = reader.read_until(b'\n', &mut head).context("its headers never ended")?;
        ensure!(reader.limit() > 0, "its headers are over the limit of {HEAD_LIMIT_MIB} MiB");
        ensure!(read > 0, "it ends before its headers do, or is not HTTP");
        lines += 1;
    }
    let mut headers = vec![httparse::EMPTY_HEADER; lines];
    let mut parsed = httparse::Request::new(&mut headers);
    ensure!(parsed.parse(&head).context("it is not HTTP")?.is_complete(), "it is not HTTP");
    let own = |header: &httparse::Header| Header {
        name: header.name.into(),
        value: String::from_utf8_lossy(header.value).into(),
    };
    Ok(Request {
        method: parsed.method.unwrap_or_default().into(),
        headers: parsed.headers.iter().map(own).collect(),
        body: Vec::new(),
    })
}

/// Reads a plain or a chunked body. Returns `None` if it is over the size limit.
fn read_body(request: &Request, reader: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let is_chunked = request.header("transfer-encoding").is_some();
    let mut body = Vec::new();
    loop {
        let length = if is_chunked {
            read_chunk_size(reader)?
        } else {
            let length = request.header("content-length").unwrap_or("0");
            length.parse().context("its Content-Length is not a number")?
        };
        if length > (BODY_LIMIT_MIB << 20) - body.len() as u64 {
            return Ok(None);
        }
        let read = reader.take(length).read_to_end(&mut body).context("its body never ended")?;
        ensure!(read as u64 == length, "its body is cut short");
        if !is_chunked || length == 0 {
            return Ok(Some(body));
        }
        // A line break follows each chunk.
        reader.read_exact(&mut [0; 2])?;
    }
}

fn read_chunk_size(reader: &mut impl BufRead) -> Result<u64> {
    let mut line = Vec::new();
    reader.take(1024).read_until(b'\n', &mut line)?;
    match httparse::parse_chunk_size(&line) {
        Ok(httparse::Status::Complete((_, size))) => Ok(size),
        _ => bail!("a chunk of its body has no size"),
    }
}
