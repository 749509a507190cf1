//! A direction as a ball that is lit from there. Turning it keeps the vector's length.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use egui::{Color32, Mesh, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Mat3, Vec2, Vec3};

use super::number::Number;
use crate::params::Scalar;
use crate::shader::hints::Bounds;
use crate::ui::theme::{CONTROL_HEIGHT, palette};
use crate::ui::{Cx, picture};

/// Of the ball in the popup, in points.
const SIDE: f32 = 170.0;
const RINGS: u32 = 12;
const SPOKES: u32 = 48;

/// Fills `ui`. `numbers` is x, y and perhaps z; a fourth stays. Returns whether they changed.
pub fn edit(ui: &mut Ui, cx: &Cx, name: &str, numbers: &mut [f64]) -> bool {
    let (is_flat, camera) = (numbers.len() == 2, cx.playground.camera());
    let vector = Vec3::from(std::array::from_fn(|axis| numbers.get(axis).map_or(0.0, |&number| number as f32)));
    let direction = vector.normalize_or_zero();
    // The ball is seen as the picture is: x right, y up, z towards the viewer.
    let from_view = match !is_flat && picture::has_camera(cx) {
        true => Mat3::from_cols(camera.right(), camera.up(), -camera.forward()),
        false => Mat3::IDENTITY,
    };
    let seen = from_view.transpose() * direction;
    let button = ui.allocate_rect(ui.max_rect(), Sense::click());
    paint(ui, &button, seen, &format!("{name} {}", cx.tr("direction", "방향")));

    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let turned = popup.gap(4.0).show(|ui| {
        let ball = ui.allocate_response(egui::Vec2::splat(SIDE), Sense::CLICK | Sense::DRAG);
        paint(ui, &ball, seen, &format!("{name} {}", cx.tr("ball", "공")));
        let dragged = ball.interact_pointer_pos().map(|pointer| {
            let place = Vec2::from(<[f32; 2]>::from(pointer - ball.rect.center())) * Vec2::new(2.0, -2.0) / SIDE;
            from_view * if is_flat { place.normalize_or(Vec2::Y).extend(0.0) } else { on_ball(place) }
        });
        angles(ui, cx, name, direction, is_flat).or(dragged)
    });
    let Some(turned) = turned.and_then(|shown| shown.inner) else { return false };
    // Rounding leaves a unit vector a little off, which must not add up.
    let length =
        Some(vector.length()).filter(|length| length.is_normal() && (length - 1.0).abs() > 1e-3).unwrap_or(1.0);
    for (number, part) in numbers.iter_mut().zip(turned.to_array()) {
        *number = (f64::from(part) * 1e4).round() / 1e4 * f64::from(length) + 0.0;
    }
    true
}

/// The ball has radius 1. Past its rim, the point goes on round the back.
fn on_ball(place: Vec2) -> Vec3 {
    let (reach, side) =
        if place.length() > 1.0 { ((2.0 - place.length()).max(0.0), -1.0) } else { (place.length(), 1.0) };
    (place.normalize_or_zero() * reach).extend(side * (1.0 - reach * reach).sqrt())
}

/// The direction as angles, to type or drag. Returns another if the user changed one.
fn angles(ui: &mut Ui, cx: &Cx, name: &str, direction: Vec3, is_flat: bool) -> Option<Vec3> {
    let mut angle = |label: &str, value: f32, most: f32| {
        let (_, row) = ui.allocate_space(vec2(SIDE, CONTROL_HEIGHT));
        let (left, right) = row.split_left_right_at_fraction(0.45);
        super::control::cell(ui, left, 0).weak(label);
        let bounds = Some(Bounds { min: -f64::from(most), max: most.into(), step: None });
        let number = Number { value: value.into(), scalar: Scalar::F32, bounds, is_log: false, is_angle: true };
        let ui = &mut super::control::cell(ui, right, 1 + usize::from(most == PI));
        number.edit(ui, &format!("{name} {label}")).map(|angle| angle as f32)
    };
    if is_flat {
        let turned = angle(cx.tr("Angle", "각도"), direction.y.atan2(direction.x), PI);
        return turned.map(|angle| Vec2::from_angle(angle).extend(0.0));
    }
    let (around, above) = (direction.x.atan2(direction.z), direction.y.clamp(-1.0, 1.0).asin());
    let turned = angle(cx.tr("Azimuth", "방위각"), around, PI).map(|around| (around, above));
    let raised = angle(cx.tr("Elevation", "고도"), above, FRAC_PI_2).map(|above| (around, above));
    turned
        .or(raised)
        .map(|(around, above)| Vec3::new(above.cos() * around.sin(), above.sin(), above.cos() * around.cos()))
}

fn paint(ui: &Ui, response: &Response, seen: Vec3, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let (rect, palette) = (response.rect, palette(ui));
    let radius = rect.size().min_elem() / 2.0 - 1.0;
    let place = |point: Vec3| rect.center() + vec2(point.x, -point.y) * radius;
    let mut ball = Mesh::default();
    for (ring, spoke) in (0..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
        let (across, depth) = (ring as f32 / RINGS as f32 * FRAC_PI_2).sin_cos();
        let normal = (Vec2::from_angle(spoke as f32 / SPOKES as f32 * TAU) * across).extend(depth);
        ball.colored_vertex(place(normal), Color32::from_gray((40.0 + 190.0 * normal.dot(seen).max(0.0)) as u8));
        if ring > 0 {
            let [here, next] = [spoke, (spoke + 1) % SPOKES].map(|spoke| ring * SPOKES + spoke);
            ball.add_triangle(here, next, here - SPOKES);
            ball.add_triangle(next, next - SPOKES, here - SPOKES);
        }
    }
    let painter = ui.painter();
    painter.add(ball);
    let edge = if response.hovered() || response.has_focus() { palette.text } else { palette.line };
    painter.circle_stroke(rect.center(), radius, (1.0, edge));
    if seen != Vec3::ZERO {
        // The tip is hollow while it is behind the ball.
        let (width, colour) = ((radius / 30.0).max(1.0), crate::ui::theme::DARK.accent);
        let fill = if seen.z < 0.0 { Color32::from_gray(40) } else { colour };
        painter.line_segment([rect.center(), place(seen)], (width, colour));
        painter.circle(
            place(seen),
            2.0 * width,
            fill,
            (width / 1.5, if seen.z < 0.0 { colour } else { Color32::BLACK }),
        );
    }
}
