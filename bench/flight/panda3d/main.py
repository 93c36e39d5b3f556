"""The flight of ../cairn/main.lua over a GeoMipTerrain. Usage: main.py FOLDER TICKS BLOCK_SIZE FAR

Blocks are at their coarsest from FAR cells away. Panda3D's Z is up, and its Y is Cairn's -Z.
"""

import ctypes
import itertools
import math
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

CELL = 2
HIGHEST = 1000
RADIUS = 700
TURN_PER_TICK = 0.01
FOCAL_PIXELS = 360 / math.tan(math.radians(30))


def make_terrain(folder: Path, base: Any, block_size: int, far: int) -> Any:
    terrain = core.GeoMipTerrain("land")
    terrain.set_heightfield(core.Filename.from_os_specific(str(folder / "heights.pgm")))
    side = terrain.heightfield().get_x_size()
    terrain.set_block_size(block_size)
    terrain.set_near_far(0, far)
    terrain.set_border_stitching(True)
    terrain.set_focal_point(base.camera)

    normals = core.Texture()
    normals.setup_2d_texture(side, side, core.Texture.T_unsigned_byte, core.Texture.F_rg)
    normals.set_ram_image((folder / "normals.rg").read_bytes())
    normals.minfilter = core.SamplerState.FT_linear_mipmap_linear
    here = Path(__file__).parent
    root = terrain.get_root()
    root.set_shader(core.Shader.load(core.Shader.SL_GLSL, str(here / "land.vert"), str(here / "land.frag")))
    root.set_shader_input("normals", normals)
    # Under a parent, since it measures distances wrongly if its own root is scaled.
    holder = base.render.attach_new_node("holder")
    holder.set_scale(CELL, CELL, HIGHEST)
    holder.set_pos(-CELL * (side - 1) / 2, -CELL * (side - 1) / 2, 0)
    root.reparent_to(holder)
    return terrain


def fly(terrain: Any, camera: Any, tick: int) -> float:
    """Gives the height of the ground below."""
    angle = tick * TURN_PER_TICK
    x, y = RADIUS * math.cos(angle), RADIUS * math.sin(angle)
    corner = terrain.get_root().get_parent().get_pos()
    ground: float = terrain.get_elevation((x - corner.x) / CELL, (y - corner.y) / CELL) * HIGHEST
    camera.set_pos_hpr(x, y, ground + 120, math.degrees(angle), -12, 0)
    return ground


def triangles_in_view(terrain: Any, base: Any) -> int:
    view = base.camLens.make_bounds()
    view.xform(base.cam.get_mat(terrain.get_root()))
    return sum(
        primitive.get_num_faces()
        for block in terrain.get_root().find_all_matches("**/+GeomNode")
        if view.contains(block.get_bounds())
        for primitive in block.node().get_geom(0).get_primitives()
    )


def pixel_error(terrain: Any, base: Any) -> float:
    """The worst among some of the samples in view, by Cairn's measure. Each block is taken to be bilinear."""
    root, size = terrain.get_root(), terrain.get_block_size()
    blocks = (terrain.heightfield().get_x_size() - 1) // size
    triangles = {
        (x, y): terrain.get_block_node_path(x, y).node().get_geom(0).get_primitive(0).get_num_faces()
        for x in range(blocks)
        for y in range(blocks)
    }
    worst = 0.0
    for x, y in itertools.product(range(0, blocks * size, 29), repeat=2):
        height = terrain.get_elevation(x, y)
        seen = base.cam.get_relative_point(root, (x, y, height))
        if base.camLens.project(seen, core.Point2()):
            stride = size >> max(round(math.log2(max(triangles[x // size, y // size], 1) / 2) / 2), 0)
            drawn = sum(
                terrain.get_elevation(column, row) * (stride - abs(column - x)) * (stride - abs(row - y)) / stride**2
                for column in (x - x % stride, x - x % stride + stride)
                for row in (y - y % stride, y - y % stride + stride)
            )
            worst = max(worst, abs(drawn - height) * HIGHEST / seen.length() * FOCAL_PIXELS)
    return worst


def main() -> None:
    settings = ["load-display pandagl", "win-size 1280 720", "audio-library-name null", "sync-video false"]
    core.load_prc_file_data("", "\n".join([*settings, "textures-power-2 none"]))
    base = ShowBase(windowType="offscreen")
    base.disable_mouse()
    base.set_background_color(0.5, 0.66, 0.88)
    base.camLens.set_min_fov(60)
    base.camLens.set_near_far(1, 30000)
    terrain = make_terrain(Path(sys.argv[1]), base, int(sys.argv[3]), int(sys.argv[4]))
    fly(terrain, base.camera, 0)
    terrain.generate()

    heights = 0.0
    # A frame ends when it has been drawn, as Cairn's does. The `gl-finish` setting would wait after every node.
    finish = ctypes.CDLL("libGL.so.1").glFinish
    seconds = []
    for tick in range(1, int(sys.argv[2]) + 1):
        start = time.perf_counter()
        heights += fly(terrain, base.camera, tick)
        terrain.update()
        base.graphicsEngine.render_frame()
        finish()
        seconds.append(time.perf_counter() - start)
    print("checksum", heights)
    print("milliseconds", 1000 * statistics.median(seconds))
    print("triangles", triangles_in_view(terrain, base))
    print("pixel_error", pixel_error(terrain, base))


if __name__ == "__main__":
    main()
