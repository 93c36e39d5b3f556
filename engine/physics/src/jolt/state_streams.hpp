#pragma once

#include "jolt.hpp"

#include <Jolt/Physics/StateRecorder.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <vector>

namespace cairn {

/// Jolt transfers one member at a time, for which a call to `memcpy` would take longer than the copy.
inline void copy_few(void* to, const void* from, std::size_t size) {
    switch (size) {
    case 4:
        std::memcpy(to, from, 4);
        return;
    case 8:
        std::memcpy(to, from, 8);
        return;
    case 12:
        std::memcpy(to, from, 12);
        return;
    default:
        std::memcpy(to, from, size);
    }
}

/// Collects the state that Jolt writes, in memory that is reused.
class StateWriter final : public JPH::StateRecorder {
public:
    void WriteBytes(const void* data, std::size_t size) override {
        if (size_ + size > buffer_.size()) {
            buffer_.resize(2 * (size_ + size));
        }
        copy_few(buffer_.data() + size_, data, size);
        size_ += size;
    }
    void ReadBytes(void* /*data*/, std::size_t /*size*/) override {}
    bool IsEOF() const override { return false; }
    bool IsFailed() const override { return false; }

    /// What has been written since the last call. Valid until the next write.
    std::string_view take() { return {buffer_.data(), std::exchange(size_, 0)}; }

    /// The same, padded with zeros.
    template <std::size_t Size>
    void take(std::array<char, Size>& into) {
        const std::size_t copied = take().copy(into.data(), Size);
        std::fill(into.begin() + copied, into.end(), 0);
    }

private:
    std::vector<char> buffer_;
    std::size_t size_ = 0;
};

/// Gives Jolt the state that it wrote. Jolt checks none of it, so bytes from a save must have been validated.
class StateReader final : public JPH::StateRecorder {
public:
    explicit StateReader(std::string_view bytes) : rest_(bytes) {}
    template <std::size_t Size>
    explicit StateReader(const std::array<char, Size>& bytes) : rest_(bytes.data(), Size) {}

    void WriteBytes(const void* /*data*/, std::size_t /*size*/) override {}
    void ReadBytes(void* data, std::size_t size) override {
        if (size > rest_.size()) {
            has_failed_ = true;
            std::memset(data, 0, size);
            return;
        }
        copy_few(data, rest_.data(), size);
        rest_.remove_prefix(size);
    }
    bool IsEOF() const override { return has_failed_; }
    bool IsFailed() const override { return has_failed_; }

private:
    std::string_view rest_;
    bool has_failed_ = false;
};

/// Whether the bytes are floats that are each no larger than `limit`. NaN is not.
inline bool are_floats_within(std::string_view bytes, double limit) {
    for (; bytes.size() >= sizeof(float); bytes.remove_prefix(sizeof(float))) {
        float number = 0;
        std::memcpy(&number, bytes.data(), sizeof number);
        if (!(std::abs(number) <= limit)) {
            return false;
        }
    }
    return true;
}

} // namespace cairn
