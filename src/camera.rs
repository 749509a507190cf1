//! The camera, which orbits its target or flies: left-handed, y up, clip z in 0..1.

use std::ops::RangeInclusive;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};
use serde::{Deserialize, Serialize};

/// The tangent of half of it is 0.55.
pub const DEFAULT_FOV: f32 = 1.0056864;
/// From 1 to 170 degrees, roughly.
pub const FOVS: RangeInclusive<f32> = 0.01..=3.0;
pub const NEAR: f32 = 0.05;
pub const FAR: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub target: [f32; 3],
    /// The vertical field of view, in radians.
    #[serde(skip_serializing_if = "is_default_fov")]
    pub fov: f32,
}

fn is_default_fov(fov: &f32) -> bool {
    *fov == DEFAULT_FOV
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 0.6, pitch: 0.5, distance: 4.0, target: [0.0, 0.4, 0.0], fov: DEFAULT_FOV }
    }
}

/// A camera as a preset or a request writes it. The keys that it lacks are the scene's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Camera", default, deny_unknown_fields)]
pub struct PartialCamera {
    yaw: Option<f32>,
    pitch: Option<f32>,
    distance: Option<f32>,
    target: Option<[f32; 3]>,
    fov: Option<f32>,
}

impl PartialCamera {
    /// Yaw, pitch, distance, the target's three, and perhaps the field of view.
    pub fn from_numbers(numbers: &[f32]) -> Result<Self, String> {
        let (&[yaw, pitch, distance, x, y, z, ..], 6 | 7) = (numbers, numbers.len()) else {
            return Err("expected six numbers, or seven: YAW,PITCH,DISTANCE,X,Y,Z[,FOV]".into());
        };
        let (target, fov) = (Some([x, y, z]), numbers.get(6).copied());
        let camera = Self { yaw: Some(yaw), pitch: Some(pitch), distance: Some(distance), target, fov };
        camera.over(Camera::default()).checked().map(|_| camera)
    }

    pub fn over(self, scene: Camera) -> Camera {
        Camera {
            yaw: self.yaw.unwrap_or(scene.yaw),
            pitch: self.pitch.unwrap_or(scene.pitch),
            distance: self.distance.unwrap_or(scene.distance),
            target: self.target.unwrap_or(scene.target),
            fov: self.fov.unwrap_or(scene.fov),
        }
    }
}

impl Camera {
    /// Refuses a camera that would fill the shader's matrices with NaN.
    pub fn checked(self) -> Result<Self, String> {
        let finite = [self.yaw, self.pitch, self.distance].iter().chain(&self.target).all(|number| number.abs() < 1e9);
        if !finite || self.distance <= 0.0 {
            Err("a camera needs finite numbers and a distance above 0".into())
        } else if !FOVS.contains(&self.fov) {
            Err(format!("`fov` is in radians, from {} to {}: 60° is 1.05", FOVS.start(), FOVS.end()))
        } else {
            Ok(self)
        }
    }

    /// The tangent of half the field of view.
    pub fn lens(&self) -> f32 {
        (f64::from(self.fov) / 2.0).tan() as f32
    }

    pub fn forward(&self) -> Vec3 {
        -vec3(self.pitch.cos() * self.yaw.sin(), self.pitch.sin(), self.pitch.cos() * self.yaw.cos())
    }

    /// y × forward, in a form that holds when looking straight down.
    pub fn right(&self) -> Vec3 {
        vec3(-self.yaw.cos(), 0.0, self.yaw.sin())
    }

    pub fn up(&self) -> Vec3 {
        self.forward().cross(self.right())
    }

    pub fn eye(&self) -> Vec3 {
        Vec3::from(self.target) - self.forward() * self.distance
    }

    pub fn view(&self) -> Mat4 {
        let row = |axis: Vec3| axis.extend(-axis.dot(self.eye()));
        Mat4::from_cols(row(self.right()), row(self.up()), row(self.forward()), Vec4::W).transpose()
    }

    pub fn projection(&self, aspect: f32) -> Mat4 {
        let depth = FAR / (FAR - NEAR);
        let (x, y) = (Vec4::X / (self.lens() * aspect), Vec4::Y / self.lens());
        Mat4::from_cols(x, y, vec4(0.0, 0.0, depth, 1.0), Vec4::Z * -NEAR * depth)
    }

    /// Where the ray through a point of the picture (0..1 from the top left) meets y = 0, if that is in front.
    pub fn ground_hit(&self, point: [f32; 2], aspect: f32) -> Option<Vec3> {
        let slope = (Vec2::from(point) * 2.0 - 1.0) * self.lens();
        let ray = self.forward() + self.right() * slope.x * aspect - self.up() * slope.y;
        let distance = -self.eye().y / ray.y;
        (ray.y < 0.0 && distance > 0.0).then(|| (self.eye() + ray * distance).with_y(0.0))
    }

    /// Drags are in picture heights, x to the right and y down.
    pub fn orbited(self, drag: [f32; 2]) -> Self {
        const RADIANS_PER_HEIGHT: f32 = 3.0;
        const STEEPEST: f32 = 1.55;
        Self {
            yaw: self.yaw + drag[0] * RADIANS_PER_HEIGHT,
            pitch: (self.pitch + drag[1] * RADIANS_PER_HEIGHT).clamp(-STEEPEST, STEEPEST),
            ..self
        }
    }

    /// Moves so that what lies at the target follows the drag.
    pub fn panned(self, drag: [f32; 2]) -> Self {
        let shift = (self.up() * drag[1] - self.right() * drag[0]) * 2.0 * self.lens() * self.distance;
        Self { target: (Vec3::from(self.target) + shift).into(), ..self }
    }

    /// A factor above 1 moves closer.
    pub fn zoomed(self, factor: f32) -> Self {
        Self { distance: (self.distance / factor).clamp(2.0 * NEAR, FAR), ..self }
    }

    /// Turns on the spot, to look where the drag goes.
    pub fn turned(self, drag: [f32; 2]) -> Self {
        // Through a long lens, a small turn goes a long way.
        let turned = self.orbited(drag.map(|part| part * self.fov / 2.0));
        Self { target: (self.eye() + turned.forward() * self.distance).into(), ..turned }
    }

    /// Moves to the right, forward and straight up, and takes the target along.
    pub fn flown(self, [right, forward, up]: [f32; 3]) -> Self {
        let shift = self.right() * right + self.forward() * forward + Vec3::Y * up;
        Self { target: (Vec3::from(self.target) + shift).into(), ..self }
    }

    /// A factor above 1 narrows the field of view.
    pub fn magnified(self, factor: f32) -> Self {
        Self { fov: (2.0 * (self.lens() / factor).atan()).clamp(*FOVS.start(), *FOVS.end()), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_hit_projects_back_to_the_pointer() {
        let camera = Camera { fov: 0.7, ..Camera::default() };
        let hit = camera.ground_hit([0.25, 0.75], 2.0).unwrap();
        let clip = (camera.projection(2.0) * camera.view()).project_point3(hit);
        assert!(clip.truncate().abs_diff_eq(Vec2::splat(-0.5), 1e-5), "{clip}");
    }

    #[test]
    fn there_is_no_hit_above_the_horizon() {
        assert_eq!(Camera { pitch: 0.1, ..Camera::default() }.ground_hit([0.5, 0.0], 1.0), None);
    }
}
