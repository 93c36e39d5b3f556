#pragma once

#include <cairn/core/os/pending_file.hpp>

namespace cairn {

struct Draft : os::PendingFile {
    static Result<Draft> of(const std::filesystem::path& target) {
        return create(target).transform([](PendingFile&& file) { return Draft{std::move(file)}; });
    }
    Status put_in_place() { return commit(); }
};

} // namespace cairn
