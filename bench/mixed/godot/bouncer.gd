extends Node3D

const GRAVITY := Vector3(0.0, -9.81, 0.0)

var target: Node3D
var velocity := Vector3(1.0, 0.0, 0.5)


func _process(dt: float) -> void:
	var here := position
	velocity += GRAVITY * dt
	if velocity.y < 0.0 and here.y < target.position.y - 2.0:
		velocity.y *= -0.8
	position = here + velocity * dt
