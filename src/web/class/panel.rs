//! What the class page adds to a follower's bar: the teacher's video and why it shows, and saving without being asked.

use std::path::Path;
use std::time::Duration;

use egui::Ui;
use wasm_bindgen::JsValue;
use web_time::Instant;

use super::video::{Fallback, Reason};
use crate::diagnostic::Diagnostic;
use crate::follow::Follower;
use crate::host::web::window;
use crate::playground::{Command, Playground};
use crate::protocol::Role;
use crate::runtime::Runtime;
use crate::ui::{ClassPanel, Cx, Following, Toasts, widgets};
use crate::web::copy::CourseCopy;
use crate::web::share_panel::{StorageWatch, bar, download};

/// After the last key. A student's text is saved for them, since it is part of their work.
const SAVE_DELAY: Duration = Duration::from_secs(1);

pub struct ClassPagePanel {
    following: Following,
    copy: CourseCopy,
    video: Fallback,
    storage: StorageWatch,
    typed: Option<Instant>,
    /// As the address has it.
    own_work: Option<u32>,
    /// Until there is something to show, the page goes on with the step and the video.
    has_taken_over: bool,
}

impl ClassPagePanel {
    pub fn new(follower: Follower) -> Self {
        let (copy, own_work) = (CourseCopy::in_folder(follower.folder()), follower.own_work());
        let (video, storage) = Default::default();
        Self { following: Following::new(follower), copy, video, storage, typed: None, own_work, has_taken_over: false }
    }

    fn video_bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        match self.video.reason {
            Some(Reason::NeedsWebGpu) if !window().is_secure_context() => {
                let text = cx.tr(
                    "This scene needs WebGPU, which browsers give only over https. There, accept the warning about the certificate.",
                    "이 장면에는 WebGPU가 필요한데, 브라우저는 https에서만 허용합니다. 인증서 경고가 나오면 계속 진행하세요.",
                );
                if bar(ui, "video", text, Some(cx.tr("Use https", "https로 열기"))) {
                    super::https::go();
                }
            }
            Some(Reason::NeedsWebGpu) => {
                let text = cx.tr(
                    "This scene needs WebGPU, which this browser lacks.",
                    "이 장면에는 WebGPU가 필요한데, 이 브라우저에는 없습니다.",
                );
                bar(ui, "video", text, None);
            }
            Some(Reason::TooSlow) if self.video.shows => {
                let text = cx.tr(
                    "This device is too slow for the scene, so this is the teacher’s video.",
                    "이 기기에는 너무 무거운 장면이어서 선생님 화면을 영상으로 보여 줍니다.",
                );
                if bar(ui, "video", text, Some(cx.tr("Draw it here", "여기서 그리기"))) {
                    self.video.choice = Some(false);
                }
            }
            _ => {}
        }
    }
}

impl ClassPanel for ClassPagePanel {
    fn exchange(&mut self, runtime: &mut Runtime, toasts: &mut Toasts) {
        self.following.exchange(runtime, toasts);
        let follower = &self.following.follower;
        self.video.update(follower, runtime);
        self.video.shows |= self.following.shows_video();
        let has_error = runtime.diagnostics().iter().any(Diagnostic::is_error);
        if (runtime.frames() > 0 || has_error || self.video.shows) && !std::mem::replace(&mut self.has_taken_over, true)
        {
            super::with_page(|page| page.started(JsValue::UNDEFINED));
        }
        if std::mem::replace(&mut self.own_work, follower.own_work()) != self.own_work {
            super::set_own_work(self.own_work);
        }
    }

    fn take_command(&mut self, command: Command, playground: &Playground) -> Option<Command> {
        if matches!(command, Command::Overlay(_, Some(_))) && self.following.follower.role() == Role::Student {
            self.typed = Some(Instant::now());
        }
        self.following.take_command(command, playground)
    }

    fn is_follower(&self) -> bool {
        true
    }

    fn shows_video(&self) -> bool {
        self.video.shows
    }

    fn cover(&self) -> Option<egui::Rect> {
        self.following.cover()
    }

    fn shape(&self) -> Option<f32> {
        if self.video.shows { self.following.follower.teacher_shape() } else { self.following.shape() }
    }

    fn button(&mut self, ui: &mut Ui, cx: &mut Cx, state_folder: Option<&Path>) {
        let name = cx.tr("Class", "교실");
        widgets::menu(&widgets::drop_down(ui, name, name)).show(|ui| {
            let mut wants_video = matches!(self.video.reason, Some(Reason::TooSlow | Reason::Chosen));
            if ui.checkbox(&mut wants_video, cx.tr("Follow by video", "영상으로 따라가기")).changed() {
                self.video.choice = Some(wants_video);
            }
            if ui.button(cx.tr("Download as a folder", "폴더로 내려받기")).clicked() {
                download(&self.copy, cx);
            }
        });
        self.following.button(ui, cx, state_folder);
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.following.bar(ui, cx);
        self.video_bar(ui, cx);
        self.storage.bar(ui, cx, &self.copy);
    }

    fn window(&mut self, ui: &mut Ui, cx: &mut Cx) {
        cx.panes.save_all |= self.typed.take_if(|typed| typed.elapsed() > SAVE_DELAY).is_some();
        if self.typed.is_some() {
            ui.ctx().request_repaint_after(SAVE_DELAY);
        }
        self.following.window(ui, cx);
    }
}
