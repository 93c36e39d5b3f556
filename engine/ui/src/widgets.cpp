#include "widget_fields.hpp"

#include <cairn/scene/respawn.hpp>

namespace cairn::ui {
namespace {

std::optional<PixelRect> screen_rect(const Self& self) {
    return find_widget(self.world, self.entity).transform([](const Spot& spot) {
        return PixelRect{{spot.rect().from, 0}, {spot.rect().size(), 0}};
    });
}

Record container_record(std::string name, std::string doc, std::vector<Field> own = {}) {
    own.append_range(std::array{
        field<&Container::gap>("gap", "Between its widgets. The theme's if nil.", lengths),
        field<&Container::padding>("padding", "Around them. If nil, none, or for a Panel the theme's.", lengths),
        field<&Container::align>("align", "Where they lie across its line. If nil, `stretch`, or in a Row `center`."),
        field<&Container::justify>("justify", "Where they lie along it, if there is room to spare."),
        field<&Container::scroll>("scroll", "How far they are moved up, if they are too tall for it.",
                                  {.unit = "px", .range = Range{0, 1e9}, .role = Role::state}),
    });
    return widget_record(std::move(name), std::move(doc), std::move(own));
}

} // namespace

Record widget_record(std::string name, std::string doc, std::vector<Field> own) {
    own.append_range(std::array{
        field<&Widget::anchor>("anchor", "The corner or side of the picture that it keeps to."),
        field<&Widget::offset>("offset", "Inwards from the anchored edges; ignored along an axis that is centred.",
                               offsets),
        field<&Widget::width>("width", "If nil, what it needs or its container gives it.", lengths),
        field<&Widget::height>("height", "Likewise.", lengths),
        field<&Widget::grow>("grow", "Its share of its container's spare room. Outside one, it fills the picture.",
                             {.range = Range{0, 1e6}}),
        field<&Widget::floating>("floating", "Whether it leaves its container's line, to be anchored within it."),
        field<&Widget::layer>("layer", "Outside a container, a higher one lies on top."),
        field<&Widget::opacity>("opacity", "Of it and all that it contains.", {.range = Range{0, 1}}),
    });
    return {std::move(name), std::move(doc), std::move(own)};
}

Status enlist(const Self& self, AnyWidget widget) {
    Interface& ui = interface_of(self.world);
    ui.entries.resize(std::max<std::size_t>(ui.entries.size(), self.entity.index + 1));
    std::unique_ptr<WidgetEntry>& entry = ui.entries[self.entity.index];
    if (!entry) {
        entry = std::make_unique<WidgetEntry>();
    } else if (self.world.service<Respawner>() != nullptr) {
        ui.doubled.push_back(self.entity);
    } else {
        return refuse_second_widget();
    }
    entry->parts.push_back(widget);
    return {};
}

std::unexpected<Error> refuse_second_widget() {
    return fail("an entity can have only one widget: give each of the others a child of its own");
}

Status open_font(World& world, const AssetRef<FontFile>& file, GameFont*& font) {
    Result<GameFont*> loaded = interface_of(world).fonts.open(file);
    CAIRN_TRY(loaded);
    font = *loaded;
    return {};
}

Status blame_field(Status status, std::string_view field) {
    return status ? status : in_field(std::move(status.error()), field);
}

std::vector<Function> Widget::methods() {
    return {getter<screen_rect>("rect", "Where it lies, in pixels of the picture, or nil while it is hidden.")};
}

void Widget::shutdown(const Self& self) const {
    std::unique_ptr<WidgetEntry>& entry = interface_of(self.world).entries[self.entity.index];
    std::erase_if(entry->parts, [&](const AnyWidget& part) { return base_of<Widget>(part) == this; });
    if (entry->parts.empty()) {
        entry.reset();
    }
}

const Record& Row::schema() {
    static const Record record = container_record("Row", "Lines up its children's widgets from left to right.");
    return record;
}

Status Row::init(const Self& self) {
    return enlist(self, this);
}

const Record& Column::schema() {
    static const Record record = container_record("Column", "Lines up its children's widgets from top to bottom.");
    return record;
}

Status Column::init(const Self& self) {
    return enlist(self, this);
}

const Record& Panel::schema() {
    static const Record record =
        container_record("Panel", "A Column with a background, which keeps clicks from the game.",
                         {field<&Panel::background>("background", "The theme's if nil.")});
    return record;
}

Status Panel::init(const Self& self) {
    return enlist(self, this);
}

const Record& Label::schema() {
    static const Record record = widget_record(
        "Text", "Words, which lie at its `anchor` when it is larger than they are. Clicks go through it.",
        {
            field<&Label::text>("text", "UTF-8, with no markup. Tabs line up in columns, and lines wrap."),
            field<&Label::font>("font", "A font's ID. The theme's if empty."),
            field<&Label::size>("size", "The font's size. The theme's if nil.", font_sizes),
            field<&Label::color>("color", "Of the letters. The theme's if nil."),
            field<&Label::shadow>("shadow", "Of a copy under them, which keeps them legible on any ground."),
            field<&Label::background>("background", "Of a panel behind them."),
            field<&Label::padding>("padding", "Between the letters and the panel's edge.",
                                   {.unit = "px", .range = Range{0, 1000}}),
        });
    return record;
}

Status Label::init(const Self& self) {
    CAIRN_TRY(blame_field(open_font(self.world, font, loaded_font), "font"));
    return enlist(self, this);
}

Status Label::changed(const Self& self, FieldId field) {
    return field.is<&Label::font>() ? open_font(self.world, font, loaded_font) : Status();
}

const Record& PixelRect::schema() {
    static const Record record{
        "PixelRect",
        "A rectangle of pixels, with z = 0.",
        {
            field<&PixelRect::position>("position", "Of its top left.", offsets),
            field<&PixelRect::size>("size", "Its width and height.", lengths),
        },
    };
    return record;
}

const Record& Illustration::schema() {
    static const Record record = widget_record(
        "Image", "A picture, fitted to the room that it is given. Its `rect` is what is drawn. Clicks go through it.",
        {
            field<&Illustration::asset>("asset", "An image's ID, which may be a Camera's `target`."),
            field<&Illustration::region>("region", "If given, the part of the image to show."),
            field<&Illustration::tint>("tint", "Multiplies its colours."),
            field<&Illustration::radius>("radius", "Of its corners.", lengths),
            field<&Illustration::fit>(
                "fit",
                "In room of another shape, `contain` shows all of it in the middle, `cover` fills "
                "the room and cuts off two sides, and `stretch` fills it out of shape. If nil: "
                "`stretch` with both a width and a height, `cover` with `grow` outside a "
                "container's line, and else `contain`.",
                {.is_late = true}),
        });
    return record;
}

Status Illustration::init(const Self& self) {
    return enlist(self, this);
}

Status add_plain_widgets(World& world) {
    CAIRN_TRY(register_part<Row>(world, widget_traits));
    CAIRN_TRY(register_part<Column>(world, widget_traits));
    CAIRN_TRY(register_part<Panel>(world, widget_traits));
    CAIRN_TRY(register_part<Label>(world, widget_traits));
    return register_part<Illustration>(world, widget_traits);
}

} // namespace cairn::ui
