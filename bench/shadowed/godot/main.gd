# The twin of ../cairn/main.lua.
extends "res://drawn_scene.gd"

const SIDE := 50
const SPACING := 2.0
const LIGHTS_A_SIDE := 4
const WIDTH := SIDE * SPACING


func _ready() -> void:
	add_camera(Vector3(0.0, 30.0, 55.0))
	get_viewport().get_camera_3d().environment.ambient_light_color = Color(0.05, 0.05, 0.05).linear_to_srgb()
	# Godot caches these shadows in an evenly divided atlas. With its default division, it redraws most in every frame.
	for quadrant in 4:
		get_viewport().set_positional_shadow_atlas_quadrant_subdiv(quadrant, Viewport.SHADOW_ATLAS_QUADRANT_SUBDIV_16)
	var plane := PlaneMesh.new()
	plane.size = Vector2(WIDTH, WIDTH)
	add_mesh(plane, matte(Color("#c0c0c0")), Vector3.ZERO)

	var sphere := _sphere()
	var material := matte(Color("#e69559"))
	for row in SIDE:
		for column in SIDE:
			add_mesh(sphere, material, _cell_centre(row, column, SIDE, 0.5))

	for row in LIGHTS_A_SIDE:
		for column in LIGHTS_A_SIDE:
			var light := OmniLight3D.new()
			light.position = _cell_centre(row, column, LIGHTS_A_SIDE, 6.0)
			light.light_energy = 50.0
			light.omni_range = 20.0
			light.omni_attenuation = 2.0
			light.shadow_enabled = true
			add_child(light)


# As fine as Cairn's sphere.
func _sphere() -> ArrayMesh:
	var sphere := SphereMesh.new()
	sphere.radial_segments = 48
	sphere.rings = 23
	return with_lods(sphere.get_mesh_arrays())


func _cell_centre(row: int, column: int, side: int, height: float) -> Vector3:
	return Vector3(((column + 0.5) / side - 0.5) * WIDTH, height, ((row + 0.5) / side - 0.5) * WIDTH)


func checksum() -> Array[float]:
	return [
		find_children("*", "MeshInstance3D", false, false).size(),
		find_children("*", "OmniLight3D", false, false).size(),
	]
