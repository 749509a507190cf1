//! What the app fills fields with.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::{Camera, Controls, Drag, Pointer, Shape, Values};
use crate::sound::Sound;

pub const TICKS_PER_SECOND: f64 = 60.0;
const ZOOM_PER_NOTCH: f64 = 1.05;

/// The last tick that has run at a time.
pub fn tick_at(time: f64) -> u64 {
    (time * TICKS_PER_SECOND).round() as u64
}

/// Everything that decides a picture, besides the scene.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub values: &'a Values,
    pub sound: &'a Sound,
    pub camera: Camera,
    pub time: f64,
    pub delta_time: f64,
    /// Of the picture, in pixels.
    pub size: [u32; 2],
    pub controls: Controls,
    /// Of a scene that counts its frames, once it is known which this is.
    pub frame: Option<u64>,
}

impl<'a> Inputs<'a> {
    /// A repeatable moment: no pointer or key, and one tick since the last frame.
    pub fn still(values: &'a Values, camera: Camera, time: f64, size: [u32; 2]) -> Self {
        let (delta_time, controls) = (1.0 / TICKS_PER_SECOND, Controls::default());
        Self { values, sound: Sound::SILENCE, camera, time, delta_time, size, controls, frame: None }
    }

    pub fn tick(&self) -> u64 {
        tick_at(self.time)
    }

    pub fn at_tick(self, tick: u64) -> Self {
        Self { time: tick as f64 / TICKS_PER_SECOND, delta_time: 1.0 / TICKS_PER_SECOND, frame: None, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feed {
    Time,
    DeltaTime,
    Frame,
    FrameRate,
    /// Of a `Repeat`. Only whoever runs the passes knows it, so here it is 0.
    Turn,
    Date,
    Resolution,
    ScreenWidth,
    ScreenHeight,
    Aspect,
    Mouse,
    MouseX,
    MouseY,
    MouseUv,
    MouseClip,
    /// From the bottom left, as GLSL hosts give it.
    MouseGl,
    MouseGlUv,
    MouseDown,
    /// Shadertoy's `iMouse`.
    MouseShadertoy,
    ClickPosition,
    DragPosition,
    DragDelta,
    MouseWheel,
    WheelDelta,
    MouseZoom,
    /// By its code.
    Key(u8),
    Wasd,
    GroundHit,
    CameraEye,
    CameraTarget,
    CameraForward,
    CameraRight,
    CameraUp,
    CameraFov,
    CameraLens,
    ViewProjection,
    InverseViewProjection,
    ViewMatrix,
    Projection,
    InverseView,
    InverseProjection,
    Audio,
}

impl Feed {
    pub fn fits(self, shape: Shape) -> bool {
        use Feed::*;
        match self {
            Time | DeltaTime | Frame | FrameRate | ScreenWidth | ScreenHeight | Aspect => shape.count() == 1,
            MouseX | MouseY | MouseDown | MouseWheel | WheelDelta | MouseZoom => shape.count() == 1,
            CameraFov | CameraLens | Turn => shape.count() == 1,
            Key(_) => shape.columns == 1,
            MouseShadertoy | ClickPosition | DragPosition | DragDelta | Wasd => shape.columns == 1 && shape.rows > 1,
            Resolution | Mouse | MouseUv | MouseClip | MouseGl | MouseGlUv => shape.columns == 1 && shape.rows > 1,
            Date | Audio => shape.columns == 1 && shape.rows == 4,
            GroundHit | CameraEye | CameraTarget | CameraForward | CameraRight | CameraUp => {
                shape.columns == 1 && shape.rows > 2
            }
            ViewProjection | InverseViewProjection | ViewMatrix | Projection | InverseView | InverseProjection => {
                shape.count() == 16
            }
        }
    }

    pub fn follows_clock(self) -> bool {
        matches!(self, Self::Time | Self::DeltaTime | Self::Frame | Self::Date | Self::Audio)
    }

    /// Whether it counts where the pointer is while its button is up.
    pub fn follows_hover(self) -> bool {
        use Feed::*;
        matches!(self, Mouse | MouseX | MouseY | MouseUv | MouseClip | MouseGl | MouseGlUv | MouseDown | GroundHit)
    }

    pub fn follows_pointer(self) -> bool {
        use Feed::*;
        self.follows_hover() || matches!(self, MouseShadertoy | ClickPosition | DragPosition | DragDelta)
    }

    pub fn follows_wheel(self) -> bool {
        matches!(self, Self::MouseWheel | Self::WheelDelta | Self::MouseZoom)
    }

    pub fn follows_keys(self) -> bool {
        matches!(self, Self::Key(_) | Self::Wasd)
    }

    pub fn follows_controls(self) -> bool {
        self.follows_pointer() || self.follows_wheel() || self.follows_keys()
    }

    /// Whether it changes with the field of view.
    pub fn follows_lens(self) -> bool {
        use Feed::*;
        matches!(self, CameraFov | CameraLens | Projection | InverseProjection | ViewProjection | InverseViewProjection)
    }

    pub fn follows_camera(self) -> bool {
        use Feed::*;
        matches!(self, GroundHit | CameraEye | CameraTarget | CameraForward | CameraRight | CameraUp)
            || matches!(self, ViewProjection | InverseViewProjection | ViewMatrix | InverseView)
    }

    /// At least as many numbers as any shape that fits.
    pub fn value(self, inputs: &Inputs) -> Vec<f64> {
        let Inputs { camera, controls, .. } = inputs;
        let Controls { pointer, drag, changes, .. } = controls;
        let [width, height] = inputs.size.map(f64::from);
        let aspect = (width / height) as f32;
        let down = f64::from(pointer.down);
        let [u, v] = pointer.position.map(f64::from);
        // Every host starts the mouse at 0, 0, wherever that is.
        let once_moved = |mouse: Vec<f64>| if *pointer == Pointer::default() { vec![0.0; 4] } else { mouse };
        let pixels = |[u, v]: [f32; 2]| vec![f64::from(u) * width, f64::from(v) * height, down, down];
        let vector = |xyz: Vec3, w| xyz.extend(w).to_array().map(f64::from).to_vec();
        let matrix = |matrix: Mat4| matrix.to_cols_array().map(f64::from).to_vec();
        let view_projection = || camera.projection(aspect) * camera.view();
        match self {
            Self::Time => vec![inputs.time],
            Self::DeltaTime => vec![inputs.delta_time],
            Self::Frame => vec![inputs.frame.unwrap_or(inputs.tick()) as f64],
            Self::Resolution => vec![width, height, 1.0, 1.0],
            Self::ScreenWidth => vec![width],
            Self::ScreenHeight => vec![height],
            Self::Aspect => vec![width / height],
            Self::FrameRate => vec![TICKS_PER_SECOND],
            Self::Turn => vec![0.0],
            // The same input gives the same pixels on any day.
            Self::Date => vec![2000.0, 0.0, 1.0, inputs.time],
            Self::Audio => inputs.sound.levels(inputs.time).map(f64::from).to_vec(),
            Self::Mouse => pixels(pointer.position),
            Self::MouseX => vec![u * width],
            Self::MouseY => vec![v * height],
            Self::MouseUv => vec![u, v, down, down],
            Self::MouseClip => once_moved(vec![2.0 * u - 1.0, 1.0 - 2.0 * v, down, down]),
            Self::MouseGl => {
                let (x, y, sign) = (u * width, (1.0 - v) * height, 2.0 * down - 1.0);
                once_moved(vec![x, y, sign * x, sign * y])
            }
            Self::MouseGlUv => once_moved(vec![u, 1.0 - v, down, down]),
            Self::MouseDown => vec![down],
            Self::MouseShadertoy => drag.map_or(vec![0.0; 4], |Drag { start, end }| {
                let from_bottom = |place| {
                    let place = pixels(place);
                    [place[0], height - place[1]].map(f64::floor)
                };
                let ([x, y], [click_x, click_y]) = (from_bottom(end), from_bottom(start));
                let sign = |is_positive| if is_positive { 1.0 } else { -1.0 };
                vec![x, y, sign(pointer.down) * click_x, sign(changes.clicked) * click_y]
            }),
            Self::ClickPosition => pixels(drag.map_or([0.0; 2], |drag| drag.start)),
            Self::DragPosition => pixels(drag.map_or([0.5; 2], |drag| drag.end)),
            Self::DragDelta => pixels(changes.drag.into()),
            Self::MouseWheel => vec![controls.wheel.into()],
            Self::WheelDelta => vec![changes.wheel.into()],
            Self::MouseZoom => vec![ZOOM_PER_NOTCH.powf(controls.wheel.into())],
            Self::Key(code) => [controls.keys, changes.pressed, controls.toggled, Default::default()]
                .map(|keys| f64::from(keys.contains(code)))
                .to_vec(),
            Self::Wasd => vector(controls.keys.movement().into(), 0.0),
            Self::GroundHit => match camera.ground_hit(pointer.position, aspect) {
                Some(hit) if pointer.over => vector(hit, 1.0),
                _ => vec![0.0; 4],
            },
            Self::CameraEye => vector(camera.eye(), 1.0),
            Self::CameraTarget => vector(camera.target.into(), 1.0),
            Self::CameraForward => vector(camera.forward(), 0.0),
            Self::CameraRight => vector(camera.right(), 0.0),
            Self::CameraUp => vector(camera.up(), 0.0),
            Self::CameraFov => vec![camera.fov.into()],
            Self::CameraLens => vec![camera.lens().into()],
            Self::ViewProjection => matrix(view_projection()),
            Self::InverseViewProjection => matrix(view_projection().as_dmat4().inverse().as_mat4()),
            Self::ViewMatrix => matrix(camera.view()),
            Self::Projection => matrix(camera.projection(aspect)),
            Self::InverseView => matrix(camera.view().inverse()),
            Self::InverseProjection => matrix(camera.projection(aspect).inverse()),
        }
    }
}
