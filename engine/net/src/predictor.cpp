#include "predictor.hpp"

#include <cairn/scene/spawn.hpp>
#include <cairn/sim/game_requests.hpp>

namespace cairn {

void Predictor::reset(std::int64_t frame, int player) {
    confirmed_ = frame;
    player_ = player;
    blocked_ = 0;
    steps_.clear();
    arrived_.clear();
    pending_requests(world_).clear();
    last_input_ = world_.input.shared().current.online;
}

std::shared_ptr<const OnlineInput> Predictor::guess_next() const {
    OnlineInput guess = continued(steps_.empty() ? *last_input_ : *steps_.back().input);
    if (const auto own = own_.find(present() + 1); own != own_.end() && player_ > 0 && guess.players[player_ - 1]) {
        guess.players[player_ - 1] = own->second;
    }
    return std::make_shared<const OnlineInput>(std::move(guess));
}

Status Predictor::go_back_to(const Step& step) {
    CAIRN_TRY(rewind(world_, *step.before));
    pending_requests(world_) = step.pending_before;
    return {};
}

Result<bool> Predictor::run_next(bool is_real) {
    const bool is_confirmed = steps_.empty() && !arrived_.empty();
    Step step{.input = is_confirmed ? arrived_.front() : guess_next()};
    if (!is_confirmed) {
        CAIRN_TRY(take_snapshot(world_).transform([&](SharedSnapshot&& taken) { step.before = std::move(taken); }));
        step.pending_before = pending_requests(world_);
    }
    const InputRecord input = to_record(step.input);
    world_.rerunning = !is_real;
    world_.deferred = &step.effects;
    Status ran = tick(world_, input);
    world_.rerunning = false;
    if (!ran && !is_confirmed) {
        // The error may be of a state that never comes about.
        blocked_ = present() + 1;
        ran = finish_destruction(world_).and_then([&] { return go_back_to(step); });
        world_.deferred = nullptr;
        return ran.transform([] { return false; });
    }
    world_.deferred = nullptr;
    if (!ran) {
        hooks_.failed(input);
        // What it printed before its error.
        std::ranges::for_each(step.effects, [](const auto& effect) { std::ignore = effect(); });
        return std::unexpected(std::move(ran.error()));
    }
    destroy_unrepeated_spawns(world_);
    CAIRN_TRY(finish_destruction(world_));
    if (hooks_.is_hashed(present() + 1)) {
        CAIRN_TRY(state_hashes(world_).transform([&](const StateHashes& hashes) { step.hashes = to_checkpoint(hashes); }));
    }
    if (is_confirmed) {
        return confirm(std::move(step)).transform([] { return true; });
    }
    steps_.push_back(std::move(step));
    return true;
}

Status Predictor::confirm(Step step) {
    ++confirmed_;
    last_input_ = std::move(arrived_.front());
    arrived_.pop_front();
    own_.erase(own_.begin(), own_.upper_bound(confirmed_));
    if (!step.effects.empty()) {
        const Input::OwnView view(world_.input);
        for (const auto& effect : step.effects) {
            CAIRN_TRY(effect());
        }
        CAIRN_TRY(finish_destruction(world_));
    }
    return hooks_.confirmed(to_record(last_input_), step.hashes ? &*step.hashes : nullptr);
}

Result<bool> Predictor::advance(const Goal& goal, const InputRecord& devices) {
    while (!steps_.empty() && !arrived_.empty() && *steps_.front().input == *arrived_.front() && !world_.exit_code) {
        Step step = std::move(steps_.front());
        steps_.pop_front();
        CAIRN_TRY(confirm(std::move(step)));
    }
    const std::int64_t reached = present();
    bool is_correcting = !steps_.empty() && !arrived_.empty() && !world_.exit_code;
    if (is_correcting) {
        ++rollbacks_;
        CAIRN_TRY(settle());
    }
    const auto last = [&] {
        const std::int64_t guessed = std::min(known() + goal.most_predicted, blocked_ > known() ? blocked_ - 1 : goal.frame);
        return std::min(std::max(goal.frame, reached), std::max(guessed, blocked_ > known() ? 0 : reached));
    };
    bool is_real = false;
    while (!is_real && present() < last() && !world_.exit_code) {
        if (present() >= reached && std::exchange(is_correcting, false)) {
            hooks_.corrected();
        }
        is_real = present() >= reached && (present() + 1 == last() || !goal.has_time());
        world_.input.next_own = is_real ? std::optional(devices) : std::nullopt;
        const Result<bool> ran = run_next(is_real);
        CAIRN_TRY(ran);
    }
    if (is_correcting) {
        hooks_.corrected();
    }
    return is_real;
}

Status Predictor::settle() {
    const std::deque<Step> undone = std::exchange(steps_, {});
    return undone.empty() ? Status() : go_back_to(undone.front());
}

Result<SharedSnapshot> Predictor::confirmed_state() {
    return steps_.empty() ? take_snapshot(world_) : steps_.front().before;
}

} // namespace cairn
