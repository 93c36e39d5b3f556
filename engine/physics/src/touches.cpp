#include "touches.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/world/native_part.hpp>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/EstimateCollisionResponse.h>

namespace cairn {
namespace {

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
        if (!store->order().empty() && pairs_.is_heard_by(*store)) {
            listeners_.push_back(store.get());
        }
    }
    for (auto& [key, touch] : pairs_.all()) {
        touch.continues = at_rest(touch.first, touch.second);
    }
    return !listeners_.empty();
}

bool Touches::is_news(Entity a, Entity b) {
    if (std::ranges::none_of(listeners_, [&](const PartStore* store) { return store->has(a) || store->has(b); })) {
        return false;
    }
    const auto known = pairs_.all().find(std::min(pairs_.key_of(a, b), pairs_.key_of(b, a)));
    if (known != pairs_.all().end()) {
        known->second.continues = true;
    }
    return known == pairs_.all().end();
}

void Touches::add_meeting(Entity entity, Entity other, Contact contact) {
    const bool is_older = world_.entities.serial(entity) < world_.entities.serial(other);
    const auto [older, younger] = is_older ? std::pair(entity, other) : std::pair(other, entity);
    contact.normal *= is_older ? 1 : -1;
    const std::scoped_lock lock(meetings_mutex_);
    meetings_.push_back({pairs_.key_of(older, younger), older, younger, contact});
}

void Touches::note(Entity entity, Entity other, const Contact& contact) {
    if (is_news(entity, other)) {
        add_meeting(entity, other, contact);
    }
}

void Touches::hold(Entity entity) {
    held_.clear();
    pairs_.with_first(entity, held_);
    pairs_.with_second(entity, held_);
    for (const Pairings::Key& key : held_) {
        const Pairings::Pair& touch = pairs_.all().at(key);
        is_news(touch.first, touch.second);
    }
}

void Touches::OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                             JPH::ContactSettings& settings) {
    if (is_news(entity_of(first), entity_of(second))) {
        add_meeting(entity_of(second), entity_of(first), contact_of(first, second, manifold, settings));
    }
}

void Touches::OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                                 JPH::ContactSettings& settings) {
    OnContactAdded(first, second, manifold, settings);
}

Status Touches::send_events() {
    std::vector<Pairings::Key> parted;
    for (const auto& [key, touch] : pairs_.all()) {
        if (!touch.continues) {
            parted.push_back(key);
        }
    }
    CAIRN_TRY(pairs_.end(parted));

    // Where several solids of two bodies meet at once, the hardest hit is the one that is told.
    std::ranges::sort(meetings_, {}, [](const Meeting& meeting) {
        const auto& [point, normal, impulse] = meeting.contact;
        return std::tuple(meeting.key, -impulse, point.x, point.y, point.z, normal.x, normal.y, normal.z);
    });
    for (const Meeting& meeting : meetings_) {
        if (has_body(meeting.older) && has_body(meeting.younger)) {
            CAIRN_TRY(pairs_.begin(meeting.older, meeting.younger, meeting.contact));
        }
    }
    meetings_.clear();
    return {};
}

Status Touches::end_all(Entity entity) {
    std::vector<Pairings::Key> keys;
    pairs_.with_second(entity, keys);
    pairs_.with_first(entity, keys);
    return pairs_.end(keys);
}

void Touches::restore(const Value* saved) {
    meetings_.clear();
    pairs_.restore(saved, [this](Entity a, Entity b) { return has_body(a) && has_body(b); });
}

bool Touches::has_body(Entity entity) const {
    const PartStore* terrains = world_.parts.find(Terrain::schema());
    return store_of<Body>(world_).has(entity) || store_of<Character>(world_).has(entity) ||
           (terrains != nullptr && terrains->has(entity));
}

} // namespace cairn
