# The twin of ../cairn/main.lua, with one script for each of its parts.
extends Node3D

const KINDS: Array[GDScript] = [
	preload("res://bouncer.gd"),
	preload("res://chaser.gd"),
	preload("res://coward.gd"),
	preload("res://follower.gd"),
	preload("res://hauler.gd"),
	preload("res://missile.gd"),
	preload("res://orbiter.gd"),
	preload("res://patroller.gd"),
	preload("res://sentry.gd"),
	preload("res://spring.gd"),
]
const PER_KIND := 10000
const TARGET_STRIDE := 7919


func _ready() -> void:
	for kind in KINDS.size():
		for index in PER_KIND:
			var node: Node3D = KINDS[kind].new()
			node.position = _start_position(kind, index)
			add_child(node)
	for kind in KINDS.size():
		for index in PER_KIND:
			_node(kind, index).target = _node((kind + 1) % KINDS.size(), index * TARGET_STRIDE % PER_KIND)


# How far each kind has come from its start, on average.
func checksum() -> Array[float]:
	var means: Array[float] = []
	for kind in KINDS.size():
		var sum := 0.0
		for index in PER_KIND:
			sum += _node(kind, index).position.distance_to(_start_position(kind, index))
		means.append(sum / PER_KIND)
	return means


func _node(kind: int, index: int) -> Node3D:
	return get_child(kind * PER_KIND + index)


func _start_position(kind: int, index: int) -> Vector3:
	var serial := kind * PER_KIND + index
	return Vector3(sin(serial * 0.37), sin(serial * 0.53), sin(serial * 0.71)) * 10.0
