// The members of `Game` for its timeline and its debugger.
#include <cairn/runner/game.hpp>

#include <cairn/runner/debugger.hpp>

namespace cairn {

void Game::start_timeline() {
    if (!timeline_ && !rollback_ && !online_.has_match() && !options_.host && !options_.join) {
        timeline_.emplace(world_);
        timeline_origin_ = steps_;
    }
}

void Game::play_from_here() {
    if (!timeline_ || replayer_) {
        return;
    }
    const std::int64_t before = std::exchange(steps_, timeline_origin_ + timeline_->position());
    timeline_->cut();
    if (recorder_ && steps_ != before) {
        recorder_->truncate(steps_);
    }
}

void Game::note_unrecorded_change() {
    play_from_here();
    if (recorder_) {
        recorder_->add(recorded::Reload{});
    }
}

Status Game::undo_failure() {
    if (timeline_ && timeline_->is_broken()) {
        CAIRN_TRY(timeline_->seek(timeline_->position() - 1));
    }
    play_from_here();
    return {};
}

Status Game::check_editable() const {
    if (replayer_ || online_.playing() != nullptr) {
        return fail("{} cannot be edited", replayer_ ? "a replay" : "an online game");
    }
    return {};
}

Status Game::poll_debugger() {
    return options_.tools.debugger ? options_.tools.debugger->poll() : Status();
}

} // namespace cairn
