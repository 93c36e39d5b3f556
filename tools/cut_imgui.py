"""Copies the environment's Dear ImGui without its dependencies on the libraries of back ends that Cairn never calls.

conda-forge has ImGui only as one shared library, with no static build and no sources, and that library requires GLFW,
OpenGL, SDL2 and Vulkan at load time. Linking it as it is would make `cairn` either fail to start on a machine without
those, or ship ten more libraries, whose libvulkan, libX11 and libxcb would then be used in place of the ones that match
the host's graphics driver. Loading it only when the inspector opens would need the same libraries.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

BACK_END_LIBRARY = re.compile(r"lib(glfw|GL|SDL2|vulkan)\b")
BACK_END_FUNCTION = re.compile(r"(glfw|gl|vk)[A-Z]|SDL_")


def main(environment: Path, output: Path) -> None:
    def run(tool: str, *arguments: str | Path) -> list[str]:
        return subprocess.check_output([environment / "bin" / tool, *arguments], text=True).split()

    source = environment / "lib/libimgui.so"
    if output.exists() and output.stat().st_mtime > max(source.stat().st_mtime, Path(__file__).stat().st_mtime):
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    functions = filter(BACK_END_FUNCTION.match, run("nm", "--dynamic", "--undefined-only", "--just-symbols", source))
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        temporary, names = Path(folder, "imgui.so"), Path(folder, "names")
        # The library is bound at load time, so each back-end function must resolve even though it is never called.
        names.write_text("".join(f"{function} abort\n" for function in functions))
        run("patchelf", "--rename-dynamic-symbols", names, "--output", temporary, source)
        for library in filter(BACK_END_LIBRARY.match, run("patchelf", "--print-needed", source)):
            run("patchelf", "--remove-needed", library, temporary)
        run("patchelf", "--set-soname", output.name, temporary)
        temporary.replace(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
