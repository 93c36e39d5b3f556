#pragma once

#include <cairn/sim/sim.hpp>
#include <cairn/state/snapshot.hpp>

#include <deque>

namespace cairn {

/// What passed between shared code and the outside while it ran, so that it can run again without either noticing.
class Transcript {
public:
    Status record(World& world, const std::function<Status()>& run);
    /// Runs it again, with `World::rerunning` set. Its queries get the recorded answers, and it prints nothing. Returns
    /// the lines that it would have printed.
    Result<std::vector<std::string>> repeat(World& world, const std::function<Status()>& run) const;

    const std::vector<std::string>& printed() const { return printed_; }

    /// The scripts call it for each line. Returns whether to print it.
    static bool note_print(const World& world, std::string_view line);

private:
    std::vector<std::pair<std::string, Result<Value>>> answers_;
    std::vector<std::string> printed_;
};

/// Runs a world's ticks so that the last few can be taken back and run again. It never goes back past a save, a load or
/// a restore.
class Rollback {
public:
    /// With `is_checked`, a tick that gives other hashes or prints other lines when it is run again is an error.
    Rollback(World& world, std::size_t depth, bool is_checked)
        : world_(world), depth_(depth), is_checked_(is_checked) {}

    /// In place of `cairn::tick`.
    Status tick(const InputRecord& input);
    /// Goes back as far as it can, and runs those ticks again.
    Status repeat();
    /// Call it when anything but a tick has changed the world.
    void forget() { steps_.clear(); }

private:
    struct Step {
        SharedSnapshot before;
        InputRecord input;
        Transcript transcript;
        StateHashes hashes;
    };

    Status check(const Step& step, std::span<const std::string> printed);

    World& world_;
    std::size_t depth_;
    bool is_checked_;
    /// Oldest first.
    std::deque<Step> steps_;
};

} // namespace cairn
