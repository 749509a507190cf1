//! What follows the `#` of a site's address.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{deflate, inflate, name_in};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::playground::{Command, MAX_TIME, Tweaks};
use crate::preset::Settings;
use crate::runtime::Runtime;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Deflated, it stays within the 2 MB that a browser takes for an address.
const MAX_WORK_BYTES: u64 = 1 << 20;

/// Its parts are as they were written, so that a bad one spoils no other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub scene: Option<String>,
    pub preset: Option<String>,
    /// From 1.
    pub step: Option<String>,
    pub time: Option<String>,
    pub is_bare: bool,
    /// A packed [`Work`].
    pub work: Option<String>,
}

/// How someone's copy differs from the site.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// By name; none for a file that was removed.
    pub files: BTreeMap<String, Option<String>>,
    pub tweaks: Tweaks,
}

impl Link {
    pub fn parse(fragment: &str) -> Self {
        let mut link = Self::default();
        for part in fragment.trim_start_matches('#').split('&') {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            let value = Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
            match key {
                "scene" => link.scene = value,
                "preset" => link.preset = value,
                "step" => link.step = value,
                "time" => link.time = value,
                "work" => link.work = value,
                "bare" => link.is_bare = true,
                _ => {}
            }
        }
        link
    }

    /// Takes a runtime that has just opened the scene to the step, the preset and the time, and lays `tweaks` over
    /// them. The stored tweaks stay as they are. Returns what could not be followed.
    pub fn follow(&self, runtime: &mut Runtime, tweaks: Option<Tweaks>) -> Vec<Diagnostic> {
        let start_with = |runtime: &mut Runtime, tweaks| runtime.apply(Command::StartWith(Box::new(tweaks)));
        let step = self.step.as_ref().map(|text| {
            let index = text.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let (index, step) = index
                .and_then(|index| Some((index, runtime.lesson()?.steps.get(index)?)))
                .ok_or_else(|| Diagnostic::error(format!("`{}` has no step {text}", runtime.place().name)))?;
            // The step then finds nothing to change, and so stores nothing.
            let tweaks = Tweaks::of_preset(step.final_preset().and_then(|name| runtime.usable_preset(name).ok()));
            start_with(runtime, tweaks)?;
            runtime.apply(Command::LessonStep(index))
        });
        let preset = self.preset.as_ref().map(|name| {
            let name = runtime.usable_preset(name)?;
            start_with(runtime, Tweaks::of_preset(Some(name)))
        });
        let tweaks = tweaks.map(|tweaks| start_with(runtime, tweaks));
        let time = self.time.as_ref().map(|text| {
            let time = text.parse().ok().filter(|time| (0.0..=MAX_TIME).contains(time));
            let time =
                time.ok_or_else(|| Diagnostic::error(format!("the link's time `{text}` is not on the clock")))?;
            runtime.apply(Command::Play(false))?;
            runtime.apply(Command::Seek(time))
        });
        [step, preset, tweaks, time].into_iter().flatten().filter_map(Result::err).collect()
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { scene, preset, step, time, is_bare, work } = self;
        let named = [("scene", scene), ("preset", preset), ("step", step), ("time", time), ("work", work)];
        let parts = named
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key}={}", utf8_percent_encode(value.as_ref()?, ESCAPED))));
        write!(out, "#{}", parts.chain(is_bare.then(|| "bare".into())).collect::<Vec<_>>().join("&"))
    }
}

impl Work {
    pub fn pack(&self) -> Result<String, Diagnostic> {
        let packed = serde_json::to_vec(self).map_err(Into::into).and_then(|json| deflate(&json, MAX_WORK_BYTES));
        let packed =
            packed.map_err(|_| Diagnostic::error("these changes are too large for a link").hint("download them"))?;
        Ok(BASE64_URL_SAFE_NO_PAD.encode(packed))
    }

    pub fn unpack(text: &str) -> Result<Self, Diagnostic> {
        let json = BASE64_URL_SAFE_NO_PAD.decode(text).ok().and_then(|packed| inflate(&packed, MAX_WORK_BYTES).ok());
        let work = json.and_then(|json| serde_json::from_slice::<Self>(&json).ok()).filter(Self::is_sound);
        work.ok_or_else(|| {
            Diagnostic::error("the work in this link is damaged").hint("the link may have been cut short")
        })
    }

    /// A name goes into a download, where it must lead out of no folder.
    fn is_sound(&self) -> bool {
        let is_plain = |name: &String| name_in(Path::new(""), Path::new(name)).as_ref() == Some(name);
        self.files.keys().all(|name| is_plain(name) && FileKind::of(Path::new(name)).is_some())
            && self.tweaks.over(&Settings::default()).check().is_ok()
    }
}
