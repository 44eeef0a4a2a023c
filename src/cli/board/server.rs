//! HTTP and the page's WebSocket, on loopback, for whoever has the address.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{FromRequestParts, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;

use super::host::Arrival;
use super::state_folder::StateFolder;
use crate::app::board::Input;
use crate::pages::assets;
use crate::sys::files::MAX_TEXT_BYTES;

const USUAL_PORT: u16 = 5151;
const MAX_PAGES: usize = 8;
/// A file of the largest size, in base64.
const MAX_MESSAGE_BYTES: usize = MAX_TEXT_BYTES as usize / 3 * 4 + 4096;
/// A page that is this far behind is dropped, and catches up when it connects again.
const MAX_QUEUED_UPDATES: usize = 512;
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Server {
    listener: TcpListener,
    port: u16,
    token: String,
}

struct Shared {
    port: u16,
    token: String,
    desk: Sender<Arrival>,
    seats: Arc<Semaphore>,
    pages: AtomicUsize,
}

impl Server {
    /// With no `port`, it takes the one that it had last time, or any if that is busy.
    pub fn bind(port: Option<u16>, folder: &mut StateFolder) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let wanted =
            port.unwrap_or(if folder.address.port == 0 { USUAL_PORT } else { folder.address.port });
        let listener = match bind(wanted) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => bind(0),
            listener => listener,
        };
        let listener = listener.with_context(|| format!("cannot listen on port {wanted}"))?;
        let port = listener.local_addr()?.port();
        let is_same = port == folder.address.port && folder.address.token.len() == 32;
        let token = match is_same {
            true => folder.address.token.clone(),
            false => format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?),
        };
        folder.remember(port, token.clone())?;
        Ok(Self { listener, port, token })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Serves for ever, and passes what pages say to `desk`.
    pub fn run(self, desk: Sender<Arrival>) -> Result<()> {
        let Self { listener, port, token } = self;
        let seats = Arc::new(Semaphore::new(MAX_PAGES));
        let shared = Arc::new(Shared { port, token, desk, seats, pages: AtomicUsize::new(0) });
        listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = axum::serve::ListenerExt::tap_io(
                tokio::net::TcpListener::from_std(listener)?,
                |stream| {
                    // Otherwise a small update can wait 40 ms for company.
                    stream.set_nodelay(true).ok();
                },
            );
            Ok(axum::serve(listener, Router::new().fallback(answer).with_state(shared)).await?)
        })
    }
}

impl Shared {
    /// Another site's page can reach this port, by its address or by a name that it has pointed here.
    fn is_own(&self, headers: &HeaderMap) -> bool {
        let is_host = |host: &[u8]| {
            ["127.0.0.1", "localhost"].iter().any(|name| {
                host == format!("{name}:{}", self.port).as_bytes()
                    || (self.port == 80 && host == name.as_bytes())
            })
        };
        let mut origins = headers.get_all(header::ORIGIN).iter();
        headers.get(header::HOST).is_some_and(|host| is_host(host.as_bytes()))
            && origins.all(|origin| origin.as_bytes().strip_prefix(b"http://").is_some_and(is_host))
    }

    /// What follows the token in `path`. The comparison takes as long wherever it fails.
    fn after_token<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (given, rest) = path.strip_prefix('/')?.split_once('/')?;
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        (given.len() == self.token.len() && difference == 0).then_some(rest)
    }
}

async fn answer(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (mut parts, _) = request.into_parts();
    let Some(path) = shared.after_token(parts.uri.path()).filter(|_| shared.is_own(&parts.headers))
    else {
        return (StatusCode::FORBIDDEN, "Open the whole address that `mizi board` printed.\n")
            .into_response();
    };
    if parts.method != Method::GET && parts.method != Method::HEAD {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    if let Some((kind, text)) = assets::find(path) {
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        return (headers, text).into_response();
    }
    if path != "socket" {
        return StatusCode::NOT_FOUND.into_response();
    }
    let Ok(seat) = shared.seats.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open.\n").into_response();
    };
    match WebSocketUpgrade::from_request_parts(&mut parts, &()).await {
        Ok(upgrade) => upgrade
            .max_message_size(MAX_MESSAGE_BYTES)
            .max_frame_size(MAX_MESSAGE_BYTES)
            .on_upgrade(async move |socket| {
                let page = shared.pages.fetch_add(1, Ordering::Relaxed);
                relay(socket, page, &shared.desk).await;
                shared.desk.send(Arrival::Input(Input::Left(page))).ok();
                drop(seat);
            }),
        Err(rejection) => rejection.into_response(),
    }
}

/// Passes messages both ways until either end goes.
async fn relay(mut socket: WebSocket, page: usize, desk: &Sender<Arrival>) -> Option<()> {
    let (outbox, mut updates) = tokio::sync::mpsc::channel::<String>(MAX_QUEUED_UPDATES);
    desk.send(Arrival::Page(page, Box::new(move |text| outbox.try_send(text.to_owned()).is_ok())))
        .ok()?;
    loop {
        tokio::select! {
            update = updates.recv() => socket.send(Message::text(update?)).await.ok()?,
            message = socket.recv() => if let Message::Text(text) = message?.ok()? {
                desk.send(Arrival::Input(Input::Said(page, text.as_str().to_owned()))).ok()?;
            },
        }
    }
}
