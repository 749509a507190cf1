//! Threads that work together, and traces that are long or never end.

use sward::gpu::Readback;
use sward::trace::Invocation;

use super::{Traced, last, load};
use crate::support::gpu;

const TOGETHER: &str = "
@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32, 64>;
var<workgroup> parts: array<u32, 8>;
var<workgroup> arrived: atomic<u32>;
@compute @workgroup_size(4, 2)
fn reduce(@builtin(local_invocation_index) own: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    parts[own] = own + 100 * group.y;
    atomicAdd(&arrived, 1u);
    workgroupBarrier();
    let everyone = atomicLoad(&arrived);
    for (var half = groups.x * 2; half > 0; half /= 2) {
        if own < half { parts[own] += parts[own + half]; }
        workgroupBarrier();
    }
    let sum = parts[0];
    if own == 0 { sums[group.y * 2 + group.x] += sum; }
}
@compute @workgroup_size(4) fn queue() { let ticket = atomicAdd(&count, 1u); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
const PASSES: &str = r#"(passes: [
    Compute(entry: "reduce", workgroups: (2, 7), when: Tick), Compute(entry: "queue", threads: 12, when: Tick), Screen(fragment: "paint"),
])"#;

#[test]
fn a_thread_sees_its_workgroup_and_leaves_the_simulation_alone() {
    let scene = load(&[("main.wgsl", TOGETHER), ("scene.ron", PASSES)]);
    for gpu in [gpu().clone(), crate::webgl::like_webgpu()] {
        let mut traced = Traced { time: 2.0 / 60.0, ..Traced::on(&gpu, scene.clone(), Default::default()) };
        let trace = traced.trace(Invocation::Thread([4, 10, 0]), None);
        let sum = 28.0 + 8.0 * 500.0;
        assert_eq!(["everyone", "sum", "sums[11]"].map(|name| last(&trace, name)[0]), [8.0, sum, 3.0 * sum]);
        assert_eq!((last(&trace, "groups"), trace.is_ahead), (vec![2.0, 7.0, 1.0], false));

        traced.time = 3.0 / 60.0;
        let ticket = last(&traced.trace(Invocation::Thread([9, 0, 0]), Some("queue")), "ticket")[0];
        assert!((36.0..48.0).contains(&ticket), "{ticket} is not of the fourth tick");
        let word = |name, index: u64| {
            let buffer = traced.player.instance().resource(name).unwrap().buffer().unwrap();
            bytemuck::pod_read_unaligned::<u32>(
                &Readback::buffer(&gpu, buffer, 4 * index..4 * index + 4).wait().unwrap().bytes,
            )
        };
        assert_eq!([word("count", 0), word("sums", 11)], [48, 4 * sum as u32]);

        let refusal = traced.attempt(Invocation::Thread([12, 0, 0]), Some("queue")).err().unwrap();
        assert!(refusal.message.contains("no thread 12,0,0: it runs 12x1x1"), "{refusal}");
    }
}

#[test]
fn an_indirect_pass_is_traced_with_the_arguments_that_it_had() {
    let shader = "
    @group(0) @binding(0) var<storage, read_write> arguments: array<u32, 8>;
    @compute @workgroup_size(1) fn plan() { arguments = array(3u, 1u, 1u, 0u, 3u, 2u, 3u, 0u); }
    @compute @workgroup_size(2) fn work(@builtin(num_workgroups) groups: vec3u) { let width = groups.x; }
    @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(4, 5)), 0.0, 1.0);
    }
    @fragment fn fill() -> @location(0) vec4f { return vec4f(1.0); }
    @compute @workgroup_size(1) fn wipe() { arguments = array<u32, 8>(); }";
    let scene = r#"(passes: [
        Compute(entry: "plan", threads: 1), Compute(entry: "work", indirect: "arguments"),
        Draw(vertex: "cover", fragment: "fill", indirect: ("arguments", 16)), Compute(entry: "wipe", threads: 1),
    ])"#;
    let mut traced = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene)]);
    assert_eq!(last(&traced.trace(Invocation::Thread([5, 0, 0]), Some("work")), "width"), [3.0]);
    assert!(traced.attempt(Invocation::Thread([6, 0, 0]), Some("work")).is_err());
    let trace = traced.pixel(1, 1);
    assert_eq!((&super::fragment(&trace).vertices[..], super::fragment(&trace).instance), (&[3, 4, 5][..], 1));
}

fn looping(turns: &str) -> Traced {
    let shader = format!(
        "struct Wide {{ a: vec4u, b: vec4u, c: vec4u }}
        @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var sum = 0u;
            for (var i = 0u; i < {turns}; i++) {{
                let wide = Wide(vec4(i + 1), vec4(i) * 2, vec4(i) * 3);
                sum += i;
            }}
            return vec4f(f32(sum));
        }}"
    );
    Traced { size: [2, 1], ..Traced::new(&[("a.wgsl", &shader)]) }
}

#[test]
fn a_long_trace_gets_more_room_and_then_says_that_it_ran_out() {
    let mut traced = looping("1000 + 59000 * u32(p.x)");
    let whole = traced.pixel(0, 0);
    assert_eq!((whole.has_overflowed, last(&whole, "sum")), (false, vec![499_500.0]));
    let cut = traced.pixel(1, 0);
    let (turn, sum) = (last(&cut, "for")[0], last(&cut, "sum")[0]);
    assert!(cut.has_overflowed && turn > 30_000.0 && sum == turn * (turn + 1.0) / 2.0, "{turn} {sum}");
}

#[test]
fn a_loop_that_never_ends_is_stopped() {
    let problem = looping("i + u32(p.y + 1.0)").attempt(Invocation::Pixel([0.0; 2]), None).err().unwrap();
    assert!(problem.message.contains("ran away"), "{problem}");
}
