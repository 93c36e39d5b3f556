#include "group_filter.hpp"

namespace cairn {
namespace {

class EntityGroupFilter final : public JPH::GroupFilter {
public:
    explicit EntityGroupFilter(PassThrough pass_through) : pass_through_(std::move(pass_through)) {}

    bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
        return a.GetGroupID() != b.GetGroupID() && !pass_through_(a.GetSubGroupID(), b.GetSubGroupID());
    }

private:
    PassThrough pass_through_;
};

} // namespace

JPH::RefConst<JPH::GroupFilter> make_group_filter(PassThrough pass_through) {
    return new EntityGroupFilter(std::move(pass_through));
}

} // namespace cairn
