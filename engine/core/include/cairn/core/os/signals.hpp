#pragma once

// An interrupt is Ctrl-C, SIGTERM or the loss of the terminal. `cairn/core/termination.hpp` decides what one does.
namespace cairn::os {

/// From now on each interrupt calls `handler` with a number other than zero, and is then queued for
/// `wait_for_interrupt`. The handler may run at any point of any thread, so it may only use lock-free atomics. An
/// interrupt that the process was started to ignore stays ignored. Call this once.
void catch_interrupts(void (*handler)(int interrupt));

/// Blocks until an interrupt is queued, and removes it from the queue.
void wait_for_interrupt();

void discard_queued_interrupts();

/// Ends the process as the interrupt would have if it had not been caught.
[[noreturn]] void exit_by_interrupt(int interrupt);

/// Makes a write past the process's limit on file size fail, instead of ending the process.
void ignore_file_size_signal();

} // namespace cairn::os
