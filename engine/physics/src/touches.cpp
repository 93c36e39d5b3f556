#include "touches.hpp"

#include <cairn/world/native_part.hpp>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/EstimateCollisionResponse.h>

namespace cairn {
namespace {

constexpr std::string_view enter_handler = "on_collision_enter";
constexpr std::string_view exit_handler = "on_collision_exit";

/// With the normal pointing from the first body to the second.
Contact contact_of(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                   const JPH::ContactSettings& settings) {
    JPH::CollisionEstimationResult estimate;
    JPH::EstimateCollisionResponse(first, second, manifold, estimate, settings.mCombinedFriction,
                                   settings.mCombinedRestitution);
    Contact contact{.normal = from_jolt(manifold.mWorldSpaceNormal)};
    const JPH::uint count = manifold.mRelativeContactPointsOn1.size();
    for (JPH::uint i = 0; i < count; ++i) {
        const JPH::Vec3 sum = manifold.GetWorldSpaceContactPointOn1(i) + manifold.GetWorldSpaceContactPointOn2(i);
        contact.point += from_jolt(sum) / (2.0 * count);
        contact.impulse += estimate.mImpulses[i].mContactImpulse;
    }
    return contact;
}

} // namespace

bool Touches::prepare(const std::function<bool(Entity, Entity)>& at_rest) {
    listeners_.clear();
    for (const auto& store : world_.parts.registered()) {
        if (!store->order().empty() && (store->handles(enter_handler) || store->handles(exit_handler))) {
            listeners_.push_back(store.get());
        }
    }
    for (auto& [key, touch] : touching_) {
        touch.continues = at_rest(touch.pair.older, touch.pair.younger);
    }
    return !listeners_.empty();
}

void Touches::OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                             JPH::ContactSettings& settings) {
    Pair pair{entity_of(first), entity_of(second)};
    if (std::ranges::none_of(
            listeners_, [&](const PartStore* store) { return store->has(pair.older) || store->has(pair.younger); })) {
        return;
    }
    const bool first_is_older = world_.entities.serial(pair.older) < world_.entities.serial(pair.younger);
    if (!first_is_older) {
        std::swap(pair.older, pair.younger);
    }
    const Key key(world_.entities.serial(pair.older), world_.entities.serial(pair.younger));
    if (const auto known = touching_.find(key); known != touching_.end()) {
        known->second.continues = true;
        return;
    }
    Contact contact = contact_of(first, second, manifold, settings);
    contact.normal *= first_is_older ? -1 : 1;
    const std::scoped_lock lock(meetings_mutex_);
    meetings_.push_back({key, pair, contact});
}

void Touches::OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                                 JPH::ContactSettings& settings) {
    OnContactAdded(first, second, manifold, settings);
}

Status Touches::send_events() {
    CAIRN_TRY(send_exits([](const Touch& touch) { return !touch.continues; }));

    // Where several solids of two bodies meet at once, the hardest hit is the one that is told.
    std::ranges::sort(meetings_, {}, [](const Meeting& meeting) {
        const auto& [point, normal, impulse] = meeting.contact;
        return std::tuple(meeting.key, -impulse, point.x, point.y, point.z, normal.x, normal.y, normal.z);
    });
    for (Meeting& meeting : meetings_) {
        const auto [older, younger] = meeting.pair;
        if (!has_body(older) || !has_body(younger) || !touching_.try_emplace(meeting.key, meeting.pair).second) {
            continue;
        }
        CAIRN_TRY(send(world_, older, enter_handler, List{younger, encode(meeting.contact)}));
        meeting.contact.normal *= -1;
        CAIRN_TRY(send(world_, younger, enter_handler, List{older, encode(meeting.contact)}));
    }
    meetings_.clear();
    return {};
}

Status Touches::end_all(Entity entity) {
    return send_exits([&](const Touch& touch) { return touch.pair.older == entity || touch.pair.younger == entity; });
}

Status Touches::send_exits(const std::function<bool(const Touch&)>& has_ended) {
    // Gathered first, because a handler may remove a body and so come back here.
    std::vector<Pair> ended;
    for (auto touch = touching_.begin(); touch != touching_.end();) {
        if (has_ended(touch->second)) {
            ended.push_back(touch->second.pair);
            touch = touching_.erase(touch);
        } else {
            ++touch;
        }
    }
    for (const auto& [older, younger] : ended) {
        CAIRN_TRY(send(world_, older, exit_handler, List{younger}));
        CAIRN_TRY(send(world_, younger, exit_handler, List{older}));
    }
    return {};
}

bool Touches::has_body(Entity entity) const {
    return store_of<Body>(world_).has(entity);
}

} // namespace cairn
