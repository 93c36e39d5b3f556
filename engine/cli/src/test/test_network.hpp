#pragma once

#include "test_service.hpp"

#include <cairn/runner/game.hpp>

namespace cairn {

/// The machines of one test, on a network in memory. The first is the test's own game.
class TestNetwork {
public:
    /// It gives its network to `options`, which are those of `first`.
    TestNetwork(RunOptions& options, Game& first, JobPool& jobs);

    /// Hosts the first machine's game if it is offline, and adds machines until all of that many play.
    Status go_online(const TestLink& link, const Settings& settings);
    /// One tick of time on every machine, each with its `TestService`'s input.
    Status step();
    /// Plays on until the machines have compared what the test did, and ends all but the first.
    Status finish();

private:
    struct Guest {
        Guest(RunOptions own, JobPool& jobs) : options(std::move(own)), game(options, jobs) {}

        RunOptions options;
        Game game;
    };

    void add_machine(Game& game);
    Status step_machines();

    RunOptions& options_;
    JobPool& jobs_;
    std::shared_ptr<SimulatedNetwork> network_ = std::make_shared<SimulatedNetwork>();
    std::deque<Guest> guests_;
    /// Each with the input that no tick has taken yet.
    std::vector<std::pair<Game*, std::optional<InputRecord>>> machines_;
    std::string mismatch_;
};

} // namespace cairn
