# The twin of ../cairn/main.lua. The benchmark copies the animation example's hiker.glb into the project.
extends Node3D

const Hiker := preload("res://hiker.glb")
const COUNT := 1000

var _skeletons: Array[Skeleton3D] = []


func _ready() -> void:
	var blend := _blend()
	for index in COUNT:
		_add_hiker(blend, (index % 10 + 0.5) / 10, index / 4000.0)


func _blend() -> AnimationNodeBlendTree:
	var blend := AnimationNodeBlendTree.new()
	blend.add_node("mix", AnimationNodeBlend2.new())
	for input in 2:
		var node := AnimationNodeAnimation.new()
		node.animation = ["Walk", "Run"][input]
		blend.add_node(node.animation, node)
		blend.connect_node("mix", input, node.animation)
	blend.connect_node("output", 0, "mix")
	return blend


func _add_hiker(blend: AnimationNodeBlendTree, run: float, seconds: float) -> void:
	var hiker := Hiker.instantiate()
	# The scene times poses alone. With a mesh, Godot would also prepare the skin for drawing.
	for mesh in hiker.find_children("*", "MeshInstance3D"):
		mesh.free()
	var player: AnimationPlayer = hiker.get_node("AnimationPlayer")
	for clip: String in ["Walk", "Run"]:
		player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	var tree := AnimationTree.new()
	tree.tree_root = blend
	tree.anim_player = "../AnimationPlayer"
	hiker.add_child(tree)
	add_child(hiker)
	tree.set("parameters/mix/blend_amount", run)
	# The first step only starts the clips.
	tree.advance(0.0)
	tree.advance(seconds)
	_skeletons.append(hiker.find_children("*", "Skeleton3D")[0])


# The mean place of the left hand.
func checksum() -> Array[float]:
	var sum := Vector3.ZERO
	for skeleton in _skeletons:
		sum += skeleton.to_global(skeleton.get_bone_global_pose(skeleton.find_bone("Hand.L")).origin)
	return [sum.x / COUNT, sum.y / COUNT, sum.z / COUNT]
