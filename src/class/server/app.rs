//! The browser app's files. Their address changes with them, so a browser fetches each once.

use std::convert::Infallible;
use std::sync::LazyLock;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};

use super::guard::Member;
use super::{App, Refusal};
use crate::class::hub::Hub;
use crate::site::app::APP;
use crate::state::stable_hash;

/// Files go out in pieces of this size, so that they share the bandwidth with the video.
pub const PIECE_BYTES: usize = 16 << 10;

pub static VERSION: LazyLock<Option<String>> =
    LazyLock::new(|| APP.map(|[script, wasm]| stable_hash(script) + &stable_hash(wasm)));

pub async fn file(
    _: Member,
    State(app): State<App>,
    Path((_, version, name)): Path<(String, String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let (kind, bytes) = match (APP.filter(|_| *VERSION == Some(version)), name.as_str()) {
        (Some([script, _]), "sward.js") => ("text/javascript; charset=utf-8", script),
        (Some([_, wasm]), "sward.wasm") => ("application/wasm", wasm),
        _ => return Err(Refusal::new(StatusCode::NOT_FOUND, "the page has no such part")),
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "private, max-age=31536000, immutable")];
    Ok((headers, download(app.hub, Bytes::from_static(bytes))))
}

/// A body that takes what the video leaves of the bandwidth, which is more while there is one.
pub fn download(hub: std::sync::Arc<Hub>, bytes: Bytes) -> impl IntoResponse {
    let length = [(header::CONTENT_LENGTH, bytes.len().to_string())];
    let counted = hub.count(|attendance| &mut attendance.downloads);
    let pieces = stream::iter((0..bytes.len()).step_by(PIECE_BYTES)).then(move |start| {
        let (piece, hub, _) = (bytes.slice(start..bytes.len().min(start + PIECE_BYTES)), hub.clone(), &counted);
        async move {
            // All downloads together have one place in the queue, where each viewer has their own.
            let _turn = hub.download_turn.lock().await;
            hub.bandwidth.afford(piece.len()).await;
            Ok::<_, Infallible>(piece)
        }
    });
    (length, Body::from_stream(pieces))
}
