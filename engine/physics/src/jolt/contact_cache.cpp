// The layout is that of PhysicsSystem::SaveState and ContactConstraintManager::SaveState in Jolt 5.4 and 5.5, whose
// readers trust every count. Jolt only compares the sub-shape IDs of cached contacts, so those may have any value.
#include "contact_cache.hpp"

#include "state_streams.hpp"

#include <cairn/core/bytes.hpp>

namespace cairn {
namespace {

static_assert(JPH_VERSION_MAJOR == 5 && (JPH_VERSION_MINOR == 4 || JPH_VERSION_MINOR == 5),
              "check the layouts here and in body_records.hpp");

// What each takes of Jolt's cache, with its key and its link.
constexpr std::size_t pair_bytes = 40;
constexpr std::size_t manifold_bytes = 76;
constexpr std::size_t extra_point_bytes = 36;
constexpr std::size_t max_points = JPH::ContactConstraintManager::MaxContactPoints;

/// In metres from a body's centre of mass.
constexpr double max_contact_reach = 1e7;

class ContactCacheChecker {
public:
    ContactCacheChecker(std::string_view bytes, const JPH::PhysicsSystem& system, std::size_t max_contacts)
        : in_(bytes), system_(system),
          room_(max_contacts * (2 * pair_bytes + manifold_bytes + (max_points - 1) * extra_point_bytes)) {}

    std::optional<CheckedContactCache> run() {
        const auto contents = in_.get<JPH::EStateRecorderState>();
        last_step_ = in_.get<float>();
        const std::string_view gravity = in_.take(sizeof(JPH::Float3));
        expect(contents == contact_cache_contents && are_floats_within(gravity, 1e6) &&
               (last_step_ == 0 || (last_step_ >= 1e-12F && last_step_ <= 1)));
        out_.put(contents, last_step_);
        out_.bytes += gravity;
        copy_list(&ContactCacheChecker::read_pair);
        copy_list(&ContactCacheChecker::read_swept_contact);
        if (!in_.ok() || in_.left() != 0) {
            return std::nullopt;
        }
        return CheckedContactCache{std::move(out_.bytes), last_step_};
    }

private:
    /// The room that an item needs in the cache, or nothing if it is to be left out.
    using Need = std::optional<std::size_t>;

    void expect(bool condition) {
        if (!condition) {
            in_.refuse();
        }
    }

    const JPH::Body* find(JPH::BodyID id) const {
        const bool is_valid = (id.GetIndexAndSequenceNumber() & JPH::BodyID::cBroadPhaseBit) == 0;
        return is_valid ? system_.GetBodyLockInterfaceNoLock().TryGetBody(id) : nullptr;
    }

    /// Jolt reads on from the wrong place once its cache is full, so only what fits is copied.
    void copy_list(Need (ContactCacheChecker::*read_item)()) {
        const std::size_t count_at = out_.bytes.size();
        std::uint32_t copied = 0;
        out_.put(copied);
        for (auto left = in_.get<std::uint32_t>(); left > 0 && in_.ok(); --left) {
            ByteReader start = in_;
            if (const Need need = (this->*read_item)(); in_.ok() && need && *need <= room_) {
                out_.bytes += start.take(start.left() - in_.left());
                room_ -= *need;
                ++copied;
            }
        }
        std::memcpy(out_.bytes.data() + count_at, &copied, sizeof copied);
    }

    Need read_pair() {
        const auto pair = in_.get<JPH::BodyPair>();
        const JPH::Body* first = find(pair.mBodyA);
        const JPH::Body* second = find(pair.mBodyB);
        if (first == nullptr || second == nullptr || !(pair.mBodyA < pair.mBodyB) ||
            (last_pair_ && !(*last_pair_ < pair))) {
            in_.refuse();
            return std::nullopt;
        }
        last_pair_ = pair;
        // The second body's position and rotation relative to the first.
        bool is_plausible = are_floats_within(in_.take(2 * sizeof(JPH::Float3)), 1e15);
        std::size_t need = pair_bytes;
        const double max_impulse = max_saved_impulse(*first, *second, last_step_);
        std::optional<JPH::SubShapeIDPair> last_key;
        for (auto left = in_.get<std::uint32_t>(); left > 0 && in_.ok(); --left) {
            const auto key = in_.get<JPH::SubShapeIDPair>();
            const auto points = in_.get<std::uint16_t>();
            expect(key.GetBody1ID() == pair.mBodyA && key.GetBody2ID() == pair.mBodyB && points <= max_points);
            const bool is_sound = read_manifold(points, max_impulse);
            is_plausible = is_plausible && is_sound && (!last_key || *last_key < key);
            last_key = key;
            need += manifold_bytes + (std::max<std::size_t>(points, 1) - 1) * extra_point_bytes;
        }
        return is_plausible ? Need(need) : std::nullopt;
    }

    /// Returns whether its numbers are plausible.
    bool read_manifold(std::size_t points, double max_impulse) {
        bool is_plausible = JPH::Vec3(in_.get<JPH::Float3>()).IsNormalized(1e-2F) && points > 0;
        for (; points > 0 && in_.ok(); --points) {
            const std::string_view positions = in_.take(2 * sizeof(JPH::Float3));
            const std::string_view impulses = in_.take(3 * sizeof(float));
            is_plausible = is_plausible && are_floats_within(positions, max_contact_reach) &&
                           are_floats_within(impulses, max_impulse);
        }
        return is_plausible;
    }

    Need read_swept_contact() {
        const auto key = in_.get<JPH::SubShapeIDPair>();
        expect(find(key.GetBody1ID()) != nullptr && find(key.GetBody2ID()) != nullptr);
        const bool is_new = !last_swept_ || *last_swept_ < key;
        last_swept_ = is_new ? key : *last_swept_;
        return is_new ? Need(manifold_bytes) : std::nullopt;
    }

    ByteReader in_;
    ByteWriter out_;
    const JPH::PhysicsSystem& system_;
    /// The bytes that are left in Jolt's cache.
    std::size_t room_;
    float last_step_ = 0;
    std::optional<JPH::BodyPair> last_pair_;
    std::optional<JPH::SubShapeIDPair> last_swept_;
};

} // namespace

std::string empty_contact_cache() {
    ByteWriter out;
    out.put(contact_cache_contents, 0.0F, JPH::Float3(0, 0, 0), std::uint32_t{0}, std::uint32_t{0});
    return std::move(out.bytes);
}

std::optional<CheckedContactCache> check_contact_cache(std::string_view bytes, const JPH::PhysicsSystem& system,
                                                       int max_contacts) {
    return ContactCacheChecker(bytes, system, max_contacts).run();
}

double max_saved_impulse(const JPH::Body& first, const JPH::Body& second, float last_step) {
    // In m/s². Jolt scales a saved impulse by the next step's length over the last one's, so the bound is on the force.
    constexpr double max_acceleration = 1e11;
    double inverse_mass = 1e-9;
    for (const JPH::Body* body : {&first, &second}) {
        if (body->IsDynamic()) {
            inverse_mass = std::max<double>(inverse_mass, body->GetMotionProperties()->GetInverseMass());
        }
    }
    return max_acceleration * (last_step > 0 ? last_step : 1.0 / 60) / inverse_mass;
}

} // namespace cairn
