//! Who may ask. The server runs code, so anything but reading the book needs its token.

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::sync::Arc;
use subtle::ConstantTimeEq;

/// The largest request. A lab is a hundredth of it.
pub const MOST_BYTES: usize = 256 << 10;
/// A forwarded port may have any number, but it has one of these names.
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Guard {
    token: String,
    hosts: Vec<String>,
}

type Refusal = (StatusCode, String);

impl Guard {
    pub fn new(mut hosts: Vec<String>) -> Result<Self> {
        hosts.extend(LOOPBACK.map(String::from));
        Ok(Self { token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?), hosts })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    fn check(&self, method: &Method, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let forbid = |reason: String| Err((StatusCode::FORBIDDEN, reason));
        // Another site can point a name of its own at this computer.
        let host = text(header::HOST).unwrap_or_default();
        let name = host.parse::<Authority>().map(|it| it.host().to_owned()).unwrap_or_default();
        if !self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(&name)) {
            return forbid(format!(
                "this book does not answer to the name `{name}`; use localhost, or start it with --allow-host"
            ));
        }
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest == host);
        if !text(header::ORIGIN).is_none_or(is_own) {
            return forbid("only the book's own pages may ask this".into());
        }
        if matches!(*method, Method::GET | Method::HEAD) {
            return Ok(());
        }
        let token = text(header::AUTHORIZATION).and_then(|text| text.strip_prefix("Bearer "));
        if !bool::from(token.unwrap_or_default().as_bytes().ct_eq(self.token.as_bytes())) {
            return forbid(
                "the token is missing or old; open the address that `cargo book` printed".into(),
            );
        }
        match text(header::CONTENT_LENGTH).map(str::parse::<usize>) {
            None | Some(Ok(..=MOST_BYTES)) => Ok(()),
            Some(_) => {
                let reason = format!("a page may send {} KiB at most", MOST_BYTES >> 10);
                Err((StatusCode::PAYLOAD_TOO_LARGE, reason))
            }
        }
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(request.method(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        // In a frame, another site could trick a reader into pressing Run.
        (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
