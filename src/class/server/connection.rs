//! One client's WebSocket. It listens, sends the state and sends pictures at once, and ends when any of them does.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::future::join_all;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::sync::{Mutex, watch};

use super::App;
use super::app::PIECE_BYTES;
use super::guard::Member;
use super::viewer;
use super::wall::WallLink;
use crate::class::hub::Hub;
use crate::class::limits::{Bucket, MAX_MESSAGE_BYTES, MESSAGES, PATIENCE};
use crate::class::share;
use crate::protocol::{self, Audience, Kind, Medium, Order, Reason, Reply, Request, Role};

pub async fn for_page(member: Member, State(app): State<App>, upgrade: WebSocketUpgrade) -> Response {
    let audience = if member.role == Role::Teacher { Audience::Remote } else { Audience::Page };
    open(member, app, upgrade, audience)
}

pub async fn for_mirror(member: Member, State(app): State<App>, upgrade: WebSocketUpgrade) -> Response {
    open(member, app, upgrade, Audience::Mirror)
}

pub async fn for_script(member: Member, State(app): State<App>, upgrade: WebSocketUpgrade) -> Response {
    open(member, app, upgrade, Audience::Script)
}

fn open(member: Member, app: App, upgrade: WebSocketUpgrade, audience: Audience) -> Response {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).read_buffer_size(4096);
    upgrade.on_upgrade(async move |socket: WebSocket| {
        let (sink, incoming) = socket.split();
        let outgoing = Outgoing { hub: app.hub, sink: Mutex::new(sink) };
        run(&outgoing, incoming, &member, audience).await;
    })
}

/// The way out. Whatever returns `None` has found the client gone or stalled.
pub struct Outgoing {
    pub hub: Arc<Hub>,
    sink: Mutex<SplitSink<WebSocket, Message>>,
}

impl Outgoing {
    pub async fn send(&self, message: Message) -> Option<()> {
        tokio::time::timeout(PATIENCE, async { self.sink.lock().await.send(message).await }).await.ok()?.ok()
    }

    /// Sends what the client has asked for, which waits for its turn in the bandwidth unless it is short.
    pub async fn reply(&self, reply: &Reply) -> Option<()> {
        let text = json!(reply).to_string();
        if text.len() < 200 {
            return self.announce(text.into()).await;
        }
        self.hub.bandwidth.afford(text.len()).await;
        self.send(text.into()).await
    }

    /// Waits for nothing, as the teacher's changes must not.
    async fn announce(&self, text: Utf8Bytes) -> Option<()> {
        self.hub.bandwidth.charge(text.len());
        self.send(Message::Text(text)).await
    }
}

async fn run(outgoing: &Outgoing, incoming: SplitStream<WebSocket>, member: &Member, audience: Audience) -> Option<()> {
    let (role, wall) = (member.role, &WallLink::new(outgoing, member));
    let _connection = outgoing.hub.count(|attendance| &mut attendance.connections);
    let _follower = (role == Role::Student).then(|| outgoing.hub.count(|attendance| &mut attendance.followers));
    outgoing.reply(&Reply::Hello { version: protocol::VERSION, role, now: outgoing.hub.now() }).await?;
    let (medium, watched) = watch::channel(Medium::Nothing);
    let listener = Listener { outgoing, role, audience, medium, wall };
    tokio::select! {
        end = send_state(outgoing, audience) => end,
        end = listener.listen(incoming) => end,
        end = viewer::send_pictures(outgoing, watched) => end,
        end = wall.run() => end,
        end = send_attendance(outgoing), if role == Role::Teacher => end,
    }
}

async fn send_state(outgoing: &Outgoing, audience: Audience) -> Option<()> {
    let (mut states, mut known) = (outgoing.hub.board.subscribe(), Arc::<share::State>::default());
    // The whole state is large, and anyone can ask for it again by reconnecting.
    let mut is_first = true;
    loop {
        let state = states.borrow_and_update().clone();
        match state.message_since(&known, audience) {
            Some(message) if std::mem::take(&mut is_first) => {
                outgoing.hub.bandwidth.afford(message.len()).await;
                outgoing.send(Message::Text(message)).await?;
            }
            Some(message) => outgoing.announce(message).await?,
            None => {}
        }
        known = state;
        states.changed().await.ok()?;
    }
}

async fn send_attendance(outgoing: &Outgoing) -> Option<()> {
    let mut attendance = outgoing.hub.attendance.subscribe();
    loop {
        attendance.mark_unchanged();
        let message = json!({ "desk": outgoing.hub.for_teacher() }).to_string();
        let pause = outgoing.hub.bandwidth.pause_after_list(message.len());
        outgoing.announce(message.into()).await?;
        // A class that arrives at once is one change.
        tokio::time::sleep(pause).await;
        attendance.changed().await.ok()?;
    }
}

struct Listener<'a> {
    outgoing: &'a Outgoing,
    role: Role,
    audience: Audience,
    medium: watch::Sender<Medium>,
    wall: &'a WallLink<'a>,
}

impl Listener<'_> {
    async fn listen(mut self, mut incoming: SplitStream<WebSocket>) -> Option<()> {
        let mut messages = Bucket::full(MESSAGES);
        loop {
            let message = incoming.next().await?.ok()?;
            let text = if let Message::Text(text) = &message { Some(text.clone()) } else { None };
            // A long message counts as several.
            let debt = messages.spend(1.0 + (message.into_data().len() / 2048) as f64);
            if !debt.is_zero() {
                tokio::time::sleep(debt).await;
            }
            let reply = match text.map(|text| serde_json::from_str(&text)) {
                Some(Ok(request)) => self.answer(request).await,
                Some(Err(error)) => {
                    Some(Reason::Invalid.because(error.to_string().chars().take(300).collect::<String>()))
                }
                None => None,
            };
            if let Some(reply) = reply {
                self.outgoing.reply(&reply).await?;
            }
        }
    }

    async fn answer(&mut self, request: Request) -> Option<Reply> {
        match request {
            Request::Ping => Some(Reply::Pong),
            Request::Watch(medium) => {
                self.medium.send_if_modified(|watched| std::mem::replace(watched, medium) != medium);
                None
            }
            Request::Fetch(name) => self.send_file(&name).await,
            Request::Wall(message) => self.wall.answer(message).await,
            Request::Order(_) | Request::Orders(_) if self.role != Role::Teacher => {
                Some(Reason::Forbidden.because("only the teacher can do this"))
            }
            Request::Orders(orders) => Some(self.carry_out(orders).await),
            Request::Order(order) => match self.outgoing.hub.order(order).await {
                Ok(kept) => kept.map(Reply::Kept),
                Err(problem) => Some(Reason::Invalid.because(protocol::sentence(&problem))),
            },
        }
    }

    async fn send_file(&self, name: &str) -> Option<Reply> {
        let hub = &self.outgoing.hub;
        // A look-up among files that are already in memory: a name never reaches the disk.
        let Some(bytes) = hub.board.current().bundle.file(name, self.audience) else {
            return Some(Reason::Missing.because("the scene has no such file"));
        };
        for (kind, piece) in
            bytes.chunks(PIECE_BYTES).map(|piece| (Kind::FilePart, piece)).chain([(Kind::FileEnd, &[][..])])
        {
            hub.bandwidth.afford(piece.len()).await;
            self.outgoing.send(kind.pack(hub.now(), piece).into()).await?;
        }
        None
    }

    async fn carry_out(&self, orders: Vec<Order>) -> Reply {
        let outcomes = join_all(orders.into_iter().map(|order| self.outgoing.hub.order(order))).await;
        // Lets the state that they led to go out first.
        tokio::task::yield_now().await;
        Reply::Done(outcomes.into_iter().find_map(Result::err))
    }
}
