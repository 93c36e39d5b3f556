#include "panels.hpp"

#include <cairn/assets/inventory.hpp>
#include <cairn/world/queries.hpp>

#include <imgui.h>

#include <algorithm>

namespace cairn {
namespace {

std::string size_text(std::size_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    return kibibytes < 1024 ? fmt("{:.1f} KiB", kibibytes) : fmt("{:.1f} MiB", kibibytes / 1024);
}

bool refers_to(const Value& value, const std::string& id) {
    if (const auto* list = value.get_if<List>()) {
        return std::ranges::any_of(*list, [&](const Value& item) { return refers_to(item, id); });
    }
    if (const auto* map = value.get_if<Map>()) {
        return std::ranges::any_of(*map, [&](const Entry& entry) { return refers_to(entry.value, id); });
    }
    const auto* text = value.get_if<std::string>();
    return text != nullptr && (*text == id || text->starts_with(id + "#"));
}

/// The first 200 fields that refer to the asset, with their entities.
std::vector<std::pair<Entity, std::string>> users_of(World& world, const std::string& id) {
    constexpr std::size_t max_users = 200;
    constexpr std::array kinds_with_ids{Kind::any, Kind::asset, Kind::string, Kind::list, Kind::map, Kind::record};
    std::vector<std::pair<Entity, std::string>> users;
    for (PartStore* store : *world.parts.ordered()) {
        const std::vector<Field>& fields = store->schema().fields;
        for (const Entity entity : owners_of(*store)) {
            for (std::size_t index = 0; index < fields.size() && users.size() < max_users; ++index) {
                if (std::ranges::contains(kinds_with_ids, fields[index].type.kind) &&
                    refers_to(store->get(store->slot_of(entity), index).value_or(Value()), id)) {
                    users.emplace_back(
                        entity, fmt("{}: {}.{}", entity_label(world, entity), store->name(), fields[index].name));
                }
            }
        }
    }
    return users;
}

} // namespace

void AssetList::draw(PanelContext& context) {
    if (ImGui::GetTime() > refreshed_at_ + 0.5) {
        refreshed_at_ = ImGui::GetTime();
        rows_.clear();
        // Rows hold no asset handles, since a game can detect that an asset is retained.
        for (const LoadedAsset& asset : loaded_assets(context.world.assets)) {
            rows_.push_back({asset.id, asset.type->name, asset.users, asset.bytes});
        }
        std::ranges::stable_sort(rows_, std::greater(), &Row::bytes);
    }
    const std::size_t total =
        std::ranges::fold_left(rows_, 0UZ, [](std::size_t sum, const Row& row) { return sum + row.bytes; });

    constexpr int flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit;
    if (ImGui::BeginTable("assets", 4, flags, {ImGui::GetContentRegionAvail().x * 0.65F, 0})) {
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn(fmt("{} assets###id", rows_.size()).c_str(), ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("type");
        ImGui::TableSetupColumn("users");
        ImGui::TableSetupColumn((size_text(total) + "###size").c_str());
        ImGui::TableHeadersRow();
        for (const Row& row : rows_) {
            ImGui::TableNextColumn();
            const std::string label = fmt("{}##{}", row.id, row.type);
            if (ImGui::Selectable(label.c_str(), row.id == selected_id_, ImGuiSelectableFlags_SpanAllColumns)) {
                selected_id_ = row.id;
                users_ = users_of(context.world, selected_id_);
            }
            for (const std::string& cell : {std::string(row.type), std::to_string(row.users), size_text(row.bytes)}) {
                ImGui::TableNextColumn();
                ImGui::TextUnformatted(cell.c_str());
            }
        }
        ImGui::EndTable();
    }

    ImGui::SameLine();
    if (ImGui::BeginChild("users")) {
        ImGui::TextDisabled(selected_id_.empty() ? "Click one for its users"
                            : users_.empty()     ? "No field refers to it"
                                                 : "Used by");
        for (const auto& [entity, label] : users_) {
            ImGui::PushID(&label);
            if (context.world.entities.alive(entity) && ImGui::Selectable(label.c_str(), entity == context.selected)) {
                context.selected = entity;
            }
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

} // namespace cairn
