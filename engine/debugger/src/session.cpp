#include "session.hpp"

#include <cairn/core/log.hpp>

#include <ranges>

namespace cairn::dap {
namespace {

/// Lua has one.
constexpr int thread_id = 1;

constexpr std::array<std::pair<std::string_view, Motion>, 6> motions{{
    {"continue", Motion::run},
    {"stepIn", Motion::step_in},
    {"next", Motion::step_over},
    {"stepOut", Motion::step_out},
    {"stepBack", Motion::step_back},
    {"reverseContinue", Motion::run_back},
}};

/// Lua gives an empty table as a list.
Result<Map> as_body(Result<Value> answer) {
    return answer ? Result<Map>(std::move(*answer->as_table())) : fail("{}", answer.error().message);
}

Result<Map> as_member(const std::string& key, Result<Value> answer) {
    if (!answer) {
        return fail("{}", answer.error().message);
    }
    return Map{{key, std::move(*answer)}};
}

} // namespace

Session::Session(std::shared_ptr<Connection> connection, bool owns_game, const Debugger* window)
    : connection_(std::move(connection)), owns_game_(owns_game), window_(window != nullptr ? window : this) {}

Session::~Session() {
    log::set_listener(nullptr);
}

void Session::share_log() {
    log::set_listener([connection = connection_](std::string_view line) {
        connection->announce("output", {{"category", "stderr"}, {"output", std::string(line)}});
    });
}

void Session::output(const std::string& category, std::string_view line) {
    connection_->announce("output", {{"category", category}, {"output", fmt("{}\n", line)}});
}

void Session::begin_game(Game& game) {
    game_ = &game;
    // The editor plays many games in one process.
    wants_end_ = false;
    if (is_passive) {
        return;
    }
    std::error_code ignored;
    folder_ = std::filesystem::absolute(game.world().assets.root(), ignored).lexically_normal();
    on_new_code();
    if (const Status started = stepper_.emplace(game, breakpoints_, static_cast<Stepper::Client&>(*this)).start();
        !started) {
        log::error(summarize(started.error()));
        stepper_.reset();
        return;
    }
    stepper_->stops_on_errors = stops_on_errors_;
    if (std::exchange(stops_on_entry, false)) {
        stepper_->pause("entry");
    }
}

void Session::end_game() {
    stepper_.reset();
    game_ = nullptr;
}

void Session::begin_tick() {
    if (stepper_) {
        stepper_->begin_tick();
    }
}

Status Session::end_tick(Status outcome) {
    return stepper_ ? stepper_->end_tick(std::move(outcome)) : outcome;
}

Status Session::poll() {
    listen();
    return end_tick({});
}

void Session::on_timeout() {
    output("console", "A compiled loop cannot be paused. To stop in it, launch with --jit off.");
    connection_->announce("exited", {{"exitCode", 1}});
    connection_->announce("terminated");
}

void Session::listen() {
    while (has_client_ && connection_->has_news()) {
        if (const std::optional<Value> request = connection_->receive({})) {
            handle(*request);
        } else {
            let_go(owns_game_);
        }
    }
}

void Session::show_world() {
    if (window_->redraw) {
        window_->redraw();
    }
}

void Session::on_new_code() {
    for (const Breakpoint& moved : breakpoints_.locate(folder_)) {
        connection_->announce("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(moved)}});
    }
    if (stepper_) {
        stepper_->update_watched_lines();
    }
}

void Session::on_stop(const Stop& stop) {
    if (!has_client_ && stepper_) {
        stepper_->release();
        return;
    }
    last_stop_ = stop;
    if (!stop.text.empty() && stop.reason != "exception") {
        output("console", stop.text);
    }
    Map body{{"reason", stop.reason}, {"threadId", thread_id}, {"allThreadsStopped", true}};
    body.push_back({"description", fmt("Tick {}", game_->world().tick)});
    body.push_back({"hitBreakpointIds", stop.breakpoint_ids});
    if (!stop.text.empty()) {
        body.push_back({"text", stop.text});
    }
    connection_->announce("stopped", std::move(body));
    while (stepper_ && stepper_->is_stopped()) {
        if (const std::optional<Value> request = connection_->receive(std::chrono::milliseconds(30))) {
            handle(*request);
        } else if (connection_->is_closed()) {
            let_go(owns_game_);
        }
        if (termination::is_requested() || (window_->keep_alive && !window_->keep_alive())) {
            wants_end_ = true;
        }
        if (wants_end_ && stepper_->is_stopped()) {
            breakpoints_.clear();
            stepper_->release();
        }
    }
}

void Session::let_go(bool ends_game) {
    has_client_ = stops_on_errors_ = false;
    wants_end_ = wants_end_ || ends_game;
    breakpoints_.clear();
    if (stepper_) {
        stepper_->release();
    }
}

void Session::handle(const Value& request) {
    const auto command = member_or<std::string>(request, "command");
    if (member_or<std::string>(request, "type") != "request") {
        return;
    }
    const bool was_stopped = stepper_ && stepper_->is_stopped();
    const Result<Map> body = dispatch(command, arguments_of(request));
    connection_->respond(request, body);
    if (command == "initialize" && body) {
        connection_->announce("initialized");
    } else if (was_stopped && !stepper_->is_stopped() && (command == "evaluate" || command == "lastWrite")) {
        connection_->announce("continued", {{"threadId", thread_id}});
    }
}

Result<Map> Session::dispatch(const std::string& command, const Value& arguments) {
    if (command == "initialize") {
        return initialize(arguments);
    }
    if (command == "setBreakpoints") {
        return set_breakpoints(arguments);
    }
    if (command == "threads") {
        const std::string name = game_ != nullptr ? fmt("Tick {}", game_->world().tick) : "Game";
        return Map{{"threads", List{Map{{"id", thread_id}, {"name", name}}}}};
    }
    if (command == "setExceptionBreakpoints") {
        stops_on_errors_ = !member_or<List>(arguments, "filters").empty();
        if (stepper_) {
            stepper_->stops_on_errors = stops_on_errors_;
        }
    } else if (command == "configurationDone") {
        is_configured_ = true;
    } else if (command == "disconnect") {
        let_go(owns_game_ || member_or<bool>(arguments, "terminateDebuggee"));
    } else if (command == "terminate") {
        wants_end_ = true;
    } else if (command == "pause" && stepper_) {
        if (!stepper_->is_stopped()) {
            stepper_->pause("pause");
        }
    } else if (command == "pause") {
        stops_on_entry = true;
    } else {
        return inspect(command, arguments);
    }
    return Map();
}

Result<Map> Session::initialize(const Value& arguments) {
    if (member_or<std::string>(arguments, "pathFormat", "path") != "path") {
        return fail("pathFormat: only \"path\" is supported");
    }
    line_offset_ = member_or<bool>(arguments, "linesStartAt1", true) ? 0 : -1;
    Map capabilities{{"exceptionBreakpointFilters",
                      List{Map{{"filter", "error"}, {"label", "Uncaught errors"}, {"default", true}}}}};
    for (const char* name :
         {"supportsConfigurationDoneRequest", "supportsConditionalBreakpoints", "supportsLogPoints", "supportsStepBack",
          "supportsEvaluateForHovers", "supportsSetVariable", "supportsSetExpression", "supportsExceptionInfoRequest",
          "supportsTerminateRequest", "supportTerminateDebuggee"}) {
        capabilities.push_back({name, true});
    }
    return capabilities;
}

Value Session::describe(const Breakpoint& breakpoint) const {
    Map described{{"id", breakpoint.id}, {"verified", breakpoint.line != 0}};
    described.push_back(breakpoint.line != 0 ? Entry{"line", breakpoint.line + line_offset_}
                                             : Entry{"message", breakpoint.problem});
    return described;
}

Result<Map> Session::set_breakpoints(const Value& arguments) {
    const auto path = member_or<std::string>(member_or<Map>(arguments, "source"), "path");
    if (path.empty()) {
        return fail("source.path is missing");
    }
    std::vector<Breakpoint> wanted;
    for (const Value& each : member_or<List>(arguments, "breakpoints")) {
        wanted.push_back({.requested_line = integer(each, "line") - line_offset_,
                          .condition = member_or<std::string>(each, "condition"),
                          .log_message = member_or<std::string>(each, "logMessage")});
    }
    const std::span<const Breakpoint> placed = breakpoints_.set(path, std::move(wanted));
    // A stopped game watches them as it goes on.
    if (stepper_ && !stepper_->is_stopped()) {
        stepper_->update_watched_lines();
    }
    return Map{{"breakpoints", List(std::from_range, std::views::transform(placed, [&](const Breakpoint& each) {
                                        return describe(each);
                                    }))}};
}

Result<Map> Session::inspect(const std::string& command, const Value& arguments) {
    constexpr std::array others{"stackTrace",    "scopes",        "variables", "evaluate",
                                "exceptionInfo", "setExpression", "lastWrite", "setVariable"};
    const auto* motion = std::ranges::find(motions, command, &decltype(motions)::value_type::first);
    if (motion == motions.end() && !std::ranges::contains(others, command)) {
        return fail("the request '{}' is not supported", command);
    }
    if (!stepper_ || !stepper_->is_stopped()) {
        return fail("notStopped");
    }
    Stepper& stepper = *stepper_;
    if (motion != motions.end()) {
        CAIRN_TRY(stepper.move(motion->second));
        return Map{{"allThreadsContinued", true}};
    }
    if (command == "stackTrace") {
        return stack_trace(arguments);
    }
    if (command == "evaluate") {
        return evaluate(arguments);
    }
    if (command == "exceptionInfo") {
        return Map{{"exceptionId", "error"}, {"description", last_stop_.text}, {"breakMode", "unhandled"}};
    }
    if (command == "scopes") {
        return as_member("scopes", stepper.look("scopes", {integer(arguments, "frameId")}));
    }
    const int reference = integer(arguments, "variablesReference");
    if (command == "variables") {
        return as_member("variables", stepper.look("variables", {reference, std::max(integer(arguments, "start"), 0),
                                                                 std::max(integer(arguments, "count"), 0),
                                                                 member_or<std::string>(arguments, "filter")}));
    }
    // The other three name a variable in a tree, or give an expression.
    Result<Map> target = Map{{"frame", std::max(integer(arguments, "frameId"), 1)},
                             {"expression", member_or<std::string>(arguments, "expression")}};
    if (reference != 0) {
        target = as_body(stepper.look("locate", {reference, member_or<std::string>(arguments, "name")}));
    }
    CAIRN_TRY(target);
    const int frame = integer(*target, "frame");
    const auto expression = member_or<std::string>(*target, "expression");
    return command == "lastWrite" ? go_to_last_change(frame, expression) : assign(frame, expression, arguments);
}

Result<Map> Session::stack_trace(const Value& arguments) {
    const Result<Value> stack = stepper_->look("stack", {});
    CAIRN_TRY(stack);
    List frames;
    for (const Value& frame : stack->as<List>()) {
        const auto file = member_or<std::string>(frame, "file");
        const int line = frames.empty() && last_stop_.line != 0 ? last_stop_.line : integer(frame, "line");
        frames.emplace_back(Map{{"id", static_cast<int>(frames.size()) + 1},
                                {"name", member_or<std::string>(frame, "name")},
                                {"source", Map{{"name", file}, {"path", (folder_ / file).string()}}},
                                {"line", line + line_offset_},
                                {"column", 1 + line_offset_}});
    }
    if (frames.empty()) {
        const std::string name = fmt("after tick {}", game_->world().tick);
        frames.emplace_back(Map{{"id", 1}, {"name", name}, {"line", 0}, {"column", 0}});
    }
    const int levels = integer(arguments, "levels");
    const auto wanted = frames | std::views::drop(std::max(integer(arguments, "startFrame"), 0)) |
                        std::views::take(levels > 0 ? levels : std::ssize(frames));
    return Map{{"stackFrames", List(std::from_range, wanted)}, {"totalFrames", static_cast<int>(frames.size())}};
}

Result<Map> Session::evaluate(const Value& arguments) {
    constexpr std::string_view who = ":who ";
    const auto code = member_or<std::string>(arguments, "expression");
    const int frame = arguments.find("frameId") != nullptr ? integer(arguments, "frameId") : 1;
    if (member_or<std::string>(arguments, "context", "repl") != "repl") {
        return stepper_->look("is_expression", {code}) == Value(true)
                   ? as_body(stepper_->look("evaluate", {frame, code}))
                   : fail("this is not an expression");
    }
    if (code.starts_with(who)) {
        CAIRN_TRY(go_to_last_change(frame, code.substr(who.size())));
        return Map{{"result", ""}, {"variablesReference", 0}};
    }
    return as_body(stepper_->run(frame, code));
}

Result<Map> Session::assign(int frame, const std::string& expression, const Value& arguments) {
    CAIRN_TRY(as_body(stepper_->run(frame, fmt("{} = {}", expression, member_or<std::string>(arguments, "value")))));
    Result<Map> body = as_body(stepper_->look("evaluate", {frame, expression}));
    CAIRN_TRY(body);
    std::ranges::find(*body, Value("result"), &Entry::key)->key = "value";
    return body;
}

Result<Map> Session::go_to_last_change(int frame, const std::string& expression) {
    CAIRN_TRY(as_member("", stepper_->look("watch", {frame, expression})));
    CAIRN_TRY(stepper_->move(Motion::to_last_change));
    return Map();
}

} // namespace cairn::dap
