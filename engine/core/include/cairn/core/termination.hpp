#pragma once

#include <functional>

/// How the process ends when it is interrupted (by Ctrl-C, SIGTERM or the loss of its terminal) or is out of memory.
///
/// It ends immediately, unless a `GracefulExit` exists: then the first interrupt only sets `is_requested`, and a second
/// ends the process.
namespace cairn::termination {

/// Handles interrupts and an uncaught `std::bad_alloc`, and turns a limit on file size into a write error. Further
/// calls do nothing.
void install_handlers();

/// Whether the process has been interrupted.
bool is_requested();

/// If the process was interrupted, ends it as that signal would have, so that a shell script which runs it stops too.
void exit_if_requested();

/// Waits for each `UninterruptibleScope`, runs each `AbortHandler`, and ends the process without running destructors.
[[noreturn]] void exit_now(int exit_code);

/// While one exists, the first interrupt only sets `is_requested`, which the owner must poll.
class GracefulExit {
public:
    GracefulExit();
    GracefulExit(const GracefulExit&) = delete;
    GracefulExit& operator=(const GracefulExit&) = delete;
    ~GracefulExit();
};

/// Delays the end of the process while it exists. It is for short work that must complete, such as replacing a file.
class UninterruptibleScope {
public:
    UninterruptibleScope();
    UninterruptibleScope(const UninterruptibleScope&) = delete;
    UninterruptibleScope& operator=(const UninterruptibleScope&) = delete;
    ~UninterruptibleScope();
};

/// Calls a function if the process ends immediately while this exists. The call may be on any thread, and the other
/// threads are still running during it.
class AbortHandler {
public:
    explicit AbortHandler(std::function<void()> callback);
    AbortHandler(const AbortHandler&) = delete;
    AbortHandler& operator=(const AbortHandler&) = delete;
    ~AbortHandler();

private:
    std::function<void()> callback_;
};

} // namespace cairn::termination
