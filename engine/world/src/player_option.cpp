#include <cairn/world/player_option.hpp>

namespace cairn {
namespace {

struct PlayerOptions {
    std::vector<PlayerOptionBase*> all;
};

} // namespace

PlayerOptionBase::PlayerOptionBase(World& world) {
    world.ensure_service<PlayerOptions>().all.push_back(this);
}

void PlayerOptionBase::begin_ticks(const World& world) {
    if (const auto* options = world.service<PlayerOptions>()) {
        for (PlayerOptionBase* option : options->all) {
            option->begin_tick();
        }
    }
}

} // namespace cairn
