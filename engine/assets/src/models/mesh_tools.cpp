#include <cairn/assets/models/mesh_tools.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace cairn {
namespace {

/// For a list of things that are made of floats alone.
template <class T>
Status check_list(const std::vector<T>& list, std::size_t vertices, std::string_view what) {
    if (!list.empty() && list.size() != vertices) {
        return fail("it has {} {} for {} vertices", list.size(), what, vertices);
    }
    const std::span numbers(reinterpret_cast<const float*>(list.data()), list.size() * sizeof(T) / sizeof(float));
    // Areas are products of two, which must be finite too.
    const auto wrong = std::ranges::find_if(numbers, [](float number) { return !(std::abs(number) <= 1e18F); });
    if (wrong != numbers.end()) {
        return fail("its {} hold {}, which is not a finite number of at most 1e18", what, *wrong);
    }
    return {};
}

Vec3 unit_or_zero(const Vec3& vector) {
    const double length = glm::length(vector);
    return std::isnormal(length) ? vector / length : Vec3(0);
}

/// A triangle as seen from one place in the list of indices.
struct Corner {
    Corner(const Mesh& mesh, std::size_t at)
        : here(mesh.indices[at]), next(mesh.indices[at / 3 * 3 + (at + 1) % 3]),
          last(mesh.indices[at / 3 * 3 + (at + 2) % 3]),
          to_next(Vec3(mesh.vertices[next].position) - Vec3(mesh.vertices[here].position)),
          to_last(Vec3(mesh.vertices[last].position) - Vec3(mesh.vertices[here].position)) {}

    Vec3 normal() const { return unit_or_zero(glm::cross(to_next, to_last)); }
    double angle() const { return std::atan2(glm::length(glm::cross(to_next, to_last)), glm::dot(to_next, to_last)); }

    std::uint32_t here;
    std::uint32_t next;
    std::uint32_t last;
    Vec3 to_next;
    Vec3 to_last;
};

glm::vec3 normal_or_up(const Vec3& sum) {
    const Vec3 normal = unit_or_zero(sum);
    return normal == Vec3(0) ? Vec3(0, 1, 0) : normal;
}

glm::vec4 tangent_from(const Vec3& sum, const Vec3& normal, double handedness) {
    const Vec3 tangent = unit_or_zero(sum);
    const Vec3 any = unit_or_zero(glm::cross(normal, std::abs(normal.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(0, 1, 0)));
    return {tangent == Vec3(0) ? any : tangent, handedness};
}

} // namespace

Status check_mesh(const Mesh& mesh) {
    const std::size_t count = mesh.vertices.size();
    CAIRN_TRY(check_list(mesh.vertices, count, "vertices"));
    CAIRN_TRY(check_list(mesh.tangents, count, "tangents"));
    CAIRN_TRY(check_list(mesh.second_uvs, count, "second UVs"));
    CAIRN_TRY(check_list(mesh.colors, count, "colours"));
    for (const MorphTarget& morph : mesh.morphs) {
        CAIRN_TRY(check_list(morph.positions, count, "morphed positions"));
        CAIRN_TRY(check_list(morph.normals, count, "morphed normals"));
    }
    if (!mesh.influences.empty() && mesh.influences.size() != count) {
        return fail("it has {} sets of weights for {} vertices", mesh.influences.size(), count);
    }
    const std::size_t corners = mesh.topology == Topology::triangles ? 3 : mesh.topology == Topology::lines ? 2 : 1;
    if (mesh.topology > Topology::points || mesh.indices.size() % corners != 0) {
        return fail("it has {} indices, which is no multiple of {}", mesh.indices.size(), corners);
    }
    if (!mesh.indices.empty() && std::ranges::max(mesh.indices) >= count) {
        return fail("the index {} is out of range: there are {} vertices", std::ranges::max(mesh.indices), count);
    }
    return {};
}

void compute_bounds(Mesh& mesh) {
    mesh.min = mesh.max = mesh.vertices.empty() ? glm::vec3(0) : mesh.vertices.front().position;
    for (const Vertex& vertex : mesh.vertices) {
        mesh.min = glm::min(mesh.min, vertex.position);
        mesh.max = glm::max(mesh.max, vertex.position);
    }
}

void select_vertices(Mesh& mesh, std::span<const std::uint32_t> sources) {
    const auto select = [&]<class T>(std::vector<T>& list) {
        std::vector<T> selected(list.empty() ? 0 : sources.size());
        for (std::size_t index = 0; index < selected.size(); ++index) {
            selected[index] = list[sources[index]];
        }
        list = std::move(selected);
    };
    select(mesh.vertices);
    select(mesh.tangents);
    select(mesh.second_uvs);
    select(mesh.colors);
    select(mesh.influences);
    for (MorphTarget& morph : mesh.morphs) {
        select(morph.positions);
        select(morph.normals);
    }
}

void generate_flat_normals(Mesh& mesh) {
    select_vertices(mesh, mesh.indices);
    std::ranges::iota(mesh.indices, 0U);
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
        mesh.vertices[at].normal = normal_or_up(Corner(mesh, at / 3 * 3).normal());
    }
}

void generate_smooth_normals(Mesh& mesh) {
    const auto place_of = [&](std::uint32_t vertex) {
        const glm::vec3& position = mesh.vertices[vertex].position;
        return std::tuple(position.x, position.y, position.z);
    };
    std::vector<std::uint32_t> order(mesh.vertices.size());
    std::ranges::iota(order, 0U);
    std::ranges::sort(order, {}, place_of);
    // For each vertex, the first one at its position.
    std::vector<std::uint32_t> first(order.size());
    for (std::size_t at = 0; at < order.size(); ++at) {
        first[order[at]] = at > 0 && place_of(order[at]) == place_of(order[at - 1]) ? first[order[at - 1]] : order[at];
    }
    std::vector<Vec3> sums(order.size(), Vec3(0));
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
        const Corner corner(mesh, at);
        sums[first[corner.here]] += corner.normal() * corner.angle();
    }
    for (std::size_t vertex = 0; vertex < order.size(); ++vertex) {
        mesh.vertices[vertex].normal = normal_or_up(sums[first[vertex]]);
    }
}

// The weighting is that of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), which bakers assume.
void generate_tangents(Mesh& mesh, int uv_set) {
    const bool second = uv_set == 2 && !mesh.second_uvs.empty();
    const auto uv_of = [&](std::uint32_t index) {
        return Vec2(second ? mesh.second_uvs[index] : mesh.vertices[index].uv);
    };
    // For each vertex, over the triangles whose texture is the right way round, and over the mirrored ones.
    std::vector<std::array<Vec3, 2>> sums(mesh.vertices.size(), {Vec3(0), Vec3(0)});
    std::vector<bool> mirrored(mesh.indices.size());
    bool any = false;
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
        const Corner corner(mesh, at);
        const Vec2 to_next = uv_of(corner.next) - uv_of(corner.here);
        const Vec2 to_last = uv_of(corner.last) - uv_of(corner.here);
        const double area = to_next.x * to_last.y - to_last.x * to_next.y;
        if (area == 0) {
            continue;
        }
        const Vec3 normal(mesh.vertices[corner.here].normal);
        const Vec3 rightward = (corner.to_next * to_last.y - corner.to_last * to_next.y) / area;
        const Vec3 upward = (corner.to_next * to_last.x - corner.to_last * to_next.x) / area;
        mirrored[at] = glm::dot(glm::cross(normal, rightward), upward) < 0;
        sums[corner.here][mirrored[at] ? 1 : 0] +=
            unit_or_zero(rightward - normal * glm::dot(normal, rightward)) * corner.angle();
        any = true;
    }
    mesh.tangents.clear();
    if (!any) {
        return;
    }

    std::vector<std::uint32_t> sources(sums.size());
    std::ranges::iota(sources, 0U);
    // For each vertex, the one that its mirrored triangles use.
    std::vector<std::uint32_t> twins = sources;
    for (std::uint32_t vertex = 0; vertex < sums.size(); ++vertex) {
        if (sums[vertex][0] != Vec3(0) && sums[vertex][1] != Vec3(0)) {
            twins[vertex] = static_cast<std::uint32_t>(sources.size());
            sources.push_back(vertex);
        }
    }
    select_vertices(mesh, sources);
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
        mesh.indices[at] = mirrored[at] ? twins[mesh.indices[at]] : mesh.indices[at];
    }
    for (std::size_t vertex = 0; vertex < sources.size(); ++vertex) {
        const auto& [plain, flipped] = sums[sources[vertex]];
        const bool is_mirrored = flipped != Vec3(0) && twins[sources[vertex]] == vertex;
        mesh.tangents.push_back(
            tangent_from(is_mirrored ? flipped : plain, mesh.vertices[vertex].normal, is_mirrored ? -1 : 1));
    }
}

} // namespace cairn
