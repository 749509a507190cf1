//! The part of a class that runs on the teacher's thread.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::hub::{Hub, Outcome, PlaygroundRequest};
use super::position::PositionWriter;
use super::save::save;
use super::share::Publisher;
use super::video::{Frame, Picture};
use super::wall::WallOrders;
use crate::animation::check_time;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::playground::Command;
use crate::protocol::{self, Assignments, ClockChange, Order};
use crate::runtime::Runtime;
use crate::sources::fold;

pub struct Dispatcher {
    hub: Arc<Hub>,
    publisher: Publisher,
    pub wall: WallOrders,
    inbox: mpsc::Receiver<PlaygroundRequest>,
    /// These wait while a scene opens, since they are about its fields and its picture.
    requests: VecDeque<PlaygroundRequest>,
    /// Each is answered once the state shows what it did.
    done: Vec<(Outcome, oneshot::Sender<Outcome>)>,
    /// Each with the count of frames when it was asked for.
    picture_requests: Vec<(u64, oneshot::Sender<Option<Picture>>)>,
    passed_picture: Option<((u64, u64), bool)>,
    pub position: Option<PositionWriter>,
    broadcast: Option<JoinHandle<()>>,
}

impl Dispatcher {
    pub fn new(hub: Arc<Hub>, inbox: mpsc::Receiver<PlaygroundRequest>) -> Self {
        let its_hub = hub.clone();
        Self {
            broadcast: Some(std::thread::spawn(move || its_hub.broadcaster.run(&its_hub))),
            publisher: Publisher::new(hub.clone()),
            wall: WallOrders::new(hub.clone()),
            hub,
            inbox,
            requests: VecDeque::new(),
            done: Vec::new(),
            picture_requests: Vec::new(),
            passed_picture: None,
            position: None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.picture_requests.is_empty()
    }

    pub fn exchange(&mut self, runtime: &mut Runtime) {
        self.requests.extend(self.inbox.try_iter());
        while let Some(request) = self.requests.pop_front_if(|_| !runtime.is_opening()) {
            match request {
                PlaygroundRequest::Order(order, reply) => {
                    let outcome = self.carry_out(order, runtime);
                    self.done.push((outcome, reply));
                }
                PlaygroundRequest::Picture(reply) => self.picture_requests.push((frames_begun(runtime), reply)),
            }
        }
        self.publisher.publish(runtime);
        self.wall.exchange(runtime);
        if runtime.is_opening() {
            return;
        }
        let projected = self.wall.frame();
        let own =
            || Frame { picture: Picture::of(runtime), number: (0, runtime.frames()), is_moving: runtime.needs_frame() };
        let frame = projected.clone().unwrap_or_else(own);
        if self.passed_picture.replace((frame.number, frame.is_moving)) != self.passed_picture {
            self.hub.broadcaster.show(frame, self.hub.now());
        }
        self.position.iter_mut().for_each(|position| position.keep(runtime, self.hub.wall.sends_solutions()));
        self.done.drain(..).for_each(|(outcome, reply)| _ = reply.send(outcome));
        match projected {
            Some(Frame { picture: None, is_moving: true, .. }) => {}
            Some(frame) => self.picture_requests.drain(..).for_each(|(_, reply)| _ = reply.send(frame.picture.clone())),
            None if self.is_waiting() => self.hand_out_pictures(runtime),
            None => {}
        }
    }

    /// Each once it shows everything that was asked for before it.
    fn hand_out_pictures(&mut self, runtime: &mut Runtime) {
        if !runtime.is_sharp() {
            _ = runtime.apply(Command::DrawSharp);
        }
        let is_settled = is_built(runtime) && runtime.is_final();
        let is_ready = |(since, reply): &mut (u64, oneshot::Sender<_>)| {
            if !is_built(runtime) {
                *since = frames_begun(runtime);
            }
            reply.is_closed() || (is_settled && (runtime.frames() > *since || !runtime.needs_frame()))
        };
        self.picture_requests.extract_if(.., is_ready).for_each(|(_, reply)| _ = reply.send(Picture::of(runtime)));
    }

    pub fn carry_out(&mut self, order: Order, runtime: &mut Runtime) -> Outcome {
        let commands = match order {
            Order::Values(values) => assignments(&values, runtime)?,
            Order::Scene(name) => vec![Command::Open(scene_named(&name, runtime)?.clone())],
            Order::Preset(name) => vec![Command::UsePreset(name)],
            Order::Step(index) => vec![Command::LessonStep(index)],
            Order::NextStep => vec![Command::NextStep],
            Order::PreviousStep => vec![Command::PreviousStep],
            Order::Camera(camera) => {
                let own = runtime.scene().map(|scene| scene.plan.camera).unwrap_or_default();
                vec![Command::Camera(camera.map(|camera| camera.over(own)))]
            }
            Order::Play(playing) => clock(ClockChange { time: None, playing: Some(playing) })?,
            Order::Seek(time) => clock(ClockChange { time: Some(time), playing: None })?,
            Order::Clock(change) => clock(change)?,
            Order::Command(command) => vec![command],
            Order::View(view) => vec![view.command(runtime)],
            Order::Save(file) => return save(file, &self.hub.board.current().bundle, runtime).map(|()| None),
            Order::Show(id) => return self.wall.show_hand_in(id, runtime).map(|()| None),
            Order::ShowStudent(tile) => return self.wall.show_student(tile, runtime).map(|()| None),
            Order::Keep(id) => return self.wall.keep(id, runtime).map(Some),
            Order::Dismiss(id) => return self.wall.set_dismissed(id, true).map(|()| None),
            Order::Restore(id) => return self.wall.set_dismissed(id, false).map(|()| None),
            Order::StopShowing => {
                self.wall.stop_showing();
                return Ok(None);
            }
            Order::ShowName(shows) => {
                self.wall.show_name(shows);
                return Ok(None);
            }
            Order::Solutions(sends) => {
                self.hub.wall.send_solutions(sends);
                return Ok(None);
            }
        };
        commands.into_iter().try_for_each(|command| runtime.apply(command).map(drop)).map(|()| None)
    }
}

/// Only a scene of the open course, never a path.
pub fn scene_named<'a>(name: &str, runtime: &'a Runtime) -> Result<&'a SceneRef, Diagnostic> {
    let scenes = || runtime.catalog().scenes.iter().chain([runtime.place()]);
    scenes().find(|scene| fold(&scene.name) == fold(name)).ok_or_else(|| {
        Diagnostic::error(format!("there is no scene `{name}`")).suggest(name, scenes().map(|scene| &scene.name))
    })
}

fn clock(ClockChange { time, playing }: ClockChange) -> Result<Vec<Command>, Diagnostic> {
    time.into_iter().try_for_each(check_time).map_err(Diagnostic::error)?;
    // Pausing comes first, so that the time stays exactly as given.
    Ok(playing.map(Command::Play).into_iter().chain(time.map(Command::Seek)).collect())
}

/// Checks every value first, so that one bad value changes nothing.
fn assignments(values: &Assignments, runtime: &Runtime) -> Result<Vec<Command>, Diagnostic> {
    let fields = &runtime.scene().ok_or_else(|| Diagnostic::error("the scene has not built"))?.fields;
    let command = |(tail, value): (&String, &serde_json::Value)| {
        let node = fields.find(tail)?;
        if value.is_null() {
            return Ok(Command::Reset(node.path.clone()));
        }
        let assigned = protocol::assign(fields, tail, value)?;
        let numbers = fields.all[node.fields.clone()].iter().flat_map(|field| field.value(&assigned));
        Ok(Command::Set(node.path.clone(), numbers.collect()))
    };
    values.iter().map(command).collect()
}

/// A frame that is under way shows nothing that is asked for now.
fn frames_begun(runtime: &Runtime) -> u64 {
    runtime.frames() + u64::from(runtime.player().is_drawing())
}

/// Whether the program has the overrides that are set, or never will.
fn is_built(runtime: &Runtime) -> bool {
    runtime.diagnostics().iter().any(Diagnostic::is_error)
        || runtime
            .player()
            .program()
            .is_none_or(|program| program.options.overrides == program.scene.fields.overrides(runtime.inputs().values))
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.hub.broadcaster.stop();
        self.broadcast.take().into_iter().for_each(|thread| _ = thread.join());
    }
}
