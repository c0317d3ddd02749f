//! The HTTP server, and who may use it.

use std::io::{self, Read};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Method, Request, Response};

use super::control::MAX_VIEWERS;
use super::session::Session;
use crate::page;

/// Each page has a request for news and an order under way. The rest are for pages that have
/// stalled, each of which holds a thread and one answer until it is closed.
const THREADS: usize = 2 * MAX_VIEWERS + 4;

/// The largest body of a request, in bytes.
const MAX_BODY: u64 = 1 << 20;

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";

/// The status, and the text that says why.
type Refusal = (u16, String);

/// Serves until it is dropped.
pub(super) struct Server {
    http: Arc<tiny_http::Server>,
    url: String,
}

impl Server {
    pub fn start(port: u16, session: &Arc<Session>) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let gate = Arc::new(Gate {
            port: listener.local_addr()?.port(),
            query: format!("token={:032x}", u128::from_le_bytes(random)),
        });
        let http = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        let server = Self {
            http: Arc::new(http),
            url: format!("http://127.0.0.1:{}/?{}", gate.port, gate.query),
        };
        for _ in 0..THREADS {
            // Weak, so that a thread that writes to a stalled page does not keep the port open.
            let (http, session, gate) =
                (Arc::downgrade(&server.http), session.clone(), gate.clone());
            let thread = thread::Builder::new().name("skirmish-live".into());
            thread.spawn(move || {
                while let Some(request) = http.upgrade().and_then(|http| http.recv().ok()) {
                    respond(request, &gate, &session);
                }
            })?;
        }
        Ok(server)
    }

    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        (0..THREADS).for_each(|_| self.http.unblock());
    }
}

/// Any site that the user visits can send requests to this computer. The token keeps them out,
/// and so does their `Origin`, or their `Host` if they point a name of their own at it.
struct Gate {
    port: u16,
    query: String,
}

impl Gate {
    /// The request's path, if it may pass.
    fn check<'a>(&self, request: &'a Request) -> Result<&'a str, Refusal> {
        let values = |name| {
            let headers = request.headers().iter();
            let named = headers.filter(move |header| header.field.equiv(name));
            named.map(|header| header.value.as_str())
        };
        let refuse = |why: &str| Err((403, why.to_owned()));
        let [host] = values("Host").collect::<Vec<_>>()[..] else {
            return refuse("A request must name one host.");
        };
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !["127.0.0.1", "localhost"].contains(&name) || port != self.port.to_string() {
            return refuse("This server answers only as 127.0.0.1 or localhost.");
        }
        if values("Origin").any(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refuse("This server answers only its own page.");
        }
        let (path, query) = request.url().split_once('?').unwrap_or_default();
        if !is_same_secret(query, &self.query) {
            return refuse("Open the whole address that the game printed, with its token.");
        }
        Ok(path)
    }
}

/// Takes the same time wherever the two differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let pairs = given.bytes().zip(secret.bytes());
    let difference = pairs.fold(0, |sum, (one, other)| sum | (one ^ other));
    given.len() == secret.len() && difference == 0
}

fn respond(mut request: Request, gate: &Gate, session: &Session) {
    let (status, kind, body) = match route(&mut request, gate, session) {
        Ok((kind, body)) => (200, kind, body),
        Err((status, why)) => (status, "text/plain; charset=utf-8", why),
    };
    let headers = [
        ("Content-Type", kind),
        ("Cache-Control", "no-store"),
        ("Referrer-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
    ];
    let headers = headers.map(|(name, value)| Header::from_bytes(name, value));
    let response = Response::from_data(body).with_status_code(status);
    let response = (headers.into_iter().flatten()).fold(response, Response::with_header);
    // If the page has gone, there is nobody to tell.
    let _ = request.respond(response);
}

fn route(
    request: &mut Request,
    gate: &Gate,
    session: &Session,
) -> Result<(&'static str, String), Refusal> {
    match (request.method(), gate.check(request)?) {
        (Method::Get, "/") => Ok((HTML, page::live())),
        (Method::Get, "/blank") => Ok((HTML, page::assemble("null"))),
        (Method::Post, "/ask") => {
            let body = io::BufReader::new(request.as_reader().take(MAX_BODY));
            let ask = serde_json::from_reader(body).map_err(|error| (400, error.to_string()))?;
            let full = || {
                (
                    503,
                    format!("At most {MAX_VIEWERS} pages can watch at once."),
                )
            };
            Ok((JSON, session.answer(ask).ok_or_else(full)?.to_string()))
        }
        _ => Err((404, "There is no such page.".to_owned())),
    }
}
