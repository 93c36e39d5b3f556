#include "history.hpp"

namespace cairn::dap {

void History::begin_tick(std::int64_t position) {
    place_ = {position};
    due_.clear();
    for (const Change& change : changes_) {
        if (change.place.position == position) {
            due_.emplace_back(PlaceFinder(change.place), change);
        }
    }
}

void History::add_change(int frame, std::string code) {
    // What was changed later is in a future that has just been dropped.
    std::erase_if(changes_, [&](const Change& change) {
        return change.place.position > place_.position || std::ranges::any_of(due_, [&](const auto& due) {
                   return !due.first.is_reached() && due.second.code == change.code &&
                          change.place.position == place_.position;
               });
    });
    due_.clear();
    changes_.push_back({place_, frame, std::move(code)});
}

bool History::on_line(const SourceLine& line) {
    if (!is_shared_code()) {
        return false;
    }
    place_.advance(tracer_.watched());
    for (auto& [finder, change] : due_) {
        if (finder.reaches(line)) {
            std::ignore = tracer_.change(change.frame, change.code);
            std::ignore = tracer_.look("release", {});
        }
    }
    const bool is_end = end_finder_ && end_finder_->reaches(line);
    if (scan_.line && !(is_end && scan_end_->kind == Moment::Kind::at_line)) {
        scan_.line(line);
    }
    if (is_end) {
        scan_ = {};
    }
    return true;
}

void History::on_instruction() {
    if (scan_.progress && is_shared_code()) {
        scan_.progress(true);
    }
}

void History::on_return() {
    // Lua is also called in the middle of the rewind that may follow a tick.
    if (scan_.progress && world_.rerunning) {
        scan_.progress(false);
    }
}

void History::on_error() {
    on_return();
    scan_ = {};
}

Status History::seek(Timeline& timeline, std::int64_t position) {
    due_.clear();
    if (position != timeline.position()) {
        tracer_.watch(nothing_);
    }
    return timeline.seek(position);
}

void History::scan_tick(Timeline& timeline, const WatchedLines& lines, Scan scan, const Moment* end) {
    begin_tick(timeline.position());
    tracer_.watch(end != nullptr || needs_every_line() ? nullptr : lines);
    scan_ = std::move(scan);
    scan_end_ = end;
    if (end != nullptr && end->kind != Moment::Kind::at_error) {
        end_finder_.emplace(end->place);
    }
    // Only the last tick can fail, and its error is known.
    std::ignore = timeline.replay();
    if (scan_.progress) {
        scan_.progress(false);
    }
    scan_ = {};
    end_finder_.reset();
}

Status History::search_back(Timeline& timeline, std::int64_t end, const std::function<bool(std::int64_t)>& search) {
    constexpr std::int64_t max_length = 2048;
    for (std::int64_t length = 1; end > timeline.first() && !is_cancelled();
         length = std::min(4 * length, max_length)) {
        CAIRN_TRY(seek(timeline, end - length));
        const std::int64_t start = timeline.position();
        if (search(std::exchange(end, start))) {
            break;
        }
    }
    return {};
}

Result<std::optional<Place>> History::find_line(Timeline& timeline, const Moment& from, const WatchedLines& lines,
                                                const std::function<bool(const SourceLine&)>& accepts) {
    std::optional<Place> found;
    const Scan scan{[&](const SourceLine& line) {
        if ((!lines || lines->contains(line)) && accepts(line)) {
            found = place_;
        }
    }};
    if (lines && lines->empty()) {
        return found;
    }
    if (!from.place.legs.empty() || from.kind == Moment::Kind::at_error) {
        CAIRN_TRY(seek(timeline, from.place.position));
        scan_tick(timeline, lines, scan, &from);
    }
    CAIRN_TRY(search_back(timeline, found ? timeline.first() : from.place.position, [&](std::int64_t end) {
        while (timeline.position() < end) {
            scan_tick(timeline, lines, scan);
        }
        return found.has_value();
    }));
    return found;
}

bool History::has_changed() {
    return tracer_.look("has_changed", {}) == Value(true);
}

std::optional<Place> History::find_change_in_tick(Timeline& timeline, const Moment* end) {
    const Place after{timeline.position() + 1};
    std::optional<Place> found;
    // By depth, the line that each function under way is at. Zero stands for the engine.
    std::vector<Place> lines{after};
    std::size_t depth = 0;
    const auto line = [&](const SourceLine&) {
        lines.resize(depth, place_);
        lines.push_back(place_);
    };
    const auto progress = [&](bool is_in_lua) {
        if (has_changed()) {
            found = lines[std::min(depth, lines.size() - 1)];
        }
        depth = is_in_lua ? tracer_.depth() : 0;
    };
    has_changed();
    scan_tick(timeline, nullptr, {line, progress}, end);
    return found;
}

Result<std::optional<Place>> History::find_change(Timeline& timeline, const Moment& from) {
    if (!from.place.legs.empty() || from.kind == Moment::Kind::at_error) {
        CAIRN_TRY(seek(timeline, from.place.position));
        if (const std::optional<Place> found = find_change_in_tick(timeline, &from)) {
            // The tick's end lies ahead, so the nearest place before the engine's change is its start.
            return found->legs.empty() ? Place{from.place.position} : found;
        }
    }
    std::optional<std::int64_t> tick;
    CAIRN_TRY(search_back(timeline, from.place.position, [&](std::int64_t end) {
        has_changed();
        while (timeline.position() < end) {
            scan_tick(timeline, nothing_, {});
            tick = has_changed() ? timeline.position() - 1 : tick;
        }
        return tick.has_value();
    }));
    if (!tick) {
        return std::nullopt;
    }
    CAIRN_TRY(seek(timeline, *tick));
    return find_change_in_tick(timeline, nullptr);
}

} // namespace cairn::dap
