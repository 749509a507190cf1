//! Meshes and images as tools really write them.

use base64::Engine;
use glam::Vec3;
use serde_json::{Value, json};
use sward::scene::image::Image;
use sward::scene::mesh::{COLOR, Mesh, NORMAL, POSITION, UV};
use sward::sources::Reader;
use wgpu::{Features, TextureFormat};

use crate::support::Sandbox;

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

fn decode(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh, String> {
    Mesh::decode(&mut Reader::default(), name.as_ref(), bytes.as_ref())
}

/// A file with a buffer, a view and an accessor for each array. `rest` adds to it, or replaces parts of it.
fn document(primitive: Value, arrays: &[(Value, &[u8])], rest: Value) -> Value {
    let mut file = json!({"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [primitive]}]});
    let (mut accessors, mut views, mut buffers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (accessor, bytes)) in arrays.iter().enumerate() {
        let mut accessor = accessor.clone();
        accessor["bufferView"] = index.into();
        let stride = accessor["stride"].as_u64().unwrap_or(0);
        views.push(json!({"buffer": index, "byteLength": bytes.len(), "byteStride": stride}));
        buffers.push(json!({"uri": format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))}));
        accessors.push(accessor);
    }
    (file["accessors"], file["bufferViews"], file["buffers"]) = (accessors.into(), views.into(), buffers.into());
    file.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    file
}

fn gltf(primitive: Value, arrays: &[(Value, &[u8])], rest: Value) -> Mesh {
    decode("m.gltf", document(primitive, arrays, rest).to_string()).unwrap()
}

fn floats<'a>(kind: &str, count: usize, numbers: &'a [f32]) -> (Value, &'a [u8]) {
    (json!({"componentType": 5126, "type": kind, "count": count}), bytemuck::cast_slice(numbers))
}

fn plain() -> Value {
    json!({"attributes": {"POSITION": 0}})
}

fn column(mesh: &Mesh, attribute: usize) -> Vec<[f32; 4]> {
    mesh.vertices.iter().map(|vertex| vertex[attribute]).collect()
}

/// Each triangle's area, along the side that it shows.
fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vec3::from_slice(&mesh.vertices[index as usize][POSITION]));
        (c - a).cross(b - a) / 2.0
    };
    mesh.indices.as_chunks().0.iter().map(area).collect()
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    for (mode, corners) in
        [(5, [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]), (6, [[0, 0], [1, 0], [1, 1], [0, 1], [-1, 1]])]
    {
        let positions: Vec<_> = corners.iter().flat_map(|&[x, y]| [x as f32, y as f32, 0.0]).collect();
        let primitive = json!({"mode": mode, "attributes": {"POSITION": 0}});
        let mesh = gltf(primitive, &[floats("VEC3", 5, &positions)], json!({}));
        assert_eq!(areas(&mesh), [Vec3::NEG_Z / 2.0; 3], "mode {mode}");
    }
}

#[test]
fn packed_attributes_are_unpacked() {
    let accessor = |code: u32, kind: &str, normalized: bool, stride: u32| json!({"componentType": code, "type": kind, "count": 3, "normalized": normalized, "stride": stride});
    let arrays = [
        (accessor(5122, "VEC3", false, 8), bytemuck::cast_slice(&[-4i16, 0, 0, 9, 4, 0, 0, 9, 0, 8, 0, 9])),
        (accessor(5120, "VEC3", true, 4), bytemuck::cast_slice(&[-128i8, 0, 0, 9, 0, 127, 0, 9, 0, 0, 127, 9])),
        (accessor(5123, "VEC2", true, 0), bytemuck::cast_slice(&[0u16, 0, 65535, 0, 0, 65535])),
        (accessor(5121, "VEC3", false, 4), &[255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 51, 9][..]),
    ];
    let texture = json!({"extensions": {"KHR_texture_transform": {"scale": [2, 4], "offset": [1, 0]}}});
    let mesh = gltf(
        json!({"material": 0, "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}}),
        &arrays,
        json!({
            "nodes": [{"mesh": 0, "scale": [0.25, 0.25, 0.25]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": texture}}],
            "extensionsRequired": ["KHR_mesh_quantization", "KHR_texture_transform"],
        }),
    );
    assert_eq!(column(&mesh, POSITION), [[-1.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 2.0, 0.0, 1.0]]);
    assert_eq!(column(&mesh, NORMAL), [[-1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0]]);
    assert_eq!(column(&mesh, UV), [[1.0, 0.0, 0.0, 0.0], [3.0, 0.0, 0.0, 0.0], [1.0, 4.0, 0.0, 0.0]]);
    assert_eq!(column(&mesh, COLOR)[2], [0.0, 0.0, 0.2, 1.0]);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_a_view_or_of_zeros() {
    let arrays = [floats("VEC3", 3, &TRIANGLE), (json!({}), &[2][..]), floats("VEC3", 1, &[0.0, 5.0, 0.0])];
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}});
    for (view, x) in [(json!(0), 1.0), (Value::Null, 0.0)] {
        let accessor = json!({"bufferView": view, "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse});
        let mesh = gltf(plain(), &arrays, json!({"accessors": [accessor]}));
        assert_eq!(column(&mesh, POSITION)[1..], [[x, 0.0, 0.0, 1.0], [0.0, 5.0, 0.0, 1.0]]);
    }
}

#[test]
fn a_mirrored_node_keeps_its_front() {
    let nodes = json!({"nodes": [{"children": [1], "scale": [-1, 1, 1]}, {"mesh": 0}]});
    let mesh = gltf(plain(), &[floats("VEC3", 3, &TRIANGLE)], nodes);
    assert_eq!(areas(&mesh), [Vec3::NEG_Z / 2.0]);
    assert_eq!(column(&mesh.with_flat_normals().unwrap().unwrap(), NORMAL), [[0.0, 0.0, -1.0, 0.0]; 3]);
}

#[test]
fn a_mesh_stands_as_its_morph_weights_joints_and_instances_put_it() {
    let (up, pulls) = ([0.0, 2.0, 0.0].repeat(3), [1.0, 0.0, 0.0, 0.0].repeat(3));
    let joints = (json!({"componentType": 5121, "type": "VEC4", "count": 3}), &[0; 12][..]);
    let arrays = [floats("VEC3", 3, &TRIANGLE), floats("VEC3", 3, &up), joints, floats("VEC4", 3, &pulls)];
    let primitive = json!({"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "targets": [{"POSITION": 1}]});
    let instances = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}});
    for (node, first, count) in [
        (json!({"mesh": 0, "weights": [0.5]}), [0.0, 1.0], 3),
        (json!({"mesh": 0, "skin": 0, "translation": [9, 9, 9]}), [3.0, 0.0], 3),
        (json!({"mesh": 0, "extensions": instances}), [0.0, 2.0], 9),
    ] {
        let rest = json!({"nodes": [node, {"translation": [3, 0, 0]}], "skins": [{"joints": [1]}]});
        let mesh = gltf(primitive.clone(), &arrays, rest);
        assert_eq!((&mesh.vertices[0][POSITION][..2], mesh.indices.len()), (&first[..], count), "{node}");
    }
}

#[test]
fn only_an_extension_that_changes_the_geometry_is_refused() {
    let with = |name| {
        let rest =
            json!({"extensionsRequired": [name], "textures": [{"extensions": {}}], "materials": [{"alphaMode": 7}]});
        decode("m.gltf", document(plain(), &[floats("VEC3", 3, &TRIANGLE)], rest).to_string())
    };
    for name in ["KHR_materials_pbrSpecularGlossiness", "KHR_texture_basisu", "EXT_texture_webp", "KHR_lights_punctual"]
    {
        assert_eq!(with(name).unwrap().indices.len(), 3);
    }
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression"] {
        assert!(with(name).unwrap_err().contains(name));
    }
}

#[test]
fn a_damaged_file_says_where() {
    for (pointer, wrong, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "primitives[0]: there is no accessors[7]"),
        ("/accessors/0/count", json!(4), "bufferViews[0] holds 3 of its 4 elements"),
        ("/accessors/0/count", json!(u64::MAX), "is limited to"),
        ("/accessors/0/type", json!("SCALAR"), "accessors[0]: SCALAR is the wrong type"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "buffers[0] ends before"),
        ("/nodes/0", json!({"children": [0]}), "nodes[0] has more than one parent"),
    ] {
        let mut file = document(plain(), &[floats("VEC3", 3, &TRIANGLE)], json!({}));
        *file.pointer_mut(pointer).unwrap() = wrong;
        let json = file.to_string();
        let header = [2, 20 + json.len() as u32, json.len() as u32].map(u32::to_le_bytes).concat();
        let sandbox = drawing("m.glb", "vec4f(1)");
        sandbox.write("m.glb", [b"glTF", &header[..], b"JSON", json.as_bytes()].concat());
        let errors = sandbox.fail(&["check", "main.wgsl"]);
        assert!(errors.contains("scene.ron:1:") && errors.contains(cause) && !errors.contains("panick"), "{errors}");
    }
    assert_eq!(decode("m.obj", "v 0 0 0\n\nf 1 1 2").unwrap_err(), "line 3: there is no vertex 2");
}

#[test]
fn a_concave_face_is_filled_exactly_from_any_first_corner_and_in_any_plane() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        // A star, whose area is that of the wedges round its centre.
        let count = rng.usize(4..20);
        let spoke = |index| glam::Vec2::from_angle(index as f32 / count as f32 * std::f32::consts::TAU);
        let outline: Vec<_> = (0..count).map(|index| spoke(index) * (0.2 + rng.f32())).collect();
        let area: f32 = (0..count).map(|index| outline[index].perp_dot(outline[(index + 1) % count]) / 2.0).sum();
        let turn = glam::Quat::from_scaled_axis(Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 4.0);
        let points = outline.iter().map(|point| turn * point.extend(1e-4 * rng.f32()));
        let vertices: String = points.map(|point| format!("v {} {} {}\n", point.x, point.y, point.z)).collect();
        let face: String = (1..=count).map(|corner| format!(" {corner}")).collect();
        let front = turn * Vec3::Z * Vec3::new(1.0, 1.0, -1.0);
        let parts = areas(&decode("m.obj", format!("{vertices}f{face}")).unwrap());
        assert!(parts.iter().all(|part| part.dot(front) > -1e-3), "{vertices}");
        assert!((parts.iter().map(|part| part.dot(front)).sum::<f32>() - area).abs() < 1e-3, "{vertices}");
    }
}

#[test]
fn parts_of_an_obj_file_may_lack_colours_uv_and_normals() {
    let text = "\u{feff}# \u{d480}\r\nv 0 0 0 1 0 0\r\nv 1 0 0 1 0 0\r\nv 0 1 0 1 0 0\r\nvt 0.5\r\nvn 1 0 0\r\n\
        f 1/1/1 2/1/1 \\\r\n 3/1/1\r\no plain\r\nv 0 0 0 1\r\nv 1 0 0\r\nv 0 1 0\r\nusemtl gone\r\nf -3 -2 -1 # last\r\n";
    let mesh = decode("m.OBJ", text).unwrap().with_flat_normals().unwrap().unwrap();
    let halves = |first, second| [[first; 3], [second; 3]].concat();
    assert_eq!(column(&mesh, COLOR), halves([1.0, 0.0, 0.0, 1.0], [1.0; 4]));
    assert_eq!(column(&mesh, UV), halves([0.5, 1.0, 0.0, 0.0], [0.0; 4]));
    assert_eq!(column(&mesh, NORMAL), halves([1.0, 0.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0]));
}

/// A scene that draws a mesh in a colour made of its `normal` and `colour`.
fn drawing(file: &str, colour: &str) -> Sandbox {
    let shader = format!(
        "struct Out {{ @builtin(position) at: vec4f, @location(0) colour: vec4f }}
        @vertex fn place(@location(0) position: vec2f, @location(1) normal: vec3f, @location(2) colour: vec4f) -> Out {{
            return Out(vec4f(position, 0.5, 1), {colour});
        }}
        @fragment fn paint(in: Out) -> @location(0) vec4f {{ return in.colour; }}"
    );
    let scene = format!(r#"(passes: [Draw(vertex: "place", fragment: "paint", mesh: "{file}", cull: Back)])"#);
    Sandbox::with(&[("main.wgsl", &shader), ("scene.ron", &scene)])
}

#[test]
fn a_bare_mesh_is_drawn_white_with_flat_normals_and_says_so() {
    let sandbox = drawing("m.obj", "colour * vec4f(-normal, 1)");
    sandbox.write("m.obj", "v -3 -1 0\nv 3 -1 0\nv 0 5 0\nf 1 2 3\nl 1 2\n");
    assert_eq!(sandbox.render(&["main.wgsl", "--size=2x2"])[(1, 1)].0, [0, 0, 255]);
    let said = sandbox.succeed(&["params", "main.wgsl"]);
    assert!(["white", "flat normals", "not its lines"].iter().all(|words| said.contains(words)), "{said}");
}

#[test]
fn a_16_bit_image_keeps_every_step() {
    for (steps, srgb, wanted) in
        [([60_000u16, 60_001], false, 0.915_54), ([32_768, 32_769], true, 0.214_05), ([10, 11], true, 0.000_012)]
    {
        let shader = format!(
            "@group(0) @binding(0) var map: texture_2d<f32>; @group(0) @binding(1) var blend: sampler;
            @fragment fn paint() -> @location(0) vec4f {{
                let first = textureLoad(map, vec2(0), 0);
                let rises = first.b < textureLoad(map, vec2(1, 0), 0).b;
                let between = textureSampleLevel(map, blend, vec2(0.5), 1.0).g;
                return vec4f(f32(rises), f32(abs(between - {wanted}) < 1e-4), f32(abs(first.a - 0.5) < 1e-4), 1);
            }}"
        );
        let scene = format!(
            r#"(resources: {{"map": Image(file: "m.png", srgb: {srgb})}}, passes: [Screen(fragment: "paint")])"#
        );
        let sandbox = Sandbox::with(&[("main.wgsl", &shader), ("scene.ron", &scene)]);
        let grey = image::ImageBuffer::from_fn(2, 1, |x, _| image::LumaA([steps[x as usize], 32_768]));
        grey.save(sandbox.path("m.png")).unwrap();
        assert_eq!(sandbox.render(&["main.wgsl", "--size=1x1"])[(0, 0)].0, [255; 3], "{steps:?}");

        let image = Image::decode(&std::fs::read(sandbox.path("m.png")).unwrap(), srgb).unwrap();
        let (format, texels) = image.texels_for(Features::empty());
        let red = half::f16::from_le_bytes([texels[0], texels[1]]).to_f32();
        assert!(format == TextureFormat::Rgba16Float && (red - wanted).abs() < 1e-3, "{red}");
    }
}

#[test]
fn palette_and_low_bit_grey_images_are_expanded() {
    for (kind, wanted) in [
        (png::ColorType::Indexed, [1, 2, 3, 9, 4, 5, 6, 255]),
        (png::ColorType::Grayscale, [0, 0, 0, 255, 85, 85, 85, 255]),
    ] {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(kind);
        encoder.set_depth(png::BitDepth::Two);
        if kind == png::ColorType::Indexed {
            encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
            encoder.set_trns(&[9][..]);
        }
        encoder.write_header().unwrap().write_image_data(&[0b0001_0000]).unwrap();
        assert_eq!(Image::decode(&file, false).unwrap().texels[..8], wanted);
    }
}

#[test]
fn mipmaps_average_light() {
    let shader =
        "@group(0) @binding(0) var stored: texture_2d<f32>; @group(0) @binding(1) var decoded: texture_2d<f32>;
        @fragment fn paint() -> @location(0) vec4f {
            let light = textureLoad(decoded, vec2(0), 2);
            return vec4f(textureLoad(stored, vec2(0), 2).r, light.r, light.a, 1);
        }";
    // Black and white in equal parts, in a picture with an odd side.
    let stripes = image::ImageBuffer::from_fn(4, 3, |x, _| image::LumaA([x as u8 % 2 * 255; 2]));
    let stripes = image::DynamicImage::from(stripes);
    for (file, picture) in
        [("m.png", stripes.clone()), ("m.png", stripes.to_rgba16().into()), ("m.exr", stripes.to_rgba32f().into())]
    {
        let resources = format!(r#""stored": Image(file: "{file}"), "decoded": Image(file: "{file}", srgb: true)"#);
        let scene = format!(r#"(resources: {{{resources}}}, passes: [Screen(fragment: "paint")])"#);
        let sandbox = Sandbox::with(&[("main.wgsl", shader), ("scene.ron", &scene)]);
        picture.save(sandbox.path(file)).unwrap();
        let drawn = sandbox.render(&["main.wgsl", "--size=1x1"])[(0, 0)].0;
        assert!(drawn.iter().all(|half| (127..=129).contains(half)), "{:?}: {drawn:?}", picture.color());
    }
}
