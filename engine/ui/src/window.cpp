#include <cairn/ui/window.hpp>

#include "focus.hpp"
#include "window_functions.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

constexpr int longest_side = 16384;

template <bool WindowWishes::* Wish>
bool get_wish(const Self& self) {
    return window_wishes(self.world).*Wish;
}

/// Its effect is given as `poses`, which keeps it out of saves: loading a game must not change the player's window.
template <bool WindowWishes::* Wish>
Status set_wish(const Self& self, bool wanted) {
    if (self.world.frame_undo) {
        return fail("cannot be set in frame_update, which may change only what is shown");
    }
    ui::interface_of(self.world).wishes.*Wish = wanted;
    return {};
}

Status resize(const Self& self, int width, int height) {
    if (std::min(width, height) < 1 || std::max(width, height) > longest_side) {
        return fail("each side of a window is from 1 to {} pixels, got {} x {}", longest_side, width, height);
    }
    ui::interface_of(self.world).wishes.resize.ask({width, height});
    return {};
}

double display_scale(const Self& self) {
    return self.world.input.records.current.display_scale;
}

} // namespace

const Record& WindowSettings::schema() {
    constexpr FieldOptions side{.unit = "px", .range = Range{1, longest_side}};
    static const Record record{
        "WindowSettings",
        "How the window starts. Its size grows on a dense display, and is also that of a headless picture.",
        {
            field<&WindowSettings::width>("width", "Across.", side),
            field<&WindowSettings::height>("height", "Down.", side),
            field<&WindowSettings::fullscreen>("fullscreen", "Whether it covers the display, at the desktop's size."),
            field<&WindowSettings::resizable>("resizable", "Whether the player can drag its edges."),
            field<&WindowSettings::vsync>("vsync", "Whether frames wait for the display."),
        },
    };
    return record;
}

const WindowWishes& window_wishes(const World& world) {
    return ui::interface_of(world).wishes;
}

bool holds_pointer(const World& world) {
    return world.input.relative_mouse && !ui::top_modal(world);
}

std::optional<ui::Rect> typing_area(const World& world) {
    if (ui::typed_field(world) == nullptr) {
        return std::nullopt;
    }
    const ui::Interface& interface = ui::interface_of(world);
    ui::Tree& tree = interface.entry_of(world, ui::root_of(world, interface.state.focus))->tree;
    const auto node = std::ranges::find(tree.nodes, interface.state.focus, &ui::Tree::Node::entity);
    const ui::Spot spot{&tree, static_cast<int>(node - tree.nodes.begin()), tree.main_placement};
    return node == tree.nodes.end() ? ui::Rect() : spot.rect();
}

std::vector<Function> ui::window_functions() {
    using Wishes = WindowWishes;
    return {
        getter<display_scale>("window.scale", "Pixels of the picture in one of an ordinary display."),
        getter<get_wish<&Wishes::fullscreen>>("window.fullscreen", "Whether the game asks to cover the display."),
        setter<set_wish<&Wishes::fullscreen>>("window.fullscreen", Effect::poses),
        getter<get_wish<&Wishes::resizable>>("window.resizable", "Whether the player can drag the window's edges."),
        setter<set_wish<&Wishes::resizable>>("window.resizable", Effect::poses),
        getter<get_wish<&Wishes::vsync>>("window.vsync", "Whether frames wait for the display."),
        setter<set_wish<&Wishes::vsync>>("window.vsync", Effect::poses),
        function<resize>("window.resize", {"width", "height"}, Effect::writes,
                         "Asks for a window of this size. `size` changes in a later tick, if it is granted."),
    };
}

} // namespace cairn
