//! Changes to preset files, and the names that they need.

use egui::Ui;

use crate::playground::Command;
use crate::sources::fold;
use crate::ui::Cx;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Answer};

pub enum Dialog {
    Save,
    SaveAs(String),
    Rename {
        from: String,
        to: String,
    },
    /// Needs no confirming, since it leaves a backup.
    Delete(String),
}

impl Dialog {
    /// Returns whether it is over.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) -> bool {
        let (answer, command) = match self {
            Self::Save => {
                (Some(Answer::Yes), Command::SavePreset(cx.playground.preset_name().unwrap_or_default().into()))
            }
            Self::Delete(name) => (Some(Answer::Yes), Command::DeletePreset(name.clone())),
            Self::SaveAs(name) => {
                let words = [cx.tr("New preset", "새 프리셋"), cx.tr("Create", "만들기")];
                (ask_name(ui, cx, words, name, None), Command::SavePreset(name.clone()))
            }
            Self::Rename { from, to } => {
                let words = [cx.tr("Rename the preset", "프리셋 이름 바꾸기"), cx.tr("Rename", "바꾸기")];
                (ask_name(ui, cx, words, to, Some(from)), Command::RenamePreset { from: from.clone(), to: to.clone() })
            }
        };
        if answer == Some(Answer::Yes) {
            cx.send(command);
        }
        answer.is_some()
    }
}

fn ask_name(ui: &Ui, cx: &Cx, [title, verb]: [&str; 2], name: &mut String, own: Option<&str>) -> Option<Answer> {
    widgets::dialog(ui, title, |ui| {
        let is_entered = widgets::dialog_text(ui, name, cx.tr("Name", "이름"));
        let name = name.trim();
        let mut others = cx.playground.catalog().presets.keys().filter(|known| Some(known.as_str()) != own);
        let objection = match cx.playground.place().presets.path_of(name) {
            _ if name.is_empty() => None,
            Err(problem) => Some(cx.say(&problem.message).into_owned()),
            Ok(_) if others.any(|known| fold(known) == fold(name)) => {
                Some(cx.tr("A preset has this name already.", "같은 이름의 프리셋이 이미 있습니다.").into())
            }
            Ok(_) => None,
        };
        if let Some(objection) = &objection {
            ui.colored_label(palette(ui).error, objection);
        }
        widgets::dialog_buttons(ui, cx, verb, !name.is_empty() && objection.is_none(), is_entered)
    })
}
