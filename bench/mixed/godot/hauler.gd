extends Node3D

var target: Node3D
var drop_offset := Vector3(1.0, 0.0, 0.0)
var cargo: Dictionary[String, float] = {"fish": 1.0, "ore": 4.0, "salt": 2.0, "wood": 3.0}


func _process(dt: float) -> void:
	var mass := 0.0
	for kilograms: float in cargo.values():
		mass += kilograms
	var here := position
	var heading := (target.position + drop_offset - here).normalized()
	position = here + heading * (20.0 / mass * dt)
