#include <cairn/inspector/inspector.hpp>

#include "imgui_backend.hpp"
#include "panels.hpp"

#include <imgui.h>

namespace cairn {
namespace {

/// Starts a window that keeps to one side of the picture.
void begin_panel(const char* name, ImVec2 place, ImVec2 size) {
    ImGui::SetNextWindowPos(place);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool is_control(const input_event::Button& button, std::string_view name) {
    const Control control = controls_by_name().find(name)->second;
    return button.control.kind == control.kind && button.control.code == control.code;
}

class Inspector final : public ToolOverlay {
public:
    bool passes_on(const InputEvent& event) override {
        const auto* button = std::get_if<input_event::Button>(&event);
        if (button != nullptr && button->down && take_shortcut(*button)) {
            return false;
        }
        if (const auto* motion = std::get_if<input_event::MouseMotion>(&event)) {
            pointer_ = motion->position;
        } else if (const auto* keymap = std::get_if<input_event::Keymap>(&event)) {
            layout_ = keymap->layout;
        }
        if (!is_open_) {
            return true;
        }
        canvas_->feed(event, layout_);
        return !takes(event);
    }

    void hear(std::string_view line, bool is_error) override { console_.add(line, is_error); }

    Wishes look(const Sight& sight) override {
        sight.world.profile = is_open_ ? &profile_ : nullptr;
        if (!is_open_) {
            return {};
        }
        Wishes wishes{.needs_pointer = true};
        selected_ = sight.world.entities.alive(selected_) ? selected_ : Entity();
        game_holds_pointer_ = sight.world.input.relative_mouse;
        Desk desk{sight.world, selected_, wishes.edits};
        canvas_->begin(sight.size, sight.scale, sight.seconds);
        if (picks_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::GetIO().WantCaptureMouse) {
            selected_ = pick(sight.world, {ImGui::GetMousePos().x, ImGui::GetMousePos().y});
        }
        draw_panels(desk, sight);
        draw_views(sight.world, views_, selected_);
        wishes.needs_text = ImGui::GetIO().WantTextInput;
        wishes.meshes = canvas_->end();
        wishes.pace = is_paused_ ? 0 : pace_;
        wishes.steps = std::exchange(steps_, 0);
        return wishes;
    }

private:
    bool take_shortcut(const input_event::Button& button) {
        if (is_control(button, "f1")) {
            is_open_ = !is_open_;
            // Made now, so that a game which is never inspected pays nothing.
            canvas_ = canvas_ ? std::move(canvas_) : std::make_unique<Canvas>();
            canvas_->feed(input_event::FocusLost{});
            canvas_->feed(input_event::MouseMotion{pointer_});
        } else if (is_open_ && is_control(button, "f2")) {
            is_paused_ = !is_paused_;
        } else if (is_open_ && is_control(button, "f3")) {
            step();
        } else {
            return false;
        }
        return true;
    }

    void step() {
        is_paused_ = true;
        ++steps_;
    }

    /// A release always reaches the game, so that nothing stays held.
    bool takes(const InputEvent& event) const {
        const ImGuiIO& io = ImGui::GetIO();
        const bool is_over_panel = io.WantCaptureMouse || !is_in_gap();
        if (const auto* button = std::get_if<input_event::Button>(&event); button != nullptr && button->down) {
            if (button->control.kind == Control::Kind::mouse_button) {
                return is_over_panel || (picks_ && is_control(*button, "mouse_left"));
            }
            return button->control.kind == Control::Kind::key && io.WantCaptureKeyboard;
        }
        if (std::holds_alternative<input_event::MouseMotion>(event)) {
            // A game that looks about with the mouse does so only while the right button is down.
            return game_holds_pointer_ && !io.MouseDown[ImGuiMouseButton_Right];
        }
        return (std::holds_alternative<input_event::Wheel>(event) && is_over_panel) ||
               (std::holds_alternative<input_event::Text>(event) && io.WantTextInput);
    }

    /// ImGui learns where the pointer is only a frame later, which is too late for a quick click.
    bool is_in_gap() const {
        return glm::all(glm::greaterThanEqual(pointer_, gap_from_)) && glm::all(glm::lessThan(pointer_, gap_to_));
    }

    void draw_clock(const World& world) {
        if (ImGui::Button(is_paused_ ? "Resume###pause" : "Pause###pause", {4.5F * ImGui::GetFontSize(), 0})) {
            is_paused_ = !is_paused_;
        }
        ImGui::SetItemTooltip("F2");
        if (ImGui::SameLine(); ImGui::Button("Step")) {
            step();
        }
        ImGui::SetItemTooltip("F3");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(8 * ImGui::GetFontSize());
        ImGui::SliderFloat("##pace", &pace_, 0.02F, 8, "%.2fx",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
        ImGui::SetItemTooltip("How fast ticks come. Right-click for real time.");
        pace_ = ImGui::IsItemClicked(ImGuiMouseButton_Right) ? 1 : pace_;
        ImGui::SameLine();
        ImGui::Checkbox("Click selects", &picks_);
        ImGui::SameLine();
        ImGui::TextDisabled("tick %s", std::to_string(world.tick).c_str());
    }

    void draw_tabs(Desk& desk, const Sight& sight) {
        const auto tab = [](const char* name, const auto& draw) {
            if (ImGui::BeginTabItem(name)) {
                draw();
                ImGui::EndTabItem();
            }
        };
        if (ImGui::BeginTabBar("tabs")) {
            tab("Console", [&] { console_.draw(desk); });
            tab("Time", [&] { draw_timings(profile_, sight); });
            tab("Assets", [&] { assets_.draw(desk); });
            tab("Views", [&] { draw_view_switches(desk, views_); });
            ImGui::EndTabBar();
        }
    }

    void draw_panels(Desk& desk, const Sight& sight) {
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        const float em = ImGui::GetFontSize();
        const float left = std::min(16 * em, size.x / 5);
        const float right = std::max(size.x - 27 * em, size.x * 0.68F);
        const float top = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
        const float bottom = std::max(size.y - 16 * em, size.y * 0.65F);
        gap_from_ = {left, top};
        gap_to_ = {right, bottom};

        begin_panel("entities", {0, 0}, {left, bottom});
        tree_.draw(desk);
        ImGui::End();
        begin_panel("clock", {left, 0}, {right - left, top});
        draw_clock(desk.world);
        ImGui::End();
        begin_panel("tabs", {0, bottom}, {right, size.y - bottom});
        draw_tabs(desk, sight);
        ImGui::End();
        begin_panel("details", {right, 0}, {size.x - right, size.y});
        draw_details(desk, editor_);
        ImGui::End();
    }

    std::unique_ptr<Canvas> canvas_;
    bool is_open_ = false;
    bool is_paused_ = false;
    bool picks_ = true;
    bool game_holds_pointer_ = false;
    float pace_ = 1;
    int steps_ = 0;
    Vec2 pointer_{0};
    KeyboardLayout layout_;
    /// Where the game shows between the panels.
    Vec2 gap_from_{0};
    Vec2 gap_to_{0};

    Entity selected_;
    Profile profile_;
    EntityTree tree_;
    ValueEditor editor_;
    Console console_;
    AssetList assets_;
    Views views_;
};

} // namespace

std::unique_ptr<ToolOverlay> make_inspector() {
    return std::make_unique<Inspector>();
}

} // namespace cairn
