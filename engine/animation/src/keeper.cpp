// What one step leaves for the next tick that no lasting field holds. Without it a load is still right, a tick later.
#include "system.hpp"

#include <cairn/core/bytes.hpp>

namespace cairn {

void Player::save(ByteWriter& out) const {
    out.put_all(std::vector<std::uint8_t>(std::from_range, lapped_));
    out.put_count(goals_.size());
    for (const PlacedGoal& placed : goals_) {
        out.put(placed.point);
    }
}

void Player::restore(std::string_view bytes) {
    ByteReader in(bytes);
    const std::vector lapped = in.get_all<std::uint8_t>();
    const std::vector points = in.get_all<Vec3>();
    if (lapped.size() == lapped_.size() && points.size() == goals_.size()) {
        lapped_.assign_range(lapped);
        for (std::size_t index = 0; index < points.size(); ++index) {
            goals_[index].point = points[index];
        }
        touch();
    }
}

Value Animation::save() {
    ByteWriter out;
    animators_.each([&](Entity entity, const Animator& animator) {
        ByteWriter own;
        if (const Player* player = ready_player(entity)) {
            player->save(own);
        }
        out.put(animator.root_velocity);
        out.put_all(own.bytes);
    });
    return std::move(out.bytes);
}

void Animation::restore(const SavedState& saved) {
    messages_.clear();
    const auto* bytes = saved.exact ? saved.state.get_if<std::string>() : nullptr;
    ByteReader in(bytes != nullptr ? std::string_view(*bytes) : "");
    animators_.each([&](Entity /*entity*/, Animator& animator) {
        animator.root_velocity = in.get<Vec3>();
        if (const std::string_view own = in.get_text(); animator.player) {
            animator.player->restore(own);
        }
    });
}

} // namespace cairn
