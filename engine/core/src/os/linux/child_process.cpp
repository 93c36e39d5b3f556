#include <cairn/core/os/child_process.hpp>

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cairn::os {
namespace {

using Clock = std::chrono::steady_clock;

/// One end of a socket, on which a message is its length and then its bytes.
struct Channel {
    /// In the child, the socket is its standard input.
    int socket = STDIN_FILENO;
    Clock::time_point deadline = Clock::time_point::max();

    bool send(std::string_view message) const {
        const std::uint64_t size = message.size();
        const auto write = [&](const char* from, std::size_t count) {
            return ::send(socket, from, count, MSG_NOSIGNAL | MSG_DONTWAIT);
        };
        return transfer(reinterpret_cast<const char*>(&size), sizeof size, POLLOUT, write) &&
               transfer(std::span(message).data(), size, POLLOUT, write);
    }

    std::optional<std::string> receive(std::size_t max_size) const {
        std::uint64_t size = 0;
        const auto read = [&](char* to, std::size_t count) { return recv(socket, to, count, MSG_DONTWAIT); };
        if (!transfer(reinterpret_cast<char*>(&size), sizeof size, POLLIN, read) || size > max_size) {
            return std::nullopt;
        }
        std::string message(size, '\0');
        return transfer(message.data(), size, POLLIN, read) ? std::optional(std::move(message)) : std::nullopt;
    }

    bool transfer(auto* bytes, std::size_t size, short event, const auto& step) const {
        for (std::size_t done = 0; done < size;) {
            pollfd waiting{socket, event, 0};
            poll(&waiting, 1, 50);
            const ssize_t transferred = step(bytes + done, size - done);
            if (transferred == 0 || (transferred < 0 && errno != EAGAIN && errno != EINTR) || Clock::now() > deadline) {
                return false;
            }
            done += std::max<ssize_t>(transferred, 0);
        }
        return true;
    }
};

} // namespace

struct ChildProcess::State {
    /// Zero once the child has been waited for.
    pid_t id = 0;
    Channel channel;
    std::chrono::milliseconds time_limit{};
    std::size_t memory_limit = 0;
};

Result<ChildProcess> ChildProcess::start(const std::filesystem::path& program, std::chrono::milliseconds time_limit,
                                         std::size_t memory_limit) {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        return fail("cannot be started: {}", std::generic_category().message(errno));
    }
    ChildProcess child;
    *child.state_ = {
        .channel = {sockets[0], Clock::now() + time_limit}, .time_limit = time_limit, .memory_limit = memory_limit};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    std::string name = program.string();
    const std::array<char*, 2> arguments{name.data(), nullptr};
    // The child gets its own process group, so that Ctrl-C does not reach it and is not reported as its crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t id = 0;
    const int error = posix_spawn(&id, name.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    if (error != 0) {
        return fail("cannot be started from {}: {}", name, std::generic_category().message(error));
    }
    child.state_->id = id;
    // No message is sent before the limits are set. The CPU limit ends the child even if this process crashes.
    const auto seconds = static_cast<rlim_t>(std::chrono::ceil<std::chrono::seconds>(time_limit).count() + 1);
#ifdef __SANITIZE_ADDRESS__
    // The sanitizer reserves terabytes of addresses.
    const rlim_t addresses = RLIM_INFINITY;
#else
    const rlim_t addresses = memory_limit;
#endif
    for (const auto& [resource, value] : {std::pair(RLIMIT_AS, addresses), {RLIMIT_CPU, seconds}, {RLIMIT_CORE, 0}}) {
        const rlimit limit{value, value};
        prlimit(id, resource, &limit, nullptr);
    }
    return child;
}

ChildProcess::ChildProcess() : state_(std::make_unique<State>()) {}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept = default;

ChildProcess::~ChildProcess() {
    if (state_) {
        stop();
        close(state_->channel.socket);
    }
}

Status ChildProcess::send(std::string_view message) {
    return state_->channel.send(message) ? Status() : stop();
}

Result<std::string> ChildProcess::receive() {
    std::optional<std::string> message = state_->channel.receive(state_->memory_limit);
    if (!message) {
        return stop();
    }
    return std::move(*message);
}

std::unexpected<Error> ChildProcess::stop() {
    int status = 0;
    if (const pid_t id = std::exchange(state_->id, 0); id != 0) {
        // A child that is already exiting keeps its own exit status.
        kill(id, SIGKILL);
        while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    if (Clock::now() > state_->channel.deadline) {
        return fail("was stopped at its limit of {} s", std::chrono::duration<double>(state_->time_limit).count());
    }
    if (WIFSIGNALED(status)) {
        return fail("crashed ({})", std::string_view(strsignal(WTERMSIG(status))));
    }
    return fail("ended early, with exit code {}", WEXITSTATUS(status));
}

bool send_to_parent(std::string_view message) {
    return Channel().send(message);
}

std::optional<std::string> receive_from_parent() {
    // The child is killed when its parent exits, because nothing would read its reply.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return Channel().receive(std::string().max_size());
}

} // namespace cairn::os
