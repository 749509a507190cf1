//! The wall in a follower's bar: a student's name and Hand in button, or the remote's way to the wall.

use std::sync::Arc;

use egui::{Button, ColorImage, RichText, TextureHandle, TextureOptions, Ui};

use super::{Picture, Screens};
use crate::follow::Follower;
use crate::host::IS_DESKTOP;
use crate::protocol::Role;
use crate::protocol::wall::FromServer;
use crate::runtime::Runtime;
use crate::task::Student;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Answer};
use crate::ui::{Cx, Toasts};
use crate::wall::Client;

const NAME_WIDTH: f32 = 140.0;

#[derive(Default)]
pub struct FollowerWall {
    pub screens: Screens,
    /// From the first exchange on, which tells where the student's name is kept.
    client: Option<Client>,
    dialog: Option<NameDialog>,
    picture: Option<(Arc<ColorImage>, TextureHandle)>,
    ctx: Option<egui::Context>,
}

struct NameDialog {
    name: String,
    hands_in: bool,
}

impl FollowerWall {
    pub fn exchange(
        &mut self,
        heard: Vec<FromServer>,
        follower: &Follower,
        runtime: &mut Runtime,
        toasts: &mut Toasts,
    ) {
        let client = self.client.get_or_insert_with(|| Client::new(follower, runtime.state_folder()));
        heard.into_iter().for_each(|message| client.hear(message, follower, runtime));
        let wants_picture = self.screens.shows_work() && client.projected.as_ref().is_some_and(|work| work.has_picture);
        // A browser plays the video instead.
        (client.wants_wall, client.wants_pictures) = (self.screens.is_wall_open(), IS_DESKTOP && wants_picture);
        if let Some((wait, ctx)) = client.exchange(follower, runtime).zip(self.ctx.as_ref()) {
            ctx.request_repaint_after(wait);
        }
        let confirmed = runtime.language().pick("The teacher has your work, under the name", "제출했습니다. 이름:");
        client.take_news().into_iter().for_each(|news| toasts.push(news.map(|name| format!("{confirmed} {name}"))));
    }

    /// Whether the page is to play the video of a student's work.
    pub fn shows_video(&self) -> bool {
        !IS_DESKTOP && self.screens.cover().is_some_and(|place| place.is_positive())
    }

    /// From right to left.
    pub fn buttons(&mut self, ui: &mut Ui, cx: &Cx, role: Role, is_roomy: bool) {
        let Some(client) = &self.client else { return };
        if role == Role::Teacher {
            if ui.button(cx.tr("Wall", "현황판")).clicked() {
                self.screens.set_wall_open(true);
            }
            return;
        }
        let (name, your_name) = (&client.student.name, cx.tr("Your name", "내 이름"));
        let mut ask = |hands_in| self.dialog = Some(NameDialog { name: name.clone(), hands_in });
        let hand_in =
            if client.is_handing_in() { cx.tr("Sending…", "보내는 중…") } else { cx.tr("Hand in", "제출") };
        if (is_roomy || !name.is_empty()) && ui.button(hand_in).clicked() {
            ask(true);
        }
        let naming = if name.is_empty() {
            Some(ui.add(Button::new(RichText::new(your_name).color(palette(ui).accent))))
        } else {
            let chip = |ui: &mut Ui| {
                ui.set_max_width(NAME_WIDTH);
                ui.add(Button::selectable(false, name).truncate()).accessible_name(your_name)
            };
            is_roomy.then(|| ui.scope(chip).inner)
        };
        if naming.is_some_and(|button| button.clicked()) {
            ask(false);
        }
        if self.screens.is_work_hidden {
            let name = cx.tr("See the work that the teacher shows", "선생님이 보여 주는 작업 보기");
            self.screens.is_work_hidden = !widgets::icon_toggle(ui, Icon::Present, name, true).clicked();
        }
    }

    pub fn window(&mut self, ui: &Ui, cx: &mut Cx, follower: &Follower) {
        self.ctx = Some(ui.ctx().clone());
        let Some(client) = &mut self.client else { return };
        let is_current = |(image, _): &(_, _)| client.picture.as_ref().is_some_and(|latest| Arc::ptr_eq(image, latest));
        self.picture = self.picture.take().filter(is_current).or_else(|| {
            let image = client.picture.clone()?;
            Some((image.clone(), ui.ctx().load_texture("projected", image, TextureOptions::LINEAR)))
        });
        let picture = match &self.picture {
            Some((_, texture)) => Picture::Texture(texture.id(), texture.resolution_vec2()),
            None if IS_DESKTOP => Picture::Awaited,
            None => Picture::Video,
        };
        // A dialog is not interrupted.
        let work = client.projected.as_deref().filter(|_| self.dialog.is_none()).map(|work| (work, picture));
        let orders = self.screens.show(ui, cx, follower.role(), &client.view, work);
        orders.into_iter().for_each(|order| follower.order(order));

        let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ui, cx)) else { return };
        if let Some(NameDialog { name, hands_in }) = self.dialog.take().filter(|_| answer == Answer::Yes) {
            let renamed = client.student.rename(&name, cx.runtime.state_folder());
            let handed_in = if hands_in { client.hand_in(follower, cx.playground) } else { Ok(()) };
            handed_in.and(renamed).err().into_iter().for_each(|problem| cx.notify(Err(problem)));
        }
        ui.ctx().request_repaint();
    }
}

impl NameDialog {
    fn show(&mut self, ui: &Ui, cx: &Cx) -> Option<Answer> {
        let (title, text, verb) = match self.hands_in {
            true => (
                cx.tr("Hand in your work", "작업 제출"),
                cx.tr(
                    "Your answers, code and values go to the teacher. Handing in this scene again replaces them.",
                    "답안과 코드, 값을 선생님께 보냅니다. 이 장면을 다시 제출하면 새것으로 바뀝니다.",
                ),
                cx.tr("Send", "보내기"),
            ),
            false => (
                cx.tr("Who are you?", "이름을 알려 주세요"),
                cx.tr(
                    "The teacher sees your name beside a small copy of your picture, and may show your work to the class.",
                    "선생님은 내 이름과 작게 줄인 내 화면을 보고, 내 작업을 모두에게 보여 줄 수 있습니다.",
                ),
                cx.tr("Save", "저장"),
            ),
        };
        widgets::dialog(ui, title, |ui| {
            ui.weak(text);
            let is_entered = widgets::dialog_text(ui, &mut self.name, cx.tr("Name", "이름"));
            widgets::dialog_buttons(ui, cx, verb, !Student::plain_name(&self.name).is_empty(), is_entered)
        })
    }
}
