#include "predictor.hpp"

#include <cairn/scene/spawn.hpp>
#include <cairn/sim/game_requests.hpp>

namespace cairn {

Predictor::Predictor(World& world, Hooks hooks)
    : world_(world), doomed_(world.ensure_service<DoomedLocals>(world)),
      writes_(world.ensure_service<GuessedWrites>(world)), references_(world), hooks_(std::move(hooks)) {}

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

Status Predictor::go_back_to(const Step& step, std::int64_t undone) {
    doomed_.frame = present() + undone;
    seen_by_locals_ = std::max(seen_by_locals_, doomed_.frame);
    CAIRN_TRY(references_.before_rewind(present()));
    writes_.take_back(present());
    const Status rewound = finish_destruction(world_).and_then([&] { return rewind(world_, *step.before); });
    doomed_.frame.reset();
    doomed_.revive(present());
    take_back_later_spawns(world_);
    pending_requests(world_) = step.pending_before;
    return rewound.and_then([&] { return references_.after_rewind(); });
}

Status Predictor::correct_locals(std::int64_t frame) {
    if (!std::exchange(seen_by_locals_, std::nullopt)) {
        return {};
    }
    const Input::OwnView view(world_.input);
    destroy_unrepeated_spawns(world_);
    CAIRN_TRY(references_.repoint(doomed_));
    doomed_.revive(frame);
    CAIRN_TRY(writes_.undo_unrepeated());
    return finish_destruction(world_);
}

Status Predictor::run_tick(Step& step, bool is_real) {
    world_.rerunning = !is_real;
    world_.deferred = &step.effects;
    doomed_.frame = step.is_guess ? std::optional(present() + 1) : std::nullopt;
    references_.log().frame = writes_.frame = present() + 1;
    Status ran = tick(world_, to_record(step.input));
    references_.log().frame.reset();
    if (!ran && step.is_guess) {
        // What these shutdowns print is of a tick that is taken back.
        std::ignore = finish_destruction(world_);
    }
    doomed_.frame.reset();
    world_.deferred = nullptr;
    world_.rerunning = false;
    return ran;
}

Status Predictor::recover(Step& step, bool was_real, Error error) {
    if (!step.before) {
        // The error comes again, with a snapshot before it.
        wrong_in_a_row_ = 0;
        steps_.push_back(std::move(step));
        return settle();
    }
    CAIRN_TRY(go_back_to(step, 1));
    if (was_real) {
        const Status without_locals = run_tick(step, /*is_real=*/false);
        CAIRN_TRY(go_back_to(step, 1));
        if (without_locals) {
            return std::unexpected(std::move(error));
        }
    }
    // The error may be of a state that never comes about.
    blocked_ = present() + 1;
    return {};
}

Result<bool> Predictor::run_next(bool is_real) {
    const bool is_confirmed = steps_.empty() && !arrived_.empty();
    Step step{.input = is_confirmed ? arrived_.front() : guess_next(), .is_guess = !is_confirmed};
    const bool is_doubted = !is_confirmed && wrong_in_a_row_ >= 2;
    if (!is_confirmed && (steps_.empty() || !is_doubted)) {
        CAIRN_TRY(take_snapshot(world_).transform([&](SharedSnapshot&& taken) { step.before = std::move(taken); }));
        step.pending_before = pending_requests(world_);
    }
    Status ran = run_tick(step, is_real);
    if (!ran && !is_confirmed) {
        return recover(step, is_real, std::move(ran.error())).transform([] { return false; });
    }
    if (!ran) {
        hooks_.failed(to_record(step.input));
        // What it printed before its error.
        std::ranges::for_each(step.effects, [](const auto& effect) { std::ignore = effect(); });
        return std::unexpected(std::move(ran.error()));
    }
    doomed_.revive(present() + 1);
    CAIRN_TRY(finish_destruction(world_));
    CAIRN_TRY(present() + 1 >= seen_by_locals_ ? correct_locals(present() + 1) : Status());
    if (hooks_.is_hashed(present() + 1) && !is_doubted) {
        CAIRN_TRY(
            state_hashes(world_).transform([&](const StateHashes& hashes) { step.hashes = to_checkpoint(hashes); }));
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
    doomed_.destroy_up_to(confirmed_);
    writes_.confirm(confirmed_);
    references_.confirm(confirmed_);
    if (!step.effects.empty() || !world_.destroyed.empty()) {
        const Input::OwnView view(world_.input);
        for (const auto& effect : step.effects) {
            CAIRN_TRY(effect());
        }
        CAIRN_TRY(finish_destruction(world_));
    }
    return hooks_.confirmed(to_record(last_input_), step.hashes ? &*step.hashes : nullptr);
}

Result<bool> Predictor::advance(const Goal& goal, const InputRecord& devices) {
    const auto is_right = [&] { return *steps_.front().input == *arrived_.front(); };
    if (!steps_.empty() && !arrived_.empty()) {
        wrong_in_a_row_ = is_right() ? 0 : wrong_in_a_row_ + 1;
    }
    while (!steps_.empty() && !arrived_.empty() && is_right() && !world_.exit_code) {
        if ((steps_.size() > 1 && !steps_[1].before) || (hooks_.is_hashed(confirmed_ + 1) && !steps_.front().hashes)) {
            break;
        }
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
        const std::int64_t guessed =
            std::min(known() + goal.most_predicted, blocked_ > known() ? blocked_ - 1 : goal.frame);
        return std::min(std::max(goal.frame, reached), std::max(guessed, blocked_ > known() ? 0 : reached));
    };
    bool is_real = false;
    while (!is_real && present() < last() && !world_.exit_code) {
        if (present() >= reached && std::exchange(is_correcting, false)) {
            hooks_.corrected();
        }
        is_real = present() >= reached && (present() + 1 == last() || !goal.has_time());
        CAIRN_TRY(is_real ? correct_locals(present()) : Status());
        world_.input.next_own = is_real ? std::optional(devices) : std::nullopt;
        const Result<bool> ran = run_next(is_real);
        CAIRN_TRY(ran);
    }
    CAIRN_TRY(correct_locals(present()));
    if (is_correcting) {
        hooks_.corrected();
    }
    return is_real;
}

Status Predictor::settle() {
    const std::deque<Step> undone = std::exchange(steps_, {});
    return undone.empty() ? Status() : go_back_to(undone.front(), std::ssize(undone));
}

Status Predictor::stop() {
    constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();
    CAIRN_TRY(settle());
    CAIRN_TRY(correct_locals(present()));
    doomed_.destroy_up_to(all);
    writes_.confirm(all);
    references_.confirm(all);
    return finish_destruction(world_);
}

Result<SharedSnapshot> Predictor::confirmed_state() {
    return steps_.empty() ? take_snapshot(world_) : steps_.front().before;
}

} // namespace cairn
