#include "channel.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn {
namespace {

constexpr std::size_t max_piece = 1050;
constexpr std::size_t max_packet = 1170;
constexpr std::size_t small_piece = 300;
/// Each packet counts this much in the measured loss.
constexpr double loss_weight = 0.01;

std::uint16_t to_stamp(double seconds) {
    return static_cast<std::uint16_t>(std::llround(1000 * seconds));
}

} // namespace

void Channel::send(std::string_view message) {
    unsent_.put_all(message);
}

void Channel::put_header(ByteWriter& out, double now, std::uint64_t note) {
    out.put_count(++packets_sent_);
    out.put(to_stamp(now));
    // The other end's stamp, moved on by the time that it has waited here.
    out.put_count(stamp_ ? 1 + static_cast<std::uint16_t>(stamp_->first + to_stamp(now - stamp_->second)) : 0);
    out.put_count(note);
    out.put_count(next_piece_);
    std::string later(early_.empty() ? 0 : (early_.rbegin()->first - next_piece_) / 8 + 1, '\0');
    for (const std::uint64_t number : std::views::keys(early_)) {
        char& bits = later[(number - next_piece_) / 8];
        bits = static_cast<char>(bits | 1 << (number - next_piece_) % 8);
    }
    out.put_all(later);
}

bool Channel::is_due(const Piece& piece, double now) const {
    return !piece.is_acknowledged && (piece.sends == 0 || now - piece.sent_at > round_trip() + 4 * deviation_ + 0.03);
}

std::optional<std::string> Channel::take_packet(double now, std::uint64_t note) {
    constexpr double idle_interval = 0.1;
    constexpr double busy_interval = 0.025;
    while (unsent_offset_ < unsent_.bytes.size() && static_cast<double>(in_flight_.size()) < window_) {
        const std::size_t size = in_flight_.emplace_back(unsent_.bytes.substr(unsent_offset_, max_piece)).bytes.size();
        unsent_offset_ += size;
        in_flight_bytes_ += size;
    }
    if (2 * unsent_offset_ > unsent_.bytes.size()) {
        unsent_.bytes.erase(0, std::exchange(unsent_offset_, 0));
    }
    const auto rides_along = [](const Piece& piece) {
        return !piece.is_acknowledged && piece.sends < 3 && piece.bytes.size() < small_piece;
    };
    const bool is_busy = unacknowledged_bytes_ > 0 || std::ranges::any_of(in_flight_, rides_along);
    if (now - last_sent_at_ < (is_busy ? busy_interval : idle_interval) && unacknowledged_bytes_ < 8 * max_piece &&
        std::ranges::none_of(in_flight_, [&](const Piece& piece) { return is_due(piece, now); })) {
        return std::nullopt;
    }
    ByteWriter out;
    put_header(out, now, note);
    out.put_count(first_piece_);
    for (auto&& [index, piece] : std::views::enumerate(in_flight_)) {
        const bool is_overdue = piece.sends > 0 && is_due(piece, now);
        if ((is_due(piece, now) || rides_along(piece)) && out.bytes.size() + piece.bytes.size() + 4 <= max_packet) {
            out.put_count(index);
            out.put_all(piece.bytes);
            piece.sent_at = now;
            ++piece.sends;
            if (is_overdue && now - window_cut_at_ > round_trip()) {
                window_ = std::max(min_window, 0.8 * window_);
                window_cut_at_ = now;
            }
        }
    }
    last_sent_at_ = now;
    unacknowledged_bytes_ = 0;
    return std::move(out.bytes);
}

void Channel::measure(std::uint64_t number, std::uint16_t stamp, std::uint64_t echo, double now) {
    if (number <= newest_packet_) {
        // It was counted as lost.
        loss_ = std::max(0.0, loss_ - loss_weight * (1 - loss_));
        return;
    }
    const double kept =
        std::pow(1 - loss_weight, static_cast<double>(number - std::exchange(newest_packet_, number) - 1));
    loss_ = (1 - (1 - loss_) * kept) * (1 - loss_weight);
    stamp_ = {stamp, now};
    // Rounding may make a very short one negative.
    const double sample = std::max(0, static_cast<int>(static_cast<std::int16_t>(to_stamp(now) - (echo - 1)))) / 1000.0;
    if (echo != 0 && sample < 2) {
        deviation_ += 0.1 * (std::abs(sample - round_trip_.value_or(sample)) - deviation_);
        round_trip_ = std::lerp(round_trip_.value_or(sample), sample, 0.1);
    }
}

void Channel::acknowledge(std::uint64_t next, std::string_view later) {
    for (auto&& [index, piece] : std::views::enumerate(in_flight_)) {
        const std::uint64_t number = first_piece_ + index;
        const bool has_come = number < next || ((number - next) / 8 < later.size() &&
                                                (later[(number - next) / 8] >> (number - next) % 8 & 1) != 0);
        if (has_come && piece.sends > 0 && !std::exchange(piece.is_acknowledged, true)) {
            in_flight_bytes_ -= piece.bytes.size();
            window_ = std::min<double>(window_ + (piece.bytes.size() == max_piece ? 1 : 0), max_window);
        }
    }
    for (; !in_flight_.empty() && in_flight_.front().is_acknowledged; ++first_piece_) {
        in_flight_.pop_front();
    }
}

Status Channel::receive(std::string_view packet, double now) {
    ByteReader in(packet);
    const std::uint64_t number = in.get_count();
    const auto stamp = in.get<std::uint16_t>();
    const std::uint64_t echo = in.get_count();
    const std::uint64_t note = in.get_count();
    const std::uint64_t next = in.get_count();
    acknowledge(next, in.get_text());
    note_ = number > newest_packet_ ? note : note_;
    measure(number, stamp, echo, now);
    const std::uint64_t first = in.get_count();
    while (in.left() > 0) {
        const std::uint64_t piece = first + in.get_count();
        const std::string_view bytes = in.get_text();
        unacknowledged_bytes_ += bytes.size();
        if (piece >= next_piece_ && piece - next_piece_ < max_window) {
            early_.try_emplace(piece, bytes);
        }
    }
    for (; !early_.empty() && early_.begin()->first == next_piece_; ++next_piece_) {
        received_ += early_.extract(early_.begin()).mapped();
    }
    return in.ok() ? Status() : fail("sent a malformed packet");
}

Result<std::optional<std::string>> Channel::take_message() {
    constexpr std::size_t longest_count = 10;
    const std::string_view rest = std::string_view(received_).substr(received_offset_);
    ByteReader in(rest);
    const std::uint64_t size = in.get_count();
    if (in.ok() ? size > max_message_ : rest.size() >= longest_count) {
        return fail("sent a message of more than {} bytes", max_message_);
    }
    if (!in.ok() || in.left() < size) {
        received_.erase(0, std::exchange(received_offset_, 0));
        return std::nullopt;
    }
    std::string message(in.take(size));
    received_offset_ = received_.size() - in.left();
    return message;
}

} // namespace cairn
