#include "panels.hpp"

#include <cairn/api/api.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/script/edits.hpp>

#include <imgui.h>

namespace cairn {
namespace {

bool begin_fields() {
    if (!ImGui::BeginTable("fields", 2, ImGuiTableFlags_Resizable)) {
        return false;
    }
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 0.42F);
    ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.58F);
    return true;
}

/// Those that can be set. An entity's place in the world follows from the others.
void draw_properties(Desk& desk, ValueEditor& editor, std::span<const Function> functions) {
    if (!begin_fields()) {
        return;
    }
    for (const Function& getter : functions) {
        if (getter.form != Form::getter || !is_writable(getter, functions) || getter.name.starts_with("world_")) {
            continue;
        }
        Result<Value> value = getter.invoke({desk.world, desk.selected}, {});
        const Field field{.name = getter.name, .doc = getter.doc, .type = getter.result.value_or(Type())};
        if (value && editor.row(desk.world, field, *value)) {
            desk.edits.push_back(edit_property(desk.selected, getter.name, std::move(*value)));
        }
    }
    ImGui::EndTable();
}

void draw_part(Desk& desk, ValueEditor& editor, PartStore& store) {
    bool stays = true;
    ImGui::PushID(&store);
    const bool is_open = ImGui::CollapsingHeader(store.name().c_str(), &stays, ImGuiTreeNodeFlags_DefaultOpen);
    if (is_open && begin_fields()) {
        for (std::size_t index = 0; index < store.schema().fields.size(); ++index) {
            Field field = store.schema().fields[index];
            Result<Value> value = store.get(store.slot_of(desk.selected), index);
            // A recording could not hold it.
            field.role = value && find_foreign(*value) != nullptr ? Role::derived : field.role;
            if (value && editor.row(desk.world, field, *value)) {
                desk.edits.push_back(edit_field(desk.selected, store, field.name, std::move(*value)));
            }
        }
        ImGui::EndTable();
    }
    if (!stays) {
        desk.edits.push_back(edit_call(desk.selected, "remove_part", {store.name()}));
    }
    ImGui::PopID();
}

void draw_actions(Desk& desk) {
    for (const auto& [label, method] : {std::pair("Clone", "clone"), {"Destroy", "destroy"}}) {
        if (ImGui::Button(label)) {
            desk.edits.push_back(edit_call(desk.selected, method, {}));
        }
        ImGui::SameLine();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo("##add", "Add a part", ImGuiComboFlags_HeightLarge)) {
        for (const PartStore* store : *desk.world.parts.ordered()) {
            ImGui::PushID(store);
            if (!store->has(desk.selected) && ImGui::Selectable(store->name().c_str())) {
                desk.edits.push_back(edit_call(desk.selected, "add_part", {store->name()}));
            }
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
}

} // namespace

void draw_details(Desk& desk, ValueEditor& editor) {
    if (!desk.selected) {
        ImGui::SeparatorText("cairn");
        draw_properties(desk, editor, desk.world.functions);
    } else {
        // What is being typed for one entity must not reach the next.
        ImGui::PushID(static_cast<int>(desk.selected.index));
        ImGui::SeparatorText(fmt("Entity #{}", desk.world.entities.serial(desk.selected)).c_str());
        draw_properties(desk, editor, entity_members());
        for (PartStore* store : *desk.world.parts.ordered()) {
            if (store->has(desk.selected)) {
                draw_part(desk, editor, *store);
            }
        }
        ImGui::Separator();
        draw_actions(desk);
        ImGui::PopID();
    }
    if (const Entity followed = std::exchange(editor.followed, {})) {
        desk.selected = followed;
    }
}

} // namespace cairn
