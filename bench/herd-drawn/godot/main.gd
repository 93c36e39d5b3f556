# The twin of ../cairn/main.lua. The benchmark copies Fox.glb into the project.
extends "res://drawn_scene.gd"

const Fox := preload("res://Fox.glb")
const SIDE := 32
const SPACING := 2.0
const CENTRE := (SIDE - 1) / 2.0

var _foxes: Array[Node3D] = []


func _ready() -> void:
	add_camera(Vector3(0.0, 22.0, 45.0))
	add_sun(110.0)
	var mesh := _mesh_with_normals()
	for row in SIDE:
		for column in SIDE:
			var fox: Node3D = Fox.instantiate()
			fox.position = Vector3(column - CENTRE, 0.0, row - CENTRE) * SPACING
			fox.scale = Vector3(0.01, 0.01, 0.01)
			_mesh_instance(fox).mesh = mesh
			add_child(fox)
			var player: AnimationPlayer = fox.get_node("AnimationPlayer")
			player.get_animation("Run").loop_mode = Animation.LOOP_LINEAR
			player.play("Run")
			player.seek(fmod((row * SIDE + column) * 0.37, 1.0), true)
			_foxes.append(fox)


# The file has no normals. Cairn makes flat ones, as glTF requires, and Godot's importer makes none.
func _mesh_with_normals() -> ArrayMesh:
	var fox := Fox.instantiate()
	var imported := _mesh_instance(fox).mesh
	fox.free()
	var source := MeshDataTool.new()
	source.create_from_surface(imported, 0)
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for face in source.get_face_count():
		for corner in 3:
			var vertex := source.get_face_vertex(face, corner)
			surface.set_uv(source.get_vertex_uv(vertex))
			surface.set_bones(source.get_vertex_bones(vertex))
			surface.set_weights(source.get_vertex_weights(vertex))
			surface.add_vertex(source.get_vertex(vertex))
	surface.generate_normals()
	surface.index()
	var material: StandardMaterial3D = imported.surface_get_material(0)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	var mesh := with_lods(surface.commit_to_arrays())
	mesh.surface_set_material(0, material)
	return mesh


func _mesh_instance(fox: Node) -> MeshInstance3D:
	return fox.find_children("*", "MeshInstance3D")[0]


# The mean place of the left forefoot, from its fox.
func checksum() -> Array[float]:
	var sum := Vector3.ZERO
	for fox in _foxes:
		var skeleton: Skeleton3D = fox.find_children("*", "Skeleton3D")[0]
		var foot := skeleton.get_bone_global_pose(skeleton.find_bone("b_LeftHand_011")).origin
		sum += skeleton.to_global(foot) - fox.position
	sum /= _foxes.size()
	return [sum.x, sum.y, sum.z]
