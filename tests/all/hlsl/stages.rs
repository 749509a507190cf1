//! Stages, and what they bind.

use sward::course::SceneRef;

use super::{draw, load, pixel_stage};
use crate::support::{Rig, Sandbox};

const COVER: &str = "float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1)";

#[test]
fn stages_are_found_and_linked_by_semantic() {
    for (vertex, pixel) in [("cover", "paint"), ("main", "main")] {
        let text = format!(
            "struct Leaving {{ float4 place : SV_POSITION; float red : COLOR; float2 uv : TEXCOORD0; uint id : ID; }};
            struct Arriving {{ float2 where : TexCoord; nointerpolation uint id : ID0; float warmth : COLOR0; }};
            Leaving blank() {{ return (Leaving)0; }}
            Leaving {vertex}(uint id : SV_VertexID) {{
                Leaving corner = blank();
                corner.place = {COVER};
                corner.uv = corner.place.xy * 0.5 + 0.5;
                corner.red = 0.2;
                corner.id = 51;
                return corner;
            }}
            void {pixel}(const Arriving pixel, out float3 colour : SV_Target0) {{
                colour = float3(pixel.warmth + pixel.id / 255.0, pixel.where);
            }}"
        );
        let picture = draw(&text, &[]);
        assert_eq!([picture[(0, 15)].0, picture[(15, 0)].0], [[102, 8, 8], [102, 247, 247]]);
        assert_eq!(load(&text).unwrap().shader.module.entry_points.len(), 2);
    }
}

#[test]
fn a_mesh_binds_by_semantic() {
    let text = "struct Corner { float3 p : POSITION; float2 t : TEXCOORD0; };
        float4 place(Corner corner, out float2 t : TEXCOORD3) : SV_Position { t = corner.t; return float4(corner.p, 1); }
        float4 paint(float2 t : TEXCOORD3) : SV_Target { return float4(t, 0, 1); }";
    assert_eq!(draw(text, &[])[(15, 15)].0, [247, 247, 0]);
    assert_eq!(load(text).unwrap().warnings, []);
}

#[test]
fn a_texture_is_sampled_loaded_and_passed() {
    let wgsl = "@group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(t, vec2u(at.xy) * 16, 0); }";
    let expected = crate::foreign::draw("a.wgsl", wgsl);
    let declarations = "Texture2D picture : register(t0); SamplerState nearest : register(s0);
        float4 inner(Texture2D map, SamplerState how, float2 uv) { return map.SampleLevel(how, uv, 0); }
        float4 outer(Texture2D map, float2 uv) { return inner(map, nearest, uv); }";
    for body in [
        "return picture.Load(int3(uint2(at.xy) * 16, 0));",
        "return picture[uint2(at.xy) * 16];",
        "float2 size; picture.GetDimensions(size.x, size.y); return outer(picture, (floor(at.xy) * 16 + 0.5) / size);",
    ] {
        assert!(draw(&pixel_stage(declarations, body), &[]) == expected, "{body}");
    }
}

#[test]
fn a_lone_compute_stage_paints_its_texture() {
    let text = "RWTexture2D<float4> canvas;
        static const uint SIDE = 4;
        [numthreads(SIDE * 2, SIDE, 1)]
        void paint(uint2 id : SV_DispatchThreadID, int index : SV_GroupIndex) { canvas[id] = float4(id, index, 255) / 255; }";
    assert_eq!(draw(text, &[])[(9, 14)].0, [9, 14, 17]);
}

#[test]
fn a_scene_runs_buffers_barriers_and_textures_of_its_own_format() {
    let shader = "static const uint COUNT = 2 * 4;
        struct Seed { float age; float3 place; };
        RWStructuredBuffer<Seed> seeds; StructuredBuffer<Seed> seeds_in; RWBuffer<uint> total; RWByteAddressBuffer raw;
        RWTexture2D<float4> map_out; Texture2D<float4> map;
        groupshared uint arrived;
        [numthreads(COUNT, 1, 1)] void grow(uint3 id : SV_DispatchThreadID) {
            InterlockedAdd(arrived, 1);
            GroupMemoryBarrierWithGroupSync();
            Seed seed = { arrived, id };
            seeds[id.x] = seed;
            InterlockedAdd(total[0], id.x);
            raw.InterlockedAdd(4, 2);
            map_out[id.xy] = 100000 + id.x;
        }
        Seed pick(StructuredBuffer<Seed> all) { return all[5]; }
        float4 paint() : SV_Target {
            Seed seed = pick(seeds_in);
            return float4(seed.age, seed.place.x, map[uint2(3, 0)].x - 100000, 255) / 255;
        }";
    let manifest = r#"(
        resources: {
            "seeds": Buffer(count: "COUNT"), "total": Buffer(count: 1, clear: true), "raw": Buffer(count: 2),
            "map": Texture(size: 8, format: "rgba32float"),
        },
        passes: [Compute(entry: "grow", threads: "COUNT"), Screen(fragment: "paint")],
    )"#;
    let sandbox = Sandbox::with(&[("shaders/seeds/main.hlsl", shader), ("shaders/seeds/scene.ron", manifest)]);
    let scene = SceneRef::find(&sandbox.path("")).unwrap();
    let mut rig = Rig::new(&scene.shader);
    assert_eq!((scene.name.as_str(), rig.draw(0.0)[(0, 0)].0), ("seeds", [8, 5, 3]));
    assert_eq!([rig.buffer::<u32>("total"), rig.buffer("raw")].concat(), [28, 0, 16]);
    sandbox.succeed(&["check", "shaders/seeds"]);
}
