#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// The time that each system and each type of part took in the last few seconds of ticks.
class Profile {
public:
    enum class Group { system, part };
    static constexpr std::size_t history = 240;

    struct Row {
        Group group = Group::system;
        std::string name;
        /// Milliseconds, in a ring buffer whose newest sample is at `Profile::newest`.
        std::array<float, history> samples{};
    };

    /// Starts a new sample in every row.
    void begin_tick();
    void add(Group group, std::string_view name, double milliseconds);

    const std::vector<Row>& rows() const { return rows_; }
    std::size_t newest() const { return newest_; }

private:
    std::vector<Row> rows_;
    std::size_t newest_ = 0;
};

/// Times a scope. The time goes to the profile if there is one, and to Tracy in a build with `CAIRN_TRACY`.
class ProfileZone {
public:
    ProfileZone(Profile* profile, Profile::Group group, std::string_view name);
    ProfileZone(const ProfileZone&) = delete;
    ProfileZone& operator=(const ProfileZone&) = delete;
    ~ProfileZone();

private:
    Profile* profile_;
    Profile::Group group_;
    std::string_view name_;
    std::int64_t start_ns_ = 0;
    /// A `TracyCZoneCtx`, stored as an integer so that this header does not include Tracy's.
    [[maybe_unused]] std::uint64_t tracy_context_ = 0;
};

} // namespace cairn
