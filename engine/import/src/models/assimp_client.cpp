#include "images/image_readers.hpp"
#include "model_readers.hpp"

#include <cairn/assets/packs/asset_bytes.hpp>
#include <cairn/core/folders.hpp>
#include <cairn/core/os/child_process.hpp>

#include <charconv>
#include <utility>

namespace cairn {
namespace {

/// Assimp reads from version 7100, which is FBX 2011.
Status check_fbx_version(std::string_view bytes) {
    std::uint32_t version = 7100;
    if (bytes.starts_with("Kaydara FBX Binary") && bytes.size() >= 27) {
        version = read_at<std::uint32_t>(bytes, 23);
    } else if (const std::size_t at = bytes.substr(0, 4096).find("FBXVersion: "); at != std::string_view::npos) {
        const std::string_view digits = bytes.substr(at + 12, 4);
        std::from_chars(digits.data(), digits.data() + digits.size(), version);
    }
    if (version < 7100) {
        return fail("is FBX version {}, from before 2011, which cannot be read: export as FBX 2014 or later", version);
    }
    return {};
}

/// Sends the model to the child, serves its requests for other files, and returns its last message.
Result<std::string> run_importer(const ModelSource& source, const Sandbox& sandbox) {
    Result<os::ChildProcess> child = os::ChildProcess::start(sandbox.program, sandbox.time, sandbox.memory);
    CAIRN_TRY(child);
    CAIRN_TRY(child->send(source.extension));
    CAIRN_TRY(child->send(source.bytes));
    while (true) {
        Result<std::string> message = child->receive();
        if (!message || !message->starts_with(std::to_underlying(Message::reference))) {
            return message;
        }
        const Result<std::string> file = source.read(message->substr(1));
        CAIRN_TRY(child->send(file ? tagged(Message::contents, *file) : tagged(Message::error, file.error().message)));
    }
}

} // namespace

Sandbox sandbox_for(std::size_t file_size) {
    constexpr std::size_t megabyte = 1U << 20U;
    return {
        .program = engine_folder() / "bin/cairn-import",
        .time = std::chrono::seconds(20 + 2 * (file_size / megabyte)),
        .memory = 1536 * megabyte + 60 * file_size,
    };
}

Result<ModelData> read_with_assimp(const ModelSource& source, const Sandbox& sandbox) {
    CAIRN_TRY(source.extension == ".fbx" ? check_fbx_version(source.bytes) : Status());
    const Result<std::string> answer = run_importer(source, sandbox);
    if (!answer) {
        return fail("the importer {}", answer.error().message);
    }
    const std::string_view body = std::string_view(*answer).substr(answer->empty() ? 0 : 1);
    if (answer->starts_with(std::to_underlying(Message::out_of_memory))) {
        return fail("the importer was stopped at its limit of {} MB of memory", sandbox.memory >> 20U);
    }
    if (answer->starts_with(std::to_underlying(Message::error))) {
        return fail("{}", body);
    }
    return model_from_bytes(body);
}

} // namespace cairn
