//! Going over to https. A browser gives that address storage of its own, so the student's name and answers go along.

use std::path::Path;

use crate::file_kind::FileKind;
use crate::host::web::{self, window};
use crate::site::{Work, name_in};
use crate::sources::{self, Reader};

const STATE: &str = "/state";
const CARRIED: &str = "#carried=";

pub fn go() {
    let text_of = |path: &Path| {
        // A draft would be of files that are not there.
        let name = name_in(Path::new(STATE), path).filter(|name| !name.starts_with("drafts/"))?;
        Some((name, Some(Reader::default().text(path).ok()?.text.to_string())))
    };
    let files = web::under(Path::new(STATE));
    let files = files.iter().filter(|path| FileKind::Ron.matches(path)).filter_map(|path| text_of(path));
    let packed = Work { files: files.collect(), ..Work::default() }.pack().unwrap_or_default();
    let location = window().location();
    let (host, page) = (location.host().unwrap_or_default(), location.pathname().unwrap_or_default());
    _ = location.set_href(&format!("https://{host}{page}{CARRIED}{packed}"));
}

/// Nothing that is here already is replaced.
pub fn take_what_was_carried() {
    let location = window().location();
    let Some(work) = location.hash().ok().and_then(|hash| Work::unpack(hash.strip_prefix(CARRIED)?).ok()) else {
        return;
    };
    for (name, text) in work.files {
        let path = Path::new(STATE).join(name);
        if let Some(text) = text.filter(|_| !sources::exists(&path)) {
            _ = sources::write_atomically(&path, text.as_bytes());
        }
    }
    web::set_address(&location.pathname().unwrap_or_default());
}
