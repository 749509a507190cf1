use super::*;
use crate::support::{colour, drive};

#[test]
fn tabs_are_found_by_the_names_that_people_give_them() {
    for [image, buffer, common] in [
        ["Image.glsl", "Buffer A.glsl", "Common.glsl"],
        ["main.frag", "buf-a.frag", "common.glsl"],
        ["풀밭.glsl", "풀밭_BufferA.GLSL", "풀밭.common.glsl"],
        ["2_image.fs", "1_buffer0.fs", "0_common.fs"],
        ["waves.frag", "bufferA.frag", "common.frag"],
        ["Image - sea.glsl", "BufA - sea.glsl", "Common - sea.glsl"],
    ] {
        let shown = tab(&format!("{SHOW} o.g = GREEN;"));
        let sandbox = Sandbox::with(&[(image, &shown), (buffer, &tab(COUNTER)), (common, "#define GREEN 1.0")]);
        for opened in ["", image, buffer, common] {
            assert_eq!(pixel(&sandbox, opened, 2), [12, 255, 0], "`{opened}` beside {image}");
        }
    }
}

#[test]
fn common_comes_once_whether_or_not_a_tab_includes_it() {
    for (line, red) in
        [("#ifdef ELSEWHERE\n#include <common.glsl>\n#endif", 1), ("#define MORE\n#include <common.glsl>", 2)]
    {
        let common = "#ifdef MORE\nfloat red = 2.0;\n#else\nfloat red = 1.0;\n#endif";
        let image = format!("{line}\n{}", tab("o = vec4(red / 255.0, 0, 0, 1);"));
        assert_eq!(pixel(&Sandbox::with(&[("image.glsl", &image), ("common.glsl", common)]), "", 0), [red, 0, 0]);
    }
}

#[test]
fn a_new_tab_is_noticed() {
    let sandbox = Sandbox::with(&[("image.glsl", &tab("o = GREEN;"))]);
    let mut playground = sandbox.playground("image.glsl");
    sandbox.write("common.glsl", "#define GREEN vec4(0, 1, 0, 1)");
    drive(&mut playground, "it is green", |playground| colour(playground) == Some([0, 255, 0]));
}

#[test]
fn unrelated_shaders_in_one_folder_stay_apart() {
    let white = tab("o = vec4(1);");
    let sandbox =
        Sandbox::with(&[("a.frag", &white), ("b.frag", &white), ("common.glsl", "broken"), ("package.json", "{}")]);
    assert_eq!(load(&sandbox, "a.frag").files().count(), 1);
    assert!(SceneRef::find(&sandbox.path("")).is_err());
}

#[test]
fn a_comment_says_what_a_channel_shows_and_a_guess_is_owned_up_to() {
    let sandbox = Sandbox::with(&[("bufferA.glsl", &tab("o = vec4(1);")), ("bufferB.glsl", &tab("o = vec4(2);"))]);
    for comment in [
        "// iChannel0: Buffer A",
        "/* iChannel0 = BufA, iChannel1 = BufB */",
        "// Buffer A -> channel 0",
        "uniform sampler2D iChannel0; // bufferA.glsl filter: nearest",
    ] {
        sandbox.write("image.glsl", format!("{comment}\n{}", tab(SHOW)));
        assert_eq!((pixel(&sandbox, "", 0), warnings(&sandbox, "")), ([1; 3], String::new()), "{comment}");
    }
    sandbox.write(
        "image.glsl",
        tab(&format!("{SHOW} const int KEY_UP = 38; o += texelFetch(iChannel2, ivec2(KEY_UP, 0), 0);")),
    );
    assert_eq!(pixel(&sandbox, "", 0), [2; 3]);
    let said = warnings(&sandbox, "");
    assert!(said.contains("`iChannel0` = Buffer B") && said.contains("`iChannel2` = Keyboard"), "{said}");
}

#[test]
fn an_export_among_the_tabs_gives_their_channels() {
    let sandbox = export(&[image("", &[buffer_input(0, 0)]), buffer(0, "", &[]), buffer(1, "o = vec4(2);", &[])]);
    sandbox.write("Image.glsl", tab(SHOW));
    sandbox.write("Buffer A.glsl", tab("o = vec4(1);"));
    assert_eq!((pixel(&sandbox, "", 0), warnings(&sandbox, "")), ([1; 3], String::new()));
}

#[test]
fn a_mistake_in_common_is_reported_once() {
    let sandbox = Sandbox::with(&[("image.glsl", &tab(SHOW)), ("bufferA.glsl", &tab(COUNTER))]);
    for broken in ["\nfloat x = wrong;", "\nfloat x = ;"] {
        sandbox.write("common.glsl", broken);
        let problem = SceneRef::of_file(&sandbox.path("image.glsl")).load().unwrap_err();
        assert!(problem.to_string().contains("common.glsl:2:") && problem.more.is_empty(), "{problem}");
    }
}
