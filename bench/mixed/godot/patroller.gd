extends Node3D

var target: Node3D
var next_post := Vector3(4.0, 0.0, 0.0)
var last_post := Vector3(-4.0, 0.0, 0.0)


func _process(dt: float) -> void:
	var here := position
	if here.distance_to(next_post) < 1.0:
		var reached := next_post
		next_post = last_post
		last_post = reached
	var speed := 8.0 if here.distance_to(target.position) < 10.0 else 4.0
	position = here + (next_post - here).normalized() * (speed * dt)
