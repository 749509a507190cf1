//! What to export, and where.

use std::path::{Path, PathBuf};

use egui::{DragValue, Grid, Ui};

use crate::diagnostic::Diagnostic;
use crate::export::{self, DEFAULT_DURATION, Export, Format, MAX_SIDE, Subject, Timing};
use crate::host::Dialog;
use crate::playground::{Framing, MAX_TIME, Playground};
use crate::sources;
use crate::ui::Cx;
use crate::ui::copy::typed_path;
use crate::ui::open::{self, Chooser};
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Answer};

const SIZES: [[u32; 2]; 6] = [[480, 270], [640, 360], [1280, 720], [1920, 1080], [3840, 2160], [1080, 1080]];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Picture,
    Animation,
    Presets,
}

pub struct Form {
    kind: Kind,
    /// Its extension is the format.
    file: String,
    /// None follows the kind, the format and the window's framing.
    size: Option<[u32; 2]>,
    framing: Framing,
    fps: Option<f64>,
    time: f64,
    duration: f64,
    /// Where the file's name was last made up; it is made up anew until the user changes it.
    suggested: String,
    chooser: Option<Chooser>,
}

impl Form {
    pub fn new(folder: PathBuf) -> Self {
        let file = folder.join("export.png").display().to_string();
        let (kind, duration, suggested) = (Kind::Picture, DEFAULT_DURATION, file.clone());
        Self {
            kind,
            file,
            size: None,
            framing: Framing::Fill,
            fps: None,
            time: 0.0,
            duration,
            suggested,
            chooser: None,
        }
    }

    /// Takes up the clock's time, the picture's shape, and a name that no file has.
    pub fn refresh(&mut self, playground: &Playground) {
        (self.time, self.framing) = (playground.clock().time, playground.framing());
        self.use_format(self.format(), playground);
    }

    fn use_format(&mut self, format: Format, playground: &Playground) {
        let is_suggested = self.file == self.suggested;
        self.file = match Format::of(Path::new(&self.file)) {
            Ok(_) => Path::new(&self.file).with_extension(format.extension()).display().to_string(),
            Err(_) => format!("{}.{}", self.file, format.extension()),
        };
        if is_suggested {
            let name = |number| format!("{}-{number:03}.{}", playground.place().name, format.extension());
            let mut paths = (1..).map(|number| Path::new(&self.file).with_file_name(name(number)));
            let free = paths.find(|path| !sources::exists(&self.first_file(path, format)));
            self.file = free.unwrap_or_default().display().to_string();
            self.suggested.clone_from(&self.file);
        }
    }

    fn format(&self) -> Format {
        Format::of(&typed_path(&self.file)).unwrap_or(Format::Png)
    }

    fn timing(&self) -> Timing {
        let format = self.format();
        Timing { duration: self.duration, fps: self.fps.unwrap_or(format.default_fps()).min(format.max_fps()) }
    }

    fn is_sequence(&self, format: Format) -> bool {
        self.kind == Kind::Animation && !format.is_animated()
    }

    fn first_file(&self, out: &Path, format: Format) -> PathBuf {
        if self.is_sequence(format) { export::frame_path(out, 0, self.timing().frames()) } else { out.to_owned() }
    }

    fn size(&self) -> [u32; 2] {
        let usual = export::default_size(self.format(), self.kind == Kind::Presets);
        self.size.unwrap_or(if self.kind == Kind::Picture {
            self.framing.size(usual)
        } else {
            self.framing.place(usual)
        })
    }

    pub fn export(&self, cx: &Cx) -> Result<Export, Diagnostic> {
        let playground = cx.playground;
        let unbuilt = || Diagnostic::error(cx.tr("There is no picture yet.", "아직 화면이 없습니다."));
        let (scene, (settings, timeline)) = (playground.scene().ok_or_else(unbuilt)?.clone(), playground.recording());
        let subject = match self.kind {
            Kind::Picture => Subject::Still(settings),
            Kind::Animation => Subject::Animation(settings, self.timing()),
            Kind::Presets => Subject::Sheet(export::presets_of(playground.place(), &scene)?),
        };
        let (time, controls, size, out) = (self.time, playground.controls(), self.size(), typed_path(&self.file));
        if playground.is_decoding_sound() {
            return Err(Diagnostic::error(cx.tr("The sound is still being read.", "소리를 아직 읽는 중입니다.")));
        }
        let (sound, is_audible) = (playground.sound().clone(), playground.is_audible());
        Ok(Export { sound, is_audible, scene, show: None, subject, time, timeline, controls, size, out })
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, problem: Option<&Diagnostic>) -> Option<Answer> {
        if let Some(chosen) = self.chooser.as_ref().and_then(Chooser::poll).flatten() {
            let format = Format::of(&chosen).unwrap_or(self.format());
            (self.file, self.suggested) = (chosen.display().to_string(), String::new());
            self.use_format(format, cx.playground);
        }
        Grid::new("export").min_col_width(64.0).spacing([12.0, 10.0]).show(ui, |ui| {
            row(ui, cx.tr("What", "대상"), |ui| self.kinds(ui, cx));
            row(ui, cx.tr("Format", "형식"), |ui| self.formats(ui, cx));
            row(ui, cx.tr("Size", "크기"), |ui| self.sizes(ui, cx));
            row(ui, cx.tr("Time", "시간"), |ui| self.times(ui, cx));
        });
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let is_entered = ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 30.0), layout, |ui| {
            if ui.add(egui::Button::new(cx.tr("Browse…", "찾아보기…")).min_size(egui::vec2(0.0, 30.0))).clicked()
            {
                self.browse(ui);
            }
            widgets::dialog_text(ui, &mut self.file, cx.tr("File", "파일"))
        });
        let out = typed_path(&self.file);
        if Format::of(&out).is_ok_and(Format::is_animated) {
            self.kind = Kind::Animation;
        }
        let first = self.first_file(&out, self.format());
        ui.weak(self.summary(cx, &first));
        if let Some(problem) = problem {
            let place = problem.span.as_ref().and(problem.location()).map(|place| place + ": ").unwrap_or_default();
            ui.colored_label(palette(ui).error, place + &cx.explain(problem));
        }
        let verb =
            if sources::is_file(&first) { cx.tr("Replace the file", "덮어쓰기") } else { cx.tr("Save", "저장") };
        widgets::dialog_buttons(ui, cx, verb, out.file_stem().is_some(), is_entered.inner)
    }

    fn browse(&mut self, ui: &Ui) {
        let dialog = Dialog::Save { suggested: typed_path(&self.file), extension: self.format().extension() };
        self.chooser = Some(open::choose(ui, dialog));
    }

    fn kinds(&mut self, ui: &mut Ui, cx: &Cx) {
        for (kind, name, format) in [
            (Kind::Picture, cx.tr("Picture", "그림"), Format::Png),
            (Kind::Animation, cx.tr("Animation", "애니메이션"), Format::Gif),
            (Kind::Presets, cx.tr("All presets", "프리셋 모음"), Format::Png),
        ] {
            let is_possible = kind != Kind::Presets || !cx.playground.catalog().presets.is_empty();
            let tab = ui.add_enabled_ui(is_possible, |ui| widgets::tab(ui, self.kind == kind, name)).inner;
            if tab.clicked() && self.kind != kind {
                (self.kind, self.size) = (kind, None);
                if let Some(seconds) = cx.playground.keyframes().remaining(0.0).filter(|_| kind == Kind::Animation) {
                    (self.time, self.duration) = (0.0, seconds);
                }
                self.use_format(format, cx.playground);
            }
        }
    }

    fn formats(&mut self, ui: &mut Ui, cx: &Cx) {
        let (animated, still): (Vec<_>, Vec<_>) = Format::ALL.into_iter().partition(|format| format.is_animated());
        let offered = if self.kind == Kind::Animation { [animated, still].concat() } else { still };
        for format in offered {
            if widgets::tab(ui, self.format() == format, &format!("{format:?}").to_uppercase()).clicked() {
                self.use_format(format, cx.playground);
            }
        }
    }

    fn sizes(&mut self, ui: &mut Ui, cx: &Cx) {
        let mut size = self.size();
        ui.add(DragValue::new(&mut size[0]).range(1..=MAX_SIDE)).accessible_name(cx.tr("Width", "너비"));
        ui.weak("×");
        ui.add(DragValue::new(&mut size[1]).range(1..=MAX_SIDE)).accessible_name(cx.tr("Height", "높이"));
        let name = cx.tr("Usual sizes", "자주 쓰는 크기");
        widgets::menu(&widgets::drop_down(ui, name, name)).show(|ui| {
            if ui.button(cx.tr("As in the window", "창과 같게")).clicked() {
                size = cx.playground.unscaled_size();
            }
            for [width, height] in SIZES {
                if ui.button(format!("{width} × {height}")).clicked() {
                    size = [width, height];
                }
            }
        });
        if size != self.size() {
            self.size = Some(size);
        }
    }

    fn times(&mut self, ui: &mut Ui, cx: &Cx) {
        let seconds = |ui: &mut Ui, value: &mut f64, least, prefix, name| {
            let drag = DragValue::new(value).range(least..=MAX_TIME).speed(0.05).max_decimals(2);
            ui.add(drag.prefix(prefix).suffix(cx.tr(" s", "초"))).accessible_name(name);
        };
        let is_animation = self.kind == Kind::Animation;
        let from = if is_animation { cx.tr("from ", "시작 ") } else { "" };
        seconds(ui, &mut self.time, 0.0, from, cx.tr("Time on the clock", "시각"));
        if is_animation {
            let mut fps = self.timing().fps;
            seconds(ui, &mut self.duration, 0.05, cx.tr("for ", "길이 "), cx.tr("Duration", "길이"));
            let rate = DragValue::new(&mut fps).range(1.0..=self.format().max_fps()).speed(0.2).max_decimals(0);
            if ui.add(rate.suffix(" fps")).accessible_name(cx.tr("Frames a second", "초당 프레임")).changed() {
                self.fps = Some(fps);
            }
        }
    }

    fn summary(&self, cx: &Cx, first_file: &Path) -> String {
        let (frames, presets) = (self.timing().frames(), cx.playground.catalog().presets.len());
        let first = first_file.file_name().unwrap_or_default().display();
        let (english, korean) = match (self.kind, self.format()) {
            (Kind::Presets, _) => (
                format!("{presets} presets on one sheet, each at this size."),
                format!("프리셋 {presets}개를 각각 이 크기로 한 장에 모읍니다."),
            ),
            (Kind::Picture, Format::Exr) => {
                ("The shader's values as floats, unclamped.".into(), "셰이더의 값을 실수 그대로 저장합니다.".into())
            }
            (Kind::Picture, _) => (
                "As it was at that time, from the current camera.".into(),
                "그 시각의 모습을 현재 카메라로 그립니다.".into(),
            ),
            (_, Format::Gif) => (format!("{frames} frames that loop."), format!("{frames}프레임이 반복됩니다.")),
            (_, Format::Mp4) => {
                (format!("{frames} frames. Needs ffmpeg."), format!("{frames}프레임. ffmpeg가 필요합니다."))
            }
            _ => {
                (format!("{frames} numbered files, from {first}."), format!("{first}부터 파일 {frames}개를 만듭니다."))
            }
        };
        cx.playground.language().pick(english, korean)
    }
}

fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.weak(name);
    ui.horizontal(controls);
    ui.end_row();
}
