//! Picking a pixel on the picture, and the mark that shows which.

use egui::{Align2, Color32, CursorIcon, Painter, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, vec2};
use naga::{Binding, BuiltIn, TypeInner};

use crate::scene::plan::Pass;
use crate::trace::{Invocation, Kind, Subject, Target, Trace, Value};
use crate::ui::Cx;
use crate::ui::inspector::controls;

const RADIUS: f32 = 7.0;
/// Large enough for a finger.
const GRIP: f32 = 36.0;

/// A click picks and a drag still orbits. The mark can be dragged whether or not clicks pick.
pub fn show(ui: &mut Ui, cx: &mut Cx, picture: &Response, is_picking: bool, trace: Option<&Trace>) {
    let (rect, target) = (picture.rect, cx.playground.traced());
    if !rect.is_positive() {
        return;
    }
    let mut picked = picture.interact_pointer_pos().filter(|_| is_picking && picture.clicked());
    if is_picking && picture.hovered() && !picture.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
    let mut pass = None;
    match target {
        None if is_picking => controls::badge(ui, rect, Align2::LEFT_TOP, |ui| {
            ui.label(cx.tr("Click a pixel to trace it", "추적할 픽셀을 누르세요"));
        }),
        Some(Target { invocation: Invocation::Pixel(place), pass: named, .. })
            if is_on_picture(cx, named.as_deref()) =>
        {
            let centre = rect.lerp_inside(place.map(|share| share as f32));
            let grip = Rect::from_center_size(centre, Vec2::splat(GRIP));
            let grip = ui.interact(grip, ui.make_persistent_id("traced pixel"), Sense::CLICK | Sense::DRAG);
            grip.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, cx.tr("Traced pixel", "추적하는 픽셀")));
            // By how far it is dragged, so that a finger need not cover it.
            let dragged = (grip.drag_delta() != Vec2::ZERO).then(|| centre + grip.drag_delta());
            picked = picked.or(dragged).or(grip.interact_pointer_pos().filter(|_| grip.clicked()));
            paint_mark(&ui.painter_at(rect), picked.unwrap_or(centre));
            grip.on_hover_cursor(CursorIcon::Move);
            pass.clone_from(named);
        }
        _ if let Some(place) = trace.and_then(vertex_place) => {
            paint_mark(&ui.painter_at(rect), rect.lerp_inside(place))
        }
        _ => {}
    }
    if let Some(pointer) = picked {
        let place = <[f32; 2]>::from((pointer - rect.min) / rect.size()).map(|share| share.clamp(0.0, 0.9999).into());
        let turn = cx.playground.traced().and_then(|target| target.turn).filter(|_| pass.is_some());
        super::pick(cx, Target { invocation: Invocation::Pixel(place), pass, turn });
    }
}

/// White in a dark edge shows on any picture. The middle is left free.
pub fn paint_mark(painter: &Painter, centre: Pos2) {
    for stroke in [(3.5, Color32::from_black_alpha(170)), (1.5, Color32::WHITE)] {
        painter.circle_stroke(centre, RADIUS - stroke.0 / 2.0, stroke);
        for way in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
            painter.line_segment([centre + way * RADIUS, centre + way * 2.0 * RADIUS], stroke);
        }
    }
}

fn is_on_picture(cx: &Cx, pass: Option<&str>) -> bool {
    let passes = cx.playground.scene().map_or(&[][..], |scene| &scene.plan.passes);
    passes.iter().find(|known| Some(&*known.name) == pass).is_none_or(Pass::draws_to_screen)
}

/// Where a traced vertex lands, as 0..1 from the picture's top left.
fn vertex_place(trace: &Trace) -> Option<Vec2> {
    let (module, last) = (&trace.scene.shader.module, trace.steps.last()?);
    let pass = trace.scene.plan.passes.iter().find(|pass| pass.name == trace.pass && pass.draws_to_screen())?;
    let is_vertex = matches!(trace.subject, Subject::Vertex { .. }) && last.site.kind == Kind::Return;
    let mut entries = pass.entry_points.iter().map(|&index| &module.entry_points[index]);
    let result = entries.find(|entry| is_vertex && *entry.name == *last.site.function)?.function.result.as_ref()?;
    let clip = match (&module.types[result.ty].inner, last.value.as_ref()?) {
        (TypeInner::Struct { members, .. }, Value::Struct(values)) => {
            let is_position =
                |binding: &Option<Binding>| matches!(binding, Some(Binding::BuiltIn(BuiltIn::Position { .. })));
            &values.get(members.iter().position(|member| is_position(&member.binding))?)?.1
        }
        (_, value) => value,
    };
    let [x, y, _, w] = <[_; 4]>::try_from(clip.numbers()).ok()?.map(|number| number.to_f64() as f32);
    Some(vec2(0.5 + 0.5 * x / w, 0.5 - 0.5 * y / w)).filter(|place| w > 0.0 && place.is_finite())
}
