#pragma once

#include <cairn/core/error.hpp>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

namespace cairn::os {

/// Runs another program, for work that may crash, hang or exhaust memory. Parent and child exchange complete messages.
class ChildProcess {
public:
    /// `time_limit` counts from the start, and `memory_limit` is in bytes.
    static Result<ChildProcess> start(const std::filesystem::path& program, std::chrono::milliseconds time_limit,
                                      std::size_t memory_limit);

    ChildProcess(ChildProcess&& other) noexcept;
    ChildProcess& operator=(ChildProcess&&) = delete;
    /// Kills the child if it is still running.
    ~ChildProcess();

    // An error says how the child ended, such as "crashed (Segmentation fault)".
    Status send(std::string_view message);
    Result<std::string> receive();

private:
    ChildProcess();
    /// Kills the child, waits for it, and returns an error that says how it ended.
    std::unexpected<Error> stop();

    struct State;
    std::unique_ptr<State> state_;
};

// The child's side of the connection. These fail only if the parent has exited.
bool send_to_parent(std::string_view message);
std::optional<std::string> receive_from_parent();

} // namespace cairn::os
