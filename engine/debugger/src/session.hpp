#pragma once

#include "connection.hpp"
#include "stepper.hpp"

namespace cairn::dap {

/// Answers one client's requests, for each game that a run starts.
class Session final : public Debugger, Stepper::Client {
public:
    /// `window` has the callbacks of the run's window. It is this session itself if that is null.
    Session(std::shared_ptr<Connection> connection, bool owns_game, const Debugger* window = nullptr);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() override;

    void handle(const Value& request);
    bool is_configured() const { return is_configured_; }
    bool has_client() const { return has_client_; }
    bool stops_on_entry = false;
    /// Whether the game only runs, and never stops.
    bool is_passive = false;
    /// Sends the log's lines to the client too.
    void share_log();

    void begin_game(Game& game) override;
    void end_game() override;
    void begin_tick() override;
    Status end_tick(Status outcome) override;
    Status poll() override;
    void on_print(std::string_view line) override { output("stdout", line); }
    void on_timeout() override;
    bool wants_end() const override { return wants_end_; }

private:
    void on_stop(const Stop& stop) override;
    void on_log(const std::string& line) override { output("console", line); }
    void on_new_code() override;
    void listen() override;
    void show_world() override;

    void output(const std::string& category, std::string_view line);
    Value describe(const Breakpoint& breakpoint) const;
    void let_go(bool ends_game);

    // Each takes a request's arguments, and gives its response's body.
    Result<Map> dispatch(const std::string& command, const Value& arguments);
    Result<Map> initialize(const Value& arguments);
    Result<Map> set_breakpoints(const Value& arguments);
    Result<Map> inspect(const std::string& command, const Value& arguments);
    Result<Map> stack_trace(const Value& arguments);
    Result<Map> evaluate(const Value& arguments);
    Result<Map> assign(int frame, const std::string& expression, const Value& arguments);
    Result<Map> go_to_last_change(int frame, const std::string& expression);

    std::shared_ptr<Connection> connection_;
    bool owns_game_;
    const Debugger* window_;
    Breakpoints breakpoints_;
    Game* game_ = nullptr;
    std::filesystem::path folder_;
    std::optional<Stepper> stepper_;
    Stop last_stop_;
    /// What the client adds to Lua's line numbers.
    int line_offset_ = 0;
    bool stops_on_errors_ = true;
    bool is_configured_ = false;
    bool has_client_ = true;
    bool wants_end_ = false;
};

} // namespace cairn::dap
