#include "language/markup.hpp"
#include "text/unicode.hpp"
#include "widget_schema.hpp"

#include <cairn/scene/scene_reloader.hpp>

namespace cairn::ui {
namespace {

std::optional<PixelRect> screen_rect(const Self& self) {
    return find_widget(self.world, self.entity).transform([](const WidgetRef& widget) {
        return PixelRect{{widget.rect().from, 0}, {widget.rect().size(), 0}};
    });
}

StyledText composed_label(const Self& self, const Label& label, Status* problem) {
    const Style style = base_style(self.world, self.entity.side());
    return compose_text(
        {self.world, style.language, label.arguments, label.translate, label.rich, &style.face, problem}, label.text);
}

/// A translation is not checked here, so that a translator's slip cannot stop a game.
Status check_tags(const Self& self, const Label& label) {
    Status problem;
    if (label.rich && !label.translate && !self.world.loading && !self.world.frame_undo) {
        composed_label(self, label, &problem);
    }
    return problem;
}

int count_letters(const Self& self) {
    const Label& label = part_of<Label>(self);
    const bool is_plain = !label.rich && !label.translate && label.arguments.empty();
    const std::vector<Character> characters =
        characters_of(is_plain ? label.text : composed_label(self, label, nullptr).text);
    return static_cast<int>(characters.size() - std::ranges::count(characters, Boundary::none, &Character::boundary));
}

} // namespace

Record container_record(std::string name, std::string doc, std::vector<Field> fields) {
    fields.append_range(std::array{
        field<&Container::gap>("gap", "The space between its widgets. The theme's if nil.", length_options),
        field<&Container::padding>("padding", "The space around its widgets. If nil, none, or for a Panel the theme's.",
                                   length_options),
        field<&Container::align>(
            "align", "Where its widgets lie across its direction. If nil, `stretch`, or in a Row `center`."),
        field<&Container::justify>("justify", "Where its widgets lie along its direction, if there is free space."),
        field<&Container::scroll>("scroll", "How far its widgets are moved up, if they are too tall for it.",
                                  {.unit = "px", .range = Range{0, 1e13}, .role = Role::state}),
    });
    return widget_record(std::move(name), std::move(doc), std::move(fields));
}

Record captioned_record(std::string name, std::string doc, std::vector<Field> fields) {
    fields.append_range(std::array{
        field<&Captioned::translate>("translate", "Whether its texts are keys, which show in the player's language.",
                                     added_field),
        field<&Captioned::arguments>("arguments", "Values for each `{name}` in its texts. They stay plain text.",
                                     added_field),
    });
    return widget_record(std::move(name), std::move(doc), std::move(fields));
}

Record widget_record(std::string name, std::string doc, std::vector<Field> fields) {
    fields.append_range(std::array{
        field<&Widget::anchor>("anchor", "The corner or side of the picture that it is attached to."),
        field<&Widget::offset>("offset", "Inwards from the anchored edges; ignored along an axis that is centred.",
                               offset_options),
        field<&Widget::width>("width", "If nil, the width that it needs or that its container gives it.",
                              length_options),
        field<&Widget::height>("height", "If nil, the height that it needs or that its container gives it.",
                               length_options),
        field<&Widget::grow>("grow",
                             "Its share of its container's free space. Outside a container, it fills the picture.",
                             {.range = Range{0, 1e6}}),
        field<&Widget::floating>("floating", "Whether it is anchored within its container instead of being lined up."),
        field<&Widget::layer>("layer", "For a widget outside a container: a higher layer lies on top."),
        field<&Widget::opacity>("opacity", "The opacity of the widget and all that it contains.",
                                {.range = Range{0, 1}}),
        field<&Widget::scale>("scale",
                              "Enlarges it and all that it contains about `pivot`, without moving other widgets.",
                              {.range = Range{0, 100}, .added_after_release = true}),
        field<&Widget::rotation>("rotation", "Turns it clockwise in the same way.",
                                 {.unit = "rad", .range = Range{-1e9, 1e9}, .added_after_release = true}),
        field<&Widget::shift>("shift", "Moves it rightwards and down in the same way.",
                              {.unit = "px", .range = offset_options.range, .added_after_release = true}),
        field<&Widget::pivot>("pivot", "The point that `scale` and `rotation` leave in place.", added_field),
    });
    return {std::move(name), std::move(doc), std::move(fields)};
}

Status register_widget(const Self& self, AnyWidget widget) {
    UiSystem& ui = ui_system_of(self.world);
    std::unique_ptr<WidgetEntry>& entry = ui.entries.ensure(self.entity.index);
    if (!entry) {
        entry = std::make_unique<WidgetEntry>();
        ui.local_widget_count += self.entity.is_local() ? 1 : 0;
    } else if (self.world.service<SceneReloader>() != nullptr) {
        ui.with_two_widgets.push_back(self.entity);
    } else {
        return second_widget_error();
    }
    entry->parts.push_back(widget);
    return {};
}

std::unexpected<Error> second_widget_error() {
    return fail("an entity can have only one widget: give each of the others a child of its own");
}

Status open_font(World& world, const AssetRef<FontFile>& file, ReloadableFont*& font) {
    Result<ReloadableFont*> loaded = ui_system_of(world).fonts.open(file);
    CAIRN_TRY(loaded);
    font = *loaded;
    return {};
}

Status with_field_name(Status status, std::string_view field) {
    return status ? status : in_field(std::move(status.error()), field);
}

std::vector<Function> Widget::methods() {
    return {getter<screen_rect>("rect", "Where it lies, in pixels of the picture, or nil while it is hidden.")};
}

void Widget::shutdown(const Self& self) const {
    UiSystem& ui = ui_system_of(self.world);
    std::unique_ptr<WidgetEntry>& entry = ui.entries[self.entity.index];
    std::erase_if(entry->parts, [&](const AnyWidget& part) { return widget_cast<Widget>(part) == this; });
    if (entry->parts.empty()) {
        entry.reset();
        ui.local_widget_count -= self.entity.is_local() ? 1 : 0;
    }
}

const Record& Row::schema() {
    static const Record record = container_record("Row", "Lines up its children's widgets from left to right.");
    return record;
}

Status Row::init(const Self& self) {
    return register_widget(self, this);
}

const Record& Column::schema() {
    static const Record record = container_record("Column", "Lines up its children's widgets from top to bottom.");
    return record;
}

Status Column::init(const Self& self) {
    return register_widget(self, this);
}

const Record& Panel::schema() {
    static const Record record =
        container_record("Panel", "A Column with a background. The game does not receive clicks on it.",
                         {field<&Panel::background>("background", "The background colour. The theme's if nil.")});
    return record;
}

Status Panel::init(const Self& self) {
    return register_widget(self, this);
}

const Record& Grid::schema() {
    static const Record record = container_record(
        "Grid", "Lines up its children's widgets in rows and columns. `align` places each in its cell.",
        {
            field<&Grid::columns>("columns", "If nil, as many equal ones as fit its width.", {.range = Range{1, 4096}}),
            field<&Grid::cell_width>("cell_width",
                                     "If nil, a column is as wide as its widest widget, and free space is shared.",
                                     length_options),
            field<&Grid::cell_height>("cell_height", "If nil, a row is as high as its highest widget.", length_options),
        });
    return record;
}

Status Grid::init(const Self& self) {
    return register_widget(self, this);
}

const Record& ProgressBar::schema() {
    constexpr Range values{-1e15, 1e15};
    static const Record record = captioned_record(
        "ProgressBar", "A bar that fills as a number rises. Clicks go through it.",
        {
            field<&ProgressBar::value>("value", "One outside the range is shown at the nearer end.",
                                       {.range = values, .role = Role::state}),
            field<&ProgressBar::min>("min", "The value at which it is empty.", {.range = values}),
            field<&ProgressBar::max>("max", "The value at which it is full.", {.range = values}),
            field<&ProgressBar::color>("color", "The colour that fills it. The theme's `accent` if nil."),
            field<&ProgressBar::text>("text", "Shown over the bar."),
        });
    return record;
}

Status ProgressBar::init(const Self& self) {
    return register_widget(self, this);
}

const Record& Label::schema() {
    static const Record record = captioned_record(
        "Text", "Text, which lies at the widget's `anchor` if the widget is larger than it. Clicks go through it.",
        {
            field<&Label::text>("text",
                                "UTF-8, with no markup unless it is `rich`. Tabs line up in columns, and lines wrap."),
            field<&Label::font>("font", "A font's ID. The theme's if empty."),
            field<&Label::size>("size", "The font's size. The theme's if nil.", font_size_options),
            field<&Label::color>("color", "The colour of the text. The theme's if nil."),
            field<&Label::shadow>("shadow",
                                  "The colour of a drop shadow, which makes the text legible on any background."),
            field<&Label::background>("background", "The colour of a panel behind the text."),
            field<&Label::padding>("padding", "The space between the text and the panel's edge.",
                                   {.unit = "px", .range = Range{0, 1000}}),
            field<&Label::rich>("rich", "Whether tags such as `[b]` in its text are markup.", added_field),
            field<&Label::reveal>("reveal", "The share of its letters that show. The rest keep their room.",
                                  {.range = Range{0, 1}, .added_after_release = true}),
        });
    return record;
}

std::vector<Function> Label::methods() {
    std::vector<Function> methods = Widget::methods();
    methods.push_back(getter<count_letters>("letter_count", "How many letters it shows in full, for timing `reveal`."));
    return methods;
}

Status Label::init(const Self& self) {
    CAIRN_TRY(with_field_name(check_tags(self, *this), "text"));
    CAIRN_TRY(with_field_name(open_font(self.world, font, loaded_font), "font"));
    return register_widget(self, this);
}

Status Label::changed(const Self& self, FieldId field) {
    CAIRN_TRY(field.is<&Label::text>() ? check_tags(self, *this) : Status());
    return field.is<&Label::font>() ? open_font(self.world, font, loaded_font) : Status();
}

Status Label::rewound(const Self& self, const ChangedFields& fields) {
    return fields.has<&Label::font>() ? open_font(self.world, font, loaded_font) : Status();
}

const Record& PixelRect::schema() {
    static const Record record{
        "PixelRect",
        "A rectangle of pixels, with z = 0.",
        {
            field<&PixelRect::position>("position", "Its top left corner.", offset_options),
            field<&PixelRect::size>("size", "Its width and height.", length_options),
        },
    };
    return record;
}

const Record& ImageWidget::schema() {
    static const Record record = widget_record(
        "Image",
        "An image, fitted to the space that it is given. Its `rect` is the area that is drawn. Clicks go "
        "through it.",
        {
            field<&ImageWidget::asset>("asset", "An image's ID, which may be a Camera's `target`."),
            field<&ImageWidget::region>("region", "If given, the part of the image to show."),
            field<&ImageWidget::tint>("tint", "Multiplies its colours."),
            field<&ImageWidget::radius>("radius", "The corner radius.", length_options),
            field<&ImageWidget::fit>(
                "fit",
                "In a space of another shape, `contain` shows the whole image in the middle, `cover` fills the "
                "space and crops two sides, and `stretch` distorts the image to fill it. If nil: `stretch` with "
                "both a width and a height, `cover` with `grow` when it is floating or outside a container, and "
                "otherwise `contain`.",
                {.added_after_release = true}),
        });
    return record;
}

Status ImageWidget::init(const Self& self) {
    return register_widget(self, this);
}

Status add_basic_widgets(World& world) {
    CAIRN_TRY(register_part<Row>(world, ui_part_traits));
    CAIRN_TRY(register_part<Column>(world, ui_part_traits));
    CAIRN_TRY(register_part<Panel>(world, ui_part_traits));
    CAIRN_TRY(register_part<Grid>(world, ui_part_traits));
    CAIRN_TRY(register_part<ProgressBar>(world, ui_part_traits));
    CAIRN_TRY(register_part<Label>(world, ui_part_traits));
    return register_part<ImageWidget>(world, ui_part_traits);
}

} // namespace cairn::ui
