extends Node3D

var target: Node3D
var home := Vector3.ZERO
var fear_radius := 12.0


func _process(dt: float) -> void:
	var here := position
	var away := here - target.position
	if away.length() < fear_radius:
		position = here + away.normalized() * (3.0 * dt)
	else:
		position = here.lerp(home, 0.2 * dt)
