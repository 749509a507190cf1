//! `raymarch-fast` against a march that cannot miss, and `meadow`'s culling against drawing everything.

use std::collections::HashSet;
use std::path::Path;

use image::RgbImage;
use image::imageops::{self, Triangle};

use crate::support::{Rig, Sandbox};

/// Fields by name, with their values.
type Settings<'a> = &'a [(&'a str, f64)];

const LEAST_PSNR: f64 = 33.0;

/// In decibels, from the error in each channel of each pixel.
pub fn psnr(errors: impl Iterator<Item = u8>) -> f64 {
    let (sum, count) = errors.fold((0.0, 0.0), |(sum, count), error| (sum + f64::from(error).powi(2), count + 1.0));
    10.0 * (255.0 * 255.0 * count / sum).log10()
}

fn errors<'a>(ours: &'a RgbImage, theirs: &'a RgbImage) -> impl Iterator<Item = u8> + 'a {
    ours.iter().zip(theirs.iter()).map(|(ours, theirs)| ours.abs_diff(*theirs))
}

fn open(scene: &str, size: [u32; 2]) -> Rig {
    let mut rig = Rig::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(scene).join("main.wgsl"));
    rig.size = size;
    rig
}

/// Draws from the defaults plus `settings`.
fn draw(rig: &mut Rig, camera: &str, settings: Settings, time: f64) -> RgbImage {
    rig.values.clear();
    settings.iter().for_each(|(name, value)| rig.set(name, &[*value]));
    rig.camera = Some(crate::support::camera(camera));
    rig.draw(time)
}

/// Steps no further than the nearest cone could be, in any direction.
const CAREFUL_MARCH: &str = r#"
#include "camera.wgsl"
#include "cones.wgsl"

@fragment
fn paint(@location(0) ndc: vec2f) -> @location(0) vec4f {
    let ray = view_ray(ndc);
    let crossings = (vec2f(0.0, 1.0) - camera.eye.y) / ray.y;
    let end = max(crossings.x, crossings.y);
    let fastest = cones.frequency * (1.0 + 0.42 * cones.wind) + cones.cone_radius;
    var reach = max(min(crossings.x, crossings.y), 0.0);
    for (var step = 0; step < 3000 && reach < end; step++) {
        let at = camera.eye + ray * reach;
        let here = (at.xz + wind_shift(at)) * cones.frequency;
        var nearest = 1.0;
        for (var k = 0; k < 9; k++) {
            let cell = floor(here) + vec2f(vec2i(k % 3, k / 3) - 1);
            nearest = min(nearest, distance(here, cell + cell_point(cell)));
        }
        if nearest < radius_at(at.y) {
            return vec4f(develop(cone_colour(at.y), ray, reach), 1.0);
        }
        reach += max(nearest - radius_at(at.y), 0.002) / fastest;
    }
    let sky = develop(sky_colour(ray), ray, SKY_REACH);
    return vec4f(select(sky, develop(cones.ground_colour, ray, end), ray.y < 0.0), 1.0);
}
"#;

#[test]
fn the_solver_agrees_with_a_careful_march_from_anywhere() {
    let sandbox = Sandbox::with(&[
        ("march.wgsl", CAREFUL_MARCH),
        ("camera.wgsl", include_str!("../../shaders/lib/camera.wgsl")),
        ("clock.wgsl", include_str!("../../shaders/lib/clock.wgsl")),
        ("cones.wgsl", include_str!("../../shaders/lib/cones.wgsl")),
        ("random.wgsl", include_str!("../../shaders/lib/random.wgsl")),
    ]);
    let mut solver = open("raymarch-fast", [128, 72]);
    let mut march = Rig::new(&sandbox.path("march.wgsl"));
    march.size = solver.size;
    let cases: [(&str, &str, Settings); 11] = [
        ("low", "5.5,0.1,6,0,0.5,0", &[]),
        ("steep", "0.8,1.2,4,0,0.4,0", &[]),
        ("straight down in a storm", "3.9,1.5,3,0,0.4,0", &[("wind", 3.0), ("frequency", 8.0)]),
        ("inside, looking up", "1,-0.4,0.5,0,0.8,0", &[]),
        ("level with the tips", "4,0.02,3,0,0.88,0", &[("wind", 3.0)]),
        ("coarse cells", "0.7,0.4,6,9,0.5,-7", &[("frequency", 1.0), ("wind", 3.0)]),
        ("fine cells", "2.4,0.6,3,0,0.5,0", &[("frequency", 12.0), ("wind", 3.0)]),
        ("fat cones, along a diagonal", "0.785,0.5,4,0,0.4,0", &[("cone_radius", 0.8), ("wind", 0.0)]),
        ("flat tops", "-1,0.5,4,0,0.4,0", &[("taper", 0.3), ("cone_radius", 0.2)]),
        ("far off", "-2,0.5,25,0,0.4,0", &[]),
        ("with the sine hash", "0.6,0.5,4,0,0.4,0", &[("integer_hash", 0.0)]),
    ];
    for (what, camera, settings) in cases {
        let solved = draw(&mut solver, camera, &[settings, &[("props", 0.0)]].concat(), 2.0);
        let psnr = psnr(errors(&solved, &draw(&mut march, camera, settings, 2.0)));
        assert!(psnr >= LEAST_PSNR, "{what}: {psnr:.1} dB");
    }
}

const VIEW: &str = "0.6,0.2,10,0,0.5,0";

/// The blades in the near, middle and far lists.
fn listed(meadow: &Rig) -> [u32; 3] {
    let draws = meadow.buffer::<[u32; 4]>("draws");
    [draws[0][0] / 21, draws[1][0] / 9, draws[2][0] / 3]
}

#[test]
fn the_meadow_draws_what_is_seen_and_keeps_to_its_budget() {
    let mut meadow = open("meadow", [64, 36]);
    // So small a picture would otherwise thin the blades long before the budget did.
    let budget = [("budget", 40_000.0), ("thin_below", 0.01)];
    let mut count = |camera: &str, settings: &[(&str, f64)]| {
        draw(&mut meadow, camera, &[&budget, settings].concat(), 0.0);
        listed(&meadow)
    };
    let usual = count(VIEW, &[]);
    assert!(0 < usual[0] && usual[0] < usual[1] && usual[1] < usual[2], "{usual:?}");
    let usual: u32 = usual.iter().sum();
    let huge: u32 = count(VIEW, &[("blade_count", 64e6), ("field_size", 960.0)]).iter().sum();
    assert!(huge.abs_diff(usual) < usual / 10, "{usual} blades, and {huge} in 16 times the field");

    for (camera, field_size) in
        [(VIEW, 240.0), ("2,1.5,30,0,0,0", 240.0), ("4,0.6,2,0,0.3,0", 240.0), ("1,0,3,0,1,0", 20.0)]
    {
        let drawn: u32 = count(camera, &[("field_size", field_size), ("hills", 0.0)]).iter().sum();
        assert!((1000..60_000).contains(&drawn), "{drawn} blades from {camera}");
    }
    assert_eq!(count("0,0.1,5,0,9,-200", &[]), [0; 3], "with its back to the field");
}

#[test]
fn the_meadow_lists_each_near_blade_once_and_the_nearer_first() {
    let mut meadow = open("meadow", [64, 36]);
    draw(&mut meadow, "0,0,3,0,1,0", &[("budget", 40_000.0), ("thin_below", 0.01)], 0.0);
    let [near, ..] = listed(&meadow);
    let blades = meadow.buffer::<[f32; 16]>("blades");
    let eye = meadow.buffer::<[f32; 4]>("survey")[1];
    let spots: Vec<_> = blades[..near as usize].iter().map(|blade| [blade[0], blade[2]]).collect();
    let distinct: HashSet<_> = spots.iter().map(|spot| spot.map(f32::to_bits)).collect();
    assert!(spots.len() > 1000 && distinct.len() == spots.len(), "{} places for {near} blades", distinct.len());

    let reaches: Vec<_> = spots.iter().map(|[x, z]| (x - eye[0]).hypot(z - eye[2])).collect();
    let steps_back = reaches.windows(2).filter(|pair| pair[1] < pair[0] - 0.6).count();
    assert!(steps_back < spots.len() / 10, "{steps_back} of {near} blades come after one well behind them");
}

#[test]
fn culling_alone_changes_no_pixel() {
    let mut meadow = open("meadow", [160, 90]);
    // Tall, windblown blades among steep hills, and all near enough to keep their full detail.
    let field = [("blade_count", 9000.0), ("field_size", 120.0), ("blade_width", 0.06), ("blade_height", 1.5)];
    let unthinned = [("wind", 3.0), ("hills", 2.0), ("thin_below", 0.001)];
    for camera in [VIEW, "3,0.02,5,0,1,0", "5,1.1,6,10,0,10"] {
        let settings = [&field[..], &unthinned].concat();
        let culled = draw(&mut meadow, camera, &settings, 0.0);
        let [near, 0, 0] = listed(&meadow) else { panic!("some blades lost detail") };
        assert!((1..7000).contains(&near), "{near} blades were kept from {camera}");
        let whole = draw(&mut meadow, camera, &[&settings[..], &[("culling", 0.0)]].concat(), 0.0);
        // One blade grows in a compute pass and the other in a vertex stage, which may round differently.
        let psnr = psnr(errors(&culled, &whole));
        assert!(psnr > 55.0, "{psnr:.1} dB from {camera}");
    }
}

#[test]
fn the_thinned_meadow_looks_as_dense_as_the_whole() {
    let mut meadow = open("meadow", [192, 108]);
    let field = [("blade_count", 60_000.0), ("field_size", 30.0), ("budget", 6000.0)];
    let mut squint = |extra: &[(&str, f64)]| {
        let picture = draw(&mut meadow, "0.6,0.35,9,0,0.5,0", &[&field, extra].concat(), 0.0);
        imageops::resize(&picture, 16, 9, Triangle)
    };
    let whole = squint(&[("culling", 0.0)]);
    let worst = |picture: RgbImage| errors(&picture, &whole).max().unwrap();
    let (thinned, bald) = (worst(squint(&[])), worst(squint(&[("widen", 0.0)])));
    assert!(thinned <= 10 && bald > 25, "off by {thinned}, and by {bald} without widening");
}

#[test]
fn nothing_pops_when_tiles_change_level() {
    let mut meadow = open("meadow", [192, 108]);
    // Moving the distances, not the camera, leaves only their own effect in the picture.
    let mut at = |step: u32| {
        let settings = [("thin_below", 0.6 * 1.002_f64.powi(step as i32)), ("ground_rings", 24.0), ("props", 0.0)];
        (draw(&mut meadow, "0.6,0.3,3,0,0.5,0", &settings, 0.0), listed(&meadow))
    };
    let frames: Vec<_> = (0..40).map(&mut at).collect();
    let changes = |moves_tiles: bool| {
        let pairs = frames.windows(2).filter(move |pair| (pair[0].1[..2] != pair[1].1[..2]) == moves_tiles);
        pairs.map(|pair| psnr(errors(&pair[0].0, &pair[1].0))).reduce(f64::min).expect("steps of both kinds")
    };
    let (switching, steady) = (changes(true), changes(false));
    assert!(switching > steady - 1.5, "{switching:.1} dB where a tile switched, {steady:.1} dB elsewhere");
}

#[test]
fn the_meadow_is_the_same_each_time_and_keeps_its_trails() {
    let mut meadow = open("meadow", [96, 54]);
    let above = "0,1.5,9,0,0,0";
    let walked = draw(&mut meadow, above, &[("props", 0.0)], 2.0);
    let blades = meadow.buffer::<u32>("blades");
    meadow.restart();
    assert!(walked == draw(&mut meadow, above, &[("props", 0.0)], 2.0) && blades == meadow.buffer::<u32>("blades"));

    let brightness = |picture: &RgbImage| picture.iter().map(|&level| u64::from(level)).sum::<u64>();
    meadow.restart();
    let forgotten = draw(&mut meadow, above, &[("props", 0.0), ("recovery", 5.0)], 2.0);
    assert!(brightness(&walked) > brightness(&forgotten), "a trail is paler than standing grass");
}
