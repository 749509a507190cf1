//! The secrets in the two links. They are kept, so that links outlast a restart.

use std::path::Path;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::private_file;
use crate::diagnostic::Diagnostic;
use crate::protocol::Role;

/// Five bits a character, and none that is mistaken for another on a projector.
const ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
/// Short enough to type; guessing is rate-limited.
const STUDENT_LENGTH: usize = 12;
const TEACHER_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Codes {
    pub student: String,
    pub teacher: String,
}

impl Codes {
    pub fn load(folder: Option<&Path>, renew: bool) -> Result<Self, Diagnostic> {
        let file = folder.map(|folder| folder.join("class-codes.json"));
        let stored = file.as_ref().and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
        if let Some(codes) = stored.filter(|codes: &Self| !renew && codes.is_well_formed()) {
            return Ok(codes);
        }
        let codes = Self { student: random(STUDENT_LENGTH)?, teacher: random(TEACHER_LENGTH)? };
        if let Some(Err(error)) = file.map(|file| private_file::write(&file, &serde_json::to_vec(&codes)?)) {
            log::warn!("the class links will not outlast a restart, as their codes cannot be saved: {error}");
        }
        Ok(codes)
    }

    pub fn role_of(&self, code: &str) -> Option<Role> {
        // A phone's keyboard capitalises.
        let code = code.to_ascii_lowercase();
        let is = |secret: &str| bool::from(secret.as_bytes().ct_eq(code.as_bytes()));
        is(&self.teacher).then_some(Role::Teacher).or(is(&self.student).then_some(Role::Student))
    }

    fn is_well_formed(&self) -> bool {
        let fits = |code: &str, length| code.len() == length && code.bytes().all(|byte| ALPHABET.contains(&byte));
        fits(&self.student, STUDENT_LENGTH) && fits(&self.teacher, TEACHER_LENGTH)
    }
}

fn random(length: usize) -> Result<String, Diagnostic> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| Diagnostic::error(format!("cannot make a code: {error}")))?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_kept_privately_until_they_are_renewed() {
        let folder = tempfile::tempdir().unwrap();
        let load = |renew| Codes::load(Some(folder.path()), renew).unwrap();
        let first = load(false);
        assert_eq!(load(false), first);
        let renewed = load(true);
        assert_eq!((renewed.role_of(&first.student), renewed.role_of(&first.teacher)), (None, None));
        assert_eq!(load(false), renewed);
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(folder.path().join("class-codes.json").metadata().unwrap().mode() & 0o077, 0);
        }
    }

    #[test]
    fn weak_codes_in_the_file_are_replaced() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("class-codes.json"), r#"{"student":"","teacher":""}"#).unwrap();
        assert_eq!(Codes::load(Some(folder.path()), false).unwrap().role_of(""), None);
    }
}
