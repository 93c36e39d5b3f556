// What lies on what in a frame.
#include <cairn/ui/painting.hpp>

#include "commands.hpp"
#include "painter.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

struct Move {
    Vec2 by;

    void operator()(Box& box) const { box.rect = box.rect.moved(by); }
    void operator()(Sprite& sprite) const { sprite.rect = sprite.rect.moved(by); }
    void operator()(Letters& letters) const { letters.origin += by; }
    void operator()(Stroke& stroke) const {
        stroke.from += by;
        stroke.to += by;
    }
};

class FramePainter {
public:
    FramePainter(World& world, std::vector<Mark>& marks) : world_(world), marks_(marks) {
        for (const Canvas::Drawing& drawing : ui_.canvas.drawings) {
            if (world.entities.alive(drawing.widget)) {
                on_widgets_.push_back(&drawing);
            }
        }
        std::ranges::stable_sort(on_widgets_, {}, widget_index);
    }

    void run(glm::ivec2 picture) {
        const std::span<const Interface::Root> trees = shown_trees(world_, picture);
        const InputRecord& input = world_.input.records.current;
        const Switches games_own = ui_.state.held & ~ui_.state.taken;
        if (!holds_pointer(world_) && (games_own & known_switches().mouse_buttons).none()) {
            hovered_ = hit_test(trees, input.mouse_position).spot.transform(&Spot::entity).value_or(Entity());
        }

        const auto first_on_screen = std::ranges::find_if(trees, [](auto& root) { return root.stacking.is_on_screen; });
        std::for_each(trees.begin(), first_on_screen, [&](auto& root) { paint_tree(root); });
        for (const Canvas::Drawing& drawing : ui_.canvas.drawings) {
            if (!drawing.widget) {
                marks_.push_back(drawing.mark);
            }
        }
        std::for_each(first_on_screen, trees.end(), [&](auto& root) { paint_tree(root); });
    }

private:
    static std::uint32_t widget_index(const Canvas::Drawing* drawing) { return drawing->widget.index; }

    void paint_tree(const Interface::Root& root) {
        const Interaction& state = ui_.state;
        Tree& tree = *root.tree;
        const bool is_repeat = std::exchange(last_painted_, &tree) == &tree;
        if (const Modal* modal = ui_.modals->find(tree.nodes.front().entity); modal != nullptr && !is_repeat) {
            Mark& backdrop = marks_.emplace_back(Box{Rect{Vec2(0), tree.picture}}, modal->backdrop);
            backdrop.color.a *= tree.nodes.front().opacity;
        }
        const auto spots = std::views::iota(0, static_cast<int>(tree.nodes.size())) |
                           std::views::transform([&](int index) { return Spot{&tree, index, root.placement}; });
        for (const Spot spot : spots) {
            const Entity entity = spot.entity();
            const bool is_hovered = entity == hovered_ && (!state.dragged || state.dragged == entity);
            if (spot.node().opacity > 0 && !spot.clip().within(spot.rect().grown(spot.style().ems(2))).is_empty()) {
                paint_widget(world_, spot, {is_hovered, is_hovered && state.dragged, entity == state.focus}, marks_);
                paint_drawings(spot);
            }
        }
        for (const Spot spot : spots) {
            if (spot.placed().overflow > 0) {
                paint_scroll_bar(spot, spot.entity() == state.dragged, marks_);
            }
        }
    }

    void paint_drawings(const Spot& spot) {
        for (const auto* drawing : std::ranges::equal_range(on_widgets_, spot.entity().index, {}, widget_index)) {
            Mark& mark = marks_.emplace_back(drawing->mark);
            std::visit(Move{spot.rect().from}, mark.shape);
            mark.color.a *= spot.node().opacity;
            mark.clip = spot.rect().within(spot.clip());
        }
    }

    World& world_;
    Interface& ui_ = interface_of(world_);
    std::vector<Mark>& marks_;
    /// Sorted by their widgets.
    std::vector<const Canvas::Drawing*> on_widgets_;
    Entity hovered_;
    const Tree* last_painted_ = nullptr;
};

} // namespace

void paint(World& world, glm::ivec2 picture_size, std::vector<Mark>& marks) {
    FramePainter(world, marks).run(picture_size);
}

struct OverlayPainter::State {
    Fonts fonts;
    std::vector<Paragraph> paragraphs;
    std::vector<Placed> placed;
};

OverlayPainter::OverlayPainter() : state_(std::make_unique<State>()) {}

OverlayPainter::~OverlayPainter() = default;

void OverlayPainter::paint(std::span<const Text> texts, glm::ivec2 picture_size, double scale,
                           std::vector<Mark>& marks) {
    const Style style{.scale = scale};
    state_->paragraphs.resize(texts.size());
    for (auto&& [text, paragraph] : std::views::zip(texts, state_->paragraphs)) {
        paragraph.set(legible_part(text.text, text.anchor), state_->fonts.typeface(nullptr), text.size * scale);
        const Item item{
            .anchor = text.anchor,
            .offset = text.offset * scale,
            .padding = text.text.empty() ? 0 : style.pixels(text.padding),
            .font_size = text.size * scale,
            .natural = paragraph.natural_size(),
            .wrapped = &paragraph,
        };
        lay_out({&item, 1}, picture_size, state_->placed);
        const Placed& placed = state_->placed.front();
        marks.push_back({Box{placed.rect, style.radius * scale}, text.background});
        marks.push_back({letters_of(item, placed, placed.rect), text.color});
    }
}

} // namespace cairn::ui
