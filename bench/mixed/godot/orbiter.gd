extends Node3D

var target: Node3D
var axis := Vector3(0.0, 0.8, 0.6)
var rate := 0.5


func _process(dt: float) -> void:
	var here := position
	var tangent := axis.cross(here - target.position)
	position = here + tangent * (rate * dt)
