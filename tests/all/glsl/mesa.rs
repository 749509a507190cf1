//! Mesa's own GLSL compiler, through OpenGL ES without a window, as a second opinion.

use glow::HasContext;
use image::{DynamicImage, RgbImage, RgbaImage};
use khronos_egl as egl;

const SURFACELESS: egl::Enum = 0x31DD;
const COVER: &str = "#version 310 es
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

/// A square picture by a fragment shader of `#version 310 es`.
pub fn draw(fragment: &str, side: u32) -> RgbImage {
    let (mut bytes, size) = (vec![0; (4 * side * side) as usize], side as i32);
    // SAFETY: the context is current on this thread from before the first call to after the last.
    unsafe {
        let egl = egl::DynamicInstance::<egl::EGL1_5>::load_required().unwrap();
        let display = egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]).unwrap();
        egl.initialize(display).unwrap();
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted).unwrap().unwrap();
        let context = egl.create_context(display, config, None, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE]).unwrap();
        egl.make_current(display, None, None, Some(context)).unwrap();
        let gl = glow::Context::from_loader_function(|name| {
            egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _)
        });

        let program = gl.create_program().unwrap();
        for (stage, text) in [(glow::VERTEX_SHADER, COVER), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{text}\n{}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));

        let target = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, target);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, size, size);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, target);
        gl.viewport(0, 0, size, size);
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        gl.read_pixels(0, 0, size, size, glow::RGBA, glow::UNSIGNED_BYTE, glow::PixelPackData::Slice(Some(&mut bytes)));
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        egl.make_current(display, None, None, None).unwrap();
        egl.destroy_context(display, context).unwrap();
    }
    DynamicImage::from(RgbaImage::from_raw(side, side, bytes).unwrap()).flipv().into_rgb8()
}
