//! The web page, from inside the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};

use super::Refusal;
use super::app::VERSION;
use super::guard::Member;

macro_rules! assets {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = assets!("style.css" "icon.svg" "loader.js" "main.js" "link.js" "player.js");

pub async fn page(_: Member) -> Html<String> {
    Html(include_str!("../web/index.html").replace("APP_VERSION", VERSION.as_deref().unwrap_or("")))
}

pub async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let found = ASSETS.iter().find(|(known, _)| *known == name);
    let (name, text) = found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "the page has no such part"))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text))
}
