//! The images of `channel0` and `channel1`, which compute.toys fetches from the web.

use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::{ImageEntry, ResourceEntry};
use crate::shader::Composed;
use crate::shader::tokens::tokens;
use crate::sources::{self, Reader};

/// What is like each of the site's own textures.
const LIKENESSES: [(&str, &str); 21] = [
    ("bayer0", "<bayer 8>"),
    ("blank", BLACK),
    ("font0", FONT),
    ("height0", "<pattern 512x512 5e5e5e>"),
    ("noise0", "<grey noise 64>"),
    ("noise1", "<grey noise 256>"),
    ("noise2", "<noise 64>"),
    ("noise3", "<noise 256>"),
    ("noise4", BLUE_NOISE),
    ("tex0", "<pattern 512x512 935029>"),
    ("tex1", "<pattern 512x512 998073>"),
    ("tex2", "<pattern 512x512 3f4637>"),
    ("tex3", "<pattern 512x512 694533>"),
    ("tex4", "<pattern 512x512 79767b>"),
    ("tex5", "<pattern 512x512 947568>"),
    ("tex6", "<pattern 512x512 74716e>"),
    ("tex7", "<pattern 512x512 82776a>"),
    ("tex8", "<pattern 512x512 7b664e>"),
    ("tex9", "<pattern 512x512 8e7a5a>"),
    ("tex10", "<pattern 512x512 554131>"),
    ("tex11", "<pattern 512x512 505550>"),
];
/// The same for any other, by a part of its name.
const LIKENESSES_BY_PART: [(&str, &str); 8] = [
    (".hdr", "<panorama 1024x512>"),
    (".rgbe", "<panorama 1024x512>"),
    ("codepage", FONT),
    ("font", FONT),
    ("blue_noise", BLUE_NOISE),
    ("noise", "<noise 256>"),
    ("height", "<pattern 512x512 808080>"),
    ("_1k.", "<pattern 512x512 80705c>"),
];
const BLACK: &str = "<black 1>";
const BLUE_NOISE: &str = "<blue noise 1024>";
const FONT: &str = "<font 1024>";

pub struct Channel {
    /// A file beside the shader, or a made-up image. None leaves the channel to the test image.
    pub image: Option<ResourceEntry>,
    pub assumption: Option<Assumption>,
    pub warning: Option<Diagnostic>,
}

impl Channel {
    /// `address` is that of the image which the shader's settings name.
    pub fn find(reader: &mut Reader, source: &Composed, variable: &str, address: Option<&str>) -> Self {
        let shader = &*source.files[0].path;
        // Only the last part, so that no address leads out of the folder.
        let wanted = address.and_then(|address| address.split(['?', '#']).next()?.rsplit(['/', '\\', ':']).next());
        let stem = shader.file_stem().unwrap_or_default().to_string_lossy();
        let own = FileKind::Image.extensions().iter().map(|extension| format!("{stem}.{variable}.{extension}"));
        let mut files = own.chain(wanted.filter(|name| FileKind::Image.matches(name.as_ref())).map(Into::into));
        if let Some(file) = files.find(|file| reader.bytes(&sources::relative_to(shader, file)).is_ok()) {
            let assumption = Assumption::new(variable, format!("shows `{file}`"), format!("`{file}`을 보여 줍니다"));
            return Self { image: Some(in_srgb(&file)), assumption: Some(assumption), warning: None };
        }
        let image = wanted.and_then(likeness);
        let message = match (wanted, image) {
            (_, Some(BLACK)) => return Self { image: Some(in_srgb(BLACK)), assumption: None, warning: None },
            (Some(name), Some(image)) => {
                format!("`{variable}` gets `{image}`, since `{name}` is not beside the shader")
            }
            (Some(name), None) => format!("`{variable}` gets the test image, since `{name}` is not beside the shader"),
            (None, _) => format!("`{variable}` gets the test image, since nothing names its own"),
        };
        let hint = format!("an image beside the shader that is named `{stem}.{variable}.png` takes its place");
        let first_use = tokens(&source.text).find(|token| token.text == variable).map(|token| token.range());
        let warning = source.error(first_use, message).hint(hint).into_warning();
        Self { image: image.map(in_srgb), assumption: None, warning: Some(warning) }
    }
}

/// The host decodes every image so, noise too.
fn in_srgb(file: &str) -> ResourceEntry {
    ResourceEntry::Image(ImageEntry { file: Some(file.to_owned().into()), srgb: true, ..ImageEntry::default() })
}

fn likeness(file: &str) -> Option<&'static str> {
    let file = file.to_lowercase();
    let own = LIKENESSES.iter().find(|(stem, _)| file.split('.').next() == Some(stem));
    own.or_else(|| LIKENESSES_BY_PART.iter().find(|(part, _)| file.contains(part))).map(|(_, image)| *image)
}
