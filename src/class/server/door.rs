//! The pages for someone who has not got in: they say why, in both languages.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};

pub async fn front() -> Html<String> {
    page(StatusCode::OK)
}

pub async fn style() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/css; charset=utf-8")], include_str!("door.css"))
}

/// What a browser is shown in place of a refusal with this status.
pub fn page(status: StatusCode) -> Html<String> {
    let [heading, text, korean_heading, korean] = match status {
        StatusCode::UNAUTHORIZED => [
            "This link is out of date",
            "The teacher has made new links, or this one is mistyped. Scan the QR code again, or ask for the new link.",
            "더 이상 쓸 수 없는 링크입니다",
            "선생님이 링크를 새로 만들었거나 주소를 잘못 입력했습니다. QR 코드를 다시 찍거나 새 링크를 받으세요.",
        ],
        StatusCode::TOO_MANY_REQUESTS => [
            "Too many tries",
            "Wait a few seconds, check the link, and load it again.",
            "시도가 너무 많습니다",
            "몇 초 기다린 뒤 링크를 확인하고 다시 여세요.",
        ],
        StatusCode::FORBIDDEN => [
            "The class is not open at this address",
            "Use the link exactly as the teacher shows it.",
            "이 주소로는 수업에 들어갈 수 없습니다",
            "선생님이 보여 주는 링크를 그대로 여세요.",
        ],
        StatusCode::OK | StatusCode::NOT_FOUND => [
            "Join the class",
            "Scan the teacher’s QR code, or type the whole link.",
            "수업에 들어가기",
            "선생님의 QR 코드를 찍거나 링크를 끝까지 입력하세요.",
        ],
        _ => [
            "The class is not ready",
            "Try again in a moment.",
            "수업이 준비되지 않았습니다",
            "잠시 뒤에 다시 해 보세요.",
        ],
    };
    Html(format!(include_str!("door.html"), heading, text, korean_heading, korean))
}
