#pragma once

#include "support.hpp"

#include <chrono>
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace cairn {

inline std::string shell_quote(const std::filesystem::path& path) {
    return fmt("'{}'", path.string());
}

inline const std::string tool = shell_quote(std::filesystem::path(CAIRN_TOOL));
inline const std::filesystem::path examples = std::filesystem::path(CAIRN_ROOT) / "examples";

#ifdef __SANITIZE_ADDRESS__
constexpr std::chrono::seconds default_timeout(400);
#else
constexpr std::chrono::seconds default_timeout(60);
#endif

/// Polls until the condition holds. The default timeout is longer than a busy machine needs.
inline bool eventually(const auto& condition, std::chrono::seconds timeout = default_timeout) {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

/// A command line running in the background, with no display and no saves unless it names them. The destructor
/// terminates it.
class Process {
public:
    explicit Process(const std::string& command) {
        std::string line = fmt("exec env --default-signal -u DISPLAY -u WAYLAND_DISPLAY XDG_DATA_HOME={} {} >{} 2>{}",
                               shell_quote(folder_.path()), command, shell_quote(folder_.path() / "out"),
                               shell_quote(folder_.path() / "log"));
        std::string shell = "/bin/sh";
        std::string flag = "-c";
        std::array<char*, 4> arguments{shell.data(), flag.data(), line.data(), nullptr};
        if (posix_spawn(&id_, shell.c_str(), nullptr, nullptr, arguments.data(), environ) != 0) {
            throw std::runtime_error("cannot start " + command);
        }
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (is_running()) {
            send(SIGTERM);
            waitpid(id_, nullptr, 0);
        }
    }

    std::string out() const { return read_file(folder_.path() / "out").value_or(""); }
    std::string log() const { return read_file(folder_.path() / "log").value_or(""); }
    void send(int signal) const { kill(id_, signal); }

    /// Whether it has a file open under the folder, even one that has no name yet.
    bool has_open_in(const std::filesystem::path& folder) const {
        std::error_code problem;
        std::error_code closed;
        for (std::filesystem::directory_iterator file(fmt("/proc/{}/fd", id_), problem), end; file != end;
             file.increment(problem)) {
            if (std::filesystem::read_symlink(file->path(), closed).string().starts_with((folder / "").string())) {
                return true;
            }
        }
        return false;
    }

    bool is_running() {
        if (int status = 0; !exit_code_ && waitpid(id_, &status, WNOHANG) == id_) {
            exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
        return !exit_code_;
    }

    /// The exit code, or -1 if it does not end.
    int wait(std::chrono::seconds timeout = default_timeout) {
        eventually([&] { return !is_running(); }, timeout);
        return exit_code_.value_or(-1);
    }

    /// Waits until the text appears on standard output or standard error.
    testing::AssertionResult prints(std::string_view words) {
        eventually([&] { return !is_running() || (out() + log()).contains(words); });
        return contains(out() + log(), words);
    }

private:
    TempFolder folder_;
    pid_t id_ = 0;
    std::optional<int> exit_code_;
};

/// Whether the programs are installed. CI must have them, so there a missing one is a failure.
inline bool installed(std::initializer_list<std::string_view> programs) {
    for (const std::string_view program : programs) {
        if (Process(fmt("sh -c 'command -v {}'", program)).wait() != 0) {
            EXPECT_EQ(std::getenv("CAIRN_CI"), nullptr) << program << " is not installed";
            return false;
        }
    }
    return true;
}

} // namespace cairn
