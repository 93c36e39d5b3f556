extends Node3D

var target: Node3D
var gaze := Vector3(0.0, 0.0, -1.0)
var view_cosine := 0.7


func _process(dt: float) -> void:
	var here := position
	var bearing := (target.position - here).normalized()
	gaze = gaze.lerp(bearing, 2.0 * dt).normalized()
	if gaze.dot(bearing) > view_cosine:
		position = here + gaze * (2.0 * dt)
