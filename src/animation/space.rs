//! For each kind of value, the coordinates in which a straight line is the right way from one to another.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3, Vec3};

use super::Keyframe;
use crate::params::{Camera, Field, Scalar};
use crate::shader::hints::{Bounds, Widget};

/// So that 3.14 and 6.28 pass for half a turn and a whole one.
const ANGLE_SLACK: f64 = 0.01;

/// Björn Ottosson's Oklab is this, a cube root, and a second matrix that a straight line does not care about.
const CONES_FROM_LINEAR: DMat3 = DMat3::from_cols(
    DVec3::new(0.412_221_470_8, 0.211_903_498_2, 0.088_302_461_9),
    DVec3::new(0.536_332_536_3, 0.680_699_545_1, 0.281_718_837_6),
    DVec3::new(0.051_445_992_9, 0.107_396_956_6, 0.629_978_700_5),
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// Nothing lies between two values.
    Steps,
    Plain,
    Whole,
    Logarithmic,
    /// With its slider's range, which is a whole turn or more.
    Angle(Option<Bounds>),
    /// Even to the eye, so that no grey or dark patch lies between two bright colours.
    Colour,
    /// The angle that it has turned through, its length, and any fourth number.
    Direction,
    /// It turns around its target, or around its eye if that is the one that moves less.
    Camera {
        turns_on_eye: bool,
    },
}

/// A keyframe's value, with its coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub value: Vec<f64>,
    pub coordinates: Vec<f64>,
}

/// Whether it jumps from one value to the next. An override does, since each value is a pipeline of its own.
pub fn is_stepped(field: &Field) -> bool {
    let is_listed = matches!(field.hints.widget, Widget::Toggle | Widget::Choice);
    is_listed || field.shape.scalar == Scalar::Bool || field.is_override()
}

/// In the order of `--camera`.
pub fn camera_numbers(camera: Camera) -> Vec<f64> {
    let Camera { yaw, pitch, distance, target: [x, y, z], fov } = camera;
    [yaw, pitch, distance, x, y, z, fov].map(f64::from).into()
}

/// The default camera supplies any that are missing.
pub fn camera_of(numbers: &[f64]) -> Camera {
    let default = camera_numbers(Camera::default());
    let [yaw, pitch, distance, x, y, z, fov] =
        std::array::from_fn(|index| *numbers.get(index).unwrap_or(&default[index]) as f32);
    Camera { yaw, pitch, distance, target: [x, y, z], fov }
}

impl Space {
    pub fn of(field: &Field) -> Self {
        let bounds = field.bounds(0);
        let has_whole_steps = bounds.and_then(|bounds| bounds.step).is_some_and(|step| step.fract() == 0.0);
        match field.hints.widget {
            _ if is_stepped(field) => Self::Steps,
            _ if field.is_direction() => Self::Direction,
            // A slider of less than a turn has no way round the back.
            Widget::Angle if bounds.is_none_or(|Bounds { min, max, .. }| max - min > TAU - ANGLE_SLACK) => {
                Self::Angle(bounds)
            }
            Widget::Color if field.shape.count() >= 3 => Self::Colour,
            _ if field.hints.log => Self::Logarithmic,
            Widget::Number if has_whole_steps => Self::Whole,
            _ => Self::Plain,
        }
    }

    /// The one that suits these very values.
    pub fn suited_to(self, keyframes: &[Keyframe]) -> Self {
        let travel = |point: fn(Camera) -> Vec3| {
            let place = |keyframe: &Keyframe| point(camera_of(&keyframe.value));
            keyframes.windows(2).map(|pair| place(&pair[0]).distance(place(&pair[1]))).sum::<f32>()
        };
        match self {
            Self::Logarithmic if keyframes.iter().flat_map(|one| &one.value).any(|&number| number <= 0.0) => {
                Self::Plain
            }
            Self::Camera { .. } => {
                Self::Camera { turns_on_eye: travel(|camera| camera.eye()) < travel(|camera| camera.target.into()) }
            }
            _ => self,
        }
    }

    /// An angle is reached the short way from the one `before`; but if it `keeps_turns`, a whole turn or more is kept.
    pub fn point(self, value: Vec<f64>, before: Option<&Point>, keeps_turns: bool) -> Point {
        let angle = |index: usize| {
            let Some(before) = before else { return value[index] };
            let turn = value[index] - before.value[index];
            let is_meant = turn.abs() < PI + ANGLE_SLACK || (keeps_turns && turn.abs() > TAU - ANGLE_SLACK);
            before.coordinates[index] + if is_meant { turn } else { turn - TAU * (turn / TAU).round() }
        };
        let coordinates = match self {
            Self::Steps | Self::Plain | Self::Whole => value.clone(),
            Self::Logarithmic => value.iter().map(|number| number.ln()).collect(),
            Self::Angle(_) => (0..value.len()).map(angle).collect(),
            Self::Colour => {
                let cones = CONES_FROM_LINEAR * vector(&value).map(linear_from_srgb);
                [&cones.map(f64::cbrt).to_array(), &value[3..]].concat()
            }
            Self::Direction => {
                let turned = |before: &Point| before.coordinates[0] + angle_between(&before.value, &value);
                [&[before.map_or(0.0, turned), vector(&value).length()], value.get(3..).unwrap_or_default()].concat()
            }
            Self::Camera { turns_on_eye } => {
                let camera = camera_of(&value);
                let pivot = if turns_on_eye { camera.eye().into() } else { camera.target };
                let mut numbers = camera_numbers(Camera { target: pivot, ..camera });
                // A zoom looks even if the distance changes by the same factor each second.
                (numbers[0], numbers[2]) = (angle(0), numbers[2].ln());
                numbers
            }
        };
        Point { value, coordinates }
    }

    /// The value at coordinates that lie between two points.
    pub fn value(self, mut at: Vec<f64>, from: &Point, to: &Point) -> Vec<f64> {
        let beside = |point: &Point, index: usize| point.value[index] + (at[index] - point.coordinates[index]);
        match self {
            Self::Steps | Self::Plain => at,
            Self::Whole => at.into_iter().map(f64::round).collect(),
            Self::Logarithmic => at.into_iter().map(f64::exp).collect(),
            Self::Angle(bounds) => {
                let is_inside = |angle: &f64| bounds.is_none_or(|bounds| (bounds.min..=bounds.max).contains(angle));
                let angle = |index| Some(beside(from, index)).filter(is_inside).unwrap_or(beside(to, index));
                (0..at.len()).map(angle).collect()
            }
            Self::Colour => {
                let colour = (CONES_FROM_LINEAR.inverse() * vector(&at).powf(3.0)).map(srgb_from_linear);
                let (from, to) = (vector(&from.value), vector(&to.value));
                let inside = colour.clamp(from.min(to).min(DVec3::ZERO), from.max(to).max(DVec3::ONE));
                [&inside.to_array(), &at[3..]].concat()
            }
            Self::Direction => {
                let turned = turn_towards(&from.value, &to.value, at[0] - from.coordinates[0]) * at[1];
                [&turned.to_array()[..from.value.len().min(3)], &at[2..]].concat()
            }
            Self::Camera { turns_on_eye } => {
                (at[0], at[2]) = (beside(from, 0), at[2].exp());
                let camera = camera_of(&at);
                let ahead = if turns_on_eye { camera.forward() * camera.distance } else { Vec3::ZERO };
                camera_numbers(Camera { target: (Vec3::from(camera.target) + ahead).into(), ..camera })
            }
        }
    }
}

fn vector(numbers: &[f64]) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0)))
}

fn angle_between(from: &[f64], to: &[f64]) -> f64 {
    let (from, to) = (vector(from), vector(to));
    from.cross(to).length().atan2(from.dot(to))
}

/// Of length 1, along the great circle.
fn turn_towards(from: &[f64], to: &[f64], angle: f64) -> DVec3 {
    let end = vector(to).normalize_or_zero();
    let start = vector(from).try_normalize().unwrap_or(end);
    let sideways = [end, if from.len() == 2 { DVec3::Z } else { DVec3::Y }.cross(start), DVec3::X];
    // Between opposites any way is as short, and a level one is the least surprising.
    let side = sideways.into_iter().map(|side| side - start * side.dot(start)).find(|side| side.length() > 1e-6);
    start * angle.cos() + side.unwrap_or_default().normalize_or_zero() * angle.sin()
}

fn linear_from_srgb(shown: f64) -> f64 {
    if shown <= 0.04045 { shown / 12.92 } else { ((shown + 0.055) / 1.055).powf(2.4) }
}

fn srgb_from_linear(light: f64) -> f64 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
