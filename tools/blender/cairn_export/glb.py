"""A binary glTF file, and what has to be put right in those that Blender writes."""

import json
import struct
from dataclasses import dataclass

from .project import Json


@dataclass
class Glb:
    document: Json
    buffer: bytearray

    @staticmethod
    def parse(stored: bytes) -> "Glb":
        json_end = 20 + struct.unpack_from("<I", stored, 12)[0]
        return Glb(json.loads(stored[20:json_end]), bytearray(stored[json_end + 8 :]))

    def to_bytes(self) -> bytes:
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        if self.buffer:
            chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def mesh_users(self) -> list[tuple[str, int]]:
        """The name of each node that has a mesh, and that mesh's index."""
        return sorted((node["name"], node["mesh"]) for node in self.document.get("nodes", []) if "mesh" in node)

    def name_meshes(self, modified: set[str]) -> dict[str, str]:
        """Makes the names unique in a way that stays the same from one export to the next, and gives them by object.

        Objects that share a mesh still get one each if their modifiers or materials differ. The plain name goes to one
        with no modifiers.
        """
        users = sorted(self.mesh_users(), key=lambda user: user[0] in modified)
        names: dict[int, str] = {}
        taken: set[str] = set()
        for user, index in users:
            if index not in names:
                mesh = self.document["meshes"][index]
                wish = mesh.get("name", user)
                names[index] = mesh["name"] = f"{wish}@{user}" if wish in taken else wish
                taken.add(wish)
        return {user: names[index] for user, index in users}

    def add_root(self, transform: Json) -> None:
        """Puts the whole scene under a new node."""
        nodes, scene = self.document["nodes"], self.document["scenes"][0]
        nodes.append({"children": scene["nodes"], **transform})
        scene["nodes"] = [len(nodes) - 1]

    def read_times(self, index: int) -> tuple[float, ...]:
        accessor = self.document["accessors"][index]
        start = self.document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return struct.unpack_from(f"<{accessor['count']}f", self.buffer, start + accessor.get("byteOffset", 0))

    def add_times(self, times: list[float]) -> int:
        """Gives the accessor's index."""
        stored = struct.pack(f"<{len(times)}f", *times)
        times = list(struct.unpack(f"<{len(times)}f", stored))
        views, accessors = self.document["bufferViews"], self.document["accessors"]
        views.append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(stored)})
        self.buffer += stored
        self.document["buffers"][0]["byteLength"] = len(self.buffer)
        floats = {"componentType": 5126, "type": "SCALAR", "count": len(times), "min": times[:1], "max": times[-1:]}
        accessors.append({"bufferView": len(views) - 1, **floats})
        return len(accessors) - 1

    def retime_clips(self, stretch: float) -> None:
        """Starts each clip at its first key, and multiplies its times. Clips may share times, so each gets new ones."""
        for clip in self.document.get("animations", []):
            old = {sampler["input"]: self.read_times(sampler["input"]) for sampler in clip["samplers"]}
            start = min(times[0] for times in old.values())
            new = {index: self.add_times([(time - start) * stretch for time in times]) for index, times in old.items()}
            for sampler in clip["samplers"]:
                sampler["input"] = new[sampler["input"]]
