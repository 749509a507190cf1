//! Chooses among the scene's textures and buffers.

use egui::Ui;

use super::buffer::BufferView;
use super::controls;
use super::texture::TextureView;
use super::writer::Writer;
use crate::gpu::Object;
use crate::playground::{AfterPass, Playground};
use crate::scene::Scene;
use crate::scene::plan::{Pass, ResourceKind};
use crate::ui::Cx;
use crate::ui::turns::Turns;

#[derive(Clone, PartialEq)]
enum Subject {
    Resource(String),
    /// The picture's own depth buffer.
    Depth,
}

#[derive(Default)]
pub struct ResourceView {
    /// The first stands in while there is none of that name.
    chosen: Option<Subject>,
    /// The name of the pass that it is viewed after; none, or one that has gone, is the end of the frame.
    after: Option<String>,
    /// Of that pass's `Repeat`; none is the last.
    turn: Option<u32>,
    texture: Option<(Subject, TextureView)>,
    buffer: BufferView,
}

impl ResourceView {
    pub fn choose(&mut self, name: &str) {
        self.chosen = Some(Subject::Resource(name.to_owned()));
    }

    pub fn shows_depth(&self, playground: &Playground) -> bool {
        let subjects = playground.scene().map(|scene| subjects(scene)).unwrap_or_default();
        subjects.get(self.index_in(&subjects)) == Some(&Subject::Depth)
    }

    pub fn after_pass(&self, playground: &Playground) -> Option<AfterPass> {
        let scene = playground.scene()?;
        let (pass, subjects) = (scene.plan.passes[self.after_in(scene)?].name.clone(), subjects(scene));
        let Subject::Resource(name) = subjects.get(self.index_in(&subjects))? else { return None };
        Some(AfterPass { resource: name.clone(), pass, turn: self.turn })
    }

    fn after_in(&self, scene: &Scene) -> Option<usize> {
        let after = self.after.as_ref()?;
        scene.plan.passes.iter().position(|pass| pass.name == *after)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, scene: &Scene) {
        let subjects = subjects(scene);
        let current = self.index_in(&subjects);
        let Some(subject) = subjects.get(current) else {
            let none = cx.tr(
                "This scene has no textures or buffers. Point at the picture to read a pixel.",
                "이 장면에는 텍스처나 버퍼가 없습니다. 화면을 가리키면 픽셀 값을 볼 수 있습니다.",
            );
            return controls::note(ui, none);
        };
        let names = subjects.iter().map(|subject| match subject {
            Subject::Resource(name) => name,
            Subject::Depth => cx.tr("Depth of the picture", "화면의 깊이"),
        });
        let (names, title): (Vec<_>, _) = (names.collect(), cx.tr("Texture or buffer", "텍스처 또는 버퍼"));
        let (player, after) = (cx.runtime.player(), self.after_in(scene));
        let (object, index) = match subject {
            Subject::Resource(name) if after.is_some() => {
                (player.resource_after_pass().cloned(), scene.plan.resource_named(name))
            }
            Subject::Resource(name) => (player.instance().resource(name).cloned(), scene.plan.resource_named(name)),
            Subject::Depth => (player.depth().cloned().map(Object::Texture), None),
        };
        let look = self.texture.as_ref().map(|(_, view)| view.look()).unwrap_or_default();
        let writer = index.and_then(|index| Writer::of(cx, scene, (index, look), after.map(|pass| (pass, self.turn))));
        let turns = Turns::of(cx, after);
        let (moments, moment_title) = (moments(cx, scene, index), cx.tr("When to look", "보는 시점"));
        let (mut clicked, mut moment) = (None, None);
        let chooser = |ui: &mut Ui| {
            clicked = controls::choose(ui, title, &names, current);
            moment = controls::choose(ui, moment_title, &moments, after.map_or(0, |pass| pass + 1));
            if turns.are_several() && ui.layout().main_wrap {
                ui.end_row();
            }
            turns.choose(ui, &mut self.turn);
        };
        self.texture.take_if(|(shown, _)| shown != subject);
        match (object, index) {
            (Some(Object::Texture(source)), _) => {
                let (_, view) = self.texture.get_or_insert_with(|| (subject.clone(), TextureView::new(&source)));
                let kind = index.map(|index| &scene.plan.resources[index].kind);
                view.show(ui, cx, (&source, kind), writer, chooser);
            }
            (Some(Object::Buffer(buffer)), Some(index)) => {
                self.buffer.show(ui, cx, &scene.tables(index), &buffer, writer, chooser)
            }
            _ => _ = ui.horizontal(chooser),
        }
        if let Some(moment) = moment {
            self.turn = None;
            self.after = moment.checked_sub(1).map(|pass| scene.plan.passes[pass].name.clone());
            ui.ctx().request_repaint();
        }
        if let Some(index) = clicked {
            *self = Self { chosen: Some(subjects[index].clone()), ..Self::default() };
            ui.ctx().request_repaint();
        }
    }

    fn index_in(&self, subjects: &[Subject]) -> usize {
        subjects.iter().position(|subject| Some(subject) == self.chosen.as_ref()).unwrap_or(0)
    }
}

fn subjects(scene: &Scene) -> Vec<Subject> {
    let resources = scene.plan.resources.iter();
    let readable = resources.filter(|resource| {
        !matches!(resource.kind, ResourceKind::Sampler { .. } | ResourceKind::Mesh(_) | ResourceKind::Constants(_))
    });
    let named = readable.map(|resource| Subject::Resource(resource.name.clone()));
    named.chain(scene.plan.screen_has_depth().then_some(Subject::Depth)).collect()
}

/// The end of the frame, then each pass. There are none for what no pass writes.
fn moments(cx: &Cx, scene: &Scene, resource: Option<usize>) -> Vec<String> {
    let writes = |pass: &Pass| pass.writes().any(|written| Some(written) == resource);
    let after = |pass: &Pass| {
        let (name, note) = (&pass.name, if writes(pass) { "" } else { cx.tr(" (no change)", " (그대로)") });
        cx.playground.language().pick(format!("after {name}{note}"), format!("{name} 뒤{note}"))
    };
    let end = cx.tr("at the frame's end", "프레임 끝").to_owned();
    let passes = &scene.plan.passes;
    if passes.iter().any(writes) { std::iter::once(end).chain(passes.iter().map(after)).collect() } else { Vec::new() }
}
