//! A device that is really destroyed, at each point at which something waits for it.

use std::sync::Arc;

use sward::class::{Class, Headless, Options};
use sward::course::SceneRef;
use sward::gpu::{Pace, Program, Readback};
use sward::params::{Inputs, Values};
use sward::player::Player;
use sward::playground::{Command, Inspection};
use sward::runtime::Runtime;

use crate::support::{Sandbox, colour, gpu, wait_until};

/// Moving, and with a guarded loop, so that there is a verdict to wait for.
const SHADER: &str = "struct P { time: f32, green: f32 }
    @group(0) @binding(0) var<uniform> p: P;
    @fragment fn paint() -> @location(0) vec4f {
        var blue = 0.0;
        while blue > p.time { blue += 1.0; }
        return vec4f(0.0, p.green, blue, 1.0);
    }";

#[test]
fn the_server_starts_another_and_pauses_after_the_second() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let scene = SceneRef::of_file(&sandbox.path("a.wgsl"));
    let runtime = Runtime::new(gpu().reopen().unwrap(), scene, &Default::default(), Headless::waker());
    let class = Class::start(&Options { port: 0, ..Options::default() }, Headless::waker()).unwrap();
    let mut server = Headless::new(runtime, class, [16, 16]);
    let until = |server: &mut Headless, what: &str, done: &dyn Fn(&Runtime) -> bool| {
        wait_until(what, || server.turn().map(|_| done(&server.runtime)).unwrap())
    };
    until(&mut server, "it opens", &|runtime| !runtime.is_opening());
    let timed = Inspection { is_timed: true, ..Inspection::default() };
    for command in [Command::Set("green".into(), vec![1.0]), Command::Inspect(Box::new(timed))] {
        server.runtime.apply(command).unwrap();
    }
    let destroy = |server: &mut Headless| {
        let old = server.runtime.gpu().device.clone();
        server.runtime.render([16, 16]);
        old.destroy();
        until(server, "there is another device", &|runtime| runtime.gpu().device != old && !runtime.is_opening());
    };
    let is_green = |runtime: &Runtime| colour(runtime) == Some([0, 255, 0]) && runtime.diagnostics().is_empty();
    until(&mut server, "it draws", &is_green);
    destroy(&mut server);
    until(&mut server, "it draws again", &is_green);

    destroy(&mut server);
    assert!(server.runtime.diagnostics()[0].message.contains("lost again") && !server.runtime.needs_frame());
    server.runtime.apply(Command::Play(true)).unwrap();
    until(&mut server, "it goes on", &is_green);
}

#[test]
fn an_export_and_a_read_back_end_with_an_error() {
    let (sandbox, gpu) = (Sandbox::with(&[("a.wgsl", SHADER)]), gpu().reopen().unwrap());
    let scene = Arc::new(SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap());
    let (mut player, values) = (Player::new(gpu.clone(), Pace::Exact), Values::new());
    player.use_only(Program::build(&gpu, scene.clone(), Default::default()).unwrap());
    let inputs = Inputs::still(&values, Default::default(), 0.0, [16, 16]);
    player.draw(inputs).unwrap();
    let picture = player.picture().unwrap().clone();

    gpu.device.destroy();
    assert!(player.draw(inputs).is_err() && gpu.is_lost());
    assert!(Readback::texture(&gpu, picture.texture()).wait().is_err());
    let rebuilt =
        Program::build(&gpu, scene, sward::gpu::BuildOptions { show: Some("blue".into()), ..Default::default() });
    assert!(rebuilt.is_err());
}
