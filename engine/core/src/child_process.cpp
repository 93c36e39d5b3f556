#include <cairn/core/child_process.hpp>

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

namespace cairn {
namespace {

using Clock = std::chrono::steady_clock;

/// One end of a socket, on which a message is its length and then its bytes.
struct Link {
    /// In the child, the socket is its standard input.
    int socket = STDIN_FILENO;
    Clock::time_point deadline = Clock::time_point::max();

    bool send(std::string_view message) const {
        const std::uint64_t size = message.size();
        const auto write = [&](const char* from, std::size_t count) {
            return ::send(socket, from, count, MSG_NOSIGNAL | MSG_DONTWAIT);
        };
        return move(reinterpret_cast<const char*>(&size), sizeof size, POLLOUT, write) &&
               move(std::span(message).data(), size, POLLOUT, write);
    }

    std::optional<std::string> receive(std::size_t longest) const {
        std::uint64_t size = 0;
        const auto read = [&](char* to, std::size_t count) { return recv(socket, to, count, MSG_DONTWAIT); };
        if (!move(reinterpret_cast<char*>(&size), sizeof size, POLLIN, read) || size > longest) {
            return std::nullopt;
        }
        std::string message(size, '\0');
        return move(message.data(), size, POLLIN, read) ? std::optional(std::move(message)) : std::nullopt;
    }

    bool move(auto* bytes, std::size_t size, short event, const auto& step) const {
        for (std::size_t done = 0; done < size;) {
            pollfd waiting{socket, event, 0};
            poll(&waiting, 1, 50);
            const ssize_t moved = step(bytes + done, size - done);
            if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR) || Clock::now() > deadline) {
                return false;
            }
            done += std::max<ssize_t>(moved, 0);
        }
        return true;
    }
};

} // namespace

Result<ChildProcess> ChildProcess::start(const std::filesystem::path& program, std::chrono::milliseconds time,
                                         std::size_t memory) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return fail("cannot be started: {}", std::generic_category().message(errno));
    }
    ChildProcess child;
    child.socket_ = ends[0];
    child.time_ = time;
    child.deadline_ = Clock::now() + time;
    child.memory_ = memory;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    std::string name = program.string();
    const std::array<char*, 2> arguments{name.data(), nullptr};
    // In a group of its own, Ctrl-C does not reach it, and so is not taken for its crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t id = 0;
    const int problem = posix_spawn(&id, name.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (problem != 0) {
        return fail("cannot be started from {}: {}", name, std::generic_category().message(problem));
    }
    child.id_ = id;
    // It is sent nothing before these are set. The limit on its processor time ends it even if this process dies.
    const auto seconds = static_cast<rlim_t>(std::chrono::ceil<std::chrono::seconds>(time).count() + 1);
#ifdef __SANITIZE_ADDRESS__
    // The sanitizer reserves terabytes of addresses.
    const rlim_t addresses = RLIM_INFINITY;
#else
    const rlim_t addresses = memory;
#endif
    for (const auto& [resource, most] : {std::pair(RLIMIT_AS, addresses), {RLIMIT_CPU, seconds}, {RLIMIT_CORE, 0}}) {
        const rlimit limit{most, most};
        prlimit(id, resource, &limit, nullptr);
    }
    return child;
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept
    : id_(std::exchange(other.id_, 0)), socket_(std::exchange(other.socket_, -1)), time_(other.time_),
      deadline_(other.deadline_), memory_(other.memory_) {}

ChildProcess::~ChildProcess() {
    stop();
    if (socket_ >= 0) {
        close(socket_);
    }
}

Status ChildProcess::send(std::string_view message) {
    return Link{socket_, deadline_}.send(message) ? Status() : stop();
}

Result<std::string> ChildProcess::receive() {
    std::optional<std::string> message = Link{socket_, deadline_}.receive(memory_);
    if (!message) {
        return stop();
    }
    return std::move(*message);
}

std::unexpected<Error> ChildProcess::stop() {
    int status = 0;
    if (const int id = std::exchange(id_, 0); id != 0) {
        // One that is already ending keeps its own status.
        kill(id, SIGKILL);
        while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    if (Clock::now() > deadline_) {
        return fail("was stopped at its limit of {} s", std::chrono::duration<double>(time_).count());
    }
    if (WIFSIGNALED(status)) {
        return fail("crashed ({})", std::string_view(strsignal(WTERMSIG(status))));
    }
    return fail("ended early, with exit code {}", WEXITSTATUS(status));
}

bool send_to_parent(std::string_view message) {
    return Link().send(message);
}

std::optional<std::string> receive_from_parent() {
    // No one would read its answer.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return Link().receive(std::string().max_size());
}

} // namespace cairn
