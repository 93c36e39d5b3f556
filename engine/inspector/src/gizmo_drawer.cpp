#include <cairn/inspector/gizmo_drawer.hpp>

#include <imgui.h>

#include <numbers>

namespace cairn {
namespace {

ImVec2 to_imgui(const Vec2& pixel) {
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

} // namespace

GizmoDrawer::GizmoDrawer(World& world)
    : view(current_view(world)), size(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y),
      list_(ImGui::GetBackgroundDrawList()) {}

bool GizmoDrawer::has_capacity() const {
    return list_->VtxBuffer.Size < 200'000;
}

std::optional<Vec2> GizmoDrawer::to_screen(const Vec3& point) const {
    return project(view, size, point).transform([](const Vec2& pixel) { return glm::clamp(pixel, -1e6, 1e6); });
}

void GizmoDrawer::line(Vec3 from, Vec3 to, unsigned color, float thickness) const {
    const auto depth = [&](const Vec3& point) {
        return glm::dot(point - view.position, view.rotation * Vec3(0, 0, -1)) - 2 * view.camera.near;
    };
    if (depth(from) * depth(to) < 0) {
        (depth(from) < 0 ? from : to) = glm::mix(from, to, depth(from) / (depth(from) - depth(to)));
    }
    const std::optional<Vec2> start = to_screen(from);
    const std::optional<Vec2> end = to_screen(to);
    if (start && end) {
        list_->AddLine(to_imgui(*start), to_imgui(*end), color, thickness);
    }
}

void GizmoDrawer::box(const Affine& transform, const Vec3& min, const Vec3& max, unsigned color,
                      float thickness) const {
    const auto corner = [&](int bits) {
        return transform * glm::dvec4(glm::mix(min, max, glm::bvec3(bits & 1, bits & 2, bits & 4)), 1);
    };
    Vec2 low(INFINITY);
    Vec2 high = -low;
    for (int bits = 0; bits < 8; ++bits) {
        const std::optional<Vec2> pixel = to_screen(corner(bits));
        low = glm::min(low, pixel.value_or(Vec2(-INFINITY)));
        high = glm::max(high, pixel.value_or(Vec2(INFINITY)));
    }
    // Its twelve edges would only blot these pixels.
    if (std::max(high.x - low.x, high.y - low.y) < 4 * thickness) {
        list_->AddRectFilled(to_imgui(low - thickness / 2.0), to_imgui(high + thickness / 2.0), color);
        return;
    }
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) {
                line(corner(bits), corner(bits | axis), color, thickness);
            }
        }
    }
}

void GizmoDrawer::ring(const Vec3& centre, const Vec3& first, const Vec3& second, unsigned color,
                       float thickness) const {
    constexpr int sides = 48;
    const auto at = [&](int side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        return centre + first * std::cos(angle) + second * std::sin(angle);
    };
    for (int side = 0; side < sides; ++side) {
        line(at(side), at(side + 1), color, thickness);
    }
}

void GizmoDrawer::dot(const Vec3& point, float radius, unsigned color) const {
    if (const std::optional<Vec2> place = to_screen(point)) {
        list_->AddCircleFilled(to_imgui(*place), radius + 1.5F, IM_COL32(0, 0, 0, 160));
        list_->AddCircleFilled(to_imgui(*place), radius, color);
    }
}

void GizmoDrawer::label(const Vec3& point, const std::string& text) const {
    if (const std::optional<Vec2> place = to_screen(point)) {
        list_->AddText(to_imgui(*place + 1.0), IM_COL32_BLACK, text.c_str());
        list_->AddText(to_imgui(*place), IM_COL32_WHITE, text.c_str());
    }
}

} // namespace cairn
