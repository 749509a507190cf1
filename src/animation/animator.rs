//! Evaluates an [`Animation`] for one scene.

use std::sync::Arc;

use super::curve::Curve;
use super::space::Space;
use super::{Animation, CAMERA, Keyframe, Keyframes, camera_numbers, camera_of};
use crate::params::{Camera, Field, Fields, TICKS_PER_SECOND, Values};

/// Cheap to clone. The default changes nothing, and costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animator {
    fields: Option<Arc<Vec<(Field, Channel)>>>,
    camera: Option<Arc<Channel>>,
}

/// A field or the camera, which has keyframes or differs across a blend.
#[derive(Debug, PartialEq)]
struct Channel {
    space: Space,
    /// Each blend's start and seconds.
    blends: Vec<(f64, f64)>,
    /// What each blend starts from, and then where the last one leads.
    sources: Vec<Source>,
}

#[derive(Debug, PartialEq)]
enum Source {
    Keyed(Curve),
    /// None for a field that is left to be fed.
    Still(Option<Vec<f64>>),
}

impl Animator {
    /// `values` and `camera` are those that are set beside the animation.
    pub fn new(
        animation: &Animation,
        values: &Values,
        camera: Option<Camera>,
        fields: &Fields,
        scene_camera: Camera,
    ) -> Self {
        if animation.is_empty() {
            return Self::default();
        }
        let earlier = animation.blends.iter().map(|blend| (&blend.values, blend.camera, &blend.keyframes));
        let layers: Vec<_> = earlier.chain([(values, camera, &animation.keyframes)]).collect();

        let is_named = |field: &&Field| {
            layers.iter().any(|(values, _, keyframes)| values.contains_key(&field.path) || keyframes.has(&field.path))
        };
        let channels = fields.all.iter().filter(is_named).filter_map(|field| {
            let space = Space::of(field);
            let sources = layers.iter().map(|(values, _, keyframes)| {
                let is_held = values.contains_key(&field.path);
                let keyed = (!is_held).then(|| keyed(keyframes, &field.path, space, &|numbers| field.fit(numbers)));
                keyed.flatten().unwrap_or(Source::Still((is_held || field.feed.is_none()).then(|| field.value(values))))
            });
            Channel::new(space, animation, sources.collect()).map(|channel| (field.clone(), channel))
        });
        let channels: Vec<_> = channels.collect();

        let space = Space::Camera { turns_on_eye: false };
        let sources = layers.iter().map(|(_, camera, keyframes)| {
            let keyed =
                camera.is_none().then(|| keyed(keyframes, CAMERA, space, &|all| camera_numbers(camera_of(all))));
            keyed.flatten().unwrap_or(Source::Still(Some(camera_numbers(camera.unwrap_or(scene_camera)))))
        });
        let camera = Channel::new(space, animation, sources.collect()).map(Arc::new);
        Self { fields: (!channels.is_empty()).then(|| Arc::new(channels)), camera }
    }

    /// These values under another's camera.
    pub fn under_camera_of(&self, other: &Self) -> Self {
        Self { fields: self.fields.clone(), camera: other.camera.clone() }
    }

    pub fn moves_values(&self) -> bool {
        self.fields.is_some()
    }

    /// Gives the fields that it moves their values at a time. It does not matter what they were.
    pub fn set_values(&self, values: &mut Values, time: f64) {
        let channels = self.fields.iter().flat_map(|channels| channels.iter());
        for (field, channel) in channels.filter(|(_, channel)| channel.acts_at(time)) {
            match channel.at(time) {
                Some(numbers) => values.insert(field.path.clone(), field.fit(&numbers)),
                None => values.remove(&field.path),
            };
        }
    }

    /// None where it leaves the camera alone.
    pub fn camera(&self, time: f64) -> Option<Camera> {
        Some(camera_of(&self.camera.as_ref().filter(|channel| channel.acts_at(time))?.at(time)?))
    }
}

/// `fit` makes numbers that were kept for another type fit the present one.
fn keyed(keyframes: &Keyframes, track: &str, space: Space, fit: &dyn Fn(&[f64]) -> Vec<f64>) -> Option<Source> {
    let track = keyframes.tracks.get(track).filter(|track| !track.is_empty())?;
    let fitted = track.iter().map(|keyframe| Keyframe { value: fit(&keyframe.value), ..*keyframe });
    Some(Source::Keyed(Curve::new(space, fitted.collect(), keyframes.loop_after)))
}

impl Channel {
    /// None if it would never change.
    fn new(space: Space, animation: &Animation, sources: Vec<Source>) -> Option<Self> {
        let is_still = sources.iter().all(|source| matches!(source, Source::Still(_)) && *source == sources[0]);
        let blends = || animation.blends.iter().map(|blend| (blend.start, blend.seconds)).collect();
        (!is_still).then(|| Self { space, blends: blends(), sources })
    }

    /// Once its blends are over, a value is the user's again, and the timeline's to replay. That is a tick late,
    /// because a frame's last tick may lie after the frame.
    fn acts_at(&self, time: f64) -> bool {
        let is_blending = self.blends.iter().any(|(start, seconds)| time < start + seconds + 1.0 / TICKS_PER_SECOND);
        is_blending || matches!(self.sources.last(), Some(Source::Keyed(_)))
    }

    fn at(&self, time: f64) -> Option<Vec<f64>> {
        let source = |index: usize| match &self.sources[index] {
            Source::Keyed(curve) => Some(curve.at(time)),
            Source::Still(numbers) => numbers.clone(),
        };
        let over = self.blends.iter().rposition(|(start, seconds)| time >= start + seconds).map_or(0, |last| last + 1);
        let under_way = self.blends.iter().enumerate().skip(over).filter(|(_, (start, _))| time > *start);
        under_way.fold(source(over), |from, (index, (start, seconds))| {
            let passed = (time - start) / seconds;
            let share = passed * passed * (3.0 - 2.0 * passed);
            match (from, source(index + 1)) {
                (Some(from), Some(to)) => Some(Curve::mix(self.space, from, to, share)),
                (from, _) if share < 0.5 => from,
                (_, to) => to,
            }
        })
    }
}
