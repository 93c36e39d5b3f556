#pragma once

#include <functional>

/// How the process ends when it is interrupted (by Ctrl-C, SIGTERM or the loss of its terminal) or out of memory.
///
/// It ends at once, unless a `Patience` lives: then the first interrupt only sets `is_asked`, and a second ends it.
namespace cairn::ending {

/// Takes over those signals, and makes a limit on the size of files an error in writing. Further calls do nothing.
void listen();

bool is_asked();

/// If the process was interrupted, ends it as that signal would have, so that a shell script which runs it stops too.
void pass_on();

/// Waits for each `Whole`, runs all `LastWords`, and ends the process with no destructor run.
[[noreturn]] void now(int exit_code);

/// While it lives, someone looks at `is_asked` and ends in good order.
class Patience {
public:
    Patience();
    Patience(const Patience&) = delete;
    Patience& operator=(const Patience&) = delete;
    ~Patience();
};

/// Short work that must not be cut in two, such as replacing a file.
class Whole {
public:
    Whole();
    Whole(const Whole&) = delete;
    Whole& operator=(const Whole&) = delete;
    ~Whole();
};

/// What to do, on any thread and beside all others, if the process ends at once while this lives.
class LastWords {
public:
    explicit LastWords(std::function<void()> say);
    LastWords(const LastWords&) = delete;
    LastWords& operator=(const LastWords&) = delete;
    ~LastWords();

private:
    std::function<void()> say_;
};

} // namespace cairn::ending
