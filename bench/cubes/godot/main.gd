# The twin of ../cairn/main.lua.
extends Spatial

const SIDE := 100
const SPACING := 1.5
const CENTRE := (SIDE - 1) / 2.0


func _ready() -> void:
	VisualServer.set_default_clear_color(Color("#202830"))

	var camera := Camera.new()
	camera.fov = 60.0
	camera.far = 500.0
	add_child(camera)
	camera.look_at_from_position(Vector3(0.0, 110.0, 130.0), Vector3.ZERO, Vector3.UP)

	var sun := DirectionalLight.new()
	add_child(sun)
	sun.look_at_from_position(Vector3(1.0, 3.0, 2.0), Vector3.ZERO, Vector3.UP)

	var material := SpatialMaterial.new()
	material.albedo_color = Color("#e69559")
	var mesh := CubeMesh.new()
	mesh.size = Vector3(0.8, 0.8, 0.8)
	mesh.material = material
	for row in SIDE:
		for column in SIDE:
			var cube := MeshInstance.new()
			cube.mesh = mesh
			cube.translation = Vector3(column - CENTRE, 0.0, row - CENTRE) * SPACING
			add_child(cube)


# The triangles drawn in the last frame. GLES3 draws each twice, first for depth alone.
func checksum() -> Array:
	var passes := 2 if OS.get_current_video_driver() == OS.VIDEO_DRIVER_GLES3 else 1
	return [Performance.get_monitor(Performance.RENDER_VERTICES_IN_FRAME) / 3 / passes]
