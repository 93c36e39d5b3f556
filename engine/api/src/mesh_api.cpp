#include "function_tables.hpp"

#include <cairn/api/asset_access.hpp>
#include <cairn/api/bounds.hpp>
#include <cairn/assets/library.hpp>
#include <cairn/assets/models/mesh_tools.hpp>
#include <cairn/schema/field.hpp>

#include <numeric>
#include <ranges>

namespace cairn {

constexpr auto names_of(Topology /*tag*/) {
    return std::array{"triangles", "lines", "points"};
}

namespace {

struct MeshData {
    std::vector<Vec3> positions;
    std::vector<int> indices;
    std::vector<Vec3> normals;
    bool smooth = false;
    std::vector<Vec2> uvs;
    std::vector<Color> colors;
    Topology topology = Topology::triangles;

    static const Record& schema() {
        static const Record record{
            "MeshData",
            "A mesh as lists. Those beside `positions` and `indices` are empty or have an item for each vertex.",
            {
                field<&MeshData::positions>("positions", "Of the vertices."),
                field<&MeshData::indices>("indices", "Vertices from 1, three for a triangle, counter-clockwise seen "
                                                     "from outside. If empty, each vertex in turn."),
                field<&MeshData::normals>("normals", "Generated for triangles if empty."),
                field<&MeshData::smooth>("smooth", "Whether generated normals are averaged where triangles meet."),
                field<&MeshData::uvs>("uvs", "From the texture's top left corner."),
                field<&MeshData::colors>("colors", "They multiply the material's."),
                field<&MeshData::topology>("topology", "What the indices make."),
            },
        };
        return record;
    }
};

Status check_lists(const MeshData& data) {
    const std::size_t count = data.positions.size();
    for (const auto& [name, size] :
         {std::pair("normals", data.normals.size()), {"uvs", data.uvs.size()}, {"colors", data.colors.size()}}) {
        if (size != 0 && size != count) {
            return fail("{}: expected one for each of the {} positions, got {}", name, count, size);
        }
    }
    for (const auto& [place, index] : std::views::enumerate(data.indices)) {
        if (index < 1 || std::cmp_greater(index, count)) {
            return fail("indices[{}]: expected a vertex from 1 to {}, got {}", place + 1, count, index);
        }
    }
    for (const auto& [place, normal] : std::views::enumerate(data.normals)) {
        if (data.topology == Topology::triangles && !std::isnormal(glm::length(normal))) {
            return fail("normals[{}]: it has no direction", place + 1);
        }
    }
    return {};
}

Result<Mesh> to_mesh(const MeshData& data) {
    CAIRN_TRY(check_lists(data));
    Mesh mesh{.topology = data.topology};
    for (std::size_t index = 0; index < data.positions.size(); ++index) {
        const bool has_normal = !data.normals.empty() && std::isnormal(glm::length(data.normals[index]));
        mesh.vertices.push_back({data.positions[index], has_normal ? glm::normalize(data.normals[index]) : Vec3(0),
                                 data.uvs.empty() ? Vec2(0) : data.uvs[index]});
    }
    for (const Color& color : data.colors) {
        mesh.colors.emplace_back(color.r, color.g, color.b, color.a);
    }
    mesh.indices.resize(data.indices.empty() ? data.positions.size() : data.indices.size());
    for (std::uint32_t place = 0; place < mesh.indices.size(); ++place) {
        mesh.indices[place] = data.indices.empty() ? place : data.indices[place] - 1;
    }
    CAIRN_TRY(check_mesh(mesh));
    if (mesh.topology == Topology::triangles) {
        if (data.normals.empty()) {
            (data.smooth ? generate_smooth_normals : generate_flat_normals)(mesh);
        }
        generate_tangents(mesh);
        // As loading a save will.
        CAIRN_TRY(check_mesh(mesh));
    }
    compute_bounds(mesh);
    return mesh;
}

Result<LoadedModel> to_model(const MeshData& data, Asset<LoadedMaterial> material, std::string material_id = "") {
    Result<Mesh> mesh = to_mesh(data);
    CAIRN_TRY(mesh);
    LoadedModel model;
    if (!mesh->indices.empty()) {
        model.pieces.push_back({.mesh = std::make_shared<Mesh>(std::move(*mesh)),
                                .material = std::move(material),
                                .material_id = std::move(material_id)});
    }
    compute_bounds(model);
    return model;
}

void append_piece(MeshData& data, const LoadedModel::Piece& piece) {
    const Mesh& mesh = *piece.mesh;
    const Mat3 axes(piece.transform);
    const bool mirrored = mesh.topology == Topology::triangles && glm::determinant(axes) < 0;
    for (std::size_t place = 0; place < mesh.indices.size(); ++place) {
        const std::uint32_t index = mesh.indices[mirrored ? place / 3 * 3 + 2 - place % 3 : place];
        data.indices.push_back(static_cast<int>(data.positions.size() + index + 1));
    }
    if (!mesh.colors.empty()) {
        data.colors.resize(data.positions.size());
    }
    for (const glm::vec4& color : mesh.colors) {
        data.colors.push_back({color.r, color.g, color.b, color.a});
    }
    const Mat3 normal_axes = glm::transpose(glm::inverse(axes));
    for (const Vertex& vertex : mesh.vertices) {
        const Vec3 normal = normal_axes * Vec3(vertex.normal);
        data.positions.push_back(transform_point(piece.transform, vertex.position));
        data.normals.push_back(std::isnormal(glm::length(normal)) ? glm::normalize(normal) : Vec3(vertex.normal));
        data.uvs.emplace_back(vertex.uv);
    }
    data.colors.resize(data.colors.empty() ? 0 : data.positions.size());
}

Result<std::string> new_mesh(const Self& self, const MeshData& data) {
    AssetLibrary& assets = self.world.assets;
    return to_model(data, *assets.inline_material(Material())).transform([&](LoadedModel&& model) {
        return assets.add(std::move(model), running_side(self.world));
    });
}

Result<std::string> copy_mesh(const Self& self, const AssetId& id) {
    AssetLibrary& assets = self.world.assets;
    return read_asset<LoadedModel>(self.world, id.text).transform([&](const Asset<LoadedModel>& shared) {
        return assets.add(*shared, running_side(self.world));
    });
}

Result<MeshData> get_mesh(const Self& self, const AssetId& id) {
    const Result<Asset<LoadedModel>> model = read_asset<LoadedModel>(self.world, id.text);
    CAIRN_TRY(model);
    MeshData data{.topology = (*model)->pieces.empty() ? Topology::triangles : Topology::points};
    for (const LoadedModel::Piece& piece : (*model)->pieces) {
        data.topology = std::min(data.topology, piece.mesh->topology);
    }
    for (const LoadedModel::Piece& piece : (*model)->pieces) {
        if (piece.mesh->topology == data.topology) {
            append_piece(data, piece);
        }
    }
    return data;
}

Status set_mesh(const Self& self, const AssetId& id, const MeshData& data) {
    CAIRN_TRY(check_asset_edit(self.world, id.text));
    AssetLibrary& assets = self.world.assets;
    const Result<Asset<LoadedModel>> old = assets.load<LoadedModel>(id.text);
    CAIRN_TRY(old);
    const std::vector<LoadedModel::Piece>& pieces = (*old)->pieces;
    return (pieces.empty() ? to_model(data, *assets.inline_material(Material()))
                           : to_model(data, pieces.front().material, pieces.front().material_id))
        .and_then([&](LoadedModel&& model) { return assets.replace(id.text, std::move(model)); });
}

Result<Bounds> bounds(const Self& self, const AssetId& id) {
    return read_asset<LoadedModel>(self.world, id.text).transform([](const auto& model) {
        return Bounds{model->min, model->max};
    });
}

} // namespace

std::vector<Function> mesh_functions() {
    using enum Effect;
    return {
        allow_local(
            function<new_mesh>("mesh.new", {"data"}, writes, "Makes a mesh, and gives its ID for a Model's `asset`.")),
        allow_local(function<copy_mesh>("mesh.copy", {"id"}, writes, "The ID of a copy of any model, to edit.")),
        function<get_mesh>("mesh.get", {"id"}, reads, "A copy of a model's geometry, with its pieces joined."),
        allow_local(function<set_mesh>("mesh.set", {"id", "data"}, writes,
                                       "Replaces a model's geometry for all its users. It keeps its first material.")),
        function<bounds>("mesh.bounds", {"id"}, reads, "The box around a model, in its own space."),
    };
}

} // namespace cairn
