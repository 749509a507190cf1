//! The Sound menu, and the window's speakers and microphone.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Popup, PopupCloseBehavior, ProgressBar, RichText, Ui, vec2};
use web_time::Instant;

use super::icons::Icon;
use super::inspector::controls;
use super::open::{self, Chooser};
use super::theme::palette;
use super::{Cx, Toasts, widgets};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::{Dialog, host};
use crate::playground::{Command, SoundSource};
use crate::runtime::Runtime;
use crate::scene::OwnSound;
use crate::sound::{Microphone, Speakers};

/// How soon speakers that failed are tried again: headphones may have given way to others.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct SoundMenu {
    /// None until the user has said.
    chosen_muted: Option<bool>,
    is_muted: bool,
    /// Open only while there is something to play, with the time of their opening.
    speakers: Option<(Arc<Speakers>, Instant)>,
    speaker_problem: Option<Diagnostic>,
    microphone: Option<Arc<Microphone>>,
    chooser: Option<Chooser>,
}

impl SoundMenu {
    /// The only way in which a microphone opens.
    pub fn listen(&mut self, name: Option<String>) {
        self.microphone = Some(Microphone::open(name));
    }

    pub fn follow_microphone(&mut self, runtime: &mut Runtime, toasts: &mut Toasts) {
        self.microphone.take_if(|_| *runtime.sound_source() != SoundSource::Live);
        let Some(microphone) = &self.microphone else { return };
        runtime.hear(microphone);
        if let Some(problem) = microphone.failure() {
            self.microphone = None;
            if runtime.sound().samples().is_none() {
                _ = runtime.apply(Command::UseSound(SoundSource::Scene));
            }
            tell(problem, toasts);
        }
    }

    pub fn follow_clock(&mut self, runtime: &Runtime, starts_muted: bool, toasts: &mut Toasts) {
        self.is_muted = self.chosen_muted.unwrap_or(starts_muted);
        let Some(cue) = runtime.cue().filter(|_| !self.is_muted) else { return self.speakers = None };
        let (speakers, opened) = self.speakers.get_or_insert_with(|| {
            let speakers = Arc::new(Speakers::default());
            host().audio().open_speakers(Arc::downgrade(&speakers) as _);
            (speakers, Instant::now())
        });
        speakers.follow(cue);
        let (failure, is_settled) = (speakers.failure(), opened.elapsed() > RETRY);
        if let Some(problem) = failure.clone().filter(|_| self.speaker_problem.is_none()) {
            tell(problem, toasts);
        }
        self.speakers.take_if(|_| failure.is_some() && is_settled);
        self.speaker_problem = failure.or(self.speaker_problem.take().filter(|_| !is_settled));
    }

    /// Shows only where sound plays a part.
    pub fn button(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(path) = self.chooser.as_ref().and_then(Chooser::poll).flatten() {
            cx.send(Command::UseSound(SoundSource::File(path)));
        }
        let playground = cx.playground;
        let listens = playground.scene().is_some_and(|scene| scene.listens(&playground.settings().values));
        if !listens && !playground.is_audible() && *playground.sound_source() == SoundSource::Scene {
            return;
        }
        let icon = match self.microphone {
            Some(_) => Icon::Microphone,
            None if playground.is_audible() && !self.is_muted && self.speaker_problem.is_none() => Icon::Sound,
            None => Icon::NoSound,
        };
        let button = widgets::icon_toggle(ui, icon, cx.tr("Sound", "소리"), self.microphone.is_some());
        let popup = Popup::from_toggle_button_response(&button).align(egui::RectAlign::TOP_END).gap(10.0);
        popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(270.0);
            ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
            widgets::caption(ui, cx.tr("The shader hears", "셰이더가 듣는 소리"));
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| self.sources(ui, cx));
            ui.separator();
            meters(ui, cx);
            ui.horizontal(|ui| {
                let name = cx.tr("Play through the speakers", "스피커로 재생");
                if widgets::switch(ui, !self.is_muted, name).clicked() {
                    self.chosen_muted = Some(!self.is_muted);
                    ui.ctx().request_repaint();
                }
                ui.label(name);
            });
            for problem in playground.sound_problem().iter().chain(&self.speaker_problem) {
                ui.label(RichText::new(cx.say(&problem.message)).color(palette(ui).warning));
            }
        });
    }

    fn sources(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let current = cx.playground.sound_source();
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let item = |ui: &mut Ui, is_on, text: &str| ui.add(Button::selectable(is_on, text).truncate()).clicked();
        let own = match cx.playground.scene().map(|scene| &scene.sound) {
            Some(OwnSound::File(file)) => name_of(&file.path),
            Some(OwnSound::Beat) => cx.tr("A test beat, unheard", "테스트 비트 (소리 없이)").into(),
            _ => cx.tr("Nothing", "없음").into(),
        };
        let beat = cx.tr("A test beat", "테스트 비트").to_owned();
        let file = if let SoundSource::File(path) = current { Some((current.clone(), name_of(path))) } else { None };
        for (source, name) in [(SoundSource::Scene, own), (SoundSource::Beat, beat)].into_iter().chain(file) {
            if item(ui, source == *current, &name) && source != *current {
                cx.send(Command::UseSound(source));
            }
        }
        if item(ui, false, cx.tr("Choose a file…", "파일 선택…")) {
            self.chooser = Some(open::choose(ui, Dialog::Open { extensions: FileKind::Sound.extensions().into() }));
        }
        let is_live = *current == SoundSource::Live;
        let name = match (is_live, &self.microphone) {
            (false, _) => cx.tr("The microphone", "마이크"),
            (true, Some(_)) => cx.tr("The microphone: click to stop", "마이크: 누르면 멈춥니다"),
            (true, None) => cx.tr("The recording: click to listen again", "녹음: 누르면 다시 듣습니다"),
        };
        if item(ui, is_live, name) && self.microphone.take().is_none() {
            self.listen(None);
            cx.commands.extend((!is_live).then_some(Command::UseSound(SoundSource::Live)));
        }
        self.inputs(ui, cx);
    }

    fn inputs(&mut self, ui: &mut Ui, cx: &Cx) {
        let Some(microphone) = self.microphone.clone() else { return };
        let names = microphone.inputs();
        if names.len() > 1 {
            let title = microphone.name.as_deref().unwrap_or(cx.tr("The system's input", "시스템 기본 입력"));
            egui::CollapsingHeader::new(title).id_salt("inputs").show(ui, |ui| {
                widgets::menu_list(ui, |ui| {
                    for name in names {
                        if ui.add(Button::selectable(title == name, &name).truncate()).clicked() {
                            self.listen(Some(name));
                        }
                    }
                });
            });
        }
    }
}

fn tell(problem: Diagnostic, toasts: &mut Toasts) {
    log::warn!("{}", problem.clone().into_warning());
    toasts.push(Err(problem.into_warning()));
}

fn meters(ui: &mut Ui, cx: &Cx) {
    if cx.playground.is_decoding_sound() {
        return controls::note(ui, cx.tr("Reading the file…", "파일을 읽는 중…"));
    }
    let names = [cx.tr("Level", "전체"), cx.tr("Low", "저음"), cx.tr("Middle", "중음"), cx.tr("High", "고음")];
    let levels = cx.playground.sound().levels(cx.playground.clock().time);
    ui.columns(names.len(), |columns| {
        for ((ui, name), level) in columns.iter_mut().zip(names).zip(levels) {
            let bar = ProgressBar::new(level).fill(palette(ui).accent).desired_height(6.0).corner_radius(0);
            ui.add(bar.desired_width(ui.available_width()));
            ui.label(RichText::new(name).small().weak());
        }
    });
}
