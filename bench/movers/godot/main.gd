extends Node3D

const Mover := preload("res://mover.gd")
const COUNT := 100000


func _ready() -> void:
	for index in COUNT:
		var mover := Mover.new()
		mover.t = float(index) / COUNT
		add_child(mover)


# The mean position.
func checksum() -> Array[float]:
	var x := 0.0
	var z := 0.0
	for mover: Mover in get_children():
		x += mover.position.x
		z += mover.position.z
	return [x / COUNT, z / COUNT]
