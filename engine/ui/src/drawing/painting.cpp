// Paints a frame's widget trees and `cairn.draw` shapes in back-to-front order.
#include <cairn/ui/painting.hpp>

#include "interaction/commands.hpp"
#include "interaction/focus.hpp"
#include "widget_painter.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

struct Translate {
    Vec2 by;

    void operator()(Box& box) const { box.rect = box.rect.moved(by); }
    void operator()(Sprite& sprite) const { sprite.rect = sprite.rect.moved(by); }
    void operator()(GlyphRun& letters) const { letters.origin += by; }
    void operator()(Stroke& stroke) const {
        stroke.from += by;
        stroke.to += by;
    }
};

class FramePainter {
public:
    FramePainter(World& world, std::vector<DrawItem>& draw_list) : world_(world), draw_list_(draw_list) {
        for (const Canvas::Drawing& drawing : std::views::join(ui_.canvas.drawings)) {
            if (world.entities.alive(drawing.widget)) {
                on_widgets_.push_back(&drawing);
            }
        }
        std::ranges::stable_sort(on_widgets_, {}, widget_index);
    }

    void run(glm::ivec2 picture) {
        const std::span<const TreeInstance> trees = shown_trees(world_, picture);
        const InputRecord& input = world_.input.records.current;
        const ButtonMask game_buttons = ui_.state(Side::shared).held & ~ui_.state(Side::shared).captured;
        if (!is_pointer_captured(world_) && (game_buttons & special_buttons().mouse_buttons).none()) {
            hovered_ = hit_test(trees, input.mouse_position).widget.transform(&WidgetRef::entity).value_or(Entity());
        }

        const auto first_on_screen =
            std::ranges::find_if(trees, [](auto& instance) { return instance.z_order.is_on_screen; });
        std::for_each(trees.begin(), first_on_screen, [&](auto& instance) { paint_tree(instance); });
        for (const Canvas::Drawing& drawing : std::views::join(ui_.canvas.drawings)) {
            if (!drawing.widget) {
                draw_list_.push_back(drawing.draw_item);
            }
        }
        std::for_each(first_on_screen, trees.end(), [&](auto& instance) { paint_tree(instance); });
    }

private:
    static std::int32_t widget_index(const Canvas::Drawing* drawing) { return drawing->widget.index; }

    void paint_tree(const TreeInstance& instance) {
        WidgetTree& tree = *instance.tree;
        const Interaction& state = ui_.state(tree.nodes.front().entity.side());
        const bool is_repeat = std::exchange(last_painted_, &tree) == &tree;
        if (const Modal* modal = ui_.modals->find(tree.nodes.front().entity); modal != nullptr && !is_repeat) {
            DrawItem& backdrop = draw_list_.emplace_back(Box{Rect{Vec2(0), tree.picture}}, modal->backdrop);
            backdrop.color.a *= tree.nodes.front().opacity;
        }
        const auto widgets =
            std::views::iota(0, static_cast<int>(tree.nodes.size())) |
            std::views::transform([&](int index) { return WidgetRef{&tree, index, instance.placement}; });
        for (const WidgetRef widget : widgets) {
            const Entity entity = widget.entity();
            const bool is_hovered = entity == hovered_ && (!state.dragged || state.dragged == entity);
            if (widget.node().opacity > 0 &&
                !widget.clip().intersection(widget.rect().grown(widget.style().ems(2))).is_empty()) {
                paint_widget(world_, widget, {is_hovered, is_hovered && state.dragged, entity == focus_}, draw_list_);
                paint_drawings(widget);
            }
        }
        for (const WidgetRef widget : widgets) {
            if (widget.layout().overflow > 0) {
                paint_scroll_bar(widget, widget.entity() == state.dragged, draw_list_);
            }
        }
    }

    void paint_drawings(const WidgetRef& widget) {
        for (const auto* drawing : std::ranges::equal_range(on_widgets_, widget.entity().index, {}, widget_index)) {
            DrawItem& draw_item = draw_list_.emplace_back(drawing->draw_item);
            std::visit(Translate{widget.rect().from}, draw_item.shape);
            draw_item.color.a *= widget.node().opacity;
            draw_item.clip = widget.rect().intersection(widget.clip());
        }
    }

    World& world_;
    UiSystem& ui_ = ui_system_of(world_);
    std::vector<DrawItem>& draw_list_;
    /// Sorted by their widgets.
    std::vector<const Canvas::Drawing*> on_widgets_;
    Entity hovered_;
    Entity focus_ = ui_.state(focused_side(world_)).focus;
    const WidgetTree* last_painted_ = nullptr;
};

} // namespace

void paint(World& world, glm::ivec2 picture_size, std::vector<DrawItem>& draw_list) {
    FramePainter(world, draw_list).run(picture_size);
}

struct OverlayPainter::State {
    FontCache fonts;
    std::vector<Paragraph> paragraphs;
    std::vector<LayoutResult> layout;
};

OverlayPainter::OverlayPainter() : state_(std::make_unique<State>()) {}

OverlayPainter::~OverlayPainter() = default;

void OverlayPainter::paint(std::span<const Text> texts, glm::ivec2 picture_size, double scale,
                           std::vector<DrawItem>& draw_list) {
    const Style style{.scale = scale};
    state_->paragraphs.resize(texts.size());
    for (auto&& [text, paragraph] : std::views::zip(texts, state_->paragraphs)) {
        paragraph.set(truncate_text(text.text, text.anchor), state_->fonts.typeface(nullptr), text.size * scale);
        const LayoutItem item{
            .anchor = text.anchor,
            .offset = text.offset * scale,
            .padding = text.text.empty() ? 0 : style.pixels(text.padding),
            .font_size = text.size * scale,
            .natural = paragraph.natural_size(),
            .wrapped = &paragraph,
        };
        lay_out({&item, 1}, picture_size, state_->layout);
        const LayoutResult& layout = state_->layout.front();
        draw_list.push_back({Box{layout.rect, style.radius * scale}, text.background});
        draw_list.push_back({glyph_run_of(item, layout, layout.rect), text.color});
    }
}

} // namespace cairn::ui
