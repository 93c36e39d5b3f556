#include "stepper.hpp"

namespace cairn::dap {

Status Stepper::start() {
    Result<std::unique_ptr<LineTracer>> tracer = LineTracer::create(game_.world(), *this);
    CAIRN_TRY(tracer);
    tracer_ = std::move(*tracer);
    history_.emplace(game_.world(), *tracer_);
    history_->is_cancelled = [this] {
        client_.listen();
        return !pause_reason_.empty();
    };
    game_.start_timeline();
    update_watched_lines();
    return {};
}

void Stepper::update_watched_lines() {
    if (is_going_back()) {
        return;
    }
    const bool needs_all = motion_ != Motion::run || arrival_ || (is_in_tick_ && history_->needs_every_line());
    tracer_->watch(needs_all ? nullptr : breakpoints_.lines());
}

void Stepper::pause(std::string reason) {
    pause_reason_ = std::move(reason);
    if (!is_going_back()) {
        motion_ = Motion::step_in;
        update_watched_lines();
    }
}

void Stepper::release() {
    stops_on_errors = is_stopped_ = false;
    pause_reason_ = is_going_back() ? "pause" : "";
    motion_ = is_going_back() ? motion_ : Motion::run;
    update_watched_lines();
}

Status Stepper::move(Motion motion) {
    const Timeline* timeline = game_.timeline();
    if (motion >= Motion::step_back && timeline == nullptr) {
        return fail("a game that is online, or run with --sync-test, cannot go back");
    }
    if (motion >= Motion::step_back && timeline->first() == timeline->position()) {
        return fail("there is nothing to go back to: the past begins with the first tick after a start or a reload");
    }
    motion_ = motion;
    is_stopped_ = false;
    return {};
}

void Stepper::begin_tick() {
    const Timeline* timeline = game_.timeline();
    history_->begin_tick(timeline != nullptr ? timeline->position() : 0);
    // After a snapshot, each entity's first move takes a slow path. What was compiled in the first tick would have that
    // as its main one for good, so it is discarded, as any change of the watched lines does.
    if (timeline != nullptr && timeline->position() == 1) {
        tracer_->watch(nullptr);
    }
    is_in_tick_ = is_place_exact_ = true;
    has_stopped_on_error_ = false;
    tick_start_ = std::chrono::steady_clock::now();
    update_watched_lines();
}

Status Stepper::end_tick(Status outcome) {
    while (true) {
        const bool was_in_tick = std::exchange(is_in_tick_, false);
        if (!outcome && stops_on_errors && !has_stopped_on_error_ && !is_going_back()) {
            has_stopped_on_error_ = true;
            stop_between_ticks({"exception", summarize(outcome.error())});
        } else if (const auto missed = std::exchange(arrival_, std::nullopt)) {
            stop_between_ticks({missed->second.reason,
                                "This tick ran otherwise than before: does shared code read what a "
                                "local part left in a variable or in cairn.session?"});
        } else if (was_in_tick && !pause_reason_.empty() && !is_going_back()) {
            stop_between_ticks({pause_reason_});
        }
        if (!is_going_back()) {
            return outcome;
        }
        outcome = go_back();
    }
}

Status Stepper::go_back() {
    Timeline& timeline = *game_.timeline();
    const Motion motion = motion_;
    Stop arrival{motion == Motion::step_back ? "step" : motion == Motion::run_back ? "breakpoint" : "data breakpoint"};
    const auto accepts = [&](const SourceLine& line) {
        if (motion == Motion::step_back) {
            return may_step_back_to(line);
        }
        const std::optional<Stop> hit = check_breakpoints(line, /*logs=*/false);
        arrival = hit.value_or(arrival);
        return hit.has_value();
    };
    const WatchedLines lines = motion == Motion::step_back ? nullptr : breakpoints_.lines();
    const Result<std::optional<Place>> found = motion == Motion::to_last_change
                                                   ? history_->find_change(timeline, moment_)
                                                   : history_->find_line(timeline, moment_, lines, accepts);
    if (!found) {
        motion_ = Motion::run;
        return std::unexpected(found.error());
    }
    if (!*found) {
        arrival = pause_reason_.empty() ? Stop{"entry", "Nothing was found. This is as far back as the game can go."}
                                        : Stop{"pause"};
    }
    const Place place = found->value_or(Place{pause_reason_.empty() ? timeline.first() : moment_.place.position});
    Status arrived = history_->seek(timeline, place.position);
    client_.show_world();
    motion_ = Motion::run;
    CAIRN_TRY(arrived);
    if (place.legs.empty()) {
        arrival.text = *found ? "No line changed it last: the engine did, or an edit." : arrival.text;
        stop_between_ticks(arrival);
        return {};
    }
    arrival_.emplace(PlaceFinder(place), std::move(arrival));
    begin_tick();
    return timeline.replay();
}

std::optional<Stop> Stepper::check_breakpoints(const SourceLine& line, bool logs) {
    Stop hit{"breakpoint"};
    for (const Breakpoint& breakpoint : breakpoints_.at(line)) {
        const Result<Value> holds = breakpoint.condition.empty() ? true : look("holds", {breakpoint.condition});
        if (!holds) {
            hit.text = fmt("The condition `{}` failed: {}", breakpoint.condition, holds.error().message);
        }
        if (!holds || (*holds == true && breakpoint.log_message.empty())) {
            hit.breakpoint_ids.emplace_back(breakpoint.id);
        } else if (*holds == true && logs) {
            client_.on_log(look("interpolate", {breakpoint.log_message}).value_or("").as<std::string>());
        }
    }
    return hit.breakpoint_ids.empty() ? std::nullopt : std::optional(hit);
}

std::optional<Stepper::CoroutinePlace> Stepper::coroutine_place(const SourceLine& line) {
    const Value found = look("coroutine_place", {}).value_or(Value());
    const List* numbers = found.get_if<List>();
    return numbers != nullptr
               ? std::optional(CoroutinePlace{line.file, numbers->at(0).as<double>(), numbers->at(1).as<double>()})
               : std::nullopt;
}

bool Stepper::may_step_back_to(const SourceLine& line) {
    if (!coroutine_) {
        return depth_ == 0 || tracer_->depth() <= depth_;
    }
    const std::optional<CoroutinePlace> place = line.file == coroutine_->file ? coroutine_place(line) : std::nullopt;
    return place && place->number == coroutine_->number && place->depth <= coroutine_->depth;
}

bool Stepper::has_stepped(bool is_entry) const {
    if (motion_ == Motion::run || motion_ == Motion::step_in || depth_ == 0) {
        return motion_ != Motion::run;
    }
    // A step over `cairn.wait` ends when the wait does.
    if (tracer_->is_marked_coroutine_waiting()) {
        return false;
    }
    const int depth = tracer_->depth();
    return motion_ == Motion::step_over ? depth <= depth_ : depth < depth_ || (depth == 1 && is_entry);
}

void Stepper::on_line(const SourceLine& line, bool is_entry) {
    const bool is_repeatable = (is_in_tick_ || is_going_back()) && history_->on_line(line);
    if (is_going_back()) {
        return;
    }
    std::optional<Stop> hit;
    if (!arrival_) {
        hit = check_breakpoints(line, /*logs=*/true);
        if (!hit && has_stepped(is_entry)) {
            hit = Stop{pause_reason_.empty() ? "step" : pause_reason_};
        }
    } else if (is_repeatable && arrival_->first.reaches(line)) {
        hit = std::move(arrival_->second);
        arrival_.reset();
    }
    if (!hit) {
        return;
    }
    hit->line = line.line;
    coroutine_ = is_entry ? std::nullopt : coroutine_place(line);
    if (is_repeatable && is_place_exact_) {
        stop(*hit, {history_->place(), Moment::Kind::at_line});
    } else {
        is_place_exact_ = is_place_exact_ && !tracer_->watched();
        stop(*hit, moment_outside_shared_code());
    }
}

Moment Stepper::moment_outside_shared_code() const {
    if (is_in_tick_) {
        return {is_place_exact_ ? history_->place() : Place{history_->place().position}};
    }
    const Timeline* timeline = game_.timeline();
    if (timeline != nullptr && timeline->is_broken()) {
        return {{timeline->position() - 1}, Moment::Kind::at_error};
    }
    return {{timeline != nullptr ? timeline->position() : 0}};
}

void Stepper::on_error(const std::string& message) {
    history_->on_error();
    if (stops_on_errors && !is_going_back()) {
        has_stopped_on_error_ = true;
        arrival_.reset();
        const bool is_repeatable = is_in_tick_ && game_.world().access != Access::local;
        is_place_exact_ = is_place_exact_ && !tracer_->watched();
        stop({"exception", message},
             is_repeatable ? Moment{history_->place(), Moment::Kind::at_error} : moment_outside_shared_code());
    }
}

void Stepper::on_progress() {
    // A request in the middle of a tick loses its place, so it waits unless the tick seems not to end.
    if (!is_going_back() && !arrival_ && std::chrono::steady_clock::now() - tick_start_ > std::chrono::seconds(1)) {
        const WatchedLines before = tracer_->watched();
        client_.listen();
        is_place_exact_ = is_place_exact_ && tracer_->watched() == before;
    }
}

void Stepper::stop_between_ticks(const Stop& stop) {
    this->stop(stop, moment_outside_shared_code());
}

void Stepper::stop(const Stop& stop, Moment moment) {
    moment_ = std::move(moment);
    coroutine_ = stop.line != 0 ? coroutine_ : std::nullopt;
    depth_ = tracer_->depth();
    tracer_->mark_coroutine();
    pause_reason_.clear();
    is_stopped_ = true;
    client_.on_stop(stop);
    std::ignore = look("release", {});
    tick_start_ = std::chrono::steady_clock::now();
    // The rest of this tick is run before the way back, and nothing in it is of interest.
    if (is_going_back()) {
        tracer_->watch(std::make_shared<const std::set<SourceLine>>());
    }
    update_watched_lines();
}

Result<Value> Stepper::look(std::string_view function, List arguments) {
    return tracer_->look(function, std::move(arguments));
}

Result<Value> Stepper::run(int frame, const std::string& code) {
    const bool is_expression = look("is_expression", {code}) == Value(true);
    if (is_expression &&
        (!code.contains('(') || game_.is_in_past() || game_.world().rerunning || !game_.check_editable())) {
        return look("evaluate", {frame, code});
    }
    CAIRN_TRY(game_.check_editable());
    World& world = game_.world();
    const Random random = world.random;
    Result<Value> result = tracer_->change(frame, code);
    world.random = is_expression ? random : world.random;
    if (result) {
        game_.note_unrecorded_change();
        if (is_in_tick_ && moment_.kind == Moment::Kind::at_line) {
            history_->add_change(frame, code);
        }
    }
    return result;
}

} // namespace cairn::dap
