//! The class over TLS, on the port that also speaks plain http.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::*;
use serde_json::{Value, json};
use sward::protocol::Kind;
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tungstenite::Message;

use super::served::{Served, colour_of, course, is_near};

const KEPT: &str = ".state/class-certificates.json";

fn latest_certificate(served: &Served) -> Vec<u8> {
    let kept: Value = serde_json::from_str(&served.sandbox.read(KEPT)).unwrap();
    serde_json::from_value(kept[0]["certificate"].clone()).unwrap()
}

/// Checks the server's certificate as a client does that trusts just this one.
fn connect(served: &Served, trusted: &[u8], name: &str) -> std::io::Result<StreamOwned<ClientConnection, TcpStream>> {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.into()).unwrap();
    #[expect(deprecated, reason = "the server uses ring too")]
    let config = ClientConfig::builder().with_root_certificates(roots);
    let name = name.to_owned().try_into().unwrap();
    let mut session = ClientConnection::new(Arc::new(config.with_no_client_auth()), name).unwrap();
    let mut socket = TcpStream::connect(served.url.trim_start_matches("http://"))?;
    socket.set_read_timeout(Some(Duration::from_secs(120)))?;
    session.complete_io(&mut socket)?;
    Ok(StreamOwned::new(session, socket))
}

#[test]
fn the_same_class_and_the_same_guards_answer_over_https() {
    let served = Served::start(&[]);
    let open = || connect(&served, &latest_certificate(&served), "127.0.0.1").unwrap();
    let status = |request: &str, headers: &str| {
        let (mut socket, mut start) = (open(), [0; 12]);
        write!(socket, "{request} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        socket.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).parse::<u16>().unwrap()
    };
    let (page, code) = (format!("GET /class/{}", served.student_code()), served.student_code());
    assert_eq!(status(&page, "Host: localhost\r\nOrigin: https://localhost"), 200);
    assert_eq!(status(&page, "Host: other.test"), 403);
    assert_eq!(status(&page, "Host: localhost\r\nOrigin: https://other.test"), 403);
    assert_eq!(status("GET /class/wrong", "Host: localhost"), 401);
    assert_eq!(status("POST /api/step/next", &format!("Host: localhost\r\nAuthorization: Bearer {code}")), 403);

    let (mut socket, _) = tungstenite::client(served.student.replacen("http", "wss", 1) + "/stream", open()).unwrap();
    socket.send(json!({"watch": "jpeg"}).to_string().into()).unwrap();
    let still = std::iter::repeat_with(|| socket.read().unwrap()).find_map(|message| match message {
        Message::Binary(bytes) => Kind::unpack(&bytes).map(|(_, _, jpeg)| colour_of(jpeg)),
        _ => None,
    });
    assert!(is_near(still.unwrap(), [255, 0, 0]));
}

#[test]
fn the_self_made_certificate_is_private_and_stays_for_its_names() {
    let mut served = Served::start(&[]);
    let first = latest_certificate(&served);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&served.sandbox.path(KEPT).metadata().unwrap()) & 0o077, 0);
    assert!(connect(&served, &first, "localhost").is_ok() && connect(&served, &first, "teacher.test").is_err());
    served.run(&["--host-name", "Teacher.test"]);
    connect(&served, &latest_certificate(&served), "teacher.test").unwrap();
    served.run(&["--new-links"]);
    connect(&served, &first, "127.0.0.1").unwrap();

    served.sandbox.write(KEPT, "[{");
    served.run(&[]);
    connect(&served, &latest_certificate(&served), "127.0.0.1").unwrap();
}

#[test]
fn the_teachers_own_certificate_is_used_or_its_fault_is_named() {
    let sandbox = course();
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["teacher.test".to_owned()]).unwrap());
    let pem = |kind: &str, bytes: &[u8]| {
        format!("\u{feff}-----BEGIN {kind}-----\r\n{}\r\n-----END {kind}-----\r\n", BASE64_STANDARD.encode(bytes))
    };
    sandbox.write("인증서.pem", pem("CERTIFICATE", own.cert.der()));
    sandbox.write("binary.cer", own.cert.der());
    sandbox.write("key.pem", pem("PRIVATE KEY", own.signing_key.serialized_der()));
    sandbox.write("other.pem", pem("PRIVATE KEY", other.signing_key.serialized_der()));
    sandbox.write("locked.pem", pem("ENCRYPTED PRIVATE KEY", b"locked"));
    for (certificate, key, file, cause) in [
        ("nowhere.pem", "key.pem", "nowhere.pem", "no such file"),
        ("binary.cer", "key.pem", "binary.cer", "no certificate in PEM"),
        ("인증서.pem", "인증서.pem", "인증서.pem", "no private key"),
        ("인증서.pem", "other.pem", "other.pem", "does not belong"),
        ("인증서.pem", "locked.pem", "locked.pem", "password"),
    ] {
        let errors = sandbox.fail(&["serve", "course", "--port", "0", "--certificate", certificate, "--key", key]);
        assert!(errors.contains(file) && errors.contains(cause), "{errors}");
    }

    let served =
        Served::of(sandbox, &["--certificate", "인증서.pem", "--key", "key.pem", "--host-name", "teacher.test"]);
    connect(&served, own.cert.der(), "teacher.test").unwrap();
    assert!(served.student.starts_with("https://teacher.test:"), "{}", served.student);
}
