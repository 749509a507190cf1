// Gathers the loop guard's marks into one texel. Each vertex reads a square of them, and lands there if it finds one.

@group(0) @binding(0) var marks: texture_2d<f32>;

const SIDE = 16u;

struct Finding {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) verdict: vec2f,
}

@vertex
fn search(@builtin(vertex_index) square: u32, @builtin(instance_index) pipeline: u32) -> Finding {
    let size = textureDimensions(marks);
    let columns = (size.x + SIDE - 1) / SIDE;
    let corner = SIDE * vec2u(square % columns, square / columns);
    var mark = 0.0;
    for (var index = 0u; index < SIDE * SIDE; index++) {
        let texel = min(corner + vec2u(index % SIDE, index / SIDE), size - 1);
        mark = max(mark, textureLoad(marks, texel, 0).r);
    }
    let place = select(1e4, 0.0, mark > 0.0);
    return Finding(vec4f(place, place, 0.5, 1.0), vec2f(mark, f32(pipeline) / 255.0));
}

@fragment
fn report(finding: Finding) -> @location(0) vec4f {
    return vec4f(finding.verdict, 0.0, 0.0);
}
