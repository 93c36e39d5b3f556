extends Node3D

var target: Node3D
var velocity := Vector3.ZERO
var timer := 0.0


func _process(dt: float) -> void:
	var here := position
	timer -= dt
	if timer <= 0.0:
		var to_target := target.position - here
		velocity = to_target.normalized() * 5.0
		timer = 0.11 + to_target.length() * 0.02
	position = here + velocity * dt
