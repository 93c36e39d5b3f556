#pragma once

#include "fbx_document.hpp"
#include "material_converter.hpp"

namespace cairn::fbx {

/// Reads materials from the file itself, since Assimp drops the maps whose slots it does not know.
class MaterialReader {
public:
    explicit MaterialReader(const Document& document);

    /// `from_assimp` is Assimp's version of the material, if it has one. `user` is a `Model` that uses the material.
    /// The result points into this reader and the document.
    SourceMaterial read(const Record& material, const Record& user, std::optional<SourceMaterial> from_assimp);

private:
    void add_maps(const Record& texture, const Record& user, SourceMap map, std::vector<SourceMap>& maps);
    std::string_view content_of(const Record& texture);

    const Document& document_;
    bool is_from_blender_ = false;
    /// The `Video` that holds each embedded image, by its path. Other videos with the same path are stored empty.
    std::map<std::string, const Record*> videos_;
    /// The decoded images of a text file, which stores them in base64.
    std::map<const Record*, std::vector<std::uint8_t>> decoded_;
    /// The textures visited for the current map, since a damaged file may connect them in a cycle.
    std::set<const Record*> seen_textures_;
};

} // namespace cairn::fbx
