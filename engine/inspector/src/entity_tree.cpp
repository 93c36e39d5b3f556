#include "panels.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace cairn {
namespace {

bool matches(const World& world, Entity entity, const std::string& search, std::span<const PartStore* const> parts) {
    const auto holds = [&](const std::string& text) { return !text.empty() && lower_case(text).contains(search); };
    return holds(world.entities.name(entity)) || std::ranges::any_of(world.entities.tags(entity), holds) ||
           std::ranges::any_of(parts, [&](const PartStore* part) { return part->has(entity); }) ||
           (search.starts_with('#') && search == fmt("#{}", world.entities.serial(entity)));
}

} // namespace

void EntityTree::refresh_rows(const World& world) {
    const std::string search = lower_case(search_);
    std::vector<const PartStore*> parts(std::from_range, *world.parts.ordered());
    std::erase_if(parts, [&](const PartStore* part) { return !lower_case(part->name()).contains(search); });
    std::vector<Entity> entities = world.entities.all();
    std::ranges::sort(entities, {}, [&](Entity entity) { return world.entities.serial(entity); });

    rows_.clear();
    for (const Entity entity : entities) {
        if (!search.empty() && matches(world, entity, search, parts)) {
            rows_.push_back({entity});
        } else if (search.empty() && !world.hierarchy.parent(entity)) {
            world.hierarchy.walk(entity, [&](Entity below) {
                rows_.push_back({below, world.hierarchy.depth(below), !world.hierarchy.children(below).empty()});
                return expanded_.contains(world.entities.serial(below));
            });
        }
    }
    refreshed_at_ = ImGui::GetTime();
}

void EntityTree::draw_row(PanelContext& context, const Row& row) {
    const World& world = context.world;
    if (!world.entities.exists(row.entity)) {
        ImGui::TextDisabled("  destroyed");
        return;
    }
    const std::uint64_t serial = world.entities.serial(row.entity);
    const int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                      ImGuiTreeNodeFlags_SpanAvailWidth | (row.has_children ? 0 : ImGuiTreeNodeFlags_Leaf) |
                      (row.entity == context.selected ? ImGuiTreeNodeFlags_Selected : 0);
    const std::string title = entity_label(world, row.entity);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + static_cast<float>(row.depth) * ImGui::GetStyle().IndentSpacing);
    ImGui::SetNextItemOpen(expanded_.contains(serial));
    ImGui::PushID(static_cast<int>(row.entity.index));
    ImGui::PushStyleColor(
        ImGuiCol_Text, ImGui::GetColorU32(world.hierarchy.shown(row.entity) ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    ImGui::TreeNodeEx("row", flags, "%s", title.c_str());
    ImGui::PopStyleColor();
    if (ImGui::IsItemToggledOpen()) {
        if (expanded_.erase(serial) == 0) {
            expanded_.insert(serial);
        }
        refreshed_at_ = -1;
    } else if (ImGui::IsItemDeactivated() && ImGui::IsItemHovered()) {
        // Selects on release, so that the current entity's fields stay visible while another is dragged into one.
        revealed_ = context.selected = row.entity;
    }
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(entity_payload, &row.entity, sizeof row.entity);
        ImGui::TextUnformatted(title.c_str());
        ImGui::EndDragDropSource();
    }
    ImGui::PopID();
}

void EntityTree::draw(PanelContext& context) {
    constexpr double refresh_interval = 0.25;
    const World& world = context.world;
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool searched = ImGui::InputTextWithHint("##search", "name, part, tag or #id", &search_);
    const bool reveals = std::exchange(revealed_, context.selected) != context.selected && context.selected;
    for (Entity above = context.selected; reveals && (above = world.hierarchy.parent(above));) {
        expanded_.insert(world.entities.serial(above));
    }
    if (searched || reveals || ImGui::GetTime() > refreshed_at_ + refresh_interval) {
        refresh_rows(world);
    }

    ImGui::TextDisabled("%zu entities", world.entities.count());
    if (ImGui::BeginChild("rows")) {
        const float height = ImGui::GetTextLineHeightWithSpacing();
        if (const auto found = std::ranges::find(rows_, context.selected, &Row::entity);
            reveals && found != rows_.end()) {
            ImGui::SetScrollY(static_cast<float>(found - rows_.begin()) * height - ImGui::GetWindowHeight() / 2);
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows_.size()), height);
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                draw_row(context, rows_[index]);
            }
        }
    }
    ImGui::EndChild();
}

} // namespace cairn
