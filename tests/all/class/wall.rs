//! The wall's messages: who is told what, and when.

use base64::prelude::*;
use image::{DynamicImage, Rgb, RgbImage};
use serde_json::{Value, json};
use sward::protocol::Kind;
use sward::wall::thumbnail::{self, LARGE, SMALL};
use tungstenite::Message;

use super::hand_ins::{hand_in, listed, order, work};
use super::served::{Client, SHADER, Served, course};
use crate::support::{flat, wait_until};

pub fn report(client: &mut Client, student: &str, name: &str, status: &str) {
    let report = json!({"name": name, "scene": "paint", "step": 0, "status": status});
    client.send(json!({"wall": {"report": {"student": student, "report": report}}}));
}

fn open_wall(served: &Served) -> Client {
    let mut wall = Client::join(&served.teacher);
    wall.send(json!({"wall": {"open": true}}));
    wall
}

/// Reads overviews until one has such tiles.
fn tiles(wall: &mut Client, fits: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let all = std::iter::repeat_with(|| wall.next("/wall/overview/tiles").as_array().unwrap().clone());
    all.into_iter().find(|tiles| fits(tiles)).unwrap()
}

/// Every text that the server has sent so far.
fn heard(client: &mut Client) -> String {
    client.send(json!("ping"));
    let texts = std::iter::repeat_with(|| client.0.read().unwrap()).filter_map(|message| match message {
        Message::Text(text) => Some(text.to_string()),
        _ => None,
    });
    texts.take_while(|text| text != r#""pong""#).collect()
}

fn jpeg(size: [u32; 2]) -> String {
    let image = RgbImage::from_pixel(size[0], size[1], Rgb([0, 0, 255]));
    BASE64_STANDARD.encode(sward::export::encode_jpeg(&image.into(), 50).unwrap())
}

#[test]
fn the_teacher_alone_sees_each_student_once() {
    let served = Served::start(&[]);
    let [mut first, mut again, mut other] = [(); 3].map(|()| Client::join(&served.student));
    report(&mut first, "secret-a", "하늘", "working");
    first.send(json!({"wall": {"thumbnail": jpeg([8, 8])}}));
    assert!(!heard(&mut first).contains("wants_thumbnail"), "no wall is open");
    report(&mut again, "secret-a", "하늘", "passed");
    report(&mut other, "secret-b", "Ann", "stuck");
    assert_eq!(other.ask(json!({"wall": {"open": true}}), "/refused/reason"), "forbidden");

    let mut wall = open_wall(&served);
    let shown = tiles(&mut wall, |tiles| tiles.len() == 2 && tiles[1]["report"]["status"] == "passed");
    assert_eq!((&shown[0]["report"]["name"], &shown[0]["report"]["status"]), (&json!("Ann"), &json!("stuck")));
    assert!(!json!(shown).to_string().contains("secret"));

    for sent in ["not Base64".to_owned(), BASE64_STANDARD.encode("<svg/>"), jpeg([400, 8]), jpeg([32, 18])] {
        assert_eq!(again.next("/wall/wants_thumbnail/has_last"), false);
        again.send(json!({"wall": {"thumbnail": sent}}));
    }
    assert_eq!(wall.next("/wall/thumbnail"), json!({"tile": shown[1]["id"], "jpeg": jpeg([32, 18])}));
    hand_in(&served.student, work("secret-a", "하늘", 0.25));
    drop((first, again));
    tiles(&mut wall, |tiles| tiles[1]["is_connected"] == false && tiles[1]["has_handed_in"] == true);

    let state = String::from_utf8(served.with_code(served.student_code(), "GET", "/api/state", "").1).unwrap();
    let told = heard(&mut other) + &state;
    assert!(["하늘", "secret", "jpeg", "hand_ins"].iter().all(|word| !told.contains(word)), "{told}");
}

#[test]
fn any_thumbnail_is_made_within_its_limit_and_read_without_harm() {
    let mut random = fastrand::Rng::with_seed(2);
    for (lines, width) in [(SMALL, 160), (LARGE, 320)] {
        let noise = RgbImage::from_fn(width, lines, |_, _| Rgb([(); 3].map(|()| 255 * random.u8(..2))));
        let text = thumbnail::encode(&DynamicImage::from(noise), lines).unwrap();
        assert!(thumbnail::decode(&text, lines).unwrap().width() >= width as usize / 2);
    }
    assert!(thumbnail::decode(&jpeg([161, 90]), SMALL).is_none());
    let good = BASE64_STANDARD.decode(jpeg([32, 18])).unwrap();
    for _ in 0..2000 {
        let mut bytes = good.clone();
        (0..3).for_each(|_| bytes[random.usize(..good.len())] = random.u8(..));
        let image = thumbnail::decode(&BASE64_STANDARD.encode(bytes), SMALL);
        assert!(image.is_none_or(|image| image.width() <= 160 && image.height() <= 90));
    }
}

fn projected(client: &mut Client, fits: impl Fn(&Value) -> bool) -> Value {
    std::iter::repeat_with(|| client.next("/wall/projected")).find(fits).unwrap()
}

#[test]
fn work_from_another_scene_is_shown_and_the_lesson_stays_as_it_was() {
    let sandbox = course();
    sandbox.write("course/shaders/paint/lesson.en.md", "## Look\n@preset(dark) @time(2) @show(top)\nLook.\n");
    sandbox.write("course/shaders/paint/lesson.ko.md", "## 보기\n@preset(dark) @time(2) @show(top)\n보세요.\n");
    sandbox
        .write(super::served::MAIN, SHADER.replace("    if at.y", "    let top = vec3f(0.0, 1.0, 1.0);\n    if at.y"));
    let served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    served.put("values", json!({"green": 0.4}));
    wait_until("the variable shows", || served.colour() == [0, 255, 255]);
    let lesson = || ["scene", "step", "settings", "preset", "clock", "files"].map(|key| served.state()[key].clone());
    let before = lesson();

    let [mut student, mut classmate] = [(); 2].map(|()| Client::join(&served.student));
    let files = json!({"shaders/풀/main.wgsl": flat([0, 0, 200])});
    let theirs =
        json!({"wall": {"work": {"version": 1, "student": "a", "name": "하늘", "scene": "풀", "files": files}}});
    report(&mut student, "a", "하늘", "working");
    student.send(theirs.clone());
    assert!(!heard(&mut student).contains("projected"), "nobody puts themselves on the projector");
    let tile = tiles(&mut open_wall(&served), |tiles| tiles.len() == 1)[0]["id"].clone();
    order(&served, json!({"show_student": tile}));
    while student.next("/wall") != "wants_work" {}
    student.send(theirs);

    let shown = projected(&mut classmate, |work| work["has_picture"] == true);
    assert_eq!((&shown["name"], &shown["code"][0]["title"]), (&Value::Null, &json!("main.wgsl")));
    assert!(shown["code"][0]["lines"].to_string().contains("200"), "{shown}");
    assert_eq!(served.colour(), [0, 0, 200]);
    order(&served, json!({"show_name": true}));
    assert_eq!(classmate.next("/wall/projected/name"), "하늘");
    let mut classmate = classmate.watch();
    classmate.rests_at([0, 0, 200]);

    order(&served, json!("stop_showing"));
    assert_eq!((lesson(), served.colour()), (before, [0, 255, 255]));
    classmate.rests_at([0, 255, 255]);
}

#[test]
fn bad_work_costs_only_its_own_showing() {
    let served = Served::start(&[]);
    served.sandbox.write("private.wgsl", "const BLUE = 1.0; SECRET");
    let mut classmate = Client::join(&served.student);
    let endless = SHADER.replace("    if at.y", "    var n = 0.0; while at.x > 0.0 { n += 1.0; }\n    if n + at.y");
    let outside = SHADER.replace("../lib/blue.wgsl", "../../../private.wgsl");
    for (student, text) in [("a", endless), ("b", outside), ("c", "fn (".into())] {
        let mut bad = work(student, student, 0.1);
        bad["files"] = json!({"shaders/paint/main.wgsl": text});
        hand_in(&served.student, bad);
        order(&served, json!({"show": listed(&served, "id").last()}));
        let shown = projected(&mut classmate, |work| work["problem"].is_string()).to_string();
        assert!(!shown.contains("SECRET") && !shown.contains(served.sandbox.path("").to_str().unwrap()), "{shown}");
        served.put("step", json!({"index": 0}));
        projected(&mut classmate, Value::is_null);
        assert_eq!(served.colour(), [255, 0, 0]);
    }
}

#[test]
fn solutions_stay_on_the_server_until_the_teacher_sends_them() {
    let sandbox = course();
    sandbox.write("course/shaders/paint/lesson.en.md", "## Try\n@exercise\nTry.\n@solution\nANSWER\n@hint\nHINT\n");
    let mut served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    let copies = |served: &Served| {
        let (mut student, mut file) = (Client::join(&served.student), Vec::new());
        student.send(json!({"fetch": "shaders/paint/lesson.en.md"}));
        while let (Kind::FilePart, piece) = student.packet() {
            file.extend(piece);
        }
        let get = |path| served.with_code(served.student_code(), "GET", path, "").1;
        [file, get("/api/state"), get("/api/scene.zip")].map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let withheld = copies(&served);
    assert!(withheld[0].contains("HINT") && withheld[2].contains("HINT"));
    assert!(withheld.iter().all(|copy| !copy.contains("ANSWER")));

    order(&served, json!({"solutions": true}));
    served.run(&[]);
    assert_eq!(Client::join(&served.student).next("/wall/solutions"), true);
    assert!(copies(&served).iter().all(|copy| copy.contains("ANSWER")));
    order(&served, json!({"solutions": false}));
    wait_until("they are withheld again", || copies(&served).iter().all(|copy| !copy.contains("ANSWER")));
}
