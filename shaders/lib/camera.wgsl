// The camera: from the world to the screen, and back.
//
// Files in lib/ bind in group 1, which leaves group 0 to the scene.

struct Camera {
    view_projection: mat4x4f,
    eye: vec3f,
    aspect: f32,
    forward: vec3f,
    // The tangent of half the vertical field of view.
    lens: f32,
    right: vec3f,
    up: vec3f,
}

@group(1) @binding(10) var<uniform> camera: Camera;

// What `camera.lens` is at the usual field of view.
const LENS = 0.55;

// The matrix goes first: WGSL multiplies columns.
fn project(world: vec3f) -> vec4f {
    return camera.view_projection * vec4f(world, 1.0);
}

// What the rasteriser would store for a point of the world.
fn depth_at(world: vec3f) -> f32 {
    let clip = project(world);
    return saturate(clip.z / clip.w);
}

// The direction from the eye through a point of the screen.
fn view_ray(ndc: vec2f) -> vec3f {
    let across = ndc.x * camera.aspect * camera.right;
    let upward = ndc.y * camera.up;
    return normalize(camera.forward + (across + upward) * camera.lens);
}
