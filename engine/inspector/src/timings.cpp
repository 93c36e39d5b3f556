#include "panels.hpp"

#include <imgui.h>

#include <algorithm>
#include <numeric>

namespace cairn {
namespace {

float mean_of(const Profile::Row& row) {
    return std::reduce(row.samples.begin(), row.samples.end()) / Profile::history;
}

void draw_row(const Profile::Row& row, std::size_t newest, float top) {
    ImGui::PushID(&row);
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(row.name.c_str());
    ImGui::TableNextColumn();
    ImGui::Text("%.2f", mean_of(row));
    ImGui::TableNextColumn();
    ImGui::Text("%.2f", std::ranges::max(row.samples));
    ImGui::TableNextColumn();
    ImGui::PlotLines("##", row.samples.data(), Profile::history, static_cast<int>((newest + 1) % Profile::history),
                     nullptr, 0, top, {-FLT_MIN, ImGui::GetFrameHeight() * 1.2F});
    ImGui::PopID();
}

/// Draws a table of timings, slowest first, with all plots on one scale.
void draw_group(const Profile& profile, Profile::Group group, const char* title, float width) {
    std::vector<const Profile::Row*> rows;
    float top = 0.1F;
    for (const Profile::Row& row : profile.rows()) {
        if (row.group == group) {
            rows.push_back(&row);
            top = std::max(top, std::ranges::max(row.samples));
        }
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [](const Profile::Row* row) { return std::round(100 * mean_of(*row)); });
    if (ImGui::BeginTable(title, 4, ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingFixedFit, {width, 0})) {
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn(title);
        ImGui::TableSetupColumn("mean");
        ImGui::TableSetupColumn("max");
        ImGui::TableSetupColumn("ms a tick", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableHeadersRow();
        for (const Profile::Row* row : rows) {
            draw_row(*row, profile.newest(), top);
        }
        ImGui::EndTable();
    }
}

} // namespace

void draw_timings(const Profile& profile, const ToolOverlay::FrameInfo& frame) {
    float tick = 0;
    for (const Profile::Row& row : profile.rows()) {
        tick += row.samples[profile.newest()];
    }
    ImGui::TextUnformatted(fmt("tick {:.2f} ms   frame {:.1f} ms   {} draw calls   {} triangles", tick,
                               1000 * frame.seconds, frame.last_frame.draw_calls, frame.last_frame.triangles)
                               .c_str());
    draw_group(profile, Profile::Group::system, "system", ImGui::GetContentRegionAvail().x / 2);
    ImGui::SameLine();
    draw_group(profile, Profile::Group::part, "part", 0);
}

} // namespace cairn
