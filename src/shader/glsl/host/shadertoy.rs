//! Shadertoy's Image tab.

use super::Host;

pub const ENTRY: &str = "mainImage";
pub const CALL: &str = "mainImage(gl_FragColor, gl_FragCoord.xy), gl_FragColor";

pub const HOST: Host = Host {
    declarations: &[
        ("iResolution", "uniform vec3 iResolution;"),
        ("iTime", "uniform float iTime;"),
        ("iGlobalTime", "uniform float iGlobalTime;"),
        ("iTimeDelta", "uniform float iTimeDelta;"),
        ("iFrame", "uniform int iFrame;"),
        ("iFrameRate", "uniform float iFrameRate;"),
        ("iMouse", "uniform vec4 iMouse;"),
        ("iDate", "uniform vec4 iDate;"),
        ("iSampleRate", "const float iSampleRate = 44100.0;"),
        ("iChannel0", "uniform sampler2D iChannel0;"),
        ("iChannel1", "uniform sampler2D iChannel1;"),
        ("iChannel2", "uniform sampler2D iChannel2;"),
        ("iChannel3", "uniform sampler2D iChannel3;"),
        ("iChannelTime", "uniform float iTime; const float iChannelTime[4] = {iTime, iTime, iTime, iTime};"),
        // The channels all show the same image.
        (
            "iChannelResolution",
            "uniform sampler2D iChannel0; const vec3 sward_size = vec3(textureSize(iChannel0, 0), 1.0);
            const vec3 iChannelResolution[4] = {sward_size, sward_size, sward_size, sward_size};",
        ),
    ],
    adapt: |_, _| Ok(()),
    // An editor's way to choose a channel's picture.
    has_directive: |name| name.starts_with("iChannel"),
};
