"""Copies the environment's Dear ImGui without its ties to the libraries of back ends that Cairn never calls."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

BACK_END_LIBRARY = re.compile(r"lib(glfw|GL|SDL2|vulkan)\b")
BACK_END_FUNCTION = re.compile(r"(glfw|gl|vk)[A-Z]|SDL_")


def main(environment: Path, output: Path) -> None:
    def run(tool: str, *words: str | Path) -> list[str]:
        return subprocess.check_output([environment / "bin" / tool, *words], text=True).split()

    source = environment / "lib/libimgui.so"
    if output.exists() and output.stat().st_mtime > max(source.stat().st_mtime, Path(__file__).stat().st_mtime):
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    functions = filter(BACK_END_FUNCTION.match, run("nm", "--dynamic", "--undefined-only", "--just-symbols", source))
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        draft, names = Path(folder, "draft.so"), Path(folder, "names")
        # The loader must find every function that is named, called or not.
        names.write_text("".join(f"{function} abort\n" for function in functions))
        run("patchelf", "--rename-dynamic-symbols", names, "--output", draft, source)
        for library in filter(BACK_END_LIBRARY.match, run("patchelf", "--print-needed", source)):
            run("patchelf", "--remove-needed", library, draft)
        run("patchelf", "--set-soname", output.name, draft)
        draft.replace(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
