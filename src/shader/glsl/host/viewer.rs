//! glslViewer, GLSL Sandbox and The Book of Shaders, whose shaders declare the uniforms that they use.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Host, variables_mut};
use crate::assumption::Assumption;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax;
use crate::shader::glsl::syntax::tree::{Qualifiers, Statement, StatementKind, Variable, Variables};

pub const HOST: Host = Host { declarations: &[], adapt: give_texture_sizes, has_directive: |_| false };

/// `uniform vec2 NAMEResolution` is the size of the texture `NAME`.
fn give_texture_sizes(items: &mut [Statement], assumptions: &mut Vec<Assumption>) -> Outcome<()> {
    let mut textures = HashSet::<Rc<str>>::new();
    for item in items {
        let Some(uniforms) = variables_mut(item).filter(|own| own.qualifiers.has("uniform")) else { continue };
        if uniforms.ty.name.text.starts_with("sampler") {
            textures.extend(uniforms.each.iter().map(|texture| texture.name.text.clone()));
        } else if &*uniforms.ty.name.text == "vec2" {
            let texture_of = |size: &Variable| textures.get(size.name.text.strip_suffix("Resolution")?);
            let mut each = Vec::new();
            for mut size in
                uniforms.each.extract_if(.., |size| size.initializer.is_none() && texture_of(size).is_some())
            {
                let text = texture_of(&size).map(|texture| format!("vec2(textureSize({texture}, 0))"));
                size.initializer = text.map(|text| syntax::expression(&text, size.name.site)).transpose()?;
                assumptions.push(Assumption::new(
                    &size.name.text,
                    "its texture's size, going by its name",
                    "이름을 보고 텍스처의 크기를 넣습니다",
                ));
                each.push(size);
            }
            if each.is_empty() {
                continue;
            }
            let sizes =
                Variables { qualifiers: Qualifiers::default(), ty: uniforms.ty.clone(), each, docs: Vec::new() };
            let sizes = Statement { kind: StatementKind::Variables(sizes), span: item.span };
            item.kind = StatementKind::Several(vec![item.clone(), sizes]);
        }
    }
    Ok(())
}

/// While a buffer of another size than the screen's is drawn, `u_resolution` is that size.
pub fn give_buffer_size(items: &mut [Statement]) -> Outcome<()> {
    for Variables { qualifiers, each, .. } in items.iter_mut().filter_map(variables_mut) {
        if let [only] = &mut each[..]
            && &*only.name.text == "u_resolution"
        {
            only.initializer = Some(syntax::expression("gl_ScreenSize", only.name.site)?);
            *qualifiers = Qualifiers::default();
        }
    }
    Ok(())
}
