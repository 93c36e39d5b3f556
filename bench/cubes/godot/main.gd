# The twin of ../cairn/main.lua.
extends "res://drawn_scene.gd"

const SIDE := 100
const SPACING := 1.5
const CENTRE := (SIDE - 1) / 2.0


func _ready() -> void:
	add_camera(Vector3(0.0, 110.0, 130.0))
	add_sun(0.0)
	var material := matte(Color("#e69559"))
	var mesh := BoxMesh.new()
	mesh.size = Vector3(0.8, 0.8, 0.8)
	for row in SIDE:
		for column in SIDE:
			add_mesh(mesh, material, Vector3(column - CENTRE, 0.0, row - CENTRE) * SPACING)


# The triangles drawn in the last frame.
func checksum() -> Array[float]:
	return [get_viewport().get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)]
