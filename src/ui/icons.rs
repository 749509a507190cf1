//! Icons, drawn as lines so that they match each other and stay sharp at any scale.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

/// Three blades, each clockwise.
pub const LOGO: [[(f32, f32); 4]; 3] = [
    [(0.5, 5.0), (4.2, 9.0), (6.0, 15.0), (3.2, 15.0)],
    [(9.0, 0.5), (9.4, 15.0), (6.6, 15.0), (6.8, 7.0)],
    [(15.8, 3.5), (12.8, 15.0), (10.0, 15.0), (11.8, 8.2)],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Logo,
    Play,
    Pause,
    Restart,
    StepBack,
    StepForward,
    Undo,
    Redo,
    Reset,
    Left,
    Right,
    Down,
    Close,
    Plus,
    Check,
    More,
    Search,
    Pin,
    Keyframe,
    NoKeyframe,
    Camera,
    Sound,
    NoSound,
    Microphone,
    Target,
    Fly,
    FullScreen,
    Present,
    Pen,
    Pointer,
    Eraser,
    Sun,
    Moon,
    Help,
    Warning,
    Pick,
    Into,
    Over,
    BackOver,
    Out,
    ToEnd,
}

/// Draws on a grid of 16 by 16.
struct Pen<'a> {
    painter: &'a Painter,
    rect: Rect,
    colour: Color32,
}

impl Pen<'_> {
    fn unit(&self) -> f32 {
        self.rect.width() / 16.0
    }

    fn points(&self, points: &[(f32, f32)]) -> Vec<Pos2> {
        points.iter().map(|&(x, y)| self.rect.min + vec2(x, y) * self.unit()).collect()
    }

    fn line(&self, points: &[(f32, f32)]) -> &Self {
        let stroke = Stroke::new(1.5 * self.unit(), self.colour);
        self.painter.add(match points {
            [first, rest @ .., last] if first == last => {
                Shape::closed_line(self.points(&points[..=rest.len()]), stroke)
            }
            _ => Shape::line(self.points(points), stroke),
        });
        self
    }

    fn fill(&self, points: &[(f32, f32)]) -> &Self {
        self.painter.add(Shape::convex_polygon(self.points(points), self.colour, Stroke::NONE));
        self
    }

    fn dot(&self, x: f32, y: f32, radius: f32) -> &Self {
        self.painter.circle_filled(self.points(&[(x, y)])[0], radius * self.unit(), self.colour);
        self
    }

    /// In turns, clockwise from the right.
    fn arc(&self, x: f32, y: f32, radius: f32, from: f32, to: f32) -> &Self {
        let point = |step: u8| vec2(x, y) + Vec2::angled(egui::lerp(from..=to, f32::from(step) / 20.0) * TAU) * radius;
        self.line(&(0..=20).map(|step| point(step).into()).collect::<Vec<_>>())
    }

    fn ring(&self, x: f32, y: f32, radius: f32) -> &Self {
        let stroke = Stroke::new(1.5 * self.unit(), self.colour);
        self.painter.circle_stroke(self.points(&[(x, y)])[0], (radius - 0.75) * self.unit(), stroke);
        self
    }

    fn speaker(&self) -> &Self {
        self.fill(&[(1.5, 5.8), (6.0, 5.8), (6.0, 10.2), (1.5, 10.2)]).fill(&[(8.0, 2.5), (8.0, 13.5), (2.5, 8.0)])
    }

    fn rays(&self, count: u8, from: f32, to: f32) -> &Self {
        for ray in (0..count).map(|index| Vec2::angled(f32::from(index) / f32::from(count) * TAU)) {
            self.line(&[from, to].map(|radius| (Vec2::splat(8.0) + ray * radius).into()));
        }
        self
    }
}

impl Icon {
    /// `rect` is square.
    #[rustfmt::skip]
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let pen = Pen { painter, rect, colour };
        match self {
            Self::Logo => pen.fill(&LOGO[0]).fill(&LOGO[1]).fill(&LOGO[2]),
            Self::Play => pen.fill(&[(4.5, 2.5), (13.5, 8.0), (4.5, 13.5)]),
            Self::Pause => pen
                .fill(&[(4.0, 3.0), (7.0, 3.0), (7.0, 13.0), (4.0, 13.0)])
                .fill(&[(9.0, 3.0), (12.0, 3.0), (12.0, 13.0), (9.0, 13.0)]),
            Self::Restart => pen.line(&[(4.0, 3.0), (4.0, 13.0)]).fill(&[(12.5, 3.0), (12.5, 13.0), (5.0, 8.0)]),
            Self::StepBack => pen.line(&[(12.0, 4.0), (12.0, 12.0)]).line(&[(8.5, 4.0), (4.5, 8.0), (8.5, 12.0)]),
            Self::StepForward => pen.line(&[(4.0, 4.0), (4.0, 12.0)]).line(&[(7.5, 4.0), (11.5, 8.0), (7.5, 12.0)]),
            Self::Undo => pen
                .line(&[(5.5, 2.5), (2.5, 5.5), (5.5, 8.5)]).line(&[(2.5, 5.5), (9.5, 5.5)])
                .arc(9.5, 9.25, 3.75, -0.25, 0.25).line(&[(9.5, 13.0), (6.0, 13.0)]),
            Self::Redo => pen
                .line(&[(10.5, 2.5), (13.5, 5.5), (10.5, 8.5)]).line(&[(13.5, 5.5), (6.5, 5.5)])
                .arc(6.5, 9.25, 3.75, 0.25, 0.75).line(&[(6.5, 13.0), (10.0, 13.0)]),
            Self::Reset => pen.arc(8.2, 8.2, 5.0, -0.42, 0.44).line(&[(3.0, 2.4), (3.4, 6.2), (7.2, 5.8)]),
            Self::Left => pen.line(&[(10.0, 3.5), (5.5, 8.0), (10.0, 12.5)]),
            Self::Right => pen.line(&[(6.0, 3.5), (10.5, 8.0), (6.0, 12.5)]),
            Self::Down => pen.line(&[(3.5, 6.0), (8.0, 10.5), (12.5, 6.0)]),
            Self::Close => pen.line(&[(4.0, 4.0), (12.0, 12.0)]).line(&[(12.0, 4.0), (4.0, 12.0)]),
            Self::Plus => pen.line(&[(8.0, 3.0), (8.0, 13.0)]).line(&[(3.0, 8.0), (13.0, 8.0)]),
            Self::Check => pen.line(&[(3.0, 8.5), (6.5, 12.0), (13.0, 4.5)]),
            Self::More => pen.dot(3.0, 8.0, 1.3).dot(8.0, 8.0, 1.3).dot(13.0, 8.0, 1.3),
            Self::Search => pen.ring(7.0, 7.0, 4.5).line(&[(10.2, 10.2), (14.0, 14.0)]),
            Self::Pin => pen
                .line(&[(5.5, 2.5), (10.5, 2.5), (10.2, 6.5), (12.0, 9.5), (4.0, 9.5), (5.8, 6.5), (5.5, 2.5)])
                .line(&[(8.0, 9.5), (8.0, 14.5)]),
            Self::Keyframe => pen.fill(&[(8.0, 1.0), (15.0, 8.0), (8.0, 15.0), (1.0, 8.0)]),
            Self::NoKeyframe => pen.line(&[(8.0, 2.0), (14.0, 8.0), (8.0, 14.0), (2.0, 8.0), (8.0, 2.0)]),
            Self::Camera => pen
                .line(&[(1.5, 5.0), (4.8, 5.0), (6.0, 3.0), (10.0, 3.0), (11.2, 5.0), (14.5, 5.0), (14.5, 13.5),
                    (1.5, 13.5), (1.5, 5.0)])
                .ring(8.0, 9.0, 2.4),
            Self::Sound => pen.speaker().arc(8.0, 8.0, 3.2, -0.13, 0.13).arc(8.0, 8.0, 6.2, -0.14, 0.14),
            Self::NoSound => pen.speaker().line(&[(10.5, 6.0), (14.5, 10.0)]).line(&[(14.5, 6.0), (10.5, 10.0)]),
            Self::Microphone => pen
                .dot(8.0, 3.5, 2.3).dot(8.0, 7.3, 2.3).fill(&[(5.7, 3.5), (10.3, 3.5), (10.3, 7.3), (5.7, 7.3)])
                .arc(8.0, 7.3, 4.7, 0.0, 0.5).line(&[(8.0, 12.0), (8.0, 15.0)]),
            Self::Target => pen.ring(8.0, 8.0, 4.8).rays(4, 4.8, 7.5).dot(8.0, 8.0, 1.4),
            Self::Fly => pen
                .line(&[(14.0, 2.0), (9.5, 14.0), (7.0, 9.0), (2.0, 6.5), (14.0, 2.0)]).line(&[(7.0, 9.0), (13.0, 3.0)]),
            Self::FullScreen => pen
                .line(&[(2.5, 6.0), (2.5, 2.5), (6.0, 2.5)]).line(&[(10.0, 2.5), (13.5, 2.5), (13.5, 6.0)])
                .line(&[(13.5, 10.0), (13.5, 13.5), (10.0, 13.5)]).line(&[(6.0, 13.5), (2.5, 13.5), (2.5, 10.0)]),
            Self::Present => pen
                .line(&[(1.5, 2.5), (14.5, 2.5), (14.5, 11.0), (1.5, 11.0), (1.5, 2.5)])
                .line(&[(5.0, 14.5), (8.0, 11.0), (11.0, 14.5)]),
            Self::Pen => pen
                .line(&[(2.5, 13.5), (3.3, 10.2), (11.0, 2.5), (13.5, 5.0), (5.8, 12.7), (2.5, 13.5)])
                .line(&[(9.2, 4.3), (11.7, 6.8)]),
            Self::Pointer => pen.dot(8.0, 8.0, 2.8).ring(8.0, 8.0, 6.5),
            Self::Eraser => pen
                .line(&[(5.0, 13.5), (2.0, 10.5), (9.5, 3.0), (14.0, 7.5), (8.0, 13.5), (5.0, 13.5)])
                .line(&[(5.2, 7.3), (9.7, 11.8)]).line(&[(8.0, 13.5), (14.0, 13.5)]),
            Self::Sun => pen.ring(8.0, 8.0, 3.0).rays(8, 5.2, 7.2),
            Self::Moon => pen.arc(8.0, 8.0, 5.8, 0.03, 0.72).arc(11.3, 4.7, 5.0, 0.17, 0.58),
            Self::Help => pen.arc(8.0, 5.4, 3.0, -0.5, 0.2).line(&[(9.0, 8.2), (8.0, 9.0), (8.0, 10.6)]).dot(8.0, 13.2, 1.1),
            Self::Pick => pen
                .line(&[(7.0, 13.5), (2.0, 13.5), (2.0, 2.0), (13.5, 2.0), (13.5, 7.0)])
                .fill(&[(6.5, 6.5), (15.0, 10.0), (10.0, 15.0)]),
            Self::Into => pen
                .line(&[(8.0, 1.5), (8.0, 9.5)]).line(&[(4.5, 6.0), (8.0, 9.5), (11.5, 6.0)]).dot(8.0, 13.5, 1.7),
            Self::Out => pen
                .line(&[(8.0, 2.0), (8.0, 10.0)]).line(&[(4.5, 5.5), (8.0, 2.0), (11.5, 5.5)]).dot(8.0, 13.5, 1.7),
            Self::ToEnd => pen.line(&[(12.5, 3.5), (12.5, 12.5)]).line(&[(3.5, 3.5), (9.5, 8.0), (3.5, 12.5), (3.5, 3.5)]),
            Self::Over => pen
                .arc(8.0, 9.5, 6.0, -0.5, -0.05).line(&[(14.3, 3.5), (14.0, 8.0), (9.6, 7.4)]).dot(8.0, 12.5, 1.7),
            Self::BackOver => pen
                .arc(8.0, 9.5, 6.0, -0.45, 0.0).line(&[(1.7, 3.5), (2.0, 8.0), (6.4, 7.4)]).dot(8.0, 12.5, 1.7),
            Self::Warning => pen
                .line(&[(8.0, 2.2), (14.5, 13.5), (1.5, 13.5), (8.0, 2.2)])
                .line(&[(8.0, 6.2), (8.0, 9.6)]).dot(8.0, 11.4, 0.9),
        };
    }
}
