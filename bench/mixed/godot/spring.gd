extends Node3D

var target: Node3D
var velocity := Vector3.ZERO
var stiffness := 3.0
var damping := 0.8


func _process(dt: float) -> void:
	var here := position
	var acceleration := (target.position - here) * stiffness - velocity * damping
	velocity += acceleration * dt
	position = here + velocity * dt
