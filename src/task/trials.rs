//! The times, cameras and values at which an answer has to draw what the solution draws.
//!
//! They follow from the course alone, so the student's window and the teacher's marks agree.

use std::collections::HashSet;

use super::Task;
use crate::params::{Camera, Field, Pointer};
use crate::playground::MAX_TIME;
use crate::preset::Settings;
use crate::scene::{Scene, functions_in};
use crate::shader::hints::{Bounds, Widget};
use crate::shader::tokens::tokens;
use crate::timeline::FrameRequest;

/// For a step without `@time`. No time here is a round number, at which many functions agree.
const USUAL_TIME: f64 = 2.13;

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub varied: Varied,
    /// With the camera.
    pub settings: Settings,
    pub time: f64,
    pub size: [u32; 2],
    pub pointer: Pointer,
}

/// How a trial differs from what the step shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varied {
    Nothing,
    /// The time, the camera, the pointer and the picture's shape.
    View,
    /// Those, and the fields' values.
    Values,
}

/// `shown` are the step's settings.
pub fn trials(task: &Task, scene: &Scene, shown: &Settings) -> Vec<Trial> {
    let start = task.time.unwrap_or(USUAL_TIME).clamp(0.0, MAX_TIME);
    let at = |position, down| Pointer { position, over: true, down };
    // Sides that 32 divides keep the centres of pixels off simple fractions of the picture, where `<` and `<=` differ.
    let views = [
        (start, [0.0, 0.0, 1.0], [320, 192], Pointer::default()),
        (start + 1.37, [0.7, 0.1, 0.85], [224, 160], at([0.43, 0.61], false)),
        (start + 0.43, [-0.3, -0.04, 1.1], [256, 128], Pointer::default()),
        (5.29, [2.3, 0.2, 0.7], [160, 224], at([0.58, 0.67], true)),
        (0.87, [0.2, 0.05, 0.9], [256, 160], Pointer::default()),
        (3.71, [-1.2, 0.15, 0.6], [256, 160], at([0.31, 0.52], true)),
    ];
    let named = named_fields(task, scene);
    let trial = |(index, (time, [yaw, pitch, nearness], size, pointer)): (usize, (f64, [f32; 3], _, _))| {
        let FrameRequest { values, camera, .. } = shown.still(scene, time, size);
        let camera = Camera {
            yaw: camera.yaw + yaw,
            pitch: camera.pitch + if camera.pitch < 1.0 { pitch } else { -pitch.abs() },
            distance: camera.distance * nearness,
            ..camera
        };
        let mut settings = Settings { camera: Some(camera), render_scale: None, ..shown.clone() };
        for (number, field) in scene.fields.all.iter().enumerate().filter(|_| index >= 2) {
            // An override would take a build of its own.
            if !field.is_override() && field.active_feed(&values).is_none() {
                let mut numbers = field.value(&values);
                for (component, value) in numbers.iter_mut().enumerate() {
                    let seed = (number * 16 + component) as u64;
                    *value = vary(field, component, *value, named.contains(&number), index - 2, seed);
                }
                settings.values.insert(field.path.clone(), field.fit(&numbers));
            }
        }
        let varied = [Varied::Nothing, Varied::View, Varied::Values][index.min(2)];
        Trial { varied, settings, time, size, pointer }
    };
    views.into_iter().enumerate().map(trial).collect()
}

/// The indices of those that the step brings to the front, that the functions read, or that their calls pass on.
fn named_fields(task: &Task, scene: &Scene) -> HashSet<usize> {
    let text = &scene.shader.source.text;
    let own = functions_in(text, &task.functions);
    let (mut words, mut is_call) = (HashSet::new(), false);
    for token in tokens(text).filter(|token| !token.is_comment()) {
        is_call = task.functions.iter().any(|name| name == token.text) || (is_call && !matches!(token.text, ";" | "{"));
        if is_call || own.iter().any(|bytes| bytes.contains(&token.start)) {
            words.insert(token.text);
        }
    }
    let is_named = |field: &Field| {
        let name = field.path.rsplit('.').next().and_then(|last| last.split('[').next());
        name.is_some_and(|name| words.contains(name))
    };
    let read = scene.fields.all.iter().enumerate().filter(|(_, field)| is_named(field)).map(|(index, _)| index);
    let fronted = task.fields.iter().filter_map(|path| scene.fields.find(path).ok());
    read.chain(fronted.flat_map(|node| node.fields.clone())).collect()
}

/// A number in one of four rounds. Rounds come in pairs that go opposite ways, and the second pair goes far.
///
/// A field that is not named moves only a little, since it may decide whether the functions show at all; and so does a
/// count, which decides what a picture costs.
fn vary(field: &Field, component: usize, value: f64, is_named: bool, round: usize, seed: u64) -> f64 {
    let (bounds, is_far) = (field.bounds(component), round >= 2);
    let chance = |salt: usize| random(seed * 8 + salt as u64);
    let side = if (chance(round / 2) < 0.5) == round.is_multiple_of(2) { 1.0 } else { -1.0 };
    // From a half to one, either way.
    let step = side * (0.5 + 0.5 * chance(2 + round));
    let moved = match (bounds, field.hints.widget) {
        (_, Widget::Toggle | Widget::Choice) if !is_named => return value,
        (Some(Bounds { max, .. }), Widget::Toggle | Widget::Choice) => (value + round as f64 + 1.0) % (max + 1.0),
        _ if !is_named => value * (1.0 + 0.15 * step),
        _ if !field.shape.scalar.is_float() => value + step * (0.4 * value.abs()).max(if is_far { 3.0 } else { 1.4 }),
        (Some(Bounds { min, max, .. }), _) => {
            let is_log = field.hints.log && min > 0.0 && value > 0.0;
            let [low, high, here] = [min, max, value].map(|number| if is_log { number.ln() } else { number });
            let near = (here - low) / (high - low) + 0.15 * step;
            // It turns back at the ends, where a function may have no single right value.
            let part = if is_far { 0.5 + 0.4 * step } else { 1.0 - (1.0 - near.abs()).abs() };
            let number = low + part * (high - low);
            if is_log { number.exp() } else { number }
        }
        (None, _) => value + step * if is_far { 0.7 } else { 0.25 } * if value == 0.0 { 1.0 } else { value },
    };
    let Some(Bounds { min, max, step }) = bounds.filter(|_| moved != value) else { return moved };
    step.map_or(moved, |step| min + ((moved - min) / step).round() * step).clamp(min.min(value), max.max(value))
}

/// From 0 to 1, by SplitMix64.
fn random(seed: u64) -> f64 {
    let mix = |bits: u64, (shift, factor): (u32, u64)| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let start = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)].into_iter().fold(start, mix);
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}
