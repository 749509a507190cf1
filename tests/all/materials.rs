//! A glTF file's materials, bound by name.

use std::io::Cursor;

use base64::Engine;
use serde_json::{Value, json};
use sward::scene::Scene;
use sward::scene::mesh::{Mesh, NORMAL, TANGENT};
use sward::scene::plan::ResourceKind;
use sward::sources::{Confinement, Reader};

use crate::support::{Rig, Sandbox};

const RON: &str = r#"(
    resources: { "material": Material },
    passes: [Draw(vertex: "place", fragment: "paint", mesh: "m.gltf")],
)"#;

fn wgsl(colour: &str) -> String {
    format!(
        "struct Material {{ baseColorFactor: vec4f, roughness: f32, emissive_factor: vec3f, alpha_cutoff: f32 }}
        @group(0) @binding(0) var<uniform> material: Material;
        @group(0) @binding(1) var base_colour_texture: texture_2d<f32>;
        @group(0) @binding(2) var normalTexture: texture_2d<f32>;
        @group(0) @binding(3) var metallic_roughness_texture: texture_2d<f32>;
        @group(0) @binding(4) var emissive_texture: texture_2d<f32>;
        @group(0) @binding(5) var occlusion_texture: texture_2d<f32>;
        @group(0) @binding(6) var material_sampler: sampler;
        fn read(texture: texture_2d<f32>) -> vec4f {{ return textureSample(texture, material_sampler, vec2f(1.25)); }}
        @vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f {{
            let rough = material.roughness;
            return vec4f(position, 1 + 0 * rough);
        }}
        @fragment fn paint() -> @location(0) vec4f {{ let colour = {colour}; return colour; }}"
    )
}

/// Two texels in a row.
fn png(left: [u8; 3], right: [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_vec(2, 1, [left, right].concat())
        .unwrap()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// Four triangles, each over one quarter of the picture's middle row: materials 0, 1, none, and 0 again.
fn document() -> Value {
    let positions = [0.0f32, -1.0, 0.0, 0.5, -1.0, 0.0, 0.25, 9.0, 0.0];
    let uv = [0.0f32, 1.0, 1.0, 1.0, 0.5, 0.0];
    let arrays =
        [bytemuck::cast_slice(&positions).to_vec(), bytemuck::cast_slice(&uv).to_vec(), png([0, 200, 0], [0, 0, 200])];
    let mesh = |material: Value| json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": material}]});
    let node = |mesh: u32, x: f32| json!({"mesh": mesh, "translation": [x, 0, 0]});
    json!({
        "nodes": [node(0, -1.0), node(1, -0.5), node(2, 0.0), node(0, 0.5)],
        "meshes": [mesh(json!(0)), mesh(json!(1)), mesh(Value::Null)],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 1, "componentType": 5126, "type": "VEC2", "count": 3},
        ],
        "buffers": arrays.iter().map(|bytes| json!({"uri": data_uri(bytes)})).collect::<Value>(),
        "bufferViews": (0..3).map(|index| json!({"buffer": index, "byteLength": arrays[index].len()})).collect::<Value>(),
        "images": [{"uri": data_uri(&png([188, 0, 0], [0; 3]))}, {"bufferView": 2}, {"uri": "%ED%92%80%201.png"}],
        "samplers": [{"wrapS": 33071, "magFilter": 9728}],
        "textures": [{"source": 0}, {"source": 1, "sampler": 0}, {"source": 2}],
        "materials": [
            {
                "pbrMetallicRoughness": {
                    "baseColorTexture": {"index": 0},
                    "metallicRoughnessTexture": {"index": 0},
                    "roughnessFactor": 0.2,
                },
                "emissiveFactor": [0.1, 0.2, 0.3],
                "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
            },
            {
                "pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.4, 0.6, 1]},
                "normalTexture": {"index": 1},
                "emissiveTexture": {"index": 2},
                "occlusionTexture": {"index": 2},
                "alphaMode": "MASK",
                "alphaCutoff": 0.4,
            },
        ],
    })
}

fn sandbox(colour: &str, document: &Value) -> Sandbox {
    let sandbox = Sandbox::with(&[("main.wgsl", &wgsl(colour)), ("scene.ron", RON), ("m.gltf", &document.to_string())]);
    sandbox.write("풀 1.png", png([0, 188, 0], [0, 188, 0]));
    sandbox
}

fn quarters(rig: &mut Rig) -> [[u8; 3]; 4] {
    let picture = rig.draw(0.0);
    [2, 6, 10, 14].map(|x| picture[(x, 8)].0)
}

#[test]
fn each_part_is_drawn_with_its_own_factors_textures_and_sampler() {
    let white = [255; 3];
    for (colour, first, second, default) in [
        ("material.baseColorFactor", white, [51, 102, 153], white),
        ("vec4f(material.roughness, material.alpha_cutoff, 0, 1)", [51, 0, 0], [255, 102, 0], [255, 0, 0]),
        ("vec4f(material.emissive_factor, 1)", [51, 102, 153], [0; 3], [0; 3]),
        // Colours are decoded from sRGB, and the same image as data is not.
        ("read(base_colour_texture)", [128, 0, 0], white, white),
        ("read(metallic_roughness_texture)", [188, 0, 0], white, white),
        ("read(emissive_texture)", white, [0, 128, 0], white),
        ("read(occlusion_texture)", white, [0, 188, 0], white),
        // Its sampler clamps, where the first material's repeats.
        ("read(normalTexture)", [128, 128, 255], [0, 0, 200], [128, 128, 255]),
    ] {
        let mut rig = Rig::new(&sandbox(colour, &document()).path("main.wgsl"));
        assert_eq!(quarters(&mut rig), [first, second, default, first], "{colour}");
        assert!(rig.program.scene.fields.all.is_empty() && rig.program.scene.assumptions.is_empty());
    }
}

#[test]
fn materials_are_traced_and_run_on_webgl2() {
    let sandbox = sandbox("material.baseColorFactor * read(occlusion_texture).g", &document());
    assert_eq!(sandbox.render(&["main.wgsl", "--size", "16x16", "--webgl2"])[(6, 8)].0, [38, 75, 113]);
    let trace = |what: [&str; 2]| sandbox.succeed(&[&["trace", "main.wgsl", "--size", "16x16"][..], &what].concat());
    assert!(trace(["--pixel", "6,8"]).contains("(0.147"));
    let rough =
        |vertex| trace(["--vertex", vertex]).lines().find(|line| line.contains("rough")).unwrap().contains("0.2");
    assert_eq!(["0", "3", "6", "9"].map(rough), [true, false, false, true]);
}

#[test]
fn an_edit_of_the_shader_decodes_nothing_and_one_of_a_picture_shows() {
    let sandbox = sandbox("read(occlusion_texture) * read(base_colour_texture).a", &document());
    let load =
        |previous| Scene::load(&mut Reader::default(), &sandbox.path("main.wgsl"), &Default::default(), previous);
    let images = |scene: &Scene| {
        let kinds = scene.plan.resources.iter().map(|resource| resource.kind.clone());
        kinds.filter(|kind| matches!(kind, ResourceKind::Image(_))).collect::<Vec<_>>()
    };
    let first = load(None).unwrap();
    assert!(images(&first).len() == 3 && images(&first) == images(&load(Some(&first)).unwrap()));
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(quarters(&mut rig)[1], [0, 188, 0]);
    sandbox.write("풀 1.png", png([9; 3], [9; 3]));
    rig.reload();
    assert_eq!(quarters(&mut rig)[1], [9; 3]);
}

#[test]
fn a_broken_texture_spoils_only_a_shader_that_reads_it() {
    let mut broken = document();
    broken["images"] = json!([{"uri": "data:;base64,AAAA"}, 7, {"uri": "gone.png"}]);
    Rig::new(&sandbox("material.baseColorFactor", &broken).path("main.wgsl"));
    for (texture, cause) in
        [("base_colour_texture", "images[0]"), ("normalTexture", "images[1]"), ("emissive_texture", "`gone.png`")]
    {
        let errors = sandbox(&format!("read({texture})"), &broken).fail(&["check", "main.wgsl"]);
        assert!(errors.contains("scene.ron:3:") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn mistakes_in_a_material_are_named() {
    for (from, to, cause) in [
        ("alpha_cutoff: f32", "alpha_cutof: f32", "did you mean `alpha_cutoff`"),
        ("alpha_cutoff: f32", "alpha_cutoff: vec2f", "`alpha_cutoff` is f32"),
    ] {
        let sandbox = sandbox("material.baseColorFactor", &document());
        sandbox.write("main.wgsl", sandbox.read("main.wgsl").replace(from, to));
        let errors = sandbox.fail(&["check", "main.wgsl"]);
        assert!(errors.contains("main.wgsl:2:") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_file_of_plain_colours_needs_no_uv() {
    let mut plain = document();
    plain["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}]);
    plain["nodes"] = json!([{"mesh": 0}]);
    let sandbox = sandbox("material.baseColorFactor", &plain);
    let inputs = "@location(1) uv: vec2f, @location(2) tangent: vec4f, @location(0)";
    sandbox.write("main.wgsl", sandbox.read("main.wgsl").replacen("@location(0)", inputs, 1));
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(quarters(&mut rig)[2], [51, 102, 153]);
    assert!(rig.program.scene.assumptions.iter().any(|guess| guess.english.starts_with("uv of 0")));
}

#[test]
fn without_its_entry_a_uniform_called_material_is_fields() {
    let sandbox = sandbox("material.baseColorFactor", &document());
    sandbox.write("scene.ron", RON.replace(r#""material": Material"#, ""));
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    rig.set("baseColorFactor", &[0.0, 1.0, 0.0, 1.0]);
    assert_eq!(quarters(&mut rig), [[0, 255, 0]; 4]);
}

#[test]
fn a_confined_scene_reads_no_buffer_or_picture_outside_its_folder() {
    for (table, index) in [("buffers", 2), ("images", 2)] {
        let mut file = document();
        file[table][index]["uri"] = "../outside.png".into();
        let (shader, mesh) = (wgsl("read(occlusion_texture)"), file.to_string());
        let sandbox = Sandbox::with(&[("in/main.wgsl", &shader), ("in/scene.ron", RON), ("in/m.gltf", &mesh)]);
        sandbox.write("outside.png", png([1; 3], [1; 3]));
        let mut reader = Reader::confined(Confinement { folder: Some(sandbox.path("in")), files: Default::default() });
        let problem = Scene::load(&mut reader, &sandbox.path("in/main.wgsl"), &Default::default(), None).unwrap_err();
        assert!(problem.message.contains("not one of the course's"), "{problem}");
    }
}

#[test]
fn tangents_follow_u_and_their_sign_leads_to_the_top_of_the_texture() {
    for mirror in [1.0, -1.0] {
        let mut file = document();
        file["nodes"] = json!([{"mesh": 0, "scale": [mirror, 1, 1]}]);
        let mesh = Mesh::decode(&mut Reader::default(), "m.gltf".as_ref(), file.to_string().as_bytes()).unwrap();
        for vertex in &mesh.with_flat_normals().unwrap().unwrap().with_tangents().unwrap().vertices {
            let [normal, tangent] = [NORMAL, TANGENT].map(|attribute| glam::Vec3::from_slice(&vertex[attribute]));
            assert!(tangent.abs_diff_eq(glam::Vec3::X * mirror, 1e-6));
            assert!((normal.cross(tangent) * vertex[TANGENT][3]).abs_diff_eq(glam::Vec3::Y, 1e-6));
        }
    }
}
