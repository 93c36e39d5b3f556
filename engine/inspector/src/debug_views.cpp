#include "panels.hpp"

#include <cairn/script/edits.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/native_part.hpp>

#include <imgui.h>

#include <numbers>

namespace cairn {
namespace {

/// Draws world-space lines and labels over the picture, under the panels.
class GizmoDrawer {
public:
    explicit GizmoDrawer(World& world) : view_(current_view(world)) {}

    /// Limits the vertices, since drawing all of a large world would hide it and take seconds.
    bool has_capacity() const { return list_->VtxBuffer.Size < 200'000; }

    void line(const Vec3& from, const Vec3& to, ImU32 color, float thickness = 1) const {
        const std::optional<ImVec2> start = to_screen(from);
        const std::optional<ImVec2> end = to_screen(to);
        if (start && end) {
            list_->AddLine(*start, *end, color, thickness);
        }
    }

    void box(const Affine& transform, const Vec3& min, const Vec3& max, ImU32 color, float thickness = 1) const {
        const auto corner = [&](int bits) {
            return transform * glm::dvec4(glm::mix(min, max, glm::bvec3(bits & 1, bits & 2, bits & 4)), 1);
        };
        for (int bits = 0; bits < 8; ++bits) {
            for (const int axis : {1, 2, 4}) {
                if ((bits & axis) == 0) {
                    line(corner(bits), corner(bits | axis), color, thickness);
                }
            }
        }
    }

    void ring(const Vec3& centre, double radius, ImU32 color) const {
        constexpr int sides = 32;
        const auto at = [&](int side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            return centre + radius * Vec3(std::cos(angle), 0, std::sin(angle));
        };
        for (int side = 0; side < sides; ++side) {
            line(at(side), at(side + 1), color);
        }
    }

    void label(const Vec3& point, const std::string& text) const {
        if (const std::optional<ImVec2> place = to_screen(point)) {
            list_->AddText({place->x + 1, place->y + 1}, IM_COL32_BLACK, text.c_str());
            list_->AddText(*place, IM_COL32_WHITE, text.c_str());
        }
    }

private:
    std::optional<ImVec2> to_screen(const Vec3& point) const {
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        return project(view_, {size.x, size.y}, point).transform([](const Vec2& pixel) {
            const glm::vec2 clamped = glm::clamp(pixel, -1e5, 1e5);
            return ImVec2(clamped.x, clamped.y);
        });
    }

    View view_;
    ImDrawList* list_ = ImGui::GetBackgroundDrawList();
};

void outline(World& world, const GizmoDrawer& gizmos, Entity entity, ImU32 color, float thickness) {
    if (const Model* model = store_of<Model>(world).find(entity); model != nullptr && model->asset) {
        gizmos.box(world.transforms.world(entity), model->asset->min, model->asset->max, color, thickness);
    }
}

} // namespace

void draw_debug_view_switches(PanelContext& context, DebugViews& views) {
    ImGui::Checkbox("models' bounds", &views.bounds);
    ImGui::Checkbox("names", &views.names);
    ImGui::Checkbox("lights' ranges", &views.light_ranges);
    constexpr std::string_view prefix = "debug.";
    for (const Function& getter : context.world.functions) {
        if (getter.form != Form::getter || !getter.name.starts_with(prefix)) {
            continue;
        }
        Result<Value> value = getter.invoke({context.world, {}}, {});
        if (bool* is_on = value ? value->get_if<bool>() : nullptr) {
            if (ImGui::Checkbox(getter.name.substr(prefix.size()).c_str(), is_on)) {
                context.edits.push_back(edit_property({}, getter.name, *is_on));
            }
            ImGui::SetItemTooltip("%s", getter.doc.c_str());
        }
    }
}

void draw_debug_views(World& world, const DebugViews& views, Entity selected) {
    const GizmoDrawer gizmos(world);
    if (selected) {
        outline(world, gizmos, selected, IM_COL32(255, 190, 60, 255), 2);
        const Vec3 origin = world.transforms.world_position(selected);
        const Mat3 axes = glm::mat3_cast(world.transforms.world_rotation(selected));
        for (int axis = 0; axis < 3; ++axis) {
            gizmos.line(origin, origin + axes[axis], IM_COL32_BLACK | (0xFFU << (8 * axis)), 2);
        }
    }
    if (!views.bounds && !views.names && !views.light_ranges) {
        return;
    }
    for (const Entity entity : world.entities.all()) {
        if (!world.hierarchy.shown(entity) || !gizmos.has_capacity()) {
            continue;
        }
        if (views.bounds) {
            outline(world, gizmos, entity, IM_COL32(120, 220, 255, 160), 1);
        }
        if (views.names && !world.entities.name(entity).empty()) {
            gizmos.label(world.transforms.world_position(entity), world.entities.name(entity));
        }
        const Light* light = views.light_ranges ? store_of<Light>(world).find(entity) : nullptr;
        if (light != nullptr && light->type != LightType::directional) {
            gizmos.ring(world.transforms.world_position(entity), light->range, IM_COL32(255, 240, 150, 200));
        }
    }
}

} // namespace cairn
