//! Colours, type and spacing. Presentation mode enlarges all of it through egui's zoom.

use egui::style::{HandleShape, ScrollStyle, Selection, WidgetVisuals, Widgets};
use egui::{Color32, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, Style, TextStyle, Theme, vec2};

pub const RADIUS: u8 = 6;
/// The height of a button, a slider or a text box.
pub const CONTROL_HEIGHT: f32 = 24.0;

pub struct Palette {
    /// Behind the picture.
    pub stage: Color32,
    /// The top bar and the transport bar.
    pub bar: Color32,
    pub pane: Color32,
    /// Cards, menus and dialogs.
    pub card: Color32,
    /// Code and text boxes.
    pub well: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Text on `accent`.
    pub on_accent: Color32,
    /// Behind what is selected or pointed out.
    pub accent_wash: Color32,
    /// The filled part of a slider.
    pub fill: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub link: Color32,
    pub syntax: Syntax,
}

pub struct Syntax {
    pub keyword: Color32,
    pub type_name: Color32,
    pub function: Color32,
    pub number: Color32,
    pub attribute: Color32,
    pub string: Color32,
    pub comment: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

pub const DARK: Palette = Palette {
    stage: rgb(0x0c0f0e),
    bar: rgb(0x131716),
    pane: rgb(0x191e1c),
    card: rgb(0x222826),
    well: rgb(0x101413),
    control: rgb(0x2d3532),
    control_hovered: rgb(0x3b4541),
    line: rgb(0x303835),
    strong: rgb(0xffffff),
    text: rgb(0xe6ebe7),
    weak: rgb(0xa3afa8),
    accent: rgb(0x93d86c),
    on_accent: rgb(0x0b1a04),
    accent_wash: rgb(0x2b4225),
    fill: rgb(0x3f6633),
    error: rgb(0xff8d82),
    warning: rgb(0xf2c661),
    link: rgb(0x86c8f5),
    syntax: Syntax {
        keyword: rgb(0xf29fc5),
        type_name: rgb(0x72d6c9),
        function: rgb(0x8ec3ff),
        number: rgb(0xf5bd78),
        attribute: rgb(0xc6aeff),
        string: rgb(0xb2dd8b),
        comment: rgb(0x93a39a),
    },
};

pub const LIGHT: Palette = Palette {
    stage: rgb(0xdfe3dc),
    bar: rgb(0xeef1ea),
    pane: rgb(0xf9faf6),
    card: rgb(0xffffff),
    well: rgb(0xf0f2ec),
    control: rgb(0xe3e8df),
    control_hovered: rgb(0xd3dace),
    line: rgb(0xd3d9cf),
    strong: rgb(0x000000),
    text: rgb(0x141a16),
    weak: rgb(0x4f5b53),
    accent: rgb(0x26701a),
    on_accent: rgb(0xffffff),
    accent_wash: rgb(0xd6ebc9),
    fill: rgb(0xb4dca0),
    error: rgb(0xb92216),
    warning: rgb(0x855700),
    link: rgb(0x0b5cad),
    syntax: Syntax {
        keyword: rgb(0xa61c62),
        type_name: rgb(0x00695f),
        function: rgb(0x1450b0),
        number: rgb(0x9a4a00),
        attribute: rgb(0x6338b8),
        string: rgb(0x35690f),
        comment: rgb(0x59675e),
    },
};

/// The colours of the theme in use.
pub fn palette(ui: &egui::Ui) -> &'static Palette {
    palette_of(Theme::from_dark_mode(ui.visuals().dark_mode))
}

pub fn palette_of(theme: Theme) -> &'static Palette {
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

/// A side pane's background and margins.
pub fn pane(ui: &egui::Ui) -> Frame {
    Frame::new().fill(palette(ui).pane).inner_margin(Margin::symmetric(14, 12))
}

/// A raised box within a pane.
pub fn card(ui: &egui::Ui) -> Frame {
    let palette = palette(ui);
    Frame::new().fill(palette.card).stroke(Stroke::new(1.0, palette.line)).corner_radius(RADIUS + 2).inner_margin(10)
}

pub fn install(ctx: &egui::Context) {
    // The zoom is a preference, with keys of its own.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.add_plugin(super::key_order::KeyOrder::default());
    ctx.add_plugin(super::key_capture::KeyCapture::default());
    ctx.set_style_of(Theme::Dark, style(Theme::Dark, &DARK));
    ctx.set_style_of(Theme::Light, style(Theme::Light, &LIGHT));
}

fn style(theme: Theme, palette: &Palette) -> Style {
    let mut style = theme.default_style();
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(14.5)),
        (TextStyle::Button, FontId::proportional(14.5)),
        (TextStyle::Heading, FontId::proportional(21.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(9.0, 3.0);
    spacing.interact_size = vec2(40.0, CONTROL_HEIGHT);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(8);
    spacing.indent = 14.0;
    spacing.icon_width = 16.0;
    spacing.icon_width_inner = 9.0;
    spacing.icon_spacing = 6.0;
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 360.0;
    spacing.combo_height = 400.0;
    spacing.scroll = ScrollStyle { bar_width: 8.0, dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };

    let widget = |fill, border, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: border,
        corner_radius: CornerRadius::same(RADIUS),
        fg_stroke: Stroke::new(1.5, text),
        expansion: 0.0,
    };
    let line = Stroke::new(1.0, palette.line);
    let shade = Color32::from_black_alpha(if theme == Theme::Dark { 110 } else { 36 });
    let visuals = &mut style.visuals;
    visuals.widgets = Widgets {
        noninteractive: widget(palette.pane, line, palette.text),
        inactive: widget(palette.control, Stroke::NONE, palette.text),
        hovered: widget(palette.control_hovered, Stroke::NONE, palette.strong),
        active: widget(palette.control_hovered, Stroke::new(1.0, palette.accent), palette.strong),
        open: widget(palette.control_hovered, Stroke::NONE, palette.strong),
    };
    visuals.selection = Selection { bg_fill: palette.accent_wash, stroke: Stroke::new(1.0, palette.accent) };
    // The typeface is light, and a projector thins it further.
    let gamma = if theme == Theme::Dark { 0.5 } else { 0.6 };
    visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::Gamma(gamma);
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.link;
    visuals.faint_bg_color = palette.card;
    visuals.extreme_bg_color = palette.well;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.panel_fill = palette.pane;
    visuals.window_fill = palette.card;
    visuals.window_stroke = line;
    visuals.window_corner_radius = CornerRadius::same(RADIUS * 2);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: shade };
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: shade };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.accent);
    // Blinking would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    style
}
