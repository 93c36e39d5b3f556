#include "touches.hpp"

#include <cairn/terrain/terrain.hpp>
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
    std::vector<Key> parted;
    for (const auto& [key, touch] : touching_) {
        if (!touch.continues) {
            parted.push_back(key);
        }
    }
    CAIRN_TRY(end(parted));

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
        partners_.insert({meeting.key, {meeting.key.second, meeting.key.first}});
        CAIRN_TRY(send(world_, older, enter_handler, List{younger, encode(meeting.contact)}));
        // That handler may have removed either body.
        if (const auto touch = touching_.find(meeting.key); touch != touching_.end()) {
            touch->second.younger_knows = true;
            meeting.contact.normal *= -1;
            CAIRN_TRY(send(world_, younger, enter_handler, List{older, encode(meeting.contact)}));
        }
    }
    meetings_.clear();
    return {};
}

Status Touches::end_all(Entity entity) {
    const std::uint64_t serial = world_.entities.serial(entity);
    std::vector<Key> keys;
    for (auto both = partners_.lower_bound({serial, 0}); both != partners_.end() && both->first == serial; ++both) {
        keys.emplace_back(std::minmax(both->first, both->second));
    }
    return end(keys);
}

Status Touches::end(std::span<const Key> keys) {
    for (const Key& key : keys) {
        // An earlier handler may have ended it already.
        if (const auto touch = touching_.extract(key)) {
            partners_.erase(key);
            partners_.erase({key.second, key.first});
            const auto [older, younger] = touch.mapped().pair;
            CAIRN_TRY(send(world_, older, exit_handler, List{younger}));
            if (touch.mapped().younger_knows) {
                CAIRN_TRY(send(world_, younger, exit_handler, List{older}));
            }
        }
    }
    return {};
}

bool Touches::has_body(Entity entity) const {
    const PartStore* terrains = world_.parts.find(Terrain::schema());
    return store_of<Body>(world_).has(entity) || (terrains != nullptr && terrains->has(entity));
}

} // namespace cairn
