#pragma once

#include <atomic>
#include <functional>

namespace cairn {

struct World;

/// Marks work on a landscape that may take many seconds, such as building a terrain or baking a grid. It must not count
/// towards the calling script's time limit.
class BusyScope {
public:
    explicit BusyScope(const World& world);
    BusyScope(const BusyScope&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    ~BusyScope();

private:
    /// Null in a world without terrain.
    std::atomic<int>* count_ = nullptr;
};

/// Returns a thread-safe function that says whether one exists.
std::function<bool()> terrain_busy_check(const World& world);

} // namespace cairn
