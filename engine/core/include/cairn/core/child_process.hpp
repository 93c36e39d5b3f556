#pragma once

#include <cairn/core/error.hpp>

#include <chrono>
#include <filesystem>
#include <optional>

namespace cairn {

/// Another program, for work that may crash, hang or eat memory. The two exchange whole messages.
class ChildProcess {
public:
    /// `time` is for its whole life, and `memory` is in bytes.
    static Result<ChildProcess> start(const std::filesystem::path& program, std::chrono::milliseconds time,
                                      std::size_t memory);

    ChildProcess(ChildProcess&& other) noexcept;
    ChildProcess& operator=(ChildProcess&&) = delete;
    /// Ends it, if it is still running.
    ~ChildProcess();

    // An error says what became of the child, such as "crashed (Segmentation fault)".
    Status send(std::string_view message);
    Result<std::string> receive();

private:
    ChildProcess() = default;
    std::unexpected<Error> stop();

    int id_ = 0;
    int socket_ = -1;
    std::chrono::milliseconds time_{};
    std::chrono::steady_clock::time_point deadline_;
    std::size_t memory_ = 0;
};

// The child's end. They fail only if the parent has gone.
bool send_to_parent(std::string_view message);
std::optional<std::string> receive_from_parent();

} // namespace cairn
