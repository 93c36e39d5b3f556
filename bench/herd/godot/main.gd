# Godot's runner cannot import glTF, so the rig and the clips are read from the example's file here.
extends Spatial

const COUNT := 1000
const MODEL := "res://../../../examples/animation/hiker.glb"

var _document: Dictionary
var _binary := StreamPeerBuffer.new()
# From a node of the file to its bone.
var _bones := {}
var _skeletons := []


func _ready() -> void:
	var file := File.new()
	file.open(ProjectSettings.globalize_path(MODEL), File.READ)
	file.seek(12)
	var length := file.get_32()
	file.seek(20)
	_document = parse_json(file.get_buffer(length).get_string_from_utf8())
	file.seek(28 + length)
	_binary.data_array = file.get_buffer(file.get_len() - 28 - length)
	for joint in _document.skins[0].joints:
		_bones[int(joint)] = _bones.size()

	var clips := {}
	for source in _document.animations:
		clips[source.name] = _clip(source)
	var blend := _blend()
	for index in COUNT:
		_add_hiker(clips, blend, (index % 10 + 0.5) / 10, index / 4000.0)


func _floats(accessor_index: int, width: int) -> Array:
	var accessor: Dictionary = _document.accessors[accessor_index]
	_binary.seek(_document.bufferViews[accessor.bufferView].byteOffset)
	var numbers := []
	for _index in accessor.count * width:
		numbers.append(_binary.get_float())
	return numbers


# The exporter samples every channel at every frame, so a bone's three share their times.
func _clip(source: Dictionary) -> Animation:
	var clip := Animation.new()
	clip.loop = true
	var channels := {}
	for channel in source.channels:
		channels[[int(channel.target.node), channel.target.path]] = source.samplers[channel.sampler]
	for node in _bones:
		var track := clip.add_track(Animation.TYPE_TRANSFORM)
		clip.track_set_path(track, "Skeleton:bone%d" % _bones[node])
		var times := _floats(channels[[node, "rotation"]].input, 1)
		var p := _floats(channels[[node, "translation"]].output, 3)
		var r := _floats(channels[[node, "rotation"]].output, 4)
		for key in times.size():
			var position := Vector3(p[3 * key], p[3 * key + 1], p[3 * key + 2])
			var rotation := Quat(r[4 * key], r[4 * key + 1], r[4 * key + 2], r[4 * key + 3])
			clip.transform_track_insert_key(track, times[key], position, rotation, Vector3.ONE)
		clip.length = times.back()
	return clip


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


func _add_hiker(clips: Dictionary, blend: AnimationNodeBlendTree, run: float, seconds: float) -> void:
	var skeleton := Skeleton.new()
	skeleton.name = "Skeleton"
	for bone in _bones.size():
		skeleton.add_bone("bone%d" % bone)
	for node in _bones:
		for child in _document.nodes[node].get("children", []):
			skeleton.set_bone_parent(_bones[int(child)], _bones[node])
	var player := AnimationPlayer.new()
	player.name = "Player"
	for clip in clips:
		player.add_animation(clip, clips[clip])
	var tree := AnimationTree.new()
	tree.tree_root = blend
	tree.anim_player = "../Player"

	var hiker := Spatial.new()
	for child in [skeleton, player, tree]:
		hiker.add_child(child)
	add_child(hiker)
	tree.active = true
	tree.set("parameters/mix/blend_amount", run)
	tree.advance(seconds)
	_skeletons.append(skeleton)


# The mean place of the left hand.
func checksum() -> Array:
	var sum := Vector3.ZERO
	for node in _bones:
		if _document.nodes[node].name == "Hand.L":
			for skeleton in _skeletons:
				sum += skeleton.get_bone_global_pose(_bones[node]).origin
	return [sum.x / COUNT, sum.y / COUNT, sum.z / COUNT]
