#pragma once

#include "jolt.hpp"

#include <cairn/schema/archive.hpp>

#include <Jolt/Physics/StateRecorder.h>

namespace cairn {

/// Lets Jolt write its state to an `Archive`, or read it from one.
class ArchiveRecorder final : public JPH::StateRecorder {
public:
    explicit ArchiveRecorder(Archive& archive) : archive_(archive) {}

    // Jolt writes a few bytes at a time, so this appends them directly, without the call to `Archive::raw`.
    void WriteBytes(const void* data, std::size_t size) override {
        archive_.writer().bytes.append(static_cast<const char*>(data), size);
    }
    void ReadBytes(void* data, std::size_t size) override { archive_.raw(data, size); }
    bool IsEOF() const override { return IsFailed(); }
    bool IsFailed() const override { return !archive_.ok(); }

private:
    Archive& archive_;
};

} // namespace cairn
