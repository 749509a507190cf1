//! HTTP and WebSocket, with and without TLS on the same port, on threads of their own.

mod api;
mod app;
mod certificate;
mod connection;
mod door;
mod guard;
mod page;
mod refusal;
mod viewer;
mod wall;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::{get, post, put};
use hyper::service::Service;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

pub use self::certificate::{Certificate, CertificateFiles};
use self::guard::{Guard, Visitor};
use self::refusal::Refusal;
use super::Options;
use super::codes::Codes;
use super::hub::Hub;
use super::limits::{MAX_MESSAGE_BYTES, PATIENCE};

/// Small, so that a slow client skips frames instead of falling seconds behind in the kernel's buffer.
const SEND_BUFFER_BYTES: usize = 64 << 10;
const MAX_HEADER_BYTES: usize = 32 << 10;
/// No HTTP method starts with this.
const TLS_HANDSHAKE: u8 = 0x16;

#[derive(Clone)]
struct App {
    hub: Arc<Hub>,
    guard: Arc<Guard>,
}

/// Dropping it closes every socket.
pub struct Server {
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    pub fn start(
        listeners: Vec<std::net::TcpListener>,
        tls: TlsAcceptor,
        hub: Arc<Hub>,
        codes: Codes,
        options: &Options,
    ) -> io::Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).thread_name("class").enable_all().build()?;
        let app = App { hub, guard: Arc::new(Guard::new(codes, &options.host_names)) };
        let _inside = runtime.enter();
        for listener in listeners {
            // A whole class connects in the same moment after a restart.
            socket2::SockRef::from(&listener).listen(1024)?;
            listener.set_nonblocking(true)?;
            runtime.spawn(accept(TcpListener::from_std(listener)?, tls.clone(), app.clone()));
        }
        Ok(Self { _runtime: runtime })
    }
}

fn routes(app: App) -> Router {
    Router::new()
        .route("/", get(door::front))
        .route("/door.css", get(door::style))
        .route("/web/{name}", get(page::asset))
        .route("/class/{code}", get(page::page))
        .route("/class/{code}/app/{version}/{name}", get(app::file))
        .route("/class/{code}/", get(without_slash))
        .route("/class/{code}/stream", get(connection::for_page))
        .route("/class/{code}/mirror", get(connection::for_mirror))
        .route("/class/{code}/scene.zip", get(api::download))
        .route("/api/state", get(api::state))
        .route("/api/events", get(api::events))
        .route("/api/stream", get(connection::for_script))
        .route("/api/frame.png", get(api::frame))
        .route("/api/scene.zip", get(api::download))
        .route("/api/values", put(api::values))
        .route("/api/scene", put(api::scene))
        .route("/api/preset", put(api::preset))
        .route("/api/blend", post(api::blend))
        .route("/api/keyframes", post(api::keyframes))
        .route("/api/step", put(api::step))
        .route("/api/step/next", post(api::next_step))
        .route("/api/step/previous", post(api::previous_step))
        .route("/api/camera", put(api::camera))
        .route("/api/clock", put(api::clock))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this address takes another method")
        })
        .layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .layer(axum::middleware::from_fn_with_state(app.clone(), guard::screen))
        .with_state(app)
}

async fn without_slash(uri: Uri) -> Redirect {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{}{query}", uri.path().trim_end_matches('/')))
}

async fn accept(listener: TcpListener, tls: TlsAcceptor, app: App) {
    let routes = routes(app.clone());
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                if let Some(visitor) = app.guard.admit(peer.ip()) {
                    tokio::spawn(serve(socket, tls.clone(), Arc::new(visitor), routes.clone()));
                }
            }
            // Most likely out of file descriptors, until someone leaves.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

async fn serve(socket: TcpStream, tls: TlsAcceptor, visitor: Arc<Visitor>, routes: Router) -> io::Result<()> {
    let options = socket2::SockRef::from(&socket);
    options.set_tcp_nodelay(true)?;
    options.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    // Finds a phone that has left the room, without sending it any data.
    options
        .set_tcp_keepalive(&socket2::TcpKeepalive::new().with_time(PATIENCE).with_interval(Duration::from_secs(5)))?;
    let mut first = [0];
    timeout(PATIENCE, socket.peek(&mut first)).await??;
    if first[0] != TLS_HANDSHAKE {
        return speak_http(socket, visitor, routes).await;
    }
    // A handshake costs more than most requests, so it counts as one.
    if !visitor.may_ask() {
        return Ok(());
    }
    let handshake = tls.accept_with(socket, |session| session.set_buffer_limit(Some(SEND_BUFFER_BYTES / 4)));
    speak_http(timeout(PATIENCE, handshake).await??, visitor, routes).await
}

async fn speak_http(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    visitor: Arc<Visitor>,
    routes: Router,
) -> io::Result<()> {
    let routes = TowerToHyperService::new(routes);
    let service = hyper::service::service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(visitor.clone());
        routes.call(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEADER_BYTES);
    http.serve_connection(TokioIo::new(socket), service).with_upgrades().await.map_err(io::Error::other)
}
