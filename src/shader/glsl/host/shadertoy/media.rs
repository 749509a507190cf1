//! Shadertoy's pictures and music, which are not Sward's to ship: a file beside the shader, or else a substitute.

use std::path::{Component, Path, PathBuf};

use naga::Span;

use crate::file_kind::FileKind;
use crate::manifest::InputTexture;
use crate::shader::glsl::host::pass::Source;
use crate::shader::glsl::host::project::Project;
use crate::shader::glsl::types::Sampler;
use crate::sources;

/// Where downloads put them, from the shader's folder.
const FOLDERS: [&str; 5] = ["", "media/a/", "media/", "textures/", "assets/"];

/// How a file's name begins now and how it did once, what the site calls it, and what is like it in size and content.
const KNOWN: [(&str, &str, &str, &str); 30] = [
    ("f735bee5", "tex16", "RGBA Noise Medium", "<noise 256>"),
    ("3083c722", "tex11", "RGBA Noise Small", "<noise 64>"),
    ("0c7bf5fe", "tex12", "Gray Noise Medium", "<grey noise 256>"),
    ("0a405623", "tex10", "Gray Noise Small", "<grey noise 64>"),
    ("cb49c003", "blue", "Blue Noise", "<blue noise 1024>"),
    ("85a6d686", "tex15", "Bayer", "<bayer 8>"),
    ("08b42b43", "tex21", "Font 1", "<font 1024>"),
    ("aea6b99d", "vol01", "RGBA Noise3D", "<noise volume 32>"),
    ("27012b4e", "vol00", "Grey Noise3D", "<grey noise volume 32>"),
    ("52d2a8f5", "tex07", "Abstract 1", "<pattern 1024 3f4637>"),
    ("bd646477", "tex08", "Abstract 2", "<pattern 512 7b664e>"),
    ("8979352a", "tex20", "Abstract 3", "<pattern 1024 80756b>"),
    ("fb918796", "tex06", "Lichen", "<pattern 1024 505550>"),
    ("8de3a392", "tex04", "London", "<pattern 512 8a8683>"),
    ("cbcbb5a6", "tex14", "Nyancat", "<pattern 256x32 c896b4>"),
    ("cd4c518b", "tex01", "Organic 1", "<pattern 1024 8e7a5a>"),
    ("92d7758c", "tex09", "Organic 2", "<pattern 1024 694533>"),
    ("79520a3d", "tex18", "Organic 3", "<pattern 1024 74716e>"),
    ("3871e838", "tex17", "Organic 4", "<pattern 1024 947568>"),
    ("ad56fba9", "tex19", "Pebbles", "<pattern 512 5e0000>"),
    ("10eb4fe0", "tex00", "Rock Tiles", "<pattern 512 7d705f>"),
    ("95b90082", "tex02", "Rusty Metal", "<pattern 512 79767b>"),
    ("e6e5631c", "tex03", "Stars", "<pattern 512 282d37>"),
    ("1f7dca9c", "tex05", "Wood", "<pattern 1024 966437>"),
    ("585f9546", "cube00", "Uffizi Gallery", SKY),
    ("793a1056", "cube01", "Uffizi Gallery Blurred", SMALL_SKY),
    ("488bd403", "cube02", "St. Peter's Basilica", SKY),
    ("550a8cce", "cube03", "St. Peter's Basilica Blurred", SMALL_SKY),
    ("94284d43", "cube04", "Forest", SKY),
    ("0681c014", "cube05", "Forest Blurred", SMALL_SKY),
];
pub const SKY: &str = "<panorama 1024x512>";
const SMALL_SKY: &str = "<panorama 256x128>";
const PICTURE: &str = "<pattern 512 808080>";
const FILM: &str = "<pattern 640x360 8a8078>";

/// The last part of a path or an address, which leads out of no folder.
fn file_name(path: &str) -> &str {
    let name = path.split(['?', '#']).next().unwrap_or_default();
    name.rsplit(['/', '\\', ':']).next().unwrap_or_default()
}

fn places(project: &Project, name: &str) -> [PathBuf; FOLDERS.len()] {
    FOLDERS.map(|folder| sources::relative_to(&project.source.files[0].path, &format!("{folder}{name}")))
}

/// A path as `scene.ron` would write it beside the opened file, if there is such a file of one of these kinds.
fn found(project: &mut Project, path: &Path, kinds: &[FileKind]) -> Option<String> {
    FileKind::of(path).filter(|kind| kinds.contains(kind) && project.reader.bytes(path).is_ok())?;
    let folders = project.source.files[0].path.ancestors().skip(1);
    let (up, inside) = folders.enumerate().find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)))?;
    let parts = std::iter::repeat_n(Component::ParentDir, up).chain(inside.components());
    Some(parts.collect::<PathBuf>().to_string_lossy().into_owned())
}

/// If all of them are there.
pub fn images(project: &mut Project, paths: &[PathBuf]) -> Option<Source> {
    let files = paths.iter().map(|path| found(project, path, &[FileKind::Image, FileKind::Buffer]));
    let files = files.collect::<Option<Vec<_>>>().filter(|files| !files.is_empty())?;
    Some(Source::Image { files, is_srgb: false })
}

/// A texture, a cube or a volume, by its path on any site.
pub fn picture(project: &mut Project, path: &str, kind: Sampler, at: Span) -> Source {
    let name = file_name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    // The faces after the first have a number.
    let first = stem.strip_suffix("_0").unwrap_or(stem);
    let others = (1..if kind == Sampler::Cube { 6 } else { 1 }).map(|face| format!("{first}_{face}.{extension}"));
    for place in places(project, name) {
        let faces: Vec<_> =
            [place.clone()].into_iter().chain(others.clone().map(|face| place.with_file_name(face))).collect();
        if let Some(source) = images(project, &faces) {
            return source;
        }
    }
    let known =
        KNOWN.iter().find(|(new, old, _, like)| (name.starts_with(new) || first == *old) && kind_of(like) == kind);
    let (missing, substitute) = match (known, kind) {
        (Some((.., title, substitute)), _) => (format!("Shadertoy's \"{title}\" is not here"), *substitute),
        (None, Sampler::Cube) => (format!("the cube map `{name}` is not here"), SKY),
        (None, Sampler::Volume) => (format!("the volume `{name}` is not here"), "<noise volume 32>"),
        _ if FileKind::Image.matches(Path::new(name)) => (format!("`{name}` is not here"), PICTURE),
        _ => return film(project, path, &format!("Sward cannot show `{name}`"), at),
    };
    let cure = match kind == Sampler::Cube && !name.contains("{}") {
        true => format!("put `{name}` and its five other faces beside the shader"),
        false => format!("put `{name}` beside the shader"),
    };
    project.warn_of_substitute(at, &missing, &format!("`{substitute}`"), &cure);
    Source::image(substitute)
}

/// One of the site's own, by the words of a remark such as "noise" or "Gray Noise Small".
pub fn titled(project: &mut Project, remark: &str, at: Span) -> Option<(Source, Sampler)> {
    let words = super::tab::plain(&remark.replace("rey", "ray"));
    let has = |title: &str| words.contains(&super::tab::plain(&title.replace("rey", "ray")));
    let exact = KNOWN.iter().filter(|(.., title, _)| has(title)).max_by_key(|(.., title, _)| title.len());
    let loose =
        || KNOWN.iter().find(|(.., title, _)| ["Noise", "Font"].iter().any(|word| title.contains(word) && has(word)));
    let (.., title, substitute) = exact.or_else(loose)?;
    let (missing, cure) =
        (format!("Shadertoy's \"{title}\" is not here"), "name a file beside the shader in the comment");
    project.warn_of_substitute(at, &missing, &format!("`{substitute}`"), cure);
    Some((Source::image(*substitute), kind_of(substitute)))
}

fn kind_of(substitute: &str) -> Sampler {
    match substitute {
        SKY | SMALL_SKY => Sampler::Cube,
        _ if substitute.contains("volume") => Sampler::Volume,
        _ => Sampler::Flat,
    }
}

/// A still picture for a video or a camera.
pub fn film(project: &mut Project, path: &str, missing: &str, at: Span) -> Source {
    let stills = ["png", "jpg"].map(|extension| Path::new(file_name(path)).with_extension(extension));
    let beside = stills.iter().find_map(|name| {
        let [beside, ..] = places(project, &name.to_string_lossy());
        found(project, &beside, &[FileKind::Image])
    });
    let substitute = beside.unwrap_or_else(|| FILM.into());
    let cure = format!("`{}` beside the shader is shown in its place", stills[0].display());
    project.warn_of_substitute(at, missing, &format!("the still picture `{substitute}`"), &cure);
    Source::image(substitute)
}

/// Makes it the scene's sound. `local` is where it should be, if that is known.
pub fn sound(project: &mut Project, path: &str, local: Option<PathBuf>, at: Span) -> Source {
    let name = file_name(path);
    // A stream's address has no extension.
    let is_file = FileKind::Sound.matches(Path::new(name));
    let name = if is_file { name.to_owned() } else { format!("{name}.mp3") };
    let mut places = local.into_iter().chain(places(project, &name));
    match (places.find_map(|path| found(project, &path, &[FileKind::Sound])), project.manifest.sound.clone()) {
        (Some(file), None) => project.manifest.sound = Some(file.into()),
        (Some(file), Some(playing)) if file == playing.value => {}
        (_, Some(playing)) => {
            let missing = format!("a scene has one sound and cannot also play `{name}`");
            project.warn_of_substitute(at, &missing, &format!("`{}`", playing.value), "`--audio FILE` plays another");
        }
        (None, None) => {
            return beat(
                project,
                "the music is not here",
                &format!("put `{name}` beside the shader, or give `--audio FILE`"),
                at,
            );
        }
    }
    Source::Input(InputTexture::Sound)
}

pub fn beat(project: &mut Project, missing: &str, cure: &str, at: Span) -> Source {
    project.manifest.test_sound = true;
    project.warn_of_substitute(at, missing, "Sward's own sound", cure);
    Source::Input(InputTexture::Sound)
}
