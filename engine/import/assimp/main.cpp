// cairn-import: runs Assimp apart from the engine, so that its crash is an import error. See `read_with_assimp`.
#include "convert_scene.hpp"
#include "material_converter.hpp"
#include "models/model_readers.hpp"

#include <cairn/assets/packs/asset_bytes.hpp>
#include <cairn/core/os/child_process.hpp>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>

#include <iostream>

namespace cairn {
namespace {

Result<std::string> request_file(const std::string& reference) {
    const std::optional<std::string> answer =
        os::send_to_parent(tagged(Message::reference, reference)) ? os::receive_from_parent() : std::nullopt;
    if (!answer || answer->empty()) {
        return fail("'{}' was not sent", reference);
    }
    return answer->starts_with(std::to_underlying(Message::contents)) ? Result<std::string>(answer->substr(1))
                                                                      : fail("{}", answer->substr(1));
}

/// The only files that Assimp can open: the model, and those that the parent process agrees to send.
class ParentFileSystem : public Assimp::IOSystem {
public:
    ParentFileSystem(const std::string& name, std::string bytes, std::vector<std::string>& file_errors)
        : file_errors_(file_errors) {
        files_[name] = std::move(bytes);
    }

    bool Exists(const char* name) const override { return fetch(name) != nullptr; }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const std::string* bytes = fetch(name);
        return bytes == nullptr
                   ? nullptr
                   : new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()), bytes->size());
    }

private:
    const std::string* fetch(const std::string& name) const {
        const auto [file, is_new] = files_.try_emplace(name);
        if (is_new) {
            if (Result<std::string> bytes = request_file(trimmed_path(name))) {
                file->second = std::move(*bytes);
            } else {
                file_errors_.push_back(bytes.error().message);
            }
        }
        return file->second ? &*file->second : nullptr;
    }

    mutable std::map<std::string, std::optional<std::string>> files_;
    std::vector<std::string>& file_errors_;
};

Result<ModelData> import(const std::string& extension, const std::string& bytes) {
    // A name that no file beside the model has, since Assimp tries it with other extensions.
    const std::string name = "$model" + extension;
    std::vector<std::string> file_errors;
    Assimp::Importer importer;
    importer.SetIOHandler(new ParentFileSystem(name, bytes, file_errors));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    const aiScene* scene = importer.ReadFile(name, aiProcess_Triangulate);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        std::string reason = importer.GetErrorString();
        if (reason.contains(name)) {
            reason = "it is not in that format";
        }
        return fail("cannot be read as {}: {}", extension, reason);
    }
    Result<ModelData> model = convert_scene(*scene, {extension, bytes, request_file});
    if (model && model->groups.empty() && extension == ".obj") {
        return fail("cannot be read as .obj: it has no faces, lines or points");
    }
    if (model && !file_errors.empty()) {
        model->warnings.push_back(file_errors.front() + ", so the model is imported without it");
    }
    return model;
}

} // namespace
} // namespace cairn

int main(int count, char** /*arguments*/) {
    using namespace cairn;
    // Exits at once when memory runs out. Assimp would catch `bad_alloc`, and some of its readers would continue.
    std::set_new_handler([] {
        const char message = std::to_underlying(Message::out_of_memory);
        std::_Exit(os::send_to_parent({&message, 1}) ? 0 : 1);
    });
    const std::optional<std::string> extension = count == 1 ? os::receive_from_parent() : std::nullopt;
    const std::optional<std::string> bytes = extension ? os::receive_from_parent() : std::nullopt;
    if (!bytes) {
        std::cerr << "cairn-import is started by cairn itself. To look at a model, use `cairn view` or `cairn info`.\n";
        return 2;
    }
    const Result<ModelData> model = import(*extension, *bytes);
    return os::send_to_parent(model ? tagged(Message::contents, to_bytes(*model))
                                    : tagged(Message::error, model.error().message))
               ? 0
               : 1;
}
