//! Browsers: the page's files, and the door to its WebSocket.

mod connection;
mod wav;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, RawPathParams, State, WebSocketUpgrade};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use cabinet_room::Door;
use cabinet_sdk::Font;
use cabinet_system::stderr::warn;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use tokio::net::TcpListener;

use super::limit::{ConnectionLimit, Permit, SILENCE};
use super::{Reach, Rooms};
use crate::web_engine;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/public");

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; img-src 'self' data:; frame-ancestors 'none'";
const FOREIGN: &str = "This server takes requests only from its own page. Behind a proxy, give it that page's address with --public.";
const LONGEST_MESSAGE: usize = 1024;
const LONGEST_HEAD: usize = 32 << 10;

/// What the routes share.
#[derive(Clone)]
struct Site {
    rooms: Rooms,
    reach: Reach,
    /// Counts WebSockets by whose they are, which behind a proxy only their request tells.
    visitors: ConnectionLimit,
}

/// The room that a request's path leads to.
struct InRoom(Door);

impl FromRequestParts<Site> for InRoom {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let named = RawPathParams::from_request_parts(parts, site).await.ok();
        let key = named.iter().flatten().find(|(name, _)| *name == "key").map(|(_, key)| key);
        let gone = "This link leads to no room. The room has closed, or its host has a new link for you.";
        site.rooms
            .find(key)
            .map(Self)
            .ok_or_else(|| (StatusCode::NOT_FOUND, site.front_page(gone)).into_response())
    }
}

pub fn router(rooms: Rooms, reach: Reach) -> Router {
    let (room, path) =
        (if rooms.are_secret { "/{key}" } else { "" }, reach.public.as_ref().map(|it| it.path.clone()));
    let mut routes = Router::new()
        .route(
            &format!("{room}/"),
            get(async |_: InRoom| file(Path(Named { name: "index.html".to_owned() })).await),
        )
        .route(&format!("{room}/{{name}}"), get(file))
        .route(&format!("{room}/game.json"), get(about))
        .route(&format!("{room}/sounds/{{name}}"), get(sound))
        .route(&format!("{room}/ws"), get(upgrade))
        .route("/engine/{name}", get(engine));
    if rooms.are_secret {
        let front = async |State(site): State<Site>| site.front_page("");
        let with_slash =
            async |_: InRoom, State(site): State<Site>, Path(key): Path<String>| site.way_to(&key);
        routes = routes.route("/", get(front).post(open_room)).route("/{key}", get(with_slash));
    }
    let visitors = ConnectionLimit::new(rooms.most(), None);
    let routes = routes.with_state(Site { rooms, reach, visitors });
    // A proxy may take the path off, or leave it on.
    match path.filter(|path| !path.is_empty()) {
        Some(path) => Router::new().nest_service(&path, routes.clone()).fallback_service(routes),
        None => routes,
    }
}

impl Site {
    /// Neither the text nor the path is a visitor's.
    fn front_page(&self, text: &str) -> Response {
        let (text, hidden) = match (text, self.rooms.most()) {
            ("", 0) => ("To come in, you need the room's link. Ask its host.", "hidden"),
            ("", _) => ("Open a room, and send its link to your friends.", ""),
            (text, most) => (text, if most == 0 { "hidden" } else { "" }),
        };
        let page = include_str!("../../web/pages/front.html")
            .replace("{{text}}", text)
            .replace("{{hidden}}", hidden);
        (
            [(
                CONTENT_SECURITY_POLICY,
                "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
            )],
            Html(page.replace("{{path}}", self.path())),
        )
            .into_response()
    }

    fn way_to(&self, key: &str) -> Response {
        Redirect::to(&format!("{}/{key}/", self.path())).into_response()
    }

    fn path(&self) -> &str {
        self.reach.public.as_ref().map_or("", |public| &public.path)
    }
}

#[derive(Deserialize)]
struct Named {
    name: String,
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

async fn open_room(
    State(site): State<Site>,
    Extension(permit): Extension<Arc<Permit>>,
    headers: HeaderMap,
) -> Response {
    if site.reach.is_foreign(&headers) {
        let expected =
            site.reach.public.as_ref().map(|it| format!(" It was given {}{}.", it.origin, it.path));
        let text = format!("{FOREIGN}{}", expected.unwrap_or_default());
        return (StatusCode::FORBIDDEN, site.front_page(&text)).into_response();
    }
    let (rooms, visitor) = (site.rooms.clone(), site.reach.visitor(permit.address, &headers));
    match tokio::task::spawn_blocking(move || rooms.open(visitor).inspect_err(|error| warn(error))).await {
        Ok(Ok(Ok(key))) => site.way_to(&key),
        Ok(Ok(Err(reason))) => (StatusCode::TOO_MANY_REQUESTS, site.front_page(reason)).into_response(),
        _ => (StatusCode::INTERNAL_SERVER_ERROR, site.front_page("The room couldn't be opened."))
            .into_response(),
    }
}

async fn about(InRoom(mut door): InRoom) -> Result<Response, StatusCode> {
    let game = door.game.wait_for(Option::is_some).await.ok().and_then(|game| game.clone());
    let json = game.ok_or(StatusCode::SERVICE_UNAVAILABLE)?.json.to_string();
    Ok(([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-cache")], json).into_response())
}

async fn sound(InRoom(door): InRoom, Path(Named { name }): Path<Named>) -> Result<Response, StatusCode> {
    let effect = door.game.borrow().as_ref().and_then(|game| game.effects.get(&name).cloned());
    let wav =
        wav::encode(&effect.ok_or(StatusCode::NOT_FOUND)?).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, "audio/wav"), (CACHE_CONTROL, "no-cache")], wav).into_response())
}

async fn file(Path(Named { name }): Path<Named>) -> Response {
    let body =
        if name == "font.otf" { Some(Font::FILE) } else { FILES.get_file(&name).map(|file| file.contents()) };
    ([(CONTENT_SECURITY_POLICY, POLICY)], served(&name, body)).into_response()
}

/// A browser keeps it from room to room.
async fn engine(Path(name): Path<String>, headers: HeaderMap) -> Response {
    match web_engine::FOR_CLIENTS.get(&*name) {
        Some((tag, _)) if headers.get(IF_NONE_MATCH).is_some_and(|it| it == tag) => {
            StatusCode::NOT_MODIFIED.into_response()
        }
        Some((tag, bytes)) => ([(ETAG, &**tag)], served(&name, Some(&**bytes))).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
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
    InRoom(door): InRoom,
    State(site): State<Site>,
    Extension(permit): Extension<Arc<Permit>>,
    headers: HeaderMap,
    socket: WebSocketUpgrade,
) -> Response {
    if site.reach.is_foreign(&headers) {
        return (StatusCode::FORBIDDEN, FOREIGN).into_response();
    }
    let visitor = site.reach.visitor(permit.address, &headers).map(|it| site.visitors.admit(it));
    if let Some(None) = visitor {
        return (StatusCode::TOO_MANY_REQUESTS, "too many connections from your address").into_response();
    }
    let socket =
        socket.read_buffer_size(4096).max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    socket.on_upgrade(async move |socket| {
        connection::run(socket, door).await;
        drop((permit, visitor));
    })
}
