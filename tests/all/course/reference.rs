//! The scenes against pictures that the tutorial's own HLSL drew, on lavapipe with one sample a pixel.

use std::collections::BTreeMap;

use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use serde::Deserialize;
use serde_json::Value;

use super::{course, repository};
use crate::showpieces::psnr;
use crate::support::{Sandbox, gpu};

const LEAST_PSNR: f64 = 35.0;
const TOLERANCE: u8 = 4;
const LEAST_SHARE: f64 = 0.99;
/// Other hashes differ by up to 0.25 and 0.006, and a march of two thirds the steps by 2.3 and 0.023.
const MOST_SHADES: f64 = 0.75;
const MOST_EDGES: f64 = 0.02;

#[derive(Deserialize)]
struct Case {
    scene: String,
    picture: String,
    size: [u32; 2],
    camera: Value,
    time: f64,
    set: BTreeMap<String, Value>,
}

impl Case {
    /// Our picture, and the reference.
    fn pictures(&self) -> (RgbImage, RgbaImage) {
        let commas = |value: &Value| value.to_string().replace(['[', ']'], "");
        let mut args = vec![
            course().scene(&self.scene).shader.display().to_string(),
            "--samples=1".into(),
            format!("--size={}x{}", self.size[0], self.size[1]),
            format!("--time={}", self.time),
            format!("--camera={}", commas(&self.camera)),
        ];
        args.extend(self.set.iter().map(|(name, value)| format!("--set={name}={}", commas(value))));
        let ours = Sandbox::with(&[]).render(&args.iter().map(String::as_str).collect::<Vec<_>>());
        let theirs = image::open(repository("tests/reference").join(&self.picture)).unwrap().into_rgba8();
        assert_eq!(ours.dimensions(), theirs.dimensions());
        (ours, theirs)
    }

    /// How our picture falls short, if it does.
    fn shortfall(&self) -> Option<String> {
        let (ours, theirs) = self.pictures();
        let covered = ours.pixels().zip(theirs.pixels()).filter(|(_, theirs)| theirs[3] > 0);
        let errors: Vec<_> = covered.map(|(ours, theirs)| [0, 1, 2].map(|at| ours[at].abs_diff(theirs[at]))).collect();
        // Its pictures are the march at 1,500 steps, which is close to the exact answer but not it.
        if self.scene == "raymarch-fast" {
            let psnr = psnr(errors.into_iter().flatten());
            return (psnr < LEAST_PSNR).then(|| format!("{psnr:.1} dB"));
        }
        // The sine hash puts each blade elsewhere on each make of GPU, so only the field as a whole can be the same.
        if self.set.get("integer_hash").is_some_and(|on| on == 0) && !gpu().info.name.contains("llvmpipe") {
            return unlike(&ours, &theirs);
        }
        let close = errors.iter().filter(|pixel| pixel.iter().all(|&error| error <= TOLERANCE)).count();
        let share = close as f64 / errors.len() as f64;
        (share < LEAST_SHARE).then(|| format!("{:.2}% of the pixels match", 100.0 * share))
    }
}

/// How two fields differ in their shades or their amount of edges, wherever their blades stand.
fn unlike(ours: &RgbImage, theirs: &RgbaImage) -> Option<String> {
    let theirs: RgbImage = theirs.convert();
    let [ours, theirs] = [ours, &theirs].map(|picture| {
        let mut shades = [0, 1, 2].map(|at| picture.pixels().map(|pixel| pixel[at]).collect::<Vec<_>>());
        let edges: f64 =
            shades.iter().flat_map(|all| all.windows(2)).map(|two| f64::from(two[0].abs_diff(two[1]))).sum();
        shades.iter_mut().for_each(|all| all.sort_unstable());
        (shades.concat(), edges)
    });
    let distances = ours.0.iter().zip(&theirs.0).map(|(ours, theirs)| f64::from(ours.abs_diff(*theirs)));
    let (shades, edges) = (distances.sum::<f64>() / ours.0.len() as f64, ours.1 / theirs.1);
    (shades > MOST_SHADES || (edges - 1.0).abs() > MOST_EDGES)
        .then(|| format!("the shades differ by {shades:.2}, and there are {edges:.3} times the edges"))
}

fn cases() -> Vec<Case> {
    serde_json::from_str(&std::fs::read_to_string(repository("tests/reference/cases.json")).unwrap()).unwrap()
}

#[test]
fn every_case_matches() {
    let pictures = std::fs::read_dir(repository("tests/reference")).unwrap().flatten();
    assert_eq!(cases().len(), pictures.filter(|file| file.path().extension().unwrap_or_default() == "png").count());
    let failures: Vec<_> = cases().into_iter().filter_map(|case| Some((case.shortfall()?, case.picture))).collect();
    let cause = "lavapipe drew the references, and a coarser rasteriser such as SwiftShader's moves the blades' edges";
    assert!(failures.is_empty(), "on {} ({cause}): {failures:#?}", gpu().describe());
}

#[test]
fn another_hash_passes_for_the_same_field_and_another_field_does_not() {
    for (field, value, is_alike) in [("integer_hash", 1.0, true), ("cone_radius", 0.35, false), ("steps", 60.0, false)]
    {
        let mut case = cases().into_iter().find(|case| case.picture == "raymarch-1.png").unwrap();
        case.set.insert(field.into(), value.into());
        let (ours, theirs) = case.pictures();
        assert_eq!(unlike(&ours, &theirs).is_none(), is_alike, "{field}");
    }
}
