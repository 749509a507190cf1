//! The names under which shaders ask for each feed.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Feed, key_code, key_name};
use crate::names::{Name, plain_name};

/// The documented name comes first. `a|b_c` stands for `a_c` and `b_c`.
#[rustfmt::skip]
const SPELLINGS: &[(Feed, &str)] = &[
    (Feed::Time, "time elapsed seconds elapsed|total|global|current|playback|run_time \
        time_elapsed|seconds|secs|sec|s|value elapsed_seconds|secs time_since_start"),
    (Feed::DeltaTime, "delta_time time_delta dt delta_t|seconds|secs frame_time"),
    (Feed::Frame, "frame frame_count|index|idx|number|num|counter|id"),
    (Feed::FrameRate, "frame_rate fps"),
    (Feed::Turn, "turn"),
    (Feed::Date, "date"),
    (Feed::Audio, "audio audio|sound_levels"),
    (Feed::Resolution, "resolution res screen window canvas viewport target|render|output|view_size|resolution \
        screen|window|win|canvas|viewport|surface|display|framebuffer_size|res|resolution|dim|dims|dimension|dimensions|extent"),
    (Feed::ScreenWidth, "screen_width window|canvas|viewport|surface|display|framebuffer|target|resolution_width \
        screen|window|canvas|viewport_w resolution|res_x screen|window_size_x"),
    (Feed::ScreenHeight, "screen_height window|canvas|viewport|surface|display|framebuffer|target|resolution_height \
        screen|window|canvas|viewport_h resolution|res_y screen|window_size_y"),
    (Feed::Aspect, "aspect aspect_ratio camera|screen|window|canvas|viewport_aspect|aspectratio"),
    (Feed::Mouse, "mouse cursor pointer mouse|cursor|pointer_pos|position mouse_xy"),
    (Feed::MouseX, "mouse_x cursor_x"),
    (Feed::MouseY, "mouse_y cursor_y"),
    (Feed::MouseUv, "mouse_uv mouse_normalized cursor_uv"),
    (Feed::MouseClip, "mouse_clip mouse_ndc"),
    (Feed::MouseGl, "mouse_gl"),
    (Feed::MouseGlUv, "mouse_gl_uv"),
    (Feed::MouseDown, "mouse_down mouse_click|pressed|button"),
    (Feed::MouseShadertoy, "mouse_shadertoy"),
    (Feed::ClickPosition, "click_position click click_pos|xy mouse_click_pos|position"),
    (Feed::DragPosition, "drag_position drag_pos mouse_drag"),
    (Feed::DragDelta, "drag_delta"),
    (Feed::MouseWheel, "mouse_wheel wheel scroll_wheel mouse_scroll"),
    (Feed::WheelDelta, "wheel_delta mouse_wheel_delta"),
    (Feed::MouseZoom, "mouse_zoom"),
    (Feed::Wasd, "wasd arrow_keys keys_wasd|arrows wasd_keys"),
    (Feed::GroundHit, "ground_hit pointer_hit"),
    (Feed::CameraEye, "camera_eye eye camera|eye|view_position|pos"),
    (Feed::CameraTarget, "camera_target camera_focus"),
    (Feed::CameraForward, "camera_forward"),
    (Feed::CameraRight, "camera_right"),
    (Feed::CameraUp, "camera_up"),
    (Feed::CameraFov, "camera_fov fov fov_y field_of_view camera_fov_y"),
    (Feed::CameraLens, "camera_lens tan_half_fov"),
    (Feed::ViewProjection, "view_projection view_proj|project mvp vp model|world|camera_view_projection|proj \
        proj|projection_view clip_from_world"),
    (Feed::InverseViewProjection, "inverse_view_projection inverse|inv_view|modelview_projection|proj inverse|inv_vp|mvp \
        view_projection|proj_inverse|inv vp|mvp_inverse|inv world_from_clip"),
    (Feed::ViewMatrix, "view_matrix view camera|model|world_view view_from_world"),
    (Feed::Projection, "projection proj clip_from_view"),
    (Feed::InverseView, "inverse_view inv_view view_inverse|inv world_from_view"),
    (Feed::InverseProjection, "inverse_projection inverse|inv_projection|proj projection|proj_inverse|inv view_from_clip"),
];

/// By each spelling's [`plain_name`].
static FEEDS: LazyLock<HashMap<String, Feed>> = LazyLock::new(|| {
    let extend = |heads: Vec<String>, words: &str| {
        heads.iter().flat_map(|head| words.split('|').map(move |word| format!("{head}{word}"))).collect()
    };
    let spell = |pattern: &str| pattern.split('_').fold(vec![String::new()], extend);
    let of_feed =
        |(feed, patterns): (Feed, &'static str)| patterns.split(' ').flat_map(spell).map(move |name| (name, feed));
    SPELLINGS.iter().copied().flat_map(of_feed).collect()
});

impl Feed {
    pub fn names() -> impl Iterator<Item = &'static str> {
        SPELLINGS.iter().filter_map(|(_, names)| names.split(' ').next())
    }

    /// As the docs and `@auto` write it.
    pub fn name(self) -> String {
        if let Self::Key(code) = self {
            return format!("key_{}", key_name(code).to_lowercase());
        }
        let spellings = SPELLINGS.iter().find(|(feed, _)| *feed == self);
        spellings.and_then(|(_, names)| names.split(' ').next()).unwrap_or_default().to_owned()
    }

    pub fn named(name: &str) -> Option<Self> {
        let plain = plain_name(name);
        let lookup = |plain: &str| {
            let bare = || FEEDS.get(plain.strip_suffix("matrix").or(plain.strip_suffix("mat"))?);
            // `keys` is not the S key.
            let key = || key_code(plain.strip_prefix("key").filter(|_| Name::new(name).has_any(&["key"]))?);
            FEEDS.get(plain).or_else(bare).copied().or_else(|| key().map(Self::Key))
        };
        // `utime` has a prefix, but the `u` of `uvp` may be any letter.
        let is_prefixed = |rest: &&str| rest.len() > 3 || matches!(Name::new(name).words().next(), Some("i" | "u"));
        lookup(&plain).or_else(|| lookup(plain.strip_prefix(['i', 'u']).filter(is_prefixed)?))
    }
}
