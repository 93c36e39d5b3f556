extends Spatial

var target: Spatial
var next_post := Vector3(4.0, 0.0, 0.0)
var last_post := Vector3(-4.0, 0.0, 0.0)


func _process(dt: float) -> void:
	var position := translation
	if position.distance_to(next_post) < 1.0:
		var reached := next_post
		next_post = last_post
		last_post = reached
	var speed := 8.0 if position.distance_to(target.translation) < 10.0 else 4.0
	translation = position + (next_post - position).normalized() * (speed * dt)
