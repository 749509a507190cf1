//! What the server shows over https: the teacher's own certificate, or one that it makes and keeps.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, ServerName};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{self, ServerConfig};

use crate::class::{Options, private_file};
use crate::diagnostic::Diagnostic;
use crate::sources::Reader;

const DAY: Duration = Duration::from_secs(24 * 3600);
/// Apple's systems refuse a certificate that lasts over 398 days.
const LIFETIME: Duration = DAY.saturating_mul(390);
/// Then another is made, so that none runs out during a class.
const SERVICE_TIME: Duration = DAY.saturating_mul(360);
/// A browser remembers a passed warning by address and certificate, so each classroom keeps its own.
const MAX_KEPT: usize = 16;

/// Both in PEM.
#[derive(Clone, Debug, PartialEq)]
pub struct CertificateFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

pub struct Certificate {
    pub acceptor: TlsAcceptor,
    /// The host name for which browsers may trust it without a warning.
    pub trusted_name: Option<String>,
}

impl Certificate {
    pub fn load(options: &Options) -> Result<Self, Diagnostic> {
        match &options.certificate {
            Some(files) => own(files, options),
            None => Ok(Self { acceptor: self_made(options)?, trusted_name: None }),
        }
    }
}

fn acceptor(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<TlsAcceptor, rustls::Error> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let mut config = builder.with_no_client_auth().with_single_cert(chain, key)?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

fn own(files: &CertificateFiles, options: &Options) -> Result<Certificate, Diagnostic> {
    let read = |path: &Path| {
        let bytes = Reader::default().bytes(path)?;
        Ok::<_, Diagnostic>(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    let (chain, key) = (read(&files.certificate)?, read(&files.key)?);
    let about_chain = |message: &str| Diagnostic::error(message).in_file(&files.certificate);
    let about_key = |message: &str| Diagnostic::error(message).in_file(&files.key);

    let chain: Vec<_> = CertificateDer::pem_slice_iter(chain.as_bytes())
        .collect::<Result<_, _>>()
        .map_err(|error| about_chain(&format!("this certificate is damaged: {error}")))?;
    let first = chain.first().ok_or_else(|| {
        about_chain("this file holds no certificate in PEM").hint("it should have a line `-----BEGIN CERTIFICATE-----`")
    })?;
    let parsed = ParsedCertificate::try_from(first)
        .map_err(|error| about_chain(&format!("this is no X.509 version 3 certificate: {error}")))?;
    let is_for = |name: &str| {
        ServerName::try_from(name).is_ok_and(|name| rustls::client::verify_server_name(&parsed, &name).is_ok())
    };
    let trusted_name = options.host_names.iter().find(|name| is_for(name)).cloned();
    let is_of_use = trusted_name.is_some() || is_for(&options.address.to_string());

    if key.lines().any(|line| line.contains("BEGIN ENCRYPTED") || line.starts_with("Proc-Type:")) {
        let hint = "save it without one: `openssl pkey -in KEY -out plain-key.pem`";
        return Err(about_key("this key is locked with a password").hint(hint));
    }
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|_| {
        about_key("this file holds no private key in PEM").hint("it should have a line `-----BEGIN PRIVATE KEY-----`")
    })?;
    let acceptor = acceptor(chain, key).map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => about_key("this key does not belong to the certificate")
            .hint("in a chain, the server's own certificate comes first"),
        error => about_key(&format!("cannot use this key: {error}"))
            .hint("use RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519"),
    })?;
    if !is_of_use {
        let problem = about_chain(&format!("this is not for {} or any --host-name", options.address));
        log::warn!("{}", problem.hint("browsers will warn of it; add its name with --host-name").into_warning());
    }
    Ok(Certificate { acceptor, trusted_name })
}

#[derive(Serialize, Deserialize)]
struct SelfMade {
    names: Vec<String>,
    made: SystemTime,
    certificate: Vec<u8>,
    key: Vec<u8>,
}

fn self_made(options: &Options) -> Result<TlsAcceptor, Diagnostic> {
    let own = [options.address.to_string(), Ipv4Addr::LOCALHOST.to_string(), "localhost".into()];
    let others = options.host_names.iter().filter(|name| ServerName::try_from(name.as_str()).is_ok());
    let mut names: Vec<_> = own.into_iter().chain(others.map(|name| name.to_ascii_lowercase())).collect();
    names.sort();
    names.dedup();

    let file = options.state_folder.as_ref().map(|folder| folder.join("class-certificates.json"));
    let stored = file.as_ref().and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
    let mut kept: Vec<SelfMade> = stored.unwrap_or_default();
    kept.retain(|one| one.made.elapsed().is_ok_and(|age| age < SERVICE_TIME));
    if let Some(found) = kept.iter().filter(|one| one.names == names).find_map(|one| one.acceptor().ok()) {
        return Ok(found);
    }

    let cannot = |cause: &dyn std::fmt::Display| Diagnostic::error(format!("cannot make a certificate: {cause}"));
    let made = SelfMade::new(names).map_err(|error| cannot(&error))?;
    let acceptor = made.acceptor().map_err(|error| cannot(&error))?;
    kept.insert(0, made);
    kept.truncate(MAX_KEPT);
    if let Some(Err(error)) = file.map(|file| private_file::write(&file, &serde_json::to_vec(&kept)?)) {
        log::warn!("browsers will warn again after a restart, as the certificate cannot be saved: {error}");
    }
    Ok(acceptor)
}

impl SelfMade {
    /// Safari asks for the names as alternative names, and for the purpose to be stated.
    fn new(names: Vec<String>) -> Result<Self, rcgen::Error> {
        let (made, key) = (SystemTime::now(), rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?);
        let mut params = rcgen::CertificateParams::new(names.clone())?;
        params.distinguished_name.push(rcgen::DnType::CommonName, "Sward class");
        params.is_ca = rcgen::IsCa::ExplicitNoCa;
        params.key_usages = vec![rcgen::KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![rcgen::ExtendedKeyUsagePurpose::ServerAuth];
        // A phone's clock may be behind.
        params.not_before = (made - 2 * DAY).into();
        params.not_after = params.not_before + LIFETIME;
        let certificate = params.self_signed(&key)?.der().to_vec();
        Ok(Self { names, made, certificate, key: key.serialize_der() })
    }

    fn acceptor(&self) -> Result<TlsAcceptor, rustls::Error> {
        acceptor(vec![self.certificate.clone().into()], PrivatePkcs8KeyDer::from(self.key.clone()).into())
    }
}
