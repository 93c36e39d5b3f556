#include "panels.hpp"

#include <cairn/script/edits.hpp>

#include <imgui.h>
#include <imgui_stdlib.h>

namespace cairn {

void Console::add(std::string_view text, bool is_error) {
    constexpr std::size_t max_lines = 500;
    constexpr std::size_t max_line_length = 2000;
    if (lines_.size() == max_lines) {
        lines_.pop_front();
    }
    lines_.emplace_back(text.substr(0, max_line_length), is_error);
    has_new_lines_ = true;
}

void Console::browse_history(int direction, std::string& line) {
    history_index_ =
        direction < 0 ? std::max<std::size_t>(history_index_, 1) - 1 : std::min(history_index_ + 1, history_.size());
    line = history_index_ < history_.size() ? history_[history_index_] : "";
}

void Console::draw(PanelContext& context) {
    if (ImGui::BeginChild("lines", {0, -ImGui::GetFrameHeightWithSpacing()})) {
        for (const auto& [text, is_error] : lines_) {
            ImGui::PushStyleColor(ImGuiCol_Text, is_error ? ImVec4(1, 0.45F, 0.4F, 1) : ImVec4(0.85F, 0.85F, 0.85F, 1));
            ImGui::TextWrapped("%s", text.c_str());
            ImGui::PopStyleColor();
        }
        if (std::exchange(has_new_lines_, false) && ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) {
            ImGui::SetScrollHereY(1);
        }
    }
    ImGui::EndChild();

    const auto on_arrow = [](ImGuiInputTextCallbackData* data) {
        std::string line;
        static_cast<Console*>(data->UserData)->browse_history(data->EventKey == ImGuiKey_UpArrow ? -1 : 1, line);
        data->DeleteChars(0, data->BufTextLen);
        data->InsertChars(0, line.c_str());
        return 0;
    };
    constexpr int flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##line", "Lua; `it` is the selected entity", &input_, flags, on_arrow, this)) {
        ImGui::SetKeyboardFocusHere(-1);
        if (!input_.empty()) {
            add("> " + input_, false);
            context.edits.push_back(edit_run_lua(input_, context.selected));
            history_.push_back(std::exchange(input_, ""));
            history_index_ = history_.size();
        }
    }
}

} // namespace cairn
