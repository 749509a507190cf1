//! Going back starts from a snapshot, and gives exactly what a replay from the start does.

use std::sync::Arc;

use sward::course::Course;
use sward::gpu::{Pace, Program};
use sward::params::{Inputs, Values};
use sward::player::Player;
use sward::timeline::{FrameRequest, Timeline};

use crate::support::{Rig, Sandbox, gpu};

/// Each run mixes its value into a hash, so that one too many, too few or out of order shows.
const HASHES: &str = "struct P { gain: u32, seed: u32 }
    @group(0) @binding(0) var<uniform> p: P;
    @group(0) @binding(1) var<storage, read_write> a: u32;
    @group(0) @binding(2) var<storage, read> a_previous: u32;
    @group(0) @binding(3) var<storage, read_write> b: u32;
    @compute @workgroup_size(1) fn seed() { a = 1000 + p.seed; }
    @compute @workgroup_size(1) fn copied() { a = 31 * a_previous + p.gain + 1; }
    @compute @workgroup_size(1) fn in_place() { a = 31 * a + p.gain + 1; }
    @compute @workgroup_size(1) fn second() { b = 31 * b + a + a_previous; }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(f32(a)); }";
const KINDS: [&[(&str, &str)]; 5] = [
    &[("copied", "Frame")],
    &[("in_place", "Frame")],
    &[("copied", "Tick")],
    &[("seed", "Once"), ("in_place", "Tick")],
    &[("copied", "Tick"), ("second", "Frame")],
];

struct Session {
    sandbox: Sandbox,
    rig: Rig,
    timeline: Timeline,
    time: f64,
}

impl Session {
    fn new(passes: &[(&str, &str)], pace: Pace) -> Self {
        let compute =
            |(entry, when): &(&str, &str)| format!(r#"Compute(entry: "{entry}", threads: 1, when: {when}), "#);
        let scene =
            format!(r#"(passes: [{}Screen(fragment: "paint")])"#, passes.iter().map(compute).collect::<String>());
        let sandbox = Sandbox::with(&[("main.wgsl", HASHES), ("scene.ron", &scene)]);
        let mut rig = Rig::new(&sandbox.path("main.wgsl"));
        rig.player = player(&rig.program, pace);
        Self { sandbox, rig, timeline: Timeline::default(), time: 0.0 }
    }

    fn record(&mut self, seconds: f64, gain: u32) {
        self.time += seconds;
        self.rig.set("gain", &[gain.into()]);
        let inputs = Inputs::still(&self.rig.values, Default::default(), self.time, [1, 1]);
        self.timeline.record(&inputs, self.rig.program.scene.detail(&Values::new()));
    }

    fn play(&mut self, frames: u32, gain: u32) {
        for _ in 0..frames {
            self.record(1.0 / 60.0, gain);
            self.show(self.time);
        }
    }

    fn show(&mut self, time: f64) -> [u32; 2] {
        let request: FrameRequest = Inputs::still(&self.rig.values, Default::default(), time, [1, 1]).into();
        loop {
            self.rig.player.start(self.timeline.seen(request.clone()), &self.timeline);
            if self.rig.player.finish(&self.timeline, || Ok(())).unwrap() {
                let has_b = self.rig.player.instance().resource("b").is_some();
                return [self.rig.buffer("a")[0], if has_b { self.rig.buffer("b")[0] } else { 0 }];
            }
        }
    }

    fn replayed_from_the_start(&mut self, time: f64) -> [u32; 2] {
        let live = std::mem::replace(&mut self.rig.player, player(&self.rig.program, Pace::Exact));
        let state = self.show(time);
        self.rig.player = live;
        state
    }
}

fn player(program: &Arc<Program>, pace: Pace) -> Player {
    let mut player = Player::new(gpu().clone(), pace);
    player.use_only(program.clone());
    player
}

#[test]
fn a_step_back_replays_only_the_last_moments() {
    for passes in KINDS {
        let (mut session, mut other) = (Session::new(passes, Pace::Live), Session::new(passes, Pace::Exact));
        session.play(150, 1);
        let time = session.time - 1.0 / 60.0;
        let expected = session.replayed_from_the_start(time);
        // A recording that differs in all but its last second would show in a replay of any more than that.
        (0..150).for_each(|frame| other.record(1.0 / 60.0, u32::from(frame >= 90)));
        session.timeline = other.timeline;
        assert_ne!(session.replayed_from_the_start(time), expected, "{passes:?}");
        assert_eq!(session.show(time), expected, "{passes:?}");
    }
}

#[test]
fn any_way_back_and_forth_gives_what_a_replay_from_the_start_does() {
    let mut random = fastrand::Rng::with_seed(11);
    for passes in KINDS {
        let mut session = Session::new(passes, Pace::Live);
        for round in 0..6 {
            for _ in 0..70 {
                session.record(0.004 + 0.03 * random.f64(), random.u32(..3));
                session.show(session.time);
            }
            let end = session.time;
            if round % 3 == 2 {
                session.rig.set(if round == 2 { "gain" } else { "seed" }, &[9.0]);
                session.timeline.hold_values(&session.rig.values, |_| true);
            }
            for share in [0.9, 0.89, random.f64(), 0.001, 0.99, 0.5 + 0.4 * random.f64()] {
                session.time = share * end;
                let expected = session.replayed_from_the_start(session.time);
                // A recorded frame that is drawn again leaves the state as it is.
                for _ in 0..if share > 0.1 { 2 } else { 1 } {
                    assert_eq!(session.show(session.time), expected, "{passes:?} {round} {share}");
                }
            }
            session.timeline.cut(session.time);
        }
    }
}

#[test]
fn an_edit_of_the_start_of_a_paused_feedback_starts_from_it() {
    let mut session = Session::new(&[("seed", "Once"), ("copied", "Frame")], Pace::Live);
    session.play(3, 0);
    session.sandbox.write("main.wgsl", HASHES.replace("1000", "2000"));
    session.rig.reload();
    session.rig.player.use_only(session.rig.program.clone());
    assert_eq!(session.show(session.time)[0], 31 * 2000 + 1);
}

#[test]
fn a_buffer_that_each_frame_updates_is_state_and_one_that_it_fills_is_not() {
    assert!(Session::new(&[("in_place", "Frame")], Pace::Live).rig.program.scene.has_feedback());
    assert!(!Session::new(&[("seed", "Frame"), ("in_place", "Frame")], Pace::Live).rig.program.scene.has_feedback());
    for place in Course::embedded().scenes(&mut Default::default()) {
        assert_eq!(place.load().unwrap().detail(&Values::new()), Default::default(), "{}", place.name);
    }
}
