#include "panels.hpp"

#include <cairn/sim/net_service.hpp>

#include <imgui.h>

#include <algorithm>

namespace cairn {

void NetworkPlots::sample(const World& world, double seconds) {
    constexpr double interval = 0.25;
    const NetStatus& status = net_service(world).status;
    if (elapsed_ += seconds; elapsed_ < interval) {
        return;
    }
    const double rollbacks = std::max(0.0, status.rollbacks - std::exchange(rollbacks_, status.rollbacks));
    const std::array<double, 4> values{status.ping, 100 * status.loss, rollbacks / std::exchange(elapsed_, 0),
                                       1.0 * status.predicted};
    for (std::size_t plot = 0; plot < values.size(); ++plot) {
        std::shift_left(samples_[plot].begin(), samples_[plot].end(), 1);
        samples_[plot].back() = static_cast<float>(values[plot]);
    }
}

void NetworkPlots::draw(const World& world) const {
    const NetStatus& status = net_service(world).status;
    const std::string state = names_of(status.state)[std::to_underlying(status.state)];
    if (status.state == NetState::offline) {
        ImGui::TextUnformatted((status.problem ? fmt("{}: {}", state, *status.problem) : state).c_str());
        return;
    }
    ImGui::TextUnformatted(fmt("{}   {} {}   {} players   input delay {}   {} mismatches", state,
                               status.is_host ? "hosting on" : "guest of", status.address, status.players, status.delay,
                               status.mismatches)
                               .c_str());
    constexpr std::array units{"ms ping", "% loss", "rollbacks a second", "ticks guessed"};
    const float height = ImGui::GetContentRegionAvail().y / units.size() - ImGui::GetStyle().ItemSpacing.y;
    for (std::size_t plot = 0; plot < units.size(); ++plot) {
        const auto& samples = samples_[plot];
        ImGui::PlotLines(fmt("{0:.0f} {1}###{1}", samples.back(), units[plot]).c_str(), samples.data(),
                         static_cast<int>(samples.size()), 0, nullptr, 0,
                         1.2F * std::max(1.0F, std::ranges::max(samples)), {-12 * ImGui::GetFontSize(), height});
    }
}

} // namespace cairn
