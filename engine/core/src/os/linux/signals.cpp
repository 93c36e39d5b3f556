#include <cairn/core/os/signals.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

#include <semaphore.h>

namespace cairn::os {
namespace {

// Neither has a destructor, so a signal may arrive while the program's statics are being destroyed.

std::atomic<void (*)(int)> interrupt_handler = nullptr;
/// Posting to a semaphore is one of the few things that a signal handler may do.
sem_t queued_interrupts;

void on_signal(int signal) {
    interrupt_handler.load()(signal);
    sem_post(&queued_interrupts);
}

} // namespace

void catch_interrupts(void (*handler)(int interrupt)) {
    interrupt_handler = handler;
    sem_init(&queued_interrupts, 0, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // `nohup` and a shell's background jobs start a process with some of these ignored.
        if (std::signal(signal, on_signal) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

void wait_for_interrupt() {
    while (sem_wait(&queued_interrupts) != 0) {
    }
}

void discard_queued_interrupts() {
    while (sem_trywait(&queued_interrupts) == 0) {
    }
}

void exit_by_interrupt(int interrupt) {
    std::signal(interrupt, SIG_DFL);
    std::raise(interrupt);
    // The first process of a container is not ended by its own signals.
    std::_Exit(128 + interrupt);
}

void ignore_file_size_signal() {
    std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace cairn::os
