//! What a picture is to be drawn from.

use crate::animation::Animator;
use crate::params::{Camera, Controls, Inputs, Values};
use crate::sound::Sound;

/// One picture that is asked for: [`Inputs`] that outlast the call.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameRequest {
    pub values: Values,
    pub sound: Sound,
    pub camera: Camera,
    pub time: f64,
    pub delta_time: f64,
    pub size: [u32; 2],
    pub controls: Controls,
    /// See [`Inputs::frame`]. Only a request that was drawn has it.
    pub frame: Option<u64>,
    /// Whether the simulation takes its values from the timeline, as it does the controls.
    pub replays_values: bool,
    /// Has the last word on the values and the camera, here and in all that leads up to this picture.
    pub animator: Animator,
}

impl FrameRequest {
    pub fn animated_at(mut self, time: f64) -> Self {
        self.animator.set_values(&mut self.values, time);
        self.camera = self.animator.camera(time).unwrap_or(self.camera);
        self
    }

    pub fn inputs(&self) -> Inputs<'_> {
        let Self { ref values, ref sound, camera, time, delta_time, size, controls, frame, .. } = *self;
        Inputs { values, sound, camera, time, delta_time, size, controls, frame }
    }
}

impl From<Inputs<'_>> for FrameRequest {
    fn from(Inputs { values, sound, camera, time, delta_time, size, controls, .. }: Inputs) -> Self {
        Self {
            values: values.clone(),
            sound: sound.clone(),
            camera,
            time,
            delta_time,
            size,
            controls,
            frame: None,
            replays_values: true,
            animator: Animator::default(),
        }
    }
}
