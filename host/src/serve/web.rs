//! Browsers: the page's files, and the door to its WebSocket.

mod connection;
mod wav;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use cabinet_sdk::Font;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use include_dir::{Dir, include_dir};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::limit::{ConnectionLimit, Permit, SILENCE};
use cabinet_room::GamePage;
use cabinet_room::messages::Message;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/public");

const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";
const LONGEST_MESSAGE: usize = 1024;
const LONGEST_HEAD: usize = 32 << 10;

/// What the routes share.
#[derive(Clone)]
struct Site {
    game: watch::Receiver<Option<Arc<GamePage>>>,
    room: Sender<Message>,
}

pub fn router(game: watch::Receiver<Option<Arc<GamePage>>>, room: Sender<Message>) -> Router {
    let routes = Router::new().route("/game.json", get(about)).route("/sounds/{name}", get(sound));
    routes.route("/ws", get(upgrade)).fallback(get(file)).with_state(Site { game, room })
}

/// With nothing but these files.
pub fn site(files: BTreeMap<PathBuf, Vec<u8>>) -> Router {
    let files = Arc::new(files);
    Router::new().fallback(get(async move |uri: Uri| {
        served(file_name(&uri), files.get(&PathBuf::from(file_name(&uri))).cloned())
    }))
}

/// `axum::serve` would neither count connections nor drop a silent one.
pub async fn serve(listener: TcpListener, limit: ConnectionLimit, router: Router) {
    loop {
        let (stream, permit) = limit.accept(&listener).await;
        let Some(permit) = permit else {
            let refusal =
                b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n\r\ntoo many connections\n";
            let _ = stream.into_std().and_then(|mut stream| stream.write(refusal));
            continue;
        };
        let service = TowerToHyperService::new(router.clone().layer(Extension(Arc::new(permit))));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(SILENCE).max_buf_size(LONGEST_HEAD);
        tokio::spawn(tokio::time::timeout(
            6 * SILENCE,
            http.serve_connection(TokioIo::new(stream), service).with_upgrades(),
        ));
    }
}

async fn about(State(mut site): State<Site>) -> Result<Response, StatusCode> {
    let game = site.game.wait_for(Option::is_some).await.ok().and_then(|game| game.clone());
    let json = game.ok_or(StatusCode::SERVICE_UNAVAILABLE)?.json.to_string();
    Ok(([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-cache")], json).into_response())
}

async fn sound(State(site): State<Site>, Path(name): Path<String>) -> Result<Response, StatusCode> {
    let effect = site.game.borrow().as_ref().and_then(|game| game.effects.get(&name).cloned());
    let wav =
        wav::encode(&effect.ok_or(StatusCode::NOT_FOUND)?).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, "audio/wav"), (CACHE_CONTROL, "no-cache")], wav).into_response())
}

async fn file(uri: Uri) -> Response {
    let name = file_name(&uri);
    let body =
        if name == "font.otf" { Some(Font::FILE) } else { FILES.get_file(name).map(|file| file.contents()) };
    ([(CONTENT_SECURITY_POLICY, POLICY)], served(name, body)).into_response()
}

fn file_name(uri: &Uri) -> &str {
    Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html")
}

fn served(name: &str, body: Option<impl IntoResponse>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("otf") => "font/otf",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    body.map(|body| ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache")], body))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

async fn upgrade(
    State(site): State<Site>,
    Extension(permit): Extension<Arc<Permit>>,
    headers: HeaderMap,
    socket: WebSocketUpgrade,
) -> Response {
    if is_foreign(&headers) {
        return (StatusCode::FORBIDDEN, "this server takes WebSockets only from its own page\n")
            .into_response();
    }
    let socket =
        socket.read_buffer_size(4096).max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    socket.on_upgrade(async move |socket| {
        connection::run(socket, site.room).await;
        drop(permit);
    })
}

/// A browser always says which page is calling. Other programs needn't.
fn is_foreign(headers: &HeaderMap) -> bool {
    let [origin, host] =
        [ORIGIN, HOST].map(|name| headers.get(name).map(|value| value.to_str().unwrap_or_default()));
    origin.is_some_and(|origin| {
        origin.split_once("://").zip(host).is_none_or(|((_, from), host)| !from.eq_ignore_ascii_case(host))
    })
}
