#pragma once

#include "breakpoints.hpp"
#include "history.hpp"

#include <cairn/runner/debugger.hpp>
#include <cairn/runner/game.hpp>

namespace cairn::dap {

struct Stop {
    /// As the protocol names it.
    std::string reason;
    std::string text;
    List breakpoint_ids;
    /// The one that is about to run, or zero.
    int line = 0;
};

enum class Motion { run, step_in, step_over, step_out, step_back, run_back, to_last_change };

/// Decides where one game stops, and takes it forwards and backwards. It knows nothing of the protocol.
class Stepper final : public LineTracer::Listener {
public:
    class Client {
    public:
        virtual ~Client() = default;
        /// Returns once `move` has been called.
        virtual void on_stop(const Stop& stop) = 0;
        virtual void on_log(const std::string& line) = 0;
        virtual void on_new_code() = 0;
        /// Handles the requests that have come.
        virtual void listen() = 0;
        virtual void show_world() = 0;
    };

    Stepper(Game& game, const Breakpoints& breakpoints, Client& client)
        : game_(game), breakpoints_(breakpoints), client_(client) {}

    Status start();
    void begin_tick();
    /// Also between ticks, with no error. Whatever going back has been asked for is done here.
    Status end_tick(Status outcome);

    bool is_stopped() const { return is_stopped_; }
    /// While it is stopped. Going back is refused where there is no timeline.
    Status move(Motion motion);
    /// Stops at the next line, or else after the next tick.
    void pause(std::string reason);
    /// Lets the game run on, wherever it is, and stops it no more at errors.
    void release();
    void update_watched_lines();

    /// Calls a function of debugger.lua in a way that cannot change the game.
    Result<Value> look(std::string_view function, List arguments);
    /// Runs code that may.
    Result<Value> run(int frame, const std::string& code);

    bool stops_on_errors = true;

private:
    struct CoroutinePlace {
        std::string file;
        double number = 0;
        /// Within the coroutine, which is first run by its starter and later by a timer.
        double depth = 0;
    };

    void on_line(const SourceLine& line, bool is_entry) override;
    void on_instruction() override { history_->on_instruction(); }
    void on_progress() override;
    void on_return() override { history_->on_return(); }
    void on_error(const std::string& message) override;
    void on_new_code() override { client_.on_new_code(); }

    std::optional<Stop> check_breakpoints(const SourceLine& line, bool logs);
    std::optional<CoroutinePlace> coroutine_place(const SourceLine& line);
    bool may_step_back_to(const SourceLine& line);
    bool has_stepped(bool is_entry) const;
    bool is_going_back() const { return motion_ >= Motion::step_back; }
    void stop(const Stop& stop, Moment moment);
    void stop_between_ticks(const Stop& stop);
    Moment moment_outside_shared_code() const;
    Status go_back();

    Game& game_;
    const Breakpoints& breakpoints_;
    Client& client_;
    std::unique_ptr<LineTracer> tracer_;
    std::optional<History> history_;

    Motion motion_ = Motion::run;
    /// Of the last stop.
    Moment moment_;
    int depth_ = 0;
    /// Set if the line before is in the same function of a coroutine that can wait.
    std::optional<CoroutinePlace> coroutine_;
    bool is_stopped_ = false;
    std::string pause_reason_;
    /// The stop at the end of a way back, while its tick is run.
    std::optional<std::pair<PlaceFinder, Stop>> arrival_;

    bool is_in_tick_ = false;
    std::chrono::steady_clock::time_point tick_start_;
    /// Whether the history's place can be found again.
    bool is_place_exact_ = true;
    bool has_stopped_on_error_ = false;
};

} // namespace cairn::dap
