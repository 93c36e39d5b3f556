#pragma once

#include "jolt/jolt.hpp"

#include <cairn/world/world.hpp>

#include <Jolt/Physics/Body/Body.h>

namespace cairn {

/// Collects the nearest hit of a ray or a shape cast. Ties go to the oldest entity, because the order of Jolt's tree
/// is not deterministic.
template <class Collector>
class NearestHit final : public Collector {
public:
    explicit NearestHit(const World& world) : world_(world) {}

    void OnBody(const JPH::Body& next) override {
        visiting_body_ = &next;
        visiting_entity = entity_of(next);
    }

    void AddHit(const Collector::ResultType& hit) override {
        const std::pair rank(hit.mFraction, world_.entities.serial(visiting_entity));
        if (!entity || rank < std::pair(nearest.mFraction, world_.entities.serial(entity))) {
            entity = visiting_entity;
            body = visiting_body_;
            nearest = hit;
            this->UpdateEarlyOutFraction(std::min(this->GetEarlyOutFraction(), hit.mFraction * 1.0001F + 1e-9F));
        }
    }

    /// Set it before casting against a shape that has no body.
    Entity visiting_entity;
    /// No entity if nothing was hit.
    Entity entity;
    const JPH::Body* body = nullptr;
    Collector::ResultType nearest;

private:
    const World& world_;
    const JPH::Body* visiting_body_ = nullptr;
};

} // namespace cairn
