extends Node3D

var target: Node3D
var velocity := Vector3.ZERO
var top_speed := 4.0


func _process(dt: float) -> void:
	var here := position
	velocity += (target.position - here).normalized() * (6.0 * dt)
	var speed := velocity.length()
	if speed > top_speed:
		velocity *= top_speed / speed
	position = here + velocity * dt
