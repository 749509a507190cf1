//! The export dialog. The work runs on a thread and a device of its own, so the class can go on meanwhile.

mod form;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{ProgressBar, Ui};

use self::form::Form;
use super::Cx;
use super::shortcuts::Action;
use super::theme::palette;
use super::widgets::{self, Answer};
use crate::diagnostic::Diagnostic;
use crate::export::{GRACE, Progress};
use crate::jobs::{Priority, Task};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct ExportDialog {
    is_open: bool,
    /// Kept while the dialog is closed, for the next export.
    form: Option<Form>,
    running: Option<Running>,
    problem: Option<Diagnostic>,
}

struct Running {
    /// Taken when it has ended.
    task: Option<Task<Result<PathBuf, Diagnostic>>>,
    progress: Arc<Progress>,
    pictures: u32,
    name: String,
}

impl Running {
    fn fraction(&self) -> f32 {
        self.progress.drawn() as f32 / self.pictures as f32
    }
}

/// Closing the window would otherwise leave the temporary file behind.
impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
        self.task.as_ref().and_then(|task| task.wait(GRACE));
    }
}

impl ExportDialog {
    /// For the top bar, where it shows how far a hidden export has got.
    pub fn button(&self, ui: &mut Ui, cx: &mut Cx) {
        let name = Action::Export.name(cx);
        let text =
            self.running.as_ref().map_or(name.into(), |running| format!("{name} {:.0}%", 100.0 * running.fraction()));
        Action::Export.attach(widgets::tab(ui, self.running.is_some(), &text), cx);
    }

    /// `folder` is where the first export goes.
    pub fn open(&mut self, cx: &Cx, folder: PathBuf) {
        (self.is_open, self.problem) = (true, None);
        self.form.get_or_insert_with(|| Form::new(folder)).refresh(cx.playground);
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) {
        self.collect(ui, cx);
        let Some(form) = self.form.as_mut().filter(|_| self.is_open) else { return };
        let answer = widgets::dialog(ui, Action::Export.name(cx), |ui| match &self.running {
            Some(running) => show_progress(ui, cx, running),
            None => form.show(ui, cx, self.problem.as_ref()),
        });
        match answer {
            Some(Answer::Yes) => self.problem = self.start(ui, cx).err(),
            Some(Answer::No) => self.is_open = false,
            None => {}
        }
    }

    fn start(&mut self, ui: &Ui, cx: &Cx) -> Result<(), Diagnostic> {
        let Some(form) = &self.form else { return Ok(()) };
        let (export, gpu) = (form.export(cx)?, cx.runtime.gpu().clone());
        let (pictures, progress) = (export.pictures(), Arc::new(Progress::default()));
        let name = export.out.file_name().unwrap_or_default().display().to_string();
        let shared = progress.clone();
        let task = Task::spawn(Priority::Normal, move || export.run(&gpu.reopen()?, &shared), widgets::waker(ui));
        self.running = Some(Running { task: Some(task), progress, pictures, name });
        Ok(())
    }

    fn collect(&mut self, ui: &Ui, cx: &mut Cx) {
        let Some(running) = &mut self.running else { return };
        let Some(outcome) = running.task.as_ref().and_then(Task::poll) else {
            return ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
        };
        let was_cancelled = running.progress.is_cancelled();
        running.task = None;
        self.running = None;
        match outcome {
            Ok(path) => {
                self.is_open = false;
                cx.notify(Ok(format!("{} {}", cx.tr("Exported", "내보냈습니다:"), path.display())));
            }
            Err(_) if was_cancelled => {}
            Err(problem) if self.is_open => self.problem = Some(problem),
            Err(problem) => cx.notify(Err(problem)),
        }
    }
}

/// Closing this only hides it.
fn show_progress(ui: &mut Ui, cx: &Cx, running: &Running) -> Option<Answer> {
    ui.horizontal(|ui| {
        ui.weak(format!("{} / {}", running.progress.drawn(), running.pictures));
        ui.add(egui::Label::new(&running.name).truncate());
    });
    ui.add(ProgressBar::new(running.fraction()).fill(palette(ui).accent).desired_height(10.0));
    let is_stopping = running.progress.is_cancelled();
    match widgets::dialog_buttons(ui, cx, cx.tr("Hide", "숨기기"), !is_stopping, false)? {
        Answer::Yes => Some(Answer::No),
        Answer::No => {
            running.progress.cancel();
            None
        }
    }
}
