//! The orbit camera: left-handed, y up, clip z in 0..1.

use std::str::FromStr;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};
use serde::{Deserialize, Serialize};

use crate::shader::hints::parse_number;

pub const TAN_HALF_FOV: f32 = 0.55;
pub const NEAR: f32 = 0.05;
pub const FAR: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub target: [f32; 3],
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 0.6, pitch: 0.5, distance: 4.0, target: [0.0, 0.4, 0.0] }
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
}

impl PartialCamera {
    pub fn over(self, scene: Camera) -> Camera {
        Camera {
            yaw: self.yaw.unwrap_or(scene.yaw),
            pitch: self.pitch.unwrap_or(scene.pitch),
            distance: self.distance.unwrap_or(scene.distance),
            target: self.target.unwrap_or(scene.target),
        }
    }
}

impl Camera {
    /// Refuses a camera that would fill the shader's matrices with NaN.
    pub fn checked(self) -> Result<Self, String> {
        let finite = [self.yaw, self.pitch, self.distance].iter().chain(&self.target).all(|number| number.abs() < 1e9);
        if finite && self.distance > 0.0 {
            Ok(self)
        } else {
            Err("a camera needs finite numbers and a distance above 0".into())
        }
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

    pub fn projection(aspect: f32) -> Mat4 {
        let depth = FAR / (FAR - NEAR);
        let (x, y) = (Vec4::X / (TAN_HALF_FOV * aspect), Vec4::Y / TAN_HALF_FOV);
        Mat4::from_cols(x, y, vec4(0.0, 0.0, depth, 1.0), Vec4::Z * -NEAR * depth)
    }

    /// Where the ray through a point of the picture (0..1 from the top left) meets y = 0, if that is in front.
    pub fn ground_hit(&self, point: [f32; 2], aspect: f32) -> Option<Vec3> {
        let slope = (Vec2::from(point) * 2.0 - 1.0) * TAN_HALF_FOV;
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
        let shift = (self.up() * drag[1] - self.right() * drag[0]) * 2.0 * TAN_HALF_FOV * self.distance;
        Self { target: (Vec3::from(self.target) + shift).into(), ..self }
    }

    /// A factor above 1 moves closer.
    pub fn zoomed(self, factor: f32) -> Self {
        Self { distance: (self.distance / factor).clamp(2.0 * NEAR, FAR), ..self }
    }
}

impl FromStr for Camera {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split(',').map(|number| parse_number(number).map(|n| n as f32)).collect::<Result<Vec<_>, _>>()?[..] {
            [yaw, pitch, distance, x, y, z] => Self { yaw, pitch, distance, target: [x, y, z] }.checked(),
            _ => Err("expected six numbers: YAW,PITCH,DISTANCE,X,Y,Z".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_hit_projects_back_to_the_pointer() {
        let camera = Camera::default();
        let hit = camera.ground_hit([0.25, 0.75], 2.0).unwrap();
        let clip = (Camera::projection(2.0) * camera.view()).project_point3(hit);
        assert!(clip.truncate().abs_diff_eq(Vec2::splat(-0.5), 1e-5), "{clip}");
    }

    #[test]
    fn there_is_no_hit_above_the_horizon() {
        assert_eq!(Camera { pitch: 0.1, ..Camera::default() }.ground_hit([0.5, 0.0], 1.0), None);
    }
}
