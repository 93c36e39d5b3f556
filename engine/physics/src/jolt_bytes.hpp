#pragma once

#include "jolt.hpp"

#include <cairn/core/bytes.hpp>

#include <Jolt/Physics/StateRecorder.h>

namespace cairn {

/// Lets Jolt save its state among ours, or restore it from there.
class JoltBytes final : public JPH::StateRecorder {
public:
    explicit JoltBytes(ByteWriter& writer) : writer_(&writer) {}
    explicit JoltBytes(ByteReader& reader) : reader_(&reader) {}

    void WriteBytes(const void* data, std::size_t size) override {
        writer_->bytes.append(static_cast<const char*>(data), size);
    }

    void ReadBytes(void* data, std::size_t size) override {
        const std::span<char> bytes(static_cast<char*>(data), size);
        std::ranges::fill(bytes, 0);
        std::ranges::copy(reader_->take(size), bytes.begin());
    }

    bool IsEOF() const override { return IsFailed(); }
    bool IsFailed() const override { return reader_ != nullptr && !reader_->ok(); }

private:
    ByteWriter* writer_ = nullptr;
    ByteReader* reader_ = nullptr;
};

} // namespace cairn
