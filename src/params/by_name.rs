//! Which fields are fed because of their names. Hints come first, and the names around a field have their say.

use super::{Feed, Fields, Node};
use crate::assumption::Assumption;
use crate::names::{Name, plain_name};
use crate::shader::hints::{Hints, Widget};

/// What holds the values of another moment.
const PAST: &str = "previous prev last old";
/// What has a point of view, and a size, of its own.
const VIEWERS: &str = "light lights spotlight pointlight dirlight sunlight sun moon lamp spot shadow shadows shadowmap \
    caster cascade projector probe decal mirror portal reflection minimap";
/// What has a size of its own.
const SIZED: &str = "texture tex image img map heightmap atlas lut noise grid tile cell voxel voxels volume sprite \
    font glyph brush video terrain cloth mesh";
/// Words that name no particular thing, so that a struct called by them alone may well hold the app's values.
const GENERAL: &str = "ub ubo uni unif uniform uniforms param params parameters global globals const consts constants \
    config cfg settings options input inputs data info state context ctx env common system sys app host engine builtin \
    builtins frame scene world view camera cam screen window canvas viewport display render output target push pc args \
    props size dim dims dimensions resolution res time clock locals vars my main shader per buffer block custom vertex \
    fragment frag compute gpu sward cb cbuffer";
/// Spellings that as often mean something else: a leaf has an aspect, and a sprite a frame.
const AMBIGUOUS: [&str; 5] = ["aspect", "aspectratio", "eye", "frame", "date"];
/// These are a size only as a pair; four numbers would be a rectangle or a colour.
const SIZES_AS_PAIRS: [&str; 4] = ["screen", "window", "canvas", "viewport"];

impl Fields {
    pub(super) fn feed_by_name(&mut self) {
        let mut found = Vec::new();
        let variables: Vec<_> = self.blocks.iter().map(|block| block.node).collect();
        self.search(&variables, &mut Vec::new(), &mut found);
        found.sort_by_key(|(index, ..)| *index);
        for (index, feed, assumption) in found {
            match feed {
                Some(feed) => self.feed_on(assumption, index, feed),
                None => self.assumptions.push(assumption),
            }
        }
    }

    /// Whether the structs around a field are too general to be what it measures, or hold other values of the app's.
    pub fn is_among_app_values(&self, index: usize) -> bool {
        let path = &self.all[index].path;
        let owners: Vec<_> = path.rmatch_indices('.').filter_map(|(dot, _)| self.find(&path[..dot]).ok()).collect();
        let mut siblings = owners.iter().take(1).flat_map(|parent| &self.all[parent.fields.clone()]);
        owners.iter().all(|owner| !owner.hints.manual && !is_set_by_hand(&owner.hints, Feed::Resolution))
            && [PAST, VIEWERS, SIZED].iter().all(|words| owner_named(&owners, words).is_none())
            && (particular_owner(&owners).is_none() || siblings.any(|field| field.feed.is_some()))
    }

    /// Finds each field that has a feed's name, with the feed if it is to get it.
    fn search<'a>(
        &'a self,
        members: &[usize],
        owners: &mut Vec<&'a Node>,
        found: &mut Vec<(usize, Option<Feed>, Assumption)>,
    ) {
        let mut matches = Vec::new();
        // A `time` in each element of an array is the user's own data.
        for node in members.iter().map(|&member| &self.nodes[member]).filter(|node| !node.is_array) {
            if node.hints.manual || (node.hints.auto.is_some() && node.children.is_empty()) {
                continue;
            }
            if node.children.is_empty() {
                matches.extend(self.spelling(node, owners.last().copied()).map(|spelling| (node, spelling)));
            } else {
                owners.push(node);
                self.search(&node.children, owners, found);
                owners.pop();
            }
        }
        let is_ambiguous = |spelling: &str| AMBIGUOUS.contains(&plain_name(spelling).as_str());
        let holds_app_values = matches.iter().any(|(_, (spelling, _))| !is_ambiguous(spelling));
        let certain = matches.iter().filter(|(_, (spelling, feed))| companion(spelling, *feed).is_none());
        let certain: Vec<_> = certain.map(|&(_, (_, feed))| feed).collect();
        for (node, (spelling, feed)) in matches {
            let is_alone = companion(&spelling, feed).is_some_and(|is_kin| !certain.iter().copied().any(is_kin));
            let doubt =
                is_alone.then(|| ["its name may mean something else".into(), "이름이 다른 뜻일 수도 있어".into()]);
            let vague = particular_owner(owners).filter(|_| is_ambiguous(&spelling) && !holds_app_values);
            let objection = objection(node, owners, feed).or(vague.map(belongs_to)).or(doubt);
            let name = feed.name();
            let assumption = match &objection {
                Some([english, korean]) => Assumption::new(
                    &node.path,
                    format!("not fed, since {english}; `@auto({name})` would feed it"),
                    format!("{korean} 값을 넣지 않습니다. 넣으려면 `@auto({name})`"),
                ),
                None => Assumption {
                    is_obvious: [&spelling, &node.name].iter().any(|own| plain_name(own) == plain_name(&name)),
                    ..Assumption::new(
                        &node.path,
                        format!("fed `{name}`, going by its name"),
                        format!("이름을 보고 `{name}` 값을 넣습니다"),
                    )
                },
            };
            found.push((node.fields.start, objection.is_none().then_some(feed), assumption));
        }
    }

    /// The name that asks for a feed of the field's shape: its own, or that after its struct's, as in `camera.up`.
    fn spelling(&self, node: &Node, parent: Option<&Node>) -> Option<(String, Feed)> {
        let shape = self.all.get(node.fields.clone())?.first()?.shape;
        let prefixes = parent.into_iter().flat_map(|parent| [parent.name.as_str(), &*parent.type_name]);
        let prefixes = prefixes.filter(|prefix| prefix.len() > 1);
        // `frame_time` is how long a frame takes, but `frame.time` is the time.
        let prefixed =
            prefixes.map(|prefix| format!("{prefix}_{}", node.name)).filter(|name| plain_name(name) != "frametime");
        prefixed.chain([node.name.clone()]).find_map(|spelling| {
            let feed = Feed::named(&spelling).filter(|&feed| feed.fits(shape) && feed != Feed::Turn)?;
            (shape.rows == 2 || !Name::new(&spelling).ends_with_any(&SIZES_AS_PAIRS)).then_some((spelling, feed))
        })
    }
}

/// For a spelling that counts only beside another feed, the kind of that feed: a car has a `wheel`, a cipher a `key_a`.
fn companion(spelling: &str, feed: Feed) -> Option<fn(Feed) -> bool> {
    let has = |words| Name::new(spelling).has_any(words);
    match feed {
        Feed::CameraFov | Feed::CameraLens if !has(&["camera"]) => Some(Feed::follows_camera),
        Feed::MouseWheel if !has(&["mouse", "scroll"]) => Some(Feed::follows_pointer),
        Feed::Key(_) if !has(&["space", "spacebar", "enter", "left", "right", "up", "w"]) => Some(Feed::follows_keys),
        _ => None,
    }
}

/// Why a field that has a feed's name should not get it, in English and in Korean.
fn objection(node: &Node, owners: &[&Node], feed: Feed) -> Option<[String; 2]> {
    use Feed::*;
    if owners.iter().chain([&node]).any(|node| is_set_by_hand(&node.hints, feed)) {
        return Some(["it has hints of its own".into(), "힌트가 달려 있어".into()]);
    }
    if matches!(feed, ViewProjection | ViewMatrix | Projection) && node.name.starts_with(['i', 'I']) {
        return Some(["its `i` may mean the inverse".into(), "`i`가 역행렬을 뜻할 수도 있어".into()]);
    }
    let strangers: &[&str] = match feed {
        Resolution | ScreenWidth | ScreenHeight | Aspect => &[PAST, VIEWERS, SIZED],
        _ if feed.follows_camera() && feed != GroundHit || feed.follows_lens() => &[PAST, VIEWERS],
        _ => &[PAST],
    };
    // `shadow.screen_size` and `light.camera_position` say whose they mean.
    let is_explicit = Name::new(&node.name).has_any(&["screen", "window", "canvas", "camera"]);
    let strangers = if is_explicit { &strangers[..1] } else { strangers };
    strangers.iter().find_map(|words| owner_named(owners, words)).map(belongs_to)
}

fn belongs_to(owner: &str) -> [String; 2] {
    [format!("it belongs to `{owner}`"), format!("`{owner}`의 필드이므로")]
}

/// A default of 0 says nothing: GLSL written for other hosts starts its `time` so.
fn is_set_by_hand(hints: &Hints, feed: Feed) -> bool {
    let has_widget = hints.widget != Widget::Number && (hints.widget, feed) != (Widget::Toggle, Feed::MouseDown);
    let has_default = hints.defaults.iter().flat_map(|(numbers, _)| numbers).any(|&number| number != 0.0);
    has_widget || has_default || hints.log || !hints.ranges.is_empty()
}

fn names<'a>(owners: &[&'a Node]) -> impl Iterator<Item = &'a str> {
    owners.iter().flat_map(|&owner| [owner.name.as_str(), &*owner.type_name])
}

fn owner_named<'a>(owners: &[&'a Node], words: &str) -> Option<&'a str> {
    names(owners).find(|name| Name::new(name).words().any(|word| lists(words, word)))
}

fn particular_owner<'a>(owners: &[&'a Node]) -> Option<&'a str> {
    let is_general = |word: &str| word.len() == 1 || lists(GENERAL, word);
    names(owners).find(|name| !Name::new(name).words().all(is_general))
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
