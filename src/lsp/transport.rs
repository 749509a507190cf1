//! Messages on standard input and output.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Several times the largest file, however it is escaped.
const MAX_BODY: u64 = 64 << 20;
const MAX_LINE: u64 = 64 << 10;
const LENGTH: &str = "content-length:";

/// None at the end of the input. What is no message is answered with an error.
///
/// `lsp_server`'s own reader gives up at the first bad byte, and allocates whatever a header asks for.
pub fn receive(input: &mut impl BufRead) -> Option<Message> {
    loop {
        let (id, code, cause) = match serde_json::from_slice::<Value>(&body(input).ok()?) {
            Err(error) => (Value::Null, ErrorCode::ParseError, error.to_string()),
            Ok(value) => {
                let id = value.get("id").cloned().unwrap_or_default();
                match serde_json::from_value(value) {
                    // A request whose id does not fit reads as a notification.
                    Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => {
                        return Some(message);
                    }
                    _ => (id, ErrorCode::InvalidRequest, "this is not a request".into()),
                }
            }
        };
        let text = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": cause}}).to_string();
        let mut output = io::stdout().lock();
        _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
    }
}

/// Empty for one that is too long.
fn body(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a bad message may stand before the header of the next.
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, number)), _) => length = number.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                let mut body = Vec::new();
                input.by_ref().take(if length > MAX_BODY { 0 } else { length }).read_to_end(&mut body)?;
                return Ok(body);
            }
            (None, _) => {}
        }
    }
}

/// From any thread. An editor that has gone shows in [`receive`].
pub fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}
