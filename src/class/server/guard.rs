//! Who may connect, from where, how often, and as whom.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;

use super::{App, Refusal, door};
use crate::class::codes::Codes;
use crate::class::limits::{
    Bucket, MAX_SOCKETS, MAX_SOCKETS_PER_ADDRESS, NEW_HAND_INS, PATIENCE, REQUESTS, WRONG_CODES,
};
use crate::protocol::Role;

/// Addresses without a socket are forgotten past this many.
const MAX_ADDRESSES: usize = 4096;
/// For each address.
const REMEMBERED_GUESSES: usize = 64;

struct Record {
    sockets: usize,
    requests: Bucket,
    new_hand_ins: Bucket,
    guesses: Bucket,
    /// Hashes of its latest wrong codes.
    guessed: VecDeque<u64>,
    knows_code: bool,
}

impl Record {
    /// Trying a wrong code again, as a tab with an old link does, teaches nothing and so costs nothing.
    fn may_guess(&mut self, code: u64) -> bool {
        if self.guessed.contains(&code) {
            return true;
        }
        let may = self.guesses.take();
        if may {
            self.guessed.truncate(REMEMBERED_GUESSES - 1);
            self.guessed.push_front(code);
        }
        may
    }
}

pub struct Guard {
    codes: Codes,
    host_names: Vec<String>,
    records: Mutex<HashMap<IpAddr, Record>>,
    hasher: RandomState,
}

/// One open socket.
pub struct Visitor {
    guard: Arc<Guard>,
    address: IpAddr,
}

impl Guard {
    pub fn new(codes: Codes, host_names: &[String]) -> Self {
        let host_names = host_names.iter().cloned().chain(["localhost".to_owned()]).collect();
        Self { codes, host_names, records: Mutex::default(), hasher: RandomState::new() }
    }

    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Option<Visitor> {
        let mut records = self.records.lock();
        if records.len() >= MAX_ADDRESSES {
            records.retain(|_, record| record.sockets > 0);
        }
        // The teacher's own machine gets in even when the network has filled the class.
        let is_full =
            !address.is_loopback() && records.values().map(|record| record.sockets).sum::<usize>() >= MAX_SOCKETS;
        let record = records.entry(address).or_insert_with(|| Record {
            sockets: 0,
            requests: Bucket::full(REQUESTS),
            new_hand_ins: Bucket::full(NEW_HAND_INS),
            guesses: Bucket::full(WRONG_CODES),
            guessed: VecDeque::new(),
            knows_code: false,
        });
        (!is_full && record.sockets < MAX_SOCKETS_PER_ADDRESS).then(|| {
            record.sockets += 1;
            Visitor { guard: self.clone(), address }
        })
    }

    /// A page that an attacker's name has been pointed at this machine still sends that name as its `Host`.
    fn check_sender(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host =
            text("host").and_then(|host| host.parse::<Authority>().ok()).filter(|host| !host.as_str().contains('@'));
        let host = host.ok_or_else(|| Refusal::invalid("the Host header is missing or malformed"))?;
        let is_address = host.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        if !is_address && !self.host_names.iter().any(|name| name.eq_ignore_ascii_case(host.host())) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "this server does not answer to that host name"));
        }
        let is_ours = |origin: &str| {
            let origin = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            origin.is_some_and(|origin| origin.eq_ignore_ascii_case(host.as_str()))
        };
        // Another site may link to the class, but not load from it.
        let is_embedded = text("sec-fetch-site").is_some_and(|site| site.ends_with("-site"))
            && text("sec-fetch-dest") != Some("document");
        if is_embedded || !text("origin").is_none_or(is_ours) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "requests from other web pages are refused"));
        }
        Ok(())
    }
}

impl Visitor {
    fn with_record<T: Default>(&self, work: impl FnOnce(&mut Record) -> T) -> T {
        self.guard.records.lock().get_mut(&self.address).map(work).unwrap_or_default()
    }

    pub fn may_ask(&self) -> bool {
        self.with_record(|record| record.requests.take())
    }

    pub fn may_add_hand_in(&self) -> bool {
        self.with_record(|record| record.new_hand_ins.take())
    }

    fn role_of(&self, code: &str) -> Result<Role, Refusal> {
        let role = self.guard.codes.role_of(code);
        let may_learn = self.with_record(|record| match role {
            // Too long to guess, so nobody can lock the teacher out.
            Some(Role::Teacher) => true,
            // Nor can a prankster lock out a class that shares their router.
            Some(Role::Student) => {
                record.knows_code |= record.guesses.has(1.0);
                record.knows_code
            }
            None => record.may_guess(self.guard.hasher.hash_one(code.to_ascii_lowercase())),
        });
        if !may_learn {
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many wrong codes; wait a few seconds"));
        }
        role.ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "this code is wrong, or has been renewed"))
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.with_record(|record| record.sockets -= 1);
    }
}

/// Whoever has shown a code: in the path of a link, or as a bearer token.
pub struct Member {
    pub role: Role,
    /// A stream keeps this, so that it goes on counting as a socket.
    pub visitor: Arc<Visitor>,
}

impl FromRequestParts<App> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Refusal> {
        let in_link = parts.uri.path().strip_prefix("/class/").and_then(|rest| rest.split('/').next());
        let bearer = || {
            let (scheme, token) = parts.headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
        };
        let (code, visitor) = in_link
            .or_else(bearer)
            .zip(parts.extensions.get::<Arc<Visitor>>())
            .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "send `Authorization: Bearer TOKEN`"))?;
        Ok(Self { role: visitor.role_of(code)?, visitor: visitor.clone() })
    }
}

pub struct Teacher;

impl FromRequestParts<App> for Teacher {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        match Member::from_request_parts(parts, app).await?.role {
            Role::Teacher => Ok(Self),
            Role::Student => Err(Refusal::new(StatusCode::FORBIDDEN, "this needs the teacher's token")),
        }
    }
}

/// Every request passes through here.
pub(super) async fn screen(State(app): State<App>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).cloned();
    let checked = app.guard.check_sender(request.headers());
    // Older Safari does not count WebSockets as 'self'. The host has just been checked.
    let host = host.as_ref().filter(|_| checked.is_ok()).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let policy = format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; style-src-attr 'unsafe-inline'; \
         img-src 'self' blob: data:; media-src blob:; connect-src 'self' ws://{host} wss://{host}; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'"
    );
    let accepted = request.headers().get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    let is_read_by_person = accepted.is_some_and(|accept| accept.contains("text/html"));
    let answer = async {
        checked?;
        let visitor = request.extensions().get::<Arc<Visitor>>();
        if !visitor.is_some_and(|visitor| visitor.may_ask()) {
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many requests"));
        }
        let late = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request, or the scene, took too long");
        tokio::time::timeout(PATIENCE, next.run(request)).await.map_err(late)
    };
    let mut response = answer.await.into_response();
    if is_read_by_person && response.status().is_client_error() {
        let (mut head, _) = response.into_parts();
        head.headers.remove(header::CONTENT_TYPE);
        head.headers.remove(header::CONTENT_LENGTH);
        let page = door::page(head.status);
        response = (head, page).into_response();
    }
    let headers = response.headers_mut();
    headers.extend(HeaderValue::try_from(policy).map(|policy| (header::CONTENT_SECURITY_POLICY, policy)));
    for (name, value) in [
        ("x-content-type-options", "nosniff"),
        // The code is in the page's address.
        ("referrer-policy", "no-referrer"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard() -> Arc<Guard> {
        Arc::new(Guard::new(Codes { student: "student".into(), teacher: "teacher".into() }, &[]))
    }

    #[test]
    fn guessing_locks_out_only_the_address_that_guesses() {
        let guard = guard();
        let [guesser, other] = [1, 2].map(|last| guard.admit([192, 0, 2, last].into()).unwrap());
        let statuses: Vec<_> =
            (0..20).map(|n| guesser.role_of(&format!("wrong{n}")).unwrap_err().status.as_u16()).collect();
        assert_eq!((statuses[0], statuses[19]), (401, 429));
        assert_eq!(guesser.role_of("student").unwrap_err().status, 429);
        assert_eq!(guesser.role_of("teacher").unwrap(), Role::Teacher);
        assert_eq!(other.role_of("Student").unwrap(), Role::Student);
    }

    #[test]
    fn sockets_are_limited_for_each_address_and_in_all() {
        let guard = guard();
        let fill = |last| (0..2000).map_while(|_| guard.admit([192, 0, 2, last].into())).collect::<Vec<_>>();
        let (first, second) = (fill(1), fill(2));
        assert_eq!((first.len(), first.len() + second.len(), fill(3).len()), (MAX_SOCKETS_PER_ADDRESS, MAX_SOCKETS, 0));
        assert!(guard.admit([127, 0, 0, 1].into()).is_some());
        drop(first);
        assert_eq!(fill(3).len(), MAX_SOCKETS_PER_ADDRESS);
    }
}
