#pragma once

#include "fbx_document.hpp"
#include "material_converter.hpp"

namespace cairn::fbx {

/// Reads materials from the file itself, since Assimp drops the maps whose slots it does not know.
class MaterialReader {
public:
    explicit MaterialReader(const Document& document);

    /// `known` is what Assimp made of it, if anything. `user` is a `Model` that has it. The result points into this
    /// reader and the document.
    SourceMaterial read(const Record& material, const Record& user, std::optional<SourceMaterial> known);

private:
    void add_maps(const Record& texture, const Record& user, SourceMap map, std::vector<SourceMap>& maps);
    std::string_view content_of(const Record& texture);

    const Document& document_;
    bool is_from_blender_ = false;
    /// The `Video` that holds each embedded picture, by its path. Others of the same path are written empty.
    std::map<std::string, const Record*> videos_;
    /// The pictures of a text file, which has them in base64.
    std::map<const Record*, std::vector<std::uint8_t>> decoded_;
    /// Those that lead to the one being read, which a damaged file may join in a ring.
    std::set<const Record*> seen_textures_;
};

} // namespace cairn::fbx
