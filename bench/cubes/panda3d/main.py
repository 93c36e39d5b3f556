"""The twin of ../cairn/main.lua, with Panda3D's fixed-function lighting. Usage: main.py FRAMES

Panda3D's Z is up, and its Y is Cairn's -Z.
"""

import ctypes
import itertools
import statistics
import sys
import time
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

SIDE = 100
SPACING = 1.5


def make_cube() -> Any:
    data = core.GeomVertexData("cube", core.GeomVertexFormat.get_v3n3(), core.Geom.UH_static)
    positions, normals = core.GeomVertexWriter(data, "vertex"), core.GeomVertexWriter(data, "normal")
    triangles = core.GeomTriangles(core.Geom.UH_static)
    axes = [core.Vec3.unit_x(), core.Vec3.unit_y(), core.Vec3.unit_z()]
    for face, (axis, sign) in enumerate(itertools.product(range(3), (1, -1))):
        normal, across = axes[axis] * sign, axes[(axis + 1) % 3]
        up = normal.cross(across)
        for corner in (-across - up, across - up, across + up, up - across):
            positions.add_data3((normal + corner) * 0.4)
            normals.add_data3(normal)
        triangles.add_vertices(4 * face, 4 * face + 1, 4 * face + 2)
        triangles.add_vertices(4 * face, 4 * face + 2, 4 * face + 3)
    geometry = core.Geom(data)
    geometry.add_primitive(triangles)
    return geometry


def main() -> None:
    settings = ["load-display pandagl", "win-size 1280 720", "audio-library-name null", "sync-video false"]
    core.load_prc_file_data("", "\n".join(settings))
    base = ShowBase(windowType="offscreen")
    base.disable_mouse()
    base.camLens.set_min_fov(60)
    base.camera.set_pos(0, -130, 110)
    base.camera.look_at(0, 0, 0)
    sun = base.render.attach_new_node(core.DirectionalLight("sun"))
    sun.set_pos(1, -2, 3)
    sun.look_at(0, 0, 0)
    base.render.set_light(sun)
    base.render.set_color(0.9, 0.58, 0.35)

    cube = make_cube()
    for row, column in itertools.product(range(SIDE), repeat=2):
        node = core.GeomNode("cube")
        node.add_geom(cube)
        base.render.attach_new_node(node).set_pos(core.Vec3(column - (SIDE - 1) / 2, row - (SIDE - 1) / 2, 0) * SPACING)

    # A frame ends when it has been drawn, as Cairn's does. The `gl-finish` setting would wait after every node.
    finish = ctypes.CDLL("libGL.so.1").glFinish
    seconds = []
    for _ in range(int(sys.argv[1])):
        start = time.perf_counter()
        base.graphicsEngine.render_frame()
        finish()
        seconds.append(time.perf_counter() - start)
    view = base.camLens.make_bounds()
    view.xform(base.cam.get_mat(base.render))
    shown = [each for each in base.render.find_all_matches("cube") if view.contains(each.get_bounds())]
    print("milliseconds", 1000 * statistics.median(seconds))
    print("checksum", len(shown) * cube.get_primitive(0).get_num_faces())


if __name__ == "__main__":
    main()
