#include <cairn/core/profile.hpp>

#include <algorithm>
#include <chrono>

#ifdef TRACY_ENABLE
#include <tracy/TracyC.h>
#endif

namespace cairn {
namespace {

std::int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

void Profile::begin_tick() {
    newest_ = (newest_ + 1) % history;
    for (Row& row : rows_) {
        row.samples[newest_] = 0;
    }
}

void Profile::add(Group group, std::string_view name, double milliseconds) {
    const auto found =
        std::ranges::find_if(rows_, [&](const Row& row) { return row.group == group && row.name == name; });
    Row& row = found != rows_.end() ? *found : rows_.emplace_back(group, std::string(name));
    row.samples[newest_] += static_cast<float>(milliseconds);
}

ProfileZone::ProfileZone(Profile* profile, Profile::Group group, std::string_view name)
    : profile_(profile), group_(group), name_(name), start_ns_(profile != nullptr ? now_ns() : 0) {
#ifdef TRACY_ENABLE
    const std::uint64_t location = ___tracy_alloc_srcloc_name(0, "", 0, "", 0, name.data(), name.size(), 0);
    tracy_context_ = std::bit_cast<std::uint64_t>(___tracy_emit_zone_begin_alloc(location, 1));
#endif
}

ProfileZone::~ProfileZone() {
#ifdef TRACY_ENABLE
    ___tracy_emit_zone_end(std::bit_cast<TracyCZoneCtx>(tracy_context_));
#endif
    if (profile_ != nullptr) {
        profile_->add(group_, name_, static_cast<double>(now_ns() - start_ns_) / 1e6);
    }
}

} // namespace cairn
