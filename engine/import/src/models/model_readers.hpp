#pragma once

#include <cairn/assets/importers.hpp>

#include <chrono>
#include <filesystem>

namespace cairn {

// A reader returns metres, +Y up and UVs from the top left, and leaves the rest to `import_model`: nodes may be in any
// order, names empty or repeated (except those of images, which maps refer to), normals zero, weights not normalised,
// and tangents and bounds missing. Its result is not trusted.

Result<ModelData> read_gltf(const ModelSource& source);

/// The program that runs Assimp, and its limits of time and of memory in bytes.
struct Sandbox {
    std::filesystem::path program;
    std::chrono::milliseconds time{};
    std::size_t memory = 0;
};

/// `cairn-import`, with limits that suit a file of this many bytes.
Sandbox sandbox_for(std::size_t file_size);

/// FBX, 3DS, OBJ and DAE, through Assimp in a child process.
Result<ModelData> read_with_assimp(const ModelSource& source, const Sandbox& sandbox);

/// The first byte of each message between the two processes. The first two messages to the child, the extension and
/// then the file, have no such byte.
enum class Message : char {
    /// From the child: the path of another file, which is answered with `contents` or `error`.
    reference = 'R',
    /// A file, or from the child the model, as `to_bytes` gives it.
    contents = 'C',
    error = 'E',
    out_of_memory = 'M',
};

inline std::string tagged(Message kind, std::string_view body) {
    return static_cast<char>(kind) + std::string(body);
}

} // namespace cairn
