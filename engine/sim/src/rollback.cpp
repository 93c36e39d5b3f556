#include <cairn/sim/rollback.hpp>

#include <cairn/sim/game_requests.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Where a `Transcript` that is running collects the printed lines.
struct PrintedLines {
    std::vector<std::string>* lines = nullptr;
    bool is_muted = false;
};

/// Runs with another interceptor of queries and collector of lines.
Status run_tapped(World& world, decltype(Storage::interceptor) interceptor, PrintedLines printed,
                  const std::function<Status()>& run) {
    const auto swap = [&] {
        std::swap(world.service<Storage>()->interceptor, interceptor);
        std::swap(world.ensure_service<PrintedLines>(), printed);
    };
    swap();
    Status status = run();
    swap();
    return status;
}

} // namespace

Status Transcript::record(World& world, const std::function<Status()>& run) {
    const auto note = [&, outer = world.service<Storage>()->interceptor](const std::string& topic,
                                                                         const Storage::Query& query) {
        Result<Value> answer = outer ? outer(topic, query) : query();
        if (world.access != Access::local) {
            answers_.emplace_back(topic, answer);
        }
        return answer;
    };
    return run_tapped(world, note, {&printed_}, run);
}

Result<std::vector<std::string>> Transcript::repeat(World& world, const std::function<Status()>& run) const {
    std::vector unused = answers_;
    const auto answer = [&](const std::string& topic, const Storage::Query& /*query*/) -> Result<Value> {
        const auto found = std::ranges::find(unused, topic, [](const auto& entry) { return entry.first; });
        if (found == unused.end()) {
            return fail("was not asked for when this first ran");
        }
        Result<Value> recorded = std::move(found->second);
        unused.erase(found);
        return recorded;
    };
    std::vector<std::string> printed;
    world.rerunning = true;
    const Status status = run_tapped(world, answer, {&printed, /*is_muted=*/true}, run);
    world.rerunning = false;
    CAIRN_TRY(status);
    return printed;
}

bool Transcript::note_print(const World& world, std::string_view line) {
    const auto* collector = world.service<PrintedLines>();
    if (collector == nullptr || collector->lines == nullptr) {
        return true;
    }
    if (world.access != Access::local) {
        collector->lines->emplace_back(line);
    }
    return !collector->is_muted;
}

Status Rollback::tick(const InputRecord& input) {
    Result<SharedSnapshot> before = take_snapshot(world_);
    CAIRN_TRY(before);
    Step& step = steps_.emplace_back(std::move(*before));
    CAIRN_TRY(step.transcript.record(world_, [&] { return cairn::tick(world_, input); }));
    step.input = captured_input(world_);
    if (is_checked_) {
        CAIRN_TRY(state_hashes(world_).transform([&](StateHashes&& hashes) { step.hashes = std::move(hashes); }));
    }
    if (!take_is_repeatable(world_) || world_.exit_code) {
        forget();
    } else if (steps_.size() > depth_) {
        steps_.pop_front();
    }
    return {};
}

Status Rollback::repeat() {
    for (Step& step : steps_) {
        if (&step == &steps_.front()) {
            CAIRN_TRY(rewind(world_, *step.before));
        } else {
            CAIRN_TRY(take_snapshot(world_).transform([&](SharedSnapshot&& taken) { step.before = std::move(taken); }));
        }
        const auto printed = step.transcript.repeat(world_, [&] { return cairn::tick(world_, step.input); });
        CAIRN_TRY(printed);
        CAIRN_TRY(is_checked_ ? check(step, *printed) : Status());
    }
    return {};
}

Status Rollback::check(const Step& step, std::span<const std::string> printed) {
    const Result<StateHashes> hashes = state_hashes(world_);
    CAIRN_TRY(hashes);
    std::set<std::string> sections;
    for (const auto& [one, other] : {std::pair(&*hashes, &step.hashes), {&step.hashes, &*hashes}}) {
        for (const auto& section : *one) {
            if (!std::ranges::contains(*other, section)) {
                sections.insert(section.first);
            }
        }
    }
    const auto [first, second] = std::ranges::mismatch(step.transcript.printed(), printed);
    const bool was_printed = first != step.transcript.printed().end();
    if (sections.empty() && !was_printed && second == printed.end()) {
        return {};
    }
    return fail("tick {} came out differently when it was run again: {}\ndoes shared code read cairn.session, or what "
                "a local part or frame_update left in a variable?",
                world_.tick,
                !sections.empty() ? fmt("the state differs in {}", join(std::vector(std::from_range, sections)))
                                  : fmt("it printed '{}' in place of '{}'", second != printed.end() ? *second : "",
                                        was_printed ? *first : ""));
}

} // namespace cairn
