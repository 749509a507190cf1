//! Chooses among the scene's textures and buffers.

use egui::Ui;

use super::buffer::BufferView;
use super::controls;
use super::texture::TextureView;
use crate::gpu::Object;
use crate::playground::Playground;
use crate::scene::Scene;
use crate::scene::plan::ResourceKind;
use crate::ui::Cx;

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
        let mut clicked = None;
        let chooser = |ui: &mut Ui| clicked = controls::choose(ui, title, &names, current);
        let (object, index) = match subject {
            Subject::Resource(name) => {
                (cx.runtime.player().instance().resource(name).cloned(), scene.plan.resource_named(name))
            }
            Subject::Depth => (cx.runtime.player().depth().cloned().map(Object::Texture), None),
        };
        self.texture.take_if(|(shown, _)| shown != subject);
        match (object, index) {
            (Some(Object::Texture(source)), _) => {
                let (_, view) = self.texture.get_or_insert_with(|| (subject.clone(), TextureView::new(&source)));
                view.show(ui, cx, &source, chooser);
            }
            (Some(Object::Buffer(buffer)), Some(index)) => {
                self.buffer.show(ui, cx, &scene.tables(index), &buffer, chooser)
            }
            _ => _ = ui.horizontal(chooser),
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
    let readable =
        resources.filter(|resource| !matches!(resource.kind, ResourceKind::Sampler { .. } | ResourceKind::Mesh(_)));
    let named = readable.map(|resource| Subject::Resource(resource.name.clone()));
    named.chain(scene.plan.screen_has_depth().then_some(Subject::Depth)).collect()
}
