//! The HTTP API. `docs/api.md` is the reference.

use std::convert::Infallible;
use std::io::Cursor;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::stream;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::guard::{Member, Teacher};
use super::{App, Refusal};
use crate::animation::BLEND_SECONDS;
use crate::class::hub::PlaygroundRequest;
use crate::class::limits::MAX_MESSAGE_BYTES;
use crate::class::share;
use crate::gpu::Shrinker;
use crate::params::PartialCamera;
use crate::playground::{Command, KeyframeEdit};
use crate::protocol::{self, Assignments, Audience, ClockChange, Order, Role};

type Answer = Result<Json<Value>, Refusal>;

/// A JSON body, whatever its `Content-Type` says: `curl -d` calls everything a form.
pub struct Sent<T>(T);

impl<T: DeserializeOwned> FromRequest<App> for Sent<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &App) -> Result<Self, Refusal> {
        let bytes = Bytes::from_request(request, app).await.map_err(|cause| {
            Refusal::new(cause.status(), format!("the body must be whole, and at most {MAX_MESSAGE_BYTES} bytes"))
        })?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        serde_json::from_str(&text)
            .map(Self)
            .map_err(|error| Refusal::invalid(format!("the body does not fit: {error}")))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named<T> {
    /// Must be there even where it may be null.
    #[serde(deserialize_with = "T::deserialize", bound = "T: Deserialize<'de>")]
    name: T,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Indexed {
    index: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blending {
    #[serde(deserialize_with = "Option::deserialize")]
    name: Option<String>,
    seconds: Option<f64>,
}

fn snapshot(app: &App, role: Role) -> Json<Value> {
    let mut state = app.hub.board.current().to_json();
    state["now"] = app.hub.now().into();
    if role == Role::Teacher {
        state["desk"] = app.hub.for_teacher();
    }
    Json(state)
}

/// A request is one order, which is checked whole before any of it is done.
async fn carry_out(app: App, order: Order) -> Answer {
    app.hub.order(order).await.map_err(|problem| Refusal::invalid(protocol::sentence(&problem)))?;
    Ok(snapshot(&app, Role::Teacher))
}

pub async fn state(member: Member, State(app): State<App>) -> impl IntoResponse {
    let text = snapshot(&app, member.role).0.to_string();
    if member.role == Role::Student {
        app.hub.bandwidth.afford(text.len()).await;
    }
    ([(header::CONTENT_TYPE, "application/json")], text)
}

pub async fn values(_: Teacher, State(app): State<App>, Sent(values): Sent<Assignments>) -> Answer {
    carry_out(app, Order::Values(values)).await
}

pub async fn scene(_: Teacher, State(app): State<App>, Sent(scene): Sent<Named<String>>) -> Answer {
    carry_out(app, Order::Scene(scene.name)).await
}

pub async fn preset(_: Teacher, State(app): State<App>, Sent(preset): Sent<Named<Option<String>>>) -> Answer {
    carry_out(app, Order::Preset(preset.name)).await
}

pub async fn blend(_: Teacher, State(app): State<App>, Sent(blend): Sent<Blending>) -> Answer {
    let seconds = blend.seconds.unwrap_or(BLEND_SECONDS);
    carry_out(app, Order::Command(Command::Blend { preset: blend.name, seconds })).await
}

pub async fn keyframes(_: Teacher, State(app): State<App>, Sent(edit): Sent<KeyframeEdit>) -> Answer {
    carry_out(app, Order::Command(Command::Keyframe(edit))).await
}

pub async fn step(_: Teacher, State(app): State<App>, Sent(step): Sent<Indexed>) -> Answer {
    carry_out(app, Order::Step(step.index)).await
}

/// Any body is read, since closing a connection with one unread resets it, and loses the answer.
pub async fn next_step(_: Teacher, State(app): State<App>, _: Bytes) -> Answer {
    carry_out(app, Order::NextStep).await
}

pub async fn previous_step(_: Teacher, State(app): State<App>, _: Bytes) -> Answer {
    carry_out(app, Order::PreviousStep).await
}

pub async fn camera(_: Teacher, State(app): State<App>, Sent(camera): Sent<Option<PartialCamera>>) -> Answer {
    carry_out(app, Order::Camera(camera)).await
}

pub async fn clock(_: Teacher, State(app): State<App>, Sent(clock): Sent<ClockChange>) -> Answer {
    carry_out(app, Order::Clock(clock)).await
}

pub async fn frame(_: Teacher, State(app): State<App>) -> Result<impl IntoResponse, Refusal> {
    let picture = app.hub.ask(PlaygroundRequest::Picture).await.flatten();
    let picture =
        picture.ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "there is no picture; see `diagnostics`"))?;
    let encode = move || {
        let mut png = Cursor::new(Vec::new());
        let image = picture.read(&mut Shrinker::default(), picture.size()).ok()?.into_image()?;
        image.write_to(&mut png, image::ImageFormat::Png).ok().map(|()| png.into_inner())
    };
    let png = tokio::task::spawn_blocking(encode).await.ok().flatten();
    let png = png.ok_or_else(|| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the picture cannot be read back"))?;
    Ok(([(header::CONTENT_TYPE, "image/png")], png))
}

pub async fn events(member: Member, State(app): State<App>) -> impl IntoResponse {
    let counted = app.hub.count(|attendance| &mut attendance.connections);
    let start = (app.hub.board.subscribe(), Arc::<share::State>::default(), (member, counted, app.hub));
    Sse::new(stream::unfold(start, async |(mut states, known, held)| {
        let (member, _, hub) = &held;
        loop {
            let state = states.borrow_and_update().clone();
            if let Some(message) = state.message_since(&known, Audience::Script) {
                if member.role == Role::Student {
                    hub.bandwidth.afford(message.len()).await;
                }
                return Some((Ok::<_, Infallible>(Event::default().data(message.as_str())), (states, state, held)));
            }
            states.changed().await.ok()?;
        }
    }))
}

pub async fn download(_: Member, State(app): State<App>) -> Result<impl IntoResponse, Refusal> {
    let bundle = app.hub.board.current().bundle.clone();
    let scene = bundle.place.as_ref().map_or("", |place| &place.name);
    let name = utf8_percent_encode(scene, NON_ALPHANUMERIC).to_string();
    let shown = app.hub.moment.lock().clone().filter(|shown| Some(&shown.place) == bundle.place.as_ref());
    let preset = shown.map_or_else(|| "(values: {})\n".to_owned(), share::Moment::into_preset);
    let zip = tokio::task::spawn_blocking(move || bundle.zip(&preset)).await.ok().flatten();
    let zip = zip.ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "the scene has no files to share"))?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}.zip")),
    ];
    Ok((headers, super::app::download(app.hub, zip)))
}
