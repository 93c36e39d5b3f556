#include <cairn/core/os/signals.hpp>

#include "win32.hpp"

#include <atomic>
#include <climits>
#include <cstdlib>

namespace cairn::os {
namespace {

std::atomic<void (*)(int)> interrupt_handler = nullptr;
HANDLE queued_interrupts = nullptr;

/// Windows calls it on a new thread.
BOOL WINAPI on_console_event(DWORD event) {
    interrupt_handler.load()(static_cast<int>(event) + 1);
    ReleaseSemaphore(queued_interrupts, 1, nullptr);
    // After any other event, the process is ended as soon as this returns, or else in a few seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

} // namespace

void catch_interrupts(void (*handler)(int interrupt)) {
    interrupt_handler = handler;
    queued_interrupts = CreateSemaphoreW(nullptr, 0, LONG_MAX, nullptr);
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void wait_for_interrupt() {
    WaitForSingleObject(queued_interrupts, INFINITE);
}

void discard_queued_interrupts() {
    while (WaitForSingleObject(queued_interrupts, 0) == WAIT_OBJECT_0) {
    }
}

void exit_by_interrupt(int /*interrupt*/) {
    std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

void ignore_file_size_signal() {}

} // namespace cairn::os
