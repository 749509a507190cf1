//! The playground's logic by itself: no device, no thread, and a clock that the tests move.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sward::course::lesson::Language;
use sward::course::{Course, SceneRef};
use sward::diagnostic::Diagnostic;
use sward::params::{Inputs, Pointer, Values};
use sward::playground::{
    Build, Catalog, Command, Effect, Event, Framing, Inspection, InspectorTab, Outcome, Playground, Shown, Tweaks,
};
use sward::scene::Scene;
use sward::sources::{Overlay, Reader};
use sward::timeline::{Detail, FrameRequest, MAX_MOMENTS, Timeline};

const ROOM: [u32; 2] = [800, 600];
const BUDGET: Duration = Duration::from_millis(20);
const SHADER: &str = "struct P { time: f32, mouse_uv: vec4f, gain: f32, bias: f32 }
    override steps: u32 = 1;
    @group(0) @binding(0) var<uniform> p: P;
    @group(0) @binding(1) var ink_previous: texture_2d<f32>;
    @group(0) @binding(2) var ink: texture_2d<f32>;
    @fragment fn dab() -> @location(0) vec4f { return textureLoad(ink_previous, vec2(0), 0) + p.mouse_uv * p.gain; }
    @fragment fn paint() -> @location(0) vec4f { let level = p.time * p.gain; return p.mouse_uv * level; }";
const STATELESS: &str = r#"(resources: {"ink": Texture()}, passes: [Screen(fragment: "paint")])"#;

fn simulation(size: &str) -> String {
    let passes = r#"[Screen(fragment: "dab", targets: ["ink"], when: Tick), Screen(fragment: "paint")]"#;
    format!(r#"(resources: {{"ink": Texture(size: {size})}}, passes: {passes})"#)
}

/// Stands in for the runtime, with files that exist only as text.
struct World {
    playground: Playground,
    files: Overlay,
    now: Duration,
    /// Those that it has not answered.
    effects: Vec<Effect>,
}

impl World {
    fn new(manifest: &str) -> Self {
        let files = [("/nowhere/main.wgsl", SHADER), ("/nowhere/scene.ron", manifest)];
        let files = files.map(|(path, text)| (std::path::absolute(path).unwrap(), text.into())).into();
        Self::open(SceneRef::of_file(Path::new("/nowhere/main.wgsl")), files)
    }

    fn open(scene: SceneRef, files: Overlay) -> Self {
        let playground = Playground::new(scene, Language::English, Some(BUDGET));
        let mut world = Self { playground, files, now: Duration::ZERO, effects: Vec::new() };
        world.answer();
        world
    }

    fn answer(&mut self) {
        while let Some(effect) = self.playground.take_effect() {
            let reader = &mut Reader::with_overlay(self.files.clone());
            let event = match effect {
                Effect::Open => Event::Opened(Tweaks::default()),
                Effect::ReadCatalog { .. } => {
                    Event::Catalog(Catalog::read(reader, self.playground.place(), None).into())
                }
                Effect::Build(request) => {
                    let scene = Scene::load(reader, &request.shader, &request.load, None);
                    let result = scene.map(|scene| (Arc::new(scene), request.overrides));
                    Event::Built(Build { result, took: Duration::ZERO, inputs: Vec::new() })
                }
                other => {
                    self.effects.push(other);
                    continue;
                }
            };
            self.playground.handle(event, self.now);
        }
    }

    fn apply(&mut self, command: Command) {
        self.playground.apply(command, self.now).unwrap();
        self.answer();
    }

    fn handle(&mut self, event: Event) {
        self.playground.handle(event, self.now);
        self.answer();
    }

    fn set_gain(&mut self, gain: f64) {
        self.apply(Command::Set("gain".into(), vec![gain]));
    }

    fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        if self.playground.deadline().is_some_and(|deadline| deadline <= self.now) {
            self.handle(Event::Deadline);
        }
    }

    fn start_frame(&mut self, room: [u32; 2]) -> FrameRequest {
        self.playground.set_room(room, self.now);
        assert!(self.playground.wants_frame());
        self.playground.next_frame(self.now, f64::INFINITY)
    }

    /// A frame whose milliseconds follow from its share of the room's pixels.
    fn frame_taking(&mut self, milliseconds: impl Fn(f64) -> f64) -> FrameRequest {
        let request = self.start_frame(ROOM);
        let took = milliseconds(f64::from(request.size[0] * request.size[1]) / f64::from(ROOM[0] * ROOM[1]));
        self.wait(took.max(20.0) as u64);
        self.handle(Event::Drawn(Outcome::Shown { has_arrived: true, has_wanted_values: true }));
        self.handle(Event::Took(Duration::from_secs_f64(took / 1e3)));
        request
    }

    fn frame(&mut self) -> FrameRequest {
        self.frame_taking(|_| 1.0)
    }

    fn width_after(&mut self, frames: usize, milliseconds: impl Fn(f64) -> f64) -> u32 {
        (0..frames).map(|_| self.frame_taking(&milliseconds).size[0]).last().unwrap()
    }

    fn errors(&self) -> Vec<&str> {
        let errors = self.playground.diagnostics().iter().filter(|problem| problem.is_error());
        errors.map(|problem| problem.message.as_str()).collect()
    }
}

fn gain(request: &FrameRequest) -> f64 {
    request.values.get("p.gain").map_or(0.0, |numbers| numbers[0])
}

fn press(x: f32) -> Command {
    Command::Pointer(Pointer { position: [x, 0.5], over: true, down: true })
}

#[test]
fn the_clock_follows_the_time_that_is_passed_in_and_a_simulation_holds_it_back() {
    let mut world = World::new(STATELESS);
    world.wait(2000);
    assert_eq!(world.frame().time, 2.0);
    world.apply(Command::Play(false));
    assert!(!world.playground.wants_frame() && world.playground.deadline().is_none());

    let mut world = World::new(&simulation("8"));
    world.wait(2000);
    assert_eq!(world.frame().time, 0.1);
}

#[test]
fn a_drag_is_one_undo_and_each_change_is_sent_to_be_kept() {
    let mut world = World::new(STATELESS);
    for (pause, gain) in [(0, 1.0), (100, 2.0), (5000, 3.0), (100, 4.0)] {
        world.wait(pause);
        world.set_gain(gain);
    }
    world.apply(Command::Undo);
    assert_eq!(gain(&world.frame()), 2.0);
    assert_eq!(world.effects.iter().filter(|effect| matches!(effect, Effect::KeepTweaks(_))).count(), 5);
}

#[test]
fn a_slow_build_says_so_and_takes_the_old_error_away() {
    let mut world = World::new(STATELESS);
    let broken =
        || Event::Built(Build { result: Err(Diagnostic::error("old")), took: Duration::ZERO, inputs: Vec::new() });
    world.handle(broken());
    world.handle(Event::Building);
    world.wait(100);
    assert_eq!((world.playground.is_building(), world.errors()), (false, vec!["old"]));
    world.wait(400);
    assert_eq!((world.playground.is_building(), world.errors()), (true, vec![]));
    world.handle(broken());
    assert!(!world.playground.is_building());
}

#[test]
fn a_step_alone_decides_what_is_shown_and_the_walk_goes_on_into_the_next_scene() {
    let mut world = World::open(Course::embedded().scene("blades"), Overlay::new());
    let steps = world.playground.lesson().unwrap().steps.len();
    (0..=steps).for_each(|_| world.apply(Command::NextStep));
    assert_eq!((&*world.playground.place().name, world.playground.step().unwrap().0), ("trample-direct", 0));
    world.apply(Command::PreviousStep);
    assert_eq!((&*world.playground.place().name, world.playground.step().unwrap().0), ("blades", steps - 1));

    let mut world = World::new(STATELESS);
    let lesson = world.playground.place().lesson_path("en");
    world.files.insert(lesson.clone(), "## One\n@show(level) @time(2)\n## Two\nText.".into());
    world.apply(Command::Overlay(lesson, None));
    world.apply(Command::NextStep);
    assert_eq!(world.playground.inspection().shown, Some(Shown::Variable("level".into())));
    assert_eq!((world.playground.step_view().tab, world.frame().time), (Some(InspectorTab::Variables), 2.0));
    world.apply(Command::NextStep);
    assert_eq!(*world.playground.inspection(), Inspection::default());
}

#[test]
fn a_slow_picture_is_drawn_smaller_while_it_moves_and_sharp_at_rest() {
    let (mut world, heavy) = (World::new(STATELESS), |share: f64| 70.0 * share);
    assert_eq!(world.width_after(40, |share| 15.0 * share), 800);
    assert_eq!(world.width_after(40, heavy), 400);
    assert_eq!((world.playground.render_scale(), world.playground.is_sharp()), (0.5, false));

    world.apply(Command::Play(false));
    world.wait(0);
    assert_eq!(world.width_after(1, heavy), 800);
    assert!(world.playground.is_sharp() && !world.playground.wants_frame());

    // A single change is drawn sharp, and a drag is a movement.
    world.wait(1000);
    let mut drag = |gain| {
        world.set_gain(gain);
        world.width_after(1, heavy)
    };
    assert_eq!([1.0, 2.0, 3.0].map(&mut drag), [800, 400, 400]);
    assert!(!world.playground.wants_frame());
    world.wait(300);
    assert_eq!(world.width_after(1, heavy), 800);

    world.apply(Command::Play(true));
    world.width_after(1, heavy);
    world.apply(Command::DrawSharp);
    assert_eq!([1, 1].map(|frames| world.width_after(frames, heavy)), [800, 400]);
    assert_eq!(world.width_after(40, |share| 5.0 * share), 800);
}

#[test]
fn fewer_pixels_are_given_up_where_they_do_not_help() {
    assert_eq!(World::new(STATELESS).width_after(60, |share| 100.0 + share), 800);
}

#[test]
fn a_set_scale_a_timing_and_a_screen_sized_simulation_are_never_scaled() {
    let heavy = |share: f64| 500.0 * share;
    let timed = Command::Inspect(Box::new(Inspection { is_timed: true, ..Inspection::default() }));
    for command in [Command::RenderScale(Some(1.0)), timed, Command::Frame(Framing::Size(ROOM))] {
        let mut world = World::new(STATELESS);
        assert_eq!(world.width_after(9, heavy), 200);
        world.apply(command);
        assert_eq!(world.width_after(9, heavy), 800);
    }
    assert_eq!(World::new(&simulation("\"screen / 2\"")).width_after(9, heavy), 800);

    // Another simulation goes on as if nothing were scaled.
    let mut world = World::new(&simulation("8"));
    world.width_after(9, heavy);
    let request = world.frame_taking(heavy);
    assert_eq!(
        [request.size, world.playground.timeline().for_tick(request.inputs().tick(), &request).size],
        [[200, 150], ROOM]
    );
}

#[test]
fn the_size_is_held_for_screen_sized_state_and_can_be_locked() {
    let mut world = World::new(&simulation("\"screen\""));
    world.apply(press(0.5));
    world.frame();
    assert_eq!(world.start_frame([800, 300]).size, ROOM);
    assert_eq!(world.playground.framing().place([800, 300]), [400, 300]);
    world.apply(Command::Refit);
    assert_eq!(world.start_frame([800, 300]).size, [800, 300]);

    let mut world = World::new(STATELESS);
    for (framing, size) in [(Framing::Aspect([16, 9]), [800, 450]), (Framing::Size([64, 64]), [64, 64])] {
        world.apply(Command::Frame(framing));
        assert_eq!(world.frame().size, size);
    }
    assert!(world.playground.apply(Command::Frame(Framing::Aspect([0, 9])), world.now).is_err());
}

#[test]
fn going_back_shows_what_was_seen_until_the_user_takes_over() {
    let mut world = World::new(STATELESS);
    let mut seen = Vec::new();
    for number in 0..20 {
        world.set_gain((number / 4).into());
        world.apply(press(number as f32 / 20.0));
        seen.push(world.frame());
    }
    world.apply(Command::Play(false));
    for earlier in seen.iter().rev().skip(1) {
        world.apply(Command::Scrub(earlier.time));
        let again = world.frame();
        assert_eq!((gain(&again), again.controls.pointer), (gain(earlier), earlier.controls.pointer));
        assert_eq!(world.playground.settings().values, earlier.values, "the widgets and a class follow");
    }
    assert_eq!(world.playground.recording().0.values["p.gain"], [4.0], "and nothing is lost");

    world.set_gain(9.0);
    let request = world.frame();
    assert_eq!((gain(&request), request.controls.pointer), (9.0, seen[0].controls.pointer));
    world.apply(Command::Play(true));
    world.apply(Command::Pointer(Pointer::default()));
    world.apply(press(0.99));
    assert_eq!((world.frame().controls.pointer.position[0], world.playground.is_replaying()), (0.99, false));
}

#[test]
fn a_tap_between_two_frames_is_seen_by_the_next() {
    let mut world = World::new(STATELESS);
    world.apply(Command::Play(false));
    world.frame();
    world.apply(press(0.25));
    world.apply(Command::Pointer(Pointer { position: [0.75, 0.5], over: true, down: false }));
    let seen =
        [world.frame(), world.frame()].map(|frame| (frame.controls.pointer.position[0], frame.controls.pointer.down));
    assert_eq!((seen, world.playground.wants_frame()), ([(0.25, true), (0.75, false)], false));
}

#[test]
fn a_restart_a_jump_and_a_change_while_paused_hold_for_all_of_time() {
    let played = || {
        let mut world = World::new(STATELESS);
        world.width_after(10, |_| 1.0);
        world
    };
    for command in [Command::Restart, Command::Seek(0.05)] {
        let mut world = played();
        world.set_gain(7.0);
        world.width_after(10, |_| 1.0);
        world.apply(command);
        assert_eq!(gain(&world.frame()), 7.0);
    }
    let mut world = played();
    world.apply(Command::Play(false));
    world.set_gain(7.0);
    world.frame();
    world.apply(Command::StepTicks(-5));
    assert_eq!(gain(&world.frame()), 7.0);
}

#[test]
fn the_recording_is_bounded_and_keeps_its_latest_part() {
    let (mut timeline, mut values) = (Timeline::default(), Values::new());
    let frames = MAX_MOMENTS + MAX_MOMENTS / 2;
    for frame in 0..frames {
        values.insert("gain".into(), vec![frame as f64]);
        let inputs = Inputs::still(&values, Default::default(), frame as f64, [1, 1]);
        timeline.record(&inputs, Detail { every_frame: true, follows_size: false });
    }
    let kept = timeline.feedback_until(f64::INFINITY);
    assert!(kept.end == frames as u64 && (MAX_MOMENTS / 2..=MAX_MOMENTS).contains(&kept.clone().count()));
    let seen = |time: u64| timeline.seen(Inputs::still(&values, Default::default(), time as f64, [1, 1]).into());
    assert_eq!(
        [seen(0).values["gain"][0], seen(kept.end - 9).values["gain"][0]],
        [kept.start, kept.end - 9].map(|n| n as f64)
    );
}

#[test]
fn a_failed_frame_is_tried_again_ever_more_seldom() {
    let mut world = World::new(STATELESS);
    let mut pause = || {
        world.start_frame(ROOM);
        world.handle(Event::Drawn(Outcome::Failed(Diagnostic::error("stopped"))));
        assert_eq!((world.playground.wants_frame(), world.errors()), (false, vec!["stopped"]));
        let pause = (world.playground.deadline().unwrap() - world.now).as_millis() as u64;
        world.wait(pause);
        pause
    };
    assert_eq!([pause(), pause(), pause()], [100, 200, 400]);
    world.frame();
    assert!(world.errors().is_empty());
}

#[test]
fn a_second_lost_device_pauses_the_scene_until_the_user_acts() {
    let mut world = World::new(STATELESS);
    world.handle(Event::DeviceReplaced);
    assert!(world.errors().is_empty() && world.playground.wants_frame());
    for resume in [Command::Play(true), Command::Set("gain".into(), vec![1.0])] {
        world.handle(Event::DeviceReplaced);
        assert!(world.errors()[0].contains("lost again") && !world.playground.clock().playing);
        world.playground.set_room([9, 9], world.now);
        assert!(!world.playground.wants_frame());
        world.apply(resume);
        world.frame();
        assert!(world.errors().is_empty());
    }
}

/// Paused at the first of three frames, in which every value counted 1, 2, 3.
fn replaying() -> World {
    let mut world = World::new(STATELESS);
    let times = [1.0, 2.0, 3.0].map(|number| {
        ["gain", "bias", "steps"].into_iter().for_each(|path| world.apply(Command::Set(path.into(), vec![number])));
        world.frame().time
    });
    world.apply(Command::Play(false));
    world.apply(Command::Scrub(times[0]));
    world.frame();
    world
}

#[test]
fn a_control_answers_in_a_replay_and_takes_over_only_its_own_field() {
    let shown = |world: &mut World| ["p.gain", "p.bias"].map(|path| world.playground.settings().values[path][0]);
    // 3 is the latest value already, as when a switch is turned on again.
    for wanted in [3.0, 7.0] {
        let mut world = replaying();
        assert_eq!(shown(&mut world), [1.0, 1.0]);
        world.set_gain(wanted);
        assert_eq!((gain(&world.frame()), shown(&mut world)), (wanted, [wanted, 1.0]));
    }
}

#[test]
fn a_replay_saves_what_it_shows_and_leaves_overrides_as_they_are_built() {
    let mut world = replaying();
    world.apply(Command::SavePreset("seen".into()));
    let Some(Effect::SavePreset { settings, .. }) = world.effects.last() else { panic!("{:?}", world.effects) };
    assert_eq!([settings.values["p.gain"][0], settings.values["steps"][0]], [1.0, 3.0]);
}

#[test]
fn the_pointer_works_in_a_past_with_nothing_to_replay() {
    for playing in [true, false] {
        let mut world = World::new(STATELESS);
        world.width_after(10, |_| 1.0);
        world.apply(Command::StepTicks(-5));
        world.apply(Command::Play(playing));
        let hover = Pointer { position: [0.3, 0.3], over: true, down: false };
        world.apply(Command::Pointer(hover));
        assert_eq!(world.frame().controls.pointer, hover);
    }
}

#[test]
fn an_export_from_the_start_has_what_was_tuned_while_paused() {
    let mut world = World::new(STATELESS);
    world.width_after(10, |_| 1.0);
    world.apply(Command::Play(false));
    world.set_gain(7.0);
    let request = world.frame();
    assert_eq!(gain(&world.playground.recording().1.seen(FrameRequest { time: 0.0, ..request })), 7.0);
}

#[test]
fn a_scene_that_stops_moving_is_not_left_in_its_past() {
    let mut world = replaying();
    world.apply(Command::Set("time".into(), vec![1.0]));
    assert!(!world.playground.is_replaying());
}

#[test]
fn a_halted_scene_does_not_keep_waking_up_to_be_drawn_sharp() {
    let mut world = World::new(STATELESS);
    assert_eq!(world.width_after(9, |share| 500.0 * share), 200);
    (0..2).for_each(|_| world.handle(Event::DeviceReplaced));
    world.wait(1000);
    assert_eq!((world.playground.wants_frame(), world.playground.deadline()), (false, None));
}

#[test]
fn code_that_was_taken_back_is_not_built_again_for_its_overrides() {
    let mut world = World::new(STATELESS);
    world.apply(Command::Set("steps".into(), vec![2.0]));
    let (good, shader) = (world.playground.scene().unwrap().clone(), world.playground.place().shader.clone());
    world.files.insert(shader.clone(), SHADER.replace("steps", "turns").into());
    world.apply(Command::Overlay(shader, None));
    world.handle(Event::Drawn(Outcome::Reverted(Diagnostic::error("ran away"), good.clone())));
    assert!(Arc::ptr_eq(world.playground.scene().unwrap(), &good) && world.errors() == ["ran away"]);
}

#[test]
fn a_sharp_picture_that_is_asked_for_waits_for_the_simulation() {
    let (mut world, heavy) = (World::new(&simulation("8")), |share: f64| 500.0 * share);
    assert_eq!(world.width_after(9, heavy), 200);
    world.apply(Command::DrawSharp);
    world.start_frame(ROOM);
    world.handle(Event::Drawn(Outcome::Shown { has_arrived: false, has_wanted_values: true }));
    assert!(!world.playground.is_final());
    assert_eq!((world.width_after(1, heavy), world.playground.is_final()), (800, true));
}
