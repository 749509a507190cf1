//! The name of what is traced, and the menu that sets it by its numbers.

use std::mem::discriminant;

use egui::{DragValue, PopupCloseBehavior, RichText, Ui};

use crate::scene::plan::Pass;
use crate::trace::{Invocation, Subject, Target, Trace};
use crate::ui::turns::Turns;
use crate::ui::{Cx, widgets};

const KINDS: [Invocation; 3] =
    [Invocation::Pixel([0.5; 2]), Invocation::Vertex { vertex: 0, instance: 0 }, Invocation::Thread([0; 3])];

pub fn menu(ui: &mut Ui, cx: &mut Cx, trace: Option<&Trace>) {
    let before = cx.playground.traced();
    let is_alike =
        |trace: &&Trace| before.is_some_and(|target| is_same_kind(trace.target.invocation, target.invocation));
    let trace = trace.filter(is_alike);
    let size = match trace.map(|trace| &trace.subject) {
        Some(Subject::Fragment(fragment)) => fragment.size,
        _ => cx.playground.inputs().size,
    };
    let title = match (trace, before) {
        (Some(trace), _) => {
            let turn = trace.turn.map(|turn| format!(" · {} {turn}", cx.tr("turn", "회차"))).unwrap_or_default();
            format!("{} · {}{turn}", name(cx, &trace.subject), trace.steps[0].site.function)
        }
        (None, Some(target)) => kind_name(cx, target.invocation).to_owned(),
        (None, None) => cx.tr("Nothing picked", "고른 것 없음").to_owned(),
    };
    let button = widgets::drop_down(ui, RichText::new(title).strong(), cx.tr("What is traced", "추적할 대상"));
    let mut target = before.cloned();
    let menu = widgets::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| edit(ui, cx, &mut target, size, trace));
    if let Some(target) = target.filter(|target| Some(target) != before) {
        super::pick(cx, target);
    }
}

fn edit(ui: &mut Ui, cx: &Cx, target: &mut Option<Target>, size: [u32; 2], trace: Option<&Trace>) {
    let passes = cx.playground.scene().map_or(&[][..], |scene| &scene.plan.passes);
    ui.horizontal(|ui| {
        for kind in KINDS.into_iter().filter(|&kind| passes.iter().any(|pass| has(pass, kind))) {
            let is_on = target.as_ref().is_some_and(|target| is_same_kind(target.invocation, kind));
            if widgets::tab(ui, is_on, kind_name(cx, kind)).clicked() && !is_on {
                *target = Some(kind.into());
            }
        }
    });
    let Some(Target { invocation, pass, turn }) = target else { return };
    ui.add_space(4.0);
    ui.horizontal(|ui| match invocation {
        Invocation::Pixel(place) => {
            let mut pixel = [0, 1].map(|axis| (place[axis] * f64::from(size[axis])) as u32);
            let changes = [0, 1].map(|axis| number(ui, ["x", "y"][axis], &mut pixel[axis], size[axis].max(1) - 1));
            if changes.contains(&true) {
                *invocation = Invocation::pixel(pixel, size);
            }
        }
        Invocation::Vertex { vertex, instance } => {
            number(ui, cx.tr("vertex", "정점"), vertex, u32::MAX);
            number(ui, cx.tr("instance", "인스턴스"), instance, u32::MAX);
        }
        Invocation::Thread(id) => {
            ["x", "y", "z"].iter().zip(id).for_each(|(name, id)| _ = number(ui, name, id, u32::MAX))
        }
    });
    let traced = trace.and_then(|trace| passes.iter().position(|pass| pass.name == trace.pass));
    Turns::of(cx, traced).choose(ui, turn);
    ui.separator();
    widgets::menu_list(ui, |ui| {
        let any = match invocation {
            Invocation::Pixel(_) => cx.tr("The pass that won the pixel", "픽셀을 차지한 패스"),
            _ => cx.tr("The likeliest pass", "가장 알맞은 패스"),
        };
        let named =
            passes.iter().filter(|pass| has(pass, *invocation)).map(|pass| (Some(&pass.name), pass_name(cx, pass)));
        for (choice, name) in std::iter::once((None, any.to_owned())).chain(named) {
            if ui.selectable_label(pass.as_ref() == choice, name).clicked() {
                (*pass, *turn) = (choice.cloned(), None);
            }
        }
    });
}

/// A draw is named after its vertex stage, which says little to one who is after a pixel.
fn pass_name(cx: &Cx, pass: &Pass) -> String {
    let fragment = cx.playground.scene().and_then(|scene| scene.fragment_of(pass));
    fragment.filter(|name| *name != pass.name).map_or(pass.name.clone(), |name| format!("{} + {name}", pass.name))
}

fn number(ui: &mut Ui, name: &str, value: &mut u32, most: u32) -> bool {
    let label = ui.weak(name);
    ui.add(DragValue::new(value).range(0..=most).speed(0.2)).labelled_by(label.id).changed()
}

fn has(pass: &Pass, kind: Invocation) -> bool {
    match kind {
        Invocation::Pixel(_) => pass.raster().is_some(),
        Invocation::Vertex { .. } => pass.raster().is_some_and(|raster| raster.generated_vertex.is_none()),
        Invocation::Thread(_) => pass.raster().is_none(),
    }
}

fn is_same_kind(one: Invocation, other: Invocation) -> bool {
    discriminant(&one) == discriminant(&other)
}

fn kind_name(cx: &Cx, kind: Invocation) -> &'static str {
    match kind {
        Invocation::Pixel(_) => cx.tr("Pixel", "픽셀"),
        Invocation::Vertex { .. } => cx.tr("Vertex", "정점"),
        Invocation::Thread(_) => cx.tr("Thread", "스레드"),
    }
}

fn name(cx: &Cx, subject: &Subject) -> String {
    let [pixel, vertex, thread] = KINDS.map(|kind| kind_name(cx, kind));
    match subject {
        Subject::Fragment(fragment) => format!("{pixel} {}, {}", fragment.pixel[0], fragment.pixel[1]),
        Subject::Vertex { vertex: index, instance } => {
            format!("{vertex} {index}, {} {instance}", cx.tr("instance", "인스턴스"))
        }
        Subject::Thread([x, y, z]) => format!("{thread} {x}, {y}, {z}"),
    }
}
