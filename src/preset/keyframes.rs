//! A preset's keyframes, in and out.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;

use super::{Preset, camera_text, is_tail, numbers, quoted, tuple};
use crate::animation::{
    CAMERA, Ease, Keyframe, Keyframes, MAX_KEYFRAMES, Tracks, camera_numbers, camera_of, check_loop, check_time,
};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::params::{Camera, Fields, PartialCamera, Scalar};
use crate::ron_file::Located;
use crate::scene::Scene;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Keyframe", deny_unknown_fields)]
pub(super) struct FieldKeyframe {
    time: Located<f64>,
    value: Located<Box<RawValue>>,
    #[serde(default)]
    ease: Ease,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Keyframe", deny_unknown_fields)]
pub(super) struct CameraKeyframe {
    time: Located<f64>,
    camera: Located<PartialCamera>,
    #[serde(default)]
    ease: Ease,
}

impl Preset {
    /// What can be told without the scene.
    pub(super) fn check_keyframes(&self) -> Result<(), Diagnostic> {
        let (file, written, mut count) = (&self.file, &self.written, 0);
        let mut check_times = |times: &mut dyn Iterator<Item = &Located<f64>>| {
            let mut last = f64::NEG_INFINITY;
            for time in times {
                count += 1;
                check_time(time.value).map_err(|cause| time.error(file, cause))?;
                if time.value <= std::mem::replace(&mut last, time.value) {
                    return Err(time.error(file, "this keyframe is not later than the one before it"));
                } else if count > MAX_KEYFRAMES {
                    return Err(time.error(file, too_many()));
                }
            }
            Ok(())
        };
        for (_, track) in &written.keyframes.0 {
            check_times(&mut track.iter().map(|keyframe| &keyframe.time))?;
        }
        check_times(&mut written.camera_keyframes.iter().map(|keyframe| &keyframe.time))?;
        for CameraKeyframe { camera, .. } in &written.camera_keyframes {
            camera.over(Camera::default()).checked().map_err(|cause| camera.error(file, cause))?;
        }
        written
            .loop_after
            .iter()
            .try_for_each(|after| check_loop(after.value).map_err(|cause| after.error(file, cause)))
    }

    /// Each leaves what it does not name as the one before has it, and the first as `camera` has.
    pub(super) fn camera_track(&self, mut camera: Camera) -> Tracks {
        let keyframes = self.written.camera_keyframes.iter().map(|written| {
            camera = written.camera.over(camera);
            Keyframe { time: written.time.value, value: camera_numbers(camera), ease: written.ease }
        });
        let track: Vec<_> = keyframes.collect();
        (!track.is_empty()).then(|| (CAMERA.to_owned(), Arc::new(track))).into_iter().collect()
    }

    /// Adds the tracks that fit the fields, and a problem for each that does not.
    pub(super) fn resolve_tracks(&self, fields: &Fields, keyframes: &mut Keyframes, problems: &mut Vec<Diagnostic>) {
        let mut room = MAX_KEYFRAMES.saturating_sub(keyframes.count());
        for (key, written) in &self.written.keyframes.0 {
            if problems.len() >= MAX_REPORTED {
                return;
            }
            match self.tracks_of(key, written, fields, room) {
                Ok(tracks) if tracks.keys().any(|path| keyframes.has(path)) => {
                    problems.push(key.error(&self.file, format!("`{}` has keyframes twice", key.value)));
                }
                Ok(tracks) => {
                    room -= tracks.len() * written.len();
                    keyframes.tracks.extend(tracks);
                }
                Err(problem) => problems.push(problem),
            }
        }
    }

    /// A struct or an array has a track for each of its fields. There is `room` for so many keyframes.
    fn tracks_of(
        &self,
        key: &Located<String>,
        written: &[FieldKeyframe],
        fields: &Fields,
        room: usize,
    ) -> Result<Tracks, Diagnostic> {
        let node = fields.find(key).map_err(|problem| self.locate(problem, key))?;
        if node.fields.len() * written.len() > room {
            return Err(key.error(&self.file, too_many()));
        }
        let mut tracks = Tracks::new();
        for FieldKeyframe { time, value, ease } in written {
            let assigned = numbers(value).and_then(|numbers| fields.assign(key, &numbers));
            for (path, value) in assigned.map_err(|problem| self.locate(problem, value))? {
                Arc::make_mut(tracks.entry(path).or_default()).push(Keyframe { time: time.value, value, ease: *ease });
            }
        }
        Ok(tracks)
    }
}

fn too_many() -> String {
    format!("there are more than {MAX_KEYFRAMES} keyframes")
}

/// One keyframe a line, and nothing at all where there are none. Like values, the tracks of the `previous` file keep
/// the spelling of their keys, and stay if they fit no field just now.
pub(super) fn to_ron(keyframes: &Keyframes, scene: &Scene, previous: Option<&Preset>) -> String {
    let fields = &scene.fields;
    let line = |depth: usize, time: f64, value: String, ease: Ease| {
        let ease = if ease == Ease::default() { String::new() } else { format!(", ease: {ease:?}") };
        format!("{}(time: {time:?}, {value}{ease}),\n", "    ".repeat(depth))
    };
    let entry = |key: &str, lines: String| format!("        {}: [\n{lines}        ],\n", quoted(key));
    let written = previous.map_or(&[][..], |preset| &preset.written.keyframes.0);
    let path_of = |key: &str| fields.knows(key).then(|| fields.find(key).ok()).flatten().map(|node| node.path.as_str());
    let spellings: HashMap<_, _> = written.iter().filter_map(|(key, _)| Some((path_of(key)?, key.as_str()))).collect();
    let lost: Vec<_> = keyframes.tracks.keys().filter(|path| *path != CAMERA && fields.get(path).is_none()).collect();

    let mut entries = String::new();
    let known = fields.all.iter().map(|field| &field.path).filter(|path| keyframes.has(path));
    for path in known.chain(lost.iter().copied()) {
        let text = |numbers: &[f64]| match fields.get(path) {
            Some(field) => tuple(field.shape.scalar, &field.fit(numbers)),
            None => tuple(Scalar::F32, numbers),
        };
        let lines = keyframes.tracks[path].iter();
        let lines = lines.map(|one| line(3, one.time, format!("value: {}", text(&one.value)), one.ease));
        entries += &entry(spellings.get(path.as_str()).copied().unwrap_or(path), lines.collect());
    }
    for (key, track) in written {
        let fits =
            |keyframe: &FieldKeyframe| numbers(&keyframe.value).is_ok_and(|all| fields.assign(key, &all).is_ok());
        let is_replaced = path_of(key).is_some_and(|path| keyframes.has(path))
            || lost.iter().any(|path| **path == key.value || is_tail(key, path));
        if !(is_replaced || fields.knows(key) && track.iter().all(fits)) {
            let lines = track.iter().map(|one| line(3, *one.time, format!("value: {}", one.value.get_ron()), one.ease));
            entries += &entry(key, lines.collect());
        }
    }

    let mut text = if entries.is_empty() { entries } else { format!("    keyframes: {{\n{entries}    }},\n") };
    if let Some(track) = keyframes.tracks.get(CAMERA) {
        let mut last = scene.plan.camera;
        let mut camera = |one: &Keyframe| {
            let before = std::mem::replace(&mut last, camera_of(&one.value));
            format!("camera: {}", camera_text(last, before))
        };
        let lines: String = track.iter().map(|one| line(2, one.time, camera(one), one.ease)).collect();
        _ = write!(text, "    camera_keyframes: [\n{lines}    ],\n");
    }
    if let Some(seconds) = keyframes.loop_after.filter(|_| !text.is_empty()) {
        _ = writeln!(text, "    loop_after: {seconds:?},");
    }
    text
}
